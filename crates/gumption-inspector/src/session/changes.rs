//! The requests that alter the world or its code.

use gumption::inspect::Dial;
use gumption::{Table, Type, Value, Vector, World};

use super::{InspectorState, WorldOwner};
use crate::request::{ChangeRequest, Refusal, Tune};
use crate::source::parse_typed;
use crate::tuner::{TuneTarget, TunedPart};
use crate::values::shortened;

impl InspectorState {
    /// Gives a sentence for the user, if there is something to say.
    pub(super) fn change(
        &mut self,
        change: ChangeRequest,
        world: &mut World,
        stage: WorldOwner<'_>,
    ) -> Result<Option<String>, Refusal> {
        const NO_PROJECT: &str =
            "there are no files to save to: the scripts are built in, or the game named no project folder";
        if matches!(stage, WorldOwner::Recording(_)) {
            return Err("a recording can be looked at, but not changed".into());
        }
        if !matches!(change, ChangeRequest::Save) {
            self.go_on_from_here(world, stage);
            self.viewer.forget_report();
        }
        match change {
            ChangeRequest::Tool { name, x, y, height } => {
                let [x, y, z] = world.up().swap([x as f32, y as f32, height.unwrap_or(0.0)]);
                let place = world.locate(Vector::new(x, y, z)).unwrap_or(Vector::new(x, y, z));
                stage.scene().ok_or("only a scene has tools")?.use_tool_at(world, &name, place)?
            }
            ChangeRequest::Write { agent: Some(agent), key, text } => {
                world.set_value(agent.0, &key, typed(&text, &world.value(agent.0, &key)?)?)?;
            }
            ChangeRequest::Write { agent: None, key, text } => {
                world.set_shared(&key, typed(&text, &world.shared(&key)?)?)?
            }
            ChangeRequest::Send { agent, name, text } => {
                world.send(
                    agent.0,
                    &name,
                    if text.trim().is_empty() { Value::Nil } else { typed(&text, &Value::Nil)? },
                )?;
            }
            ChangeRequest::Config { brain, key, text } => {
                let value = typed(&text, &world.config(world.brain(&brain)?, &key)?)?;
                self.tuner.set(TuneTarget { brain, knob: TunedPart::Config(key) }, value, world)?;
            }
            ChangeRequest::Tune(Tune { brain, path, consideration, weight, range, curve }) => {
                let dials = [
                    (Dial::Weight, weight.map(Value::from)),
                    (Dial::Range(consideration), range.map(|range| Table::from_iter(range).into())),
                    (Dial::Curve(consideration), curve.map(|curve| curve.to_value())),
                ];
                for (dial, value) in dials.into_iter().filter_map(|(dial, value)| Some((dial, value?))) {
                    self.tuner.set(
                        TuneTarget { brain: brain.clone(), knob: TunedPart::Dial(path.clone(), dial) },
                        value,
                        world,
                    )?;
                }
            }
            ChangeRequest::Discard => self.tuner.discard(world)?,
            ChangeRequest::Save => return self.tuner.save(self.project.as_deref().ok_or(NO_PROJECT)?).map(Some),
            ChangeRequest::Undo => return self.tuner.undo(self.project.as_deref().ok_or(NO_PROJECT)?, world).map(Some),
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
