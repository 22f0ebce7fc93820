//! Typed keys, and the copying of their values to and from the caller's arrays.
//!
//! Safety argument: the `unsafe` here only hands the caller's pointers on to `pointers`.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks)]

use std::collections::BTreeMap;
use std::ffi::c_void;

use gumption::{Agent, Brain, Key, KeyType, Vector, World};

use crate::handles::{self, GumptionAgent, GumptionBrain, GumptionKey};
use crate::pointers::{Array, OutArray};
use crate::status::{CallError, Result};
use crate::value::GumptionVector;

/// A Rust type of key, and its form in C.
pub(crate) trait KeyElement: KeyType + Copy + Send + 'static {
    type Raw: Copy;

    fn from_raw(raw: Self::Raw) -> Self;
    fn to_raw(self) -> Self::Raw;
}

macro_rules! elements {
    ($($rust:ty, $raw:ty, $from:expr, $to:expr;)*) => {$(
        impl KeyElement for $rust {
            type Raw = $raw;

            fn from_raw(raw: $raw) -> Self {
                $from(raw)
            }

            fn to_raw(self) -> $raw {
                $to(self)
            }
        }
    )*};
}

elements! {
    f64, f64, f64::from, f64::from;
    f32, f32, f32::from, f32::from;
    bool, u8, |byte| byte != 0, u8::from;
    Vector, GumptionVector, Vector::from, GumptionVector::from;
    Option<Agent>, GumptionAgent, Agent::from_bits, handles::agent_bits;
}

/// Whose memory a call is about.
pub(crate) enum Rows {
    Listed(Array<GumptionAgent>),
    All(Brain),
}

/// The caller's values, before their type is known.
#[derive(Clone, Copy)]
pub(crate) struct Values {
    pub start: *mut c_void,
    pub count: usize,
    pub stride: usize,
}

pub(crate) trait KeyColumn: Send {
    unsafe fn read(&mut self, world: &World, rows: Rows, values: Values) -> Result;
    unsafe fn write(&mut self, world: &mut World, rows: Rows, values: Values) -> Result;
}

pub(crate) struct Typed<T> {
    key: Key<T>,
    /// Values wait here until all are known to be good, so that a failed call changes nothing.
    staged: Vec<T>,
}

impl<T: KeyElement> Typed<T> {
    pub fn boxed(brain: &Brain, name: &str) -> Result<Box<dyn KeyColumn>> {
        Ok(Box::new(Self { key: brain.key(name)?, staged: Vec::new() }))
    }
}

impl<T: KeyElement> KeyColumn for Typed<T> {
    unsafe fn read(&mut self, world: &World, rows: Rows, Values { start, count, stride }: Values) -> Result {
        let values = unsafe { OutArray::<T::Raw>::strided(start.cast(), count, stride, "values") }?;
        self.staged.clear();
        match rows {
            Rows::Listed(agents) => {
                for agent in agents.iter() {
                    self.staged.push(world.get(handles::agent(agent)?, &self.key)?);
                }
            }
            Rows::All(brain) => {
                self.staged.extend(world.read_column(&brain, &self.key)?);
                if self.staged.len() != count {
                    let (name, agents) = (brain.name(), self.staged.len());
                    return Err(CallError::invalid(format!(
                        "`{name}` has {agents} agents, but there is room for {count}"
                    )));
                }
            }
        }
        values.fill(self.staged.iter().map(|value| value.to_raw()));
        Ok(())
    }

    unsafe fn write(&mut self, world: &mut World, rows: Rows, Values { start, count, stride }: Values) -> Result {
        let values =
            unsafe { Array::<T::Raw>::strided(start.cast(), count, stride, "values") }?.iter().map(T::from_raw);
        match rows {
            Rows::Listed(agents) => {
                for agent in agents.iter() {
                    world.get(handles::agent(agent)?, &self.key)?;
                }
                for (agent, value) in agents.iter().zip(values) {
                    world.set(handles::agent(agent)?, &self.key, value)?;
                }
            }
            Rows::All(brain) => {
                if count > world.agent_count() {
                    let (name, agents) = (brain.name(), world.agents_of(&brain).count());
                    return Err(CallError::invalid(format!(
                        "`{name}` has {agents} agents, but {count} values were given"
                    )));
                }
                self.staged.clear();
                self.staged.extend(values);
                world.write_column(&brain, &self.key, &self.staged)?;
            }
        }
        Ok(())
    }
}

/// A world's keys. Asking for the same one again gives the same handle, so they do not pile up.
#[derive(Default)]
pub(crate) struct KeyTable {
    /// By brain, name and C type.
    handles: BTreeMap<(GumptionBrain, String, u32), GumptionKey>,
    columns: BTreeMap<GumptionKey, Box<dyn KeyColumn>>,
}

impl KeyTable {
    pub fn add(&mut self, asked: (GumptionBrain, String, u32), column: Box<dyn KeyColumn>) -> GumptionKey {
        let handle = *self.handles.entry(asked).or_insert_with(handles::fresh);
        self.columns.insert(handle, column);
        handle
    }

    pub fn column(&mut self, key: GumptionKey) -> Result<&mut Box<dyn KeyColumn>> {
        self.columns.get_mut(&key).ok_or_else(|| handles::bad(key, "a key of this world"))
    }
}
