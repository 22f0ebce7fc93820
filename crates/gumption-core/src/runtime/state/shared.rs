//! The memory that all agents share, declared by brains under `world`.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Error, Result};
use crate::base::memory::Declaration;
use crate::base::value::{Agent, Text, Value};

#[derive(Clone, Default)]
pub struct Shared {
    /// Each key as it was first declared, and its value.
    pub keys: Vec<(Declaration, Value)>,
    by_name: Arc<BTreeMap<Text, usize>>,
    /// Counts changes, so that a block can tell whether its watches are out of date.
    pub version: u64,
}

impl Shared {
    /// Keys of different names, at their defaults.
    pub fn of(declared: impl Iterator<Item = Declaration>, version: u64) -> Self {
        let keys: Vec<_> = declared.map(|declared| (declared.clone(), declared.default)).collect();
        let by_name = keys.iter().enumerate().map(|(at, (declared, _))| (declared.name.clone(), at)).collect();
        Self { keys, by_name: Arc::new(by_name), version }
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    pub fn index(&self, name: &str) -> Result<usize> {
        let names = || self.keys.iter().map(|(declared, _)| &*declared.name);
        self.position(name).ok_or_else(|| Error::unknown("`world` key", name, names()))
    }

    /// Refuses a declaration that disagrees with an earlier one in type.
    pub fn check(&self, new: &Declaration) -> Result<()> {
        let Some((old, _)) = self.position(&new.name).map(|at| &self.keys[at]).filter(|(old, _)| old.ty != new.ty)
        else {
            return Ok(());
        };
        Err(Error::script(vec![Diagnostic::error(new.disagreement(old), new.place.clone())]))
    }

    pub fn declare(&mut self, declared: &Declaration) -> Result<usize> {
        self.check(declared)?;
        Ok(self.position(&declared.name).unwrap_or_else(|| {
            Arc::make_mut(&mut self.by_name).insert(declared.name.clone(), self.keys.len());
            self.keys.push((declared.clone(), declared.default.clone()));
            self.keys.len() - 1
        }))
    }

    #[inline]
    pub fn get(&self, index: usize) -> &Value {
        &self.keys[index].1
    }

    pub fn set(&mut self, index: usize, value: Value) -> Result<()> {
        let (declared, held) = &mut self.keys[index];
        let value = declared.accept(value)?;
        // 0 and -0 are equal but divide differently.
        let same = *held == value && held.as_number().map(f64::to_bits) == value.as_number().map(f64::to_bits);
        self.version += u64::from(!same);
        *held = value;
        Ok(())
    }

    /// Takes the values whose key and type still exist, and gives the keys of the others.
    pub fn fill(&mut self, values: impl Iterator<Item = (Text, Value)>) -> Vec<Text> {
        let lost =
            |(key, value): (Text, _)| self.position(&key).is_none_or(|at| self.set(at, value).is_err()).then_some(key);
        values.filter_map(lost).collect()
    }

    pub fn move_meters(&mut self, dt: f64) {
        for (declared, value) in &mut self.keys {
            if let (Some(meter), Value::Number(number)) = (declared.meter, value) {
                let before = std::mem::replace(number, meter.clamp(*number + meter.rate * dt));
                self.version += u64::from(before != *number);
            }
        }
    }

    pub fn forget(&mut self, is_gone: impl Fn(Agent) -> bool) {
        for (_, value) in self.keys.iter_mut().filter(|(_, value)| value.as_agent().is_some_and(&is_gone)) {
            *value = Value::Nil;
            self.version += 1;
        }
    }
}
