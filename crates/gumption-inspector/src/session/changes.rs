//! The requests that alter the world or its code.

use gumption::inspect::{Dial, Notice};
use gumption::{Agent, Table, Type, Value, Vector, World};

use super::{InspectorState, WorldOwner};
use crate::request::{ChangeRequest, Refusal, Tune};
use crate::source::parse_typed;
use crate::transport::PageReply;
use crate::tuner::{TuneTarget, Tuner};
use crate::values::shortened;

/// A tuned value: what it is, what the page showed, and what it is to be.
type Tuning = (TuneTarget, Option<Value>, Value);

impl InspectorState {
    /// Replies with a sentence for the user, if there is something to say.
    pub(super) fn change(
        &mut self,
        change: &ChangeRequest,
        world: &mut World,
        stage: WorldOwner<'_>,
    ) -> Result<PageReply, Refusal> {
        if matches!(stage, WorldOwner::Recording(..)) {
            return Err("a recording can be looked at, but not changed".into());
        }
        self.finish_write(true);
        match change {
            ChangeRequest::Save => return Ok(self.save(world, stage)),
            ChangeRequest::Undo { is_redo } => return self.undo(*is_redo, world, stage),
            _ => {}
        }
        let before = self.tuner.clone();
        // The page speaks of the code that it shows.
        let tunings = tunings(change, world)?;
        if self.past.is_away() {
            // Only a change that succeeds is worth the later timeline.
            let mut copy = World::new(0);
            copy.rewind(&world.snapshot());
            copy.inspect_mut().keep_notices(true);
            self.install_present_code(&mut copy)?;
            apply(change, &tunings, &mut before.clone(), &mut copy, stage, &mut Vec::new())?;
            self.go_on_from_here(world, stage);
        }
        self.viewer.forget_report();
        let mut notices = Vec::new();
        let said = apply(change, &tunings, &mut self.tuner, world, stage, &mut notices);
        self.take_notices(notices, world);
        if self.tuner != before {
            self.undo.add(
                &tunings.first().map_or("the discard".into(), |(target, ..)| format!("the {}", target.name)),
                Vec::new(),
                Some(before),
            );
        }
        said.map(PageReply::new)
    }
}

fn tunings(change: &ChangeRequest, world: &World) -> Result<Vec<Tuning>, Refusal> {
    match change {
        ChangeRequest::Config { brain, key, text } => {
            let brain = world.brain(brain)?;
            Ok(vec![(TuneTarget::config(brain, key), None, typed(text, &world.config(brain, key)?, world)?)])
        }
        ChangeRequest::Tune(Tune { brain, path, consideration, weight, now, had }) => {
            let range = |range: [f64; 2]| Value::from(Table::from_iter(range));
            let dials = [
                (Dial::Weight, None, weight.map(Value::from)),
                (Dial::Range(*consideration), had.range.map(range), now.range.map(range)),
                (
                    Dial::Curve(*consideration),
                    had.curve.as_ref().map(|curve| curve.to_value()),
                    now.curve.as_ref().map(|curve| curve.to_value()),
                ),
            ];
            let given = dials.into_iter().filter_map(|(dial, had, value)| Some((dial, had, value?)));
            given
                .map(|(dial, had, value)| Ok((TuneTarget::dial(world.brain(brain)?, path, dial)?, had, value)))
                .collect()
        }
        _ => Ok(Vec::new()),
    }
}

fn apply(
    change: &ChangeRequest,
    tunings: &[Tuning],
    tuner: &mut Tuner,
    world: &mut World,
    stage: WorldOwner<'_>,
    notices: &mut Vec<Notice>,
) -> Result<Option<String>, Refusal> {
    match change {
        ChangeRequest::Tool { name, x, y, height } => {
            let [x, y, z] = world.up().swap([*x as f32, *y as f32, height.unwrap_or(0.0)]);
            let (place, before) = (world.locate(Vector::new(x, y, z)).unwrap_or(Vector::new(x, y, z)), world.hash());
            stage.scene().ok_or("only a scene has tools")?.use_tool_at(world, name, place)?;
            notices.extend(world.inspect_mut().drain_notices());
            return match notices.last() {
                Some(Notice::Failed(error)) => Err(format!("`{name}` failed: {}", error.diagnostic.message()).into()),
                Some(Notice::Logged(line)) if world.hash() == before => Err(shortened(&line.text, 400).into()),
                _ if world.hash() == before => Err(format!("`{name}` changes nothing there").into()),
                _ => Ok(None),
            };
        }
        ChangeRequest::Write { agent: Some(agent), key, text } => {
            world.set_value(agent.0, key, typed(text, &world.value(agent.0, key)?, world)?)?;
        }
        ChangeRequest::Write { agent: None, key, text } => {
            world.set_shared(key, typed(text, &world.shared(key)?, world)?)?
        }
        ChangeRequest::Send { agent, name, text } => {
            let is_awaited = world.inspect().awaits(agent.0, name)?;
            world.send(
                agent.0,
                name,
                if text.trim().is_empty() { Value::Nil } else { typed(text, &Value::Nil, world)? },
            )?;
            return Ok((!is_awaited).then(|| format!("Sent, but nothing that runs now handles `{name}`.")));
        }
        ChangeRequest::Discard => tuner.change_to(Tuner::default(), world)?,
        _ => tunings.iter().try_for_each(|(target, had, value)| tuner.set(target, had.as_ref(), value, world))?,
    }
    Ok(None)
}

fn nobody_in(value: &Value, world: &World) -> Option<Agent> {
    let mut entries = value
        .as_table()
        .into_iter()
        .flat_map(|table| table.items().iter().chain(table.fields().flat_map(|(key, value)| [key, value])));
    value
        .as_agent()
        .filter(|agent| world.brain_of(*agent).is_err())
        .or_else(|| entries.find_map(|inner| nobody_in(inner, world)))
}

/// What the user typed in place of this value. A string needs no quotes.
pub(super) fn typed(text: &str, replaced: &Value, world: &World) -> Result<Value, Refusal> {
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
    if let Some(agent) = value.as_ref().and_then(|value| nobody_in(value, world)) {
        return Err(format!("there is no agent `{agent}`").into());
    }
    value.ok_or_else(|| format!("`{}` is not a value; write one such as {example}", shortened(text, 40)).into())
}
