//! One agent on its way to another world, or to the same one at a later time.

use std::collections::BTreeMap;

use super::tickets;
use super::world::{namesake, unknown_brain};
use crate::base::error::Result;
use crate::base::value::{Agent, Table, Value};
use crate::format::{Format, Row, SavedAgent, SavedMessage, SavedSchedule, SavedValue, Schema};
use crate::runtime::brain::{Compiled, Holds};
use crate::runtime::state::{Block, QueuedMessage, Recipients};
use crate::world::migrate::{Mapping, sources};
use crate::world::{Call, World};

impl World {
    /// One agent as bytes: its memory, running behaviours, timers and the messages on their way to it. It stays here.
    pub fn save_agent(&self, agent: Agent) -> Result<Vec<u8>> {
        let at = self.state.locate(agent)?;
        let brain = self.state.populations[at.population].compiled();
        Ok(Format::AGENT.write(&SavedAgent {
            time: self.state.time,
            schema: Schema::of(brain),
            row: Row::read(brain, self.state.block(at), at.lane),
            messages: SavedMessage::all(&self.state, |message| message.to.named().contains(&agent))
                .into_iter()
                .map(|message| SavedMessage { to: Some(agent), near: None, weight: 1, ..message })
                .collect(),
        }))
    }

    /// Adds a saved agent under a new handle, without running any script. Its timers have as long left as they had,
    /// its open actions start anew, and its handles to other agents are nil. Its brain must be known.
    pub fn load_agent(&mut self, saved: &[u8]) -> Result<Agent> {
        self.load_agent_with(saved, |_| None)
    }

    /// As [`World::load_agent`], with `translate` giving the agent here, if any, for each handle from the other world.
    pub fn load_agent_with(
        &mut self,
        saved: &[u8],
        mut translate: impl FnMut(Agent) -> Option<Agent>,
    ) -> Result<Agent> {
        self.expect_rest("load an agent")?;
        let SavedAgent { time, schema, mut row, messages } = Format::AGENT.read(saved)?;
        let is_timed = time.is_finite() && messages.iter().all(|message| !message.due.is_nan());
        let checked = schema.check().and_then(|()| row.check(&schema));
        checked
            .and(is_timed.then_some(()).ok_or("its clock is out of range"))
            .map_err(|why| Format::AGENT.damaged(why))?;
        let state = &mut self.state;
        let brain = namesake(state, &schema).ok_or_else(|| unknown_brain(&schema.name, state))?.instance.brain.clone();
        state.expect_room()?;
        let home = state.population_of(&brain)?;

        let (agent, serial) = state.agents.admit();
        let former = std::mem::replace(&mut row.agent, agent);
        let at = state.add_row(home, agent);
        let mut handles = BTreeMap::from([(former, Some(agent))]);
        let mut translate = |other| *handles.entry(other).or_insert_with(|| translate(other));
        let is_edited = schema.sources != sources(&brain.compiled);
        let mapping = Mapping::new(schema, &brain, is_edited);
        let (cuts, lag) = (mapping.cuts(&row.running), state.time - time);
        mapping.cut(&mut row, &cuts);
        row.serial = serial;
        translate_row(&mut row, &mapping, lag, &mut translate);
        mapping.write(row, state, at);
        shift_stamps(&brain.compiled, state.block_mut(at), at.lane, lag);
        for SavedMessage { due, sender, name, data, .. } in messages {
            let (sender, data) = (sender.and_then(&mut translate), translated(&data.0, &mut translate));
            state.mail.post(QueuedMessage {
                due: due + lag,
                order: 0,
                to: Recipients::One(agent),
                sender,
                name,
                data,
                weight: 1,
            });
        }
        state.renumber_aliases(agent);
        state.renew_constants([Some(agent)]);
        tickets::reopen(&brain.compiled, state.block_mut(at), at.lane, &mut self.out.commands);
        let pairs = handles.into_iter().filter_map(|(old, new)| Some((old, new?)));
        self.note(
            self.journal.draft(|| Call::LoadAgent { saved: saved.to_vec().into(), handles: pairs.collect() }.alone()),
        );
        Ok(agent)
    }
}

/// Puts the row's handles and deadlines in the terms of a world whose clock is `lag` seconds ahead.
fn translate_row(row: &mut Row, mapping: &Mapping, lag: f64, translate: &mut impl FnMut(Agent) -> Option<Agent>) {
    let stashed = row.running.iter_mut().flat_map(|running| &mut running.values);
    row.memory.iter_mut().chain(stashed).for_each(|value| *value = SavedValue(translated(&value.0, translate)));
    for running in &mut row.running {
        for (at, holds) in mapping.holdings(running.node) {
            let word = &mut running.slots[at];
            match holds {
                Holds::Time if *word != 0 => *word = !(f64::from_bits(!*word) + lag).to_bits(),
                Holds::Agent => *word = Agent::from_bits(*word).and_then(&mut *translate).map_or(0, Agent::to_bits),
                _ => {}
            }
        }
    }
    row.incidents.iter_mut().for_each(|incident| incident.time += lag);
    row.backoffs.retain_mut(|backoff| {
        backoff.until += lag;
        backoff.target.take().is_none_or(|target| {
            backoff.target = translate(target);
            backoff.target.is_some()
        })
    });
    if let Some(SavedSchedule { next, last, .. }) = row.schedule.as_mut().filter(|_| !row.fresh) {
        (*next, *last) = (*next + lag, *last + lag);
    }
}

/// Moves the times of cooldowns, `time_since` and `held_for`.
fn shift_stamps(brain: &Compiled, block: &mut Block, lane: usize, lag: f64) {
    for node in &brain.nodes {
        for column in node.cooldown.iter().map(|(_, until)| until).chain(&node.exit_stamps) {
            block.memory.numbers_mut(*column)[lane] += lag;
        }
    }
    brain.timed_conditions.iter().for_each(|(_, since)| block.memory.numbers_mut(*since)[lane] += lag);
}

fn translated(value: &Value, translate: &mut impl FnMut(Agent) -> Option<Agent>) -> Value {
    match value {
        Value::Agent(agent) => translate(*agent).into(),
        Value::Table(table) => {
            // A list closes up over the agents that it loses.
            let items = table.list().map(|item| (item, translated(item, translate)));
            let items = items.filter(|(old, new)| old.as_agent().is_none() || new.as_agent().is_some());
            let items = items.map(|(_, new)| new).collect();
            let fields = table.fields().map(|(key, value)| (translated(key, translate), translated(value, translate)));
            let mut moved = Table::from_parts(items, fields.collect());
            moved.set_marks(table.marks().clone());
            moved.into()
        }
        _ => value.clone(),
    }
}
