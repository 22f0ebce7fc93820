//! Values that the page has changed in the running game, and that the files do not have yet.

mod save;
mod target;

use gumption::{Brain, Table, Value, World};

pub(crate) use self::target::TuneTarget;
use crate::request::Refusal;
use crate::source::Literal;

#[derive(Clone, PartialEq)]
struct TunedValue {
    target: TuneTarget,
    /// As the file has it.
    saved: Value,
    value: Value,
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Tuner {
    unsaved: Vec<TunedValue>,
}

/// Two tables whose entries mean the same.
fn alike<'v>(a: &'v Value, b: &'v Value) -> Option<[&'v Table; 2]> {
    let (a, b) = (a.as_table()?, b.as_table()?);
    (a.get("kind") == b.get("kind") && a.items().len() == b.items().len()).then_some([a, b])
}

/// Makes the change from `base` to `ours` in `theirs`, one single value at a time. Where both have changed one, `settle`
/// is given ours and theirs.
fn merge(base: &Value, ours: &Value, theirs: &Value, settle: &mut dyn FnMut(&Value, &Value) -> Value) -> Value {
    match (alike(base, ours), alike(base, theirs)) {
        _ if ours == base || ours == theirs => theirs.clone(),
        _ if theirs == base => ours.clone(),
        (Some([base, ours]), Some([_, theirs])) => {
            let mut merged: Table = (0..base.items().len())
                .map(|at| merge(&base.items()[at], &ours.items()[at], &theirs.items()[at], settle))
                .collect();
            let mut keys = Vec::from_iter([base, ours, theirs].into_iter().flat_map(Table::fields).map(|(key, _)| key));
            while let Some(key) = keys.pop() {
                keys.retain(|other| *other != key);
                let [base, ours, theirs] = [base, ours, theirs].map(|table| {
                    table.fields().find(|(own, _)| *own == key).map(|(_, value)| value.clone()).unwrap_or_default()
                });
                merged.insert(key.clone(), merge(&base, &ours, &theirs, settle));
            }
            merged.into()
        }
        _ => settle(ours, theirs),
    }
}

/// As a file would have it.
fn literal(value: &Value) -> Literal {
    match (
        Literal::from(value),
        value.as_table().and_then(|table| table.get("kind")?.as_str()).filter(|kind| kind.starts_with("curve.")),
    ) {
        (Literal::Table(_, mut entries), Some(kind)) => {
            entries.retain(|(key, _)| key.as_deref() != Some("kind"));
            Literal::Table(Some(format!("ai.{kind}")), entries)
        }
        (literal, _) => literal,
    }
}

impl Tuner {
    /// Each with its value, so that it can be typed again.
    pub fn unsaved(&self) -> Vec<String> {
        self.unsaved.iter().map(|tuned| format!("{} = {}", tuned.target.name, literal(&tuned.value))).collect()
    }

    /// Sets the single values in which `value` differs from what the page `had`, which in the past is not the latest.
    pub fn set(
        &mut self,
        target: &TuneTarget,
        had: Option<&Value>,
        value: &Value,
        world: &mut World,
    ) -> Result<(), Refusal> {
        let now = target.value_in(world.brain(&target.brain)?).ok_or_else(|| target.gone())?;
        let mut is_other = false;
        let value = merge(had.unwrap_or(&now), value, &now, &mut |ours, _| {
            is_other |= ours.as_table().is_some();
            ours.clone()
        });
        if is_other {
            return Err(
                format!("the {} has another shape in the latest code; go back to now to tune it", target.name).into()
            );
        }
        target.apply(&value, world)?;
        let saved =
            self.unsaved.extract_if(.., |tuned| tuned.target == *target).last().map_or(now, |tuned| tuned.saved);
        self.unsaved.extend((value != saved).then(|| TunedValue { target: target.clone(), saved, value }));
        Ok(())
    }

    /// Gives the game the values of another tuner in place of these.
    pub fn change_to(&mut self, other: Self, world: &mut World) -> Result<(), Refusal> {
        self.unsaved
            .iter()
            .filter(|tuned| !other.unsaved.contains(tuned))
            .try_for_each(|tuned| tuned.target.apply(&tuned.saved, world))?;
        let wanted = other.unsaved.into_iter().filter(|tuned| tuned.target.apply(&tuned.value, world).is_ok());
        self.unsaved = wanted.collect();
        Ok(())
    }

    /// Carries the values over to a brain that was loaded anew. Gives a sentence for each that it cannot.
    pub fn rebase(&mut self, brain: &Brain) -> Vec<String> {
        let mut dropped = Vec::new();
        self.unsaved.retain_mut(|tuned| {
            if tuned.target.brain != brain.name() {
                return true;
            }
            let name = &tuned.target.name;
            let Some(now) = tuned.target.value_in(brain) else {
                dropped.push(format!("The unsaved `{}` was dropped: {}.", literal(&tuned.value), tuned.target.gone()));
                return false;
            };
            tuned.value = merge(&tuned.saved, &tuned.value, &now, &mut |ours, theirs| {
                dropped.push(format!(
                    "The unsaved `{}` in the {name} was dropped, because its file has changed that to `{}`.",
                    literal(ours),
                    literal(theirs)
                ));
                theirs.clone()
            });
            tuned.saved = now;
            tuned.value != tuned.saved
        });
        dropped
    }

    /// The same, and gives them to the game.
    pub fn follow_reload(&mut self, brain: &Brain, world: &mut World) -> Vec<String> {
        let mut dropped = self.rebase(brain);
        self.unsaved.retain(|tuned| {
            let refusal =
                (tuned.target.brain == brain.name()).then(|| tuned.target.apply(&tuned.value, world).err()).flatten();
            refusal
                .map(|Refusal(reason)| dropped.push(format!("The unsaved {} was dropped: {reason}", tuned.target.name)))
                .is_none()
        });
        dropped
    }
}
