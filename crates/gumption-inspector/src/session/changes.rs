//! The requests that alter the world or its code.

use gumption::inspect::Dial;
use gumption::{Table, Type, Value, World};

use super::{Session, Stage};
use crate::request::{Change, Refusal, Tune};
use crate::source::parse_typed;
use crate::tuner::{Knob, Target};
use crate::values::shortened;

impl Session {
    /// Gives a sentence for the user, if there is something to say.
    pub(super) fn change(
        &mut self,
        change: Change,
        world: &mut World,
        stage: Stage<'_>,
    ) -> Result<Option<String>, Refusal> {
        const NO_PROJECT: &str =
            "there are no files to save to: the scripts are built in, or the game named no project folder";
        if matches!(stage, Stage::Recording(_)) {
            return Err("a recording can be looked at, but not changed".into());
        }
        if !matches!(change, Change::Save) {
            self.go_on_from_here(world, stage);
            self.viewer.forget_report();
        }
        match change {
            Change::Tool { name, x, y } => {
                stage.scene().ok_or("only a scene has tools")?.use_tool(world, &name, x, y)?
            }
            Change::Write { agent: Some(agent), key, text } => {
                world.set_value(agent.0, &key, typed(&text, &world.value(agent.0, &key)?)?)?;
            }
            Change::Write { agent: None, key, text } => world.set_shared(&key, typed(&text, &world.shared(&key)?)?)?,
            Change::Send { agent, name, text } => {
                world.send(
                    agent.0,
                    &name,
                    if text.trim().is_empty() { Value::Nil } else { typed(&text, &Value::Nil)? },
                )?;
            }
            Change::Config { brain, key, text } => {
                let value = typed(&text, &world.config(world.brain(&brain)?, &key)?)?;
                self.tuner.set(Target { brain, knob: Knob::Config(key) }, value, world)?;
            }
            Change::Tune(Tune { brain, path, consideration, weight, range, curve }) => {
                let dials = [
                    (Dial::Weight, weight.map(Value::from)),
                    (Dial::Range(consideration), range.map(|range| Table::from_iter(range).into())),
                    (Dial::Curve(consideration), curve.map(|curve| curve.to_value())),
                ];
                for (dial, value) in dials.into_iter().filter_map(|(dial, value)| Some((dial, value?))) {
                    self.tuner.set(
                        Target { brain: brain.clone(), knob: Knob::Dial(path.clone(), dial) },
                        value,
                        world,
                    )?;
                }
            }
            Change::Discard => self.tuner.discard(world)?,
            Change::Save => return self.tuner.save(self.project.as_deref().ok_or(NO_PROJECT)?).map(Some),
            Change::Undo => return self.tuner.undo(self.project.as_deref().ok_or(NO_PROJECT)?, world).map(Some),
        }
        Ok(None)
    }
}

/// What the user typed in place of this value. A string needs no quotes.
pub(super) fn typed(text: &str, replaced: &Value) -> Result<Value, Refusal> {
    if replaced.type_of() == Some(Type::String) {
        return Ok(text.into());
    }
    let example = match replaced.type_of() {
        Some(Type::Number) => "`12.5`",
        Some(Type::Boolean) => "`true` or `false`",
        Some(Type::Vector) => "`3, 4`",
        Some(Type::Table) => "`{ 1, 2, name = \"x\" }`",
        _ => "`12.5`, `\"text\"`, `{ a = 1 }`, `#12` or `nil`",
    };
    let as_vector = || replaced.as_vector().and_then(|_| parse_typed(&format!("vector.create({text})")));
    let value = parse_typed(text).or_else(as_vector);
    value.ok_or_else(|| format!("`{}` is not a value; write one such as {example}", shortened(text, 40)).into())
}
