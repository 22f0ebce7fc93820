//! Hearing. Each sound finds its listeners, so silence costs nothing.

use std::mem::take;
use std::sync::Arc;

use super::recall::SenseKeys;
use super::{Sightline, sees_along};
use crate::base::error::{Error, Result};
use crate::base::limits::Limits;
use crate::base::value::{Agent, Text, Type, Value, Vector};
use crate::compile::{Builder, Spec};
use crate::runtime::brain::{Hearing, Tags};
use crate::runtime::spatial::{Found, Noise, flat};
use crate::runtime::state::State;
use crate::runtime::update::TickContext;

/// Sounds that have been heard are kept for this many seconds, up to this many, so that they can be drawn.
const KEPT_FOR: f64 = 1.0;
const MOST_KEPT: usize = 256;

impl Hearing {
    pub fn compile(builder: &mut Builder, spec: &mut Spec, name: &str) -> Self {
        let names = spec.get("names").map(|names| Tags::compile(builder, &names, "`names`"));
        let sensitivity = builder.size(spec, "sensitivity", 1.0);
        let through_walls = builder.number(spec, "through_walls", 0.0..=1.0).unwrap_or(0.5);
        let mut keys = SenseKeys::new(builder, spec, name);
        let (what, level) = (keys.optional("what", Type::String), keys.column("level", 0.0.into()));
        let heard_in = keys.hidden("tick", -1.0);
        Self { names, sensitivity, through_walls, what, level, heard_in, recall: keys.recall() }
    }

    fn listen(&self, world: &mut TickContext<'_>, sound: &Noise, listener: &Found) {
        let source = sound.source.filter(|source| world.state.agents.find(*source).is_some());
        let line =
            Sightline { observer: Some(listener.id), from: listener.position, to: sound.position, target: source };
        let walls = match world.state.space.grid() {
            _ if self.through_walls == 1.0 => 0,
            Some(grid) if !world.state.space.facts.game_sees => grid.walls_between(flat(line.from), flat(line.to)),
            _ => u32::from(!sees_along(world, line)),
        };
        let reach = sound.loudness * self.sensitivity * libm::pow(self.through_walls, walls.into());
        let state = &mut *world.state;
        let Some(at) = state.agents.find(listener.id).filter(|_| reach > 0.0 && listener.distance <= reach) else {
            return;
        };
        let (level, tick) = (1.0 - listener.distance / reach, state.ticks as f64);
        let number = |column| state.block(at).memory.numbers(column)[at.lane];
        // A newer sound takes the place of an older one, but of those in one tick the loudest stays.
        if number(self.heard_in) == tick && number(self.level) >= level {
            return;
        }
        state.update_number(at, self.heard_in, tick);
        state.update_number(at, self.level, level);
        self.recall.note(state, at, source, sound.position);
        if let Some(what) = self.what {
            state.update(at, what, sound.name.clone());
        }
    }
}

impl State {
    pub fn make_noise(&mut self, source: Option<Agent>, position: Vector, loudness: f64, name: Text) -> Result<()> {
        self.limits.admit(&name.clone().into())?;
        let sound = Noise { name, position, loudness, time: self.time, source };
        if !sound.is_valid() {
            let given = format!("{loudness} at {}", Value::from(position));
            return Err(Error::invalid(format!(
                "a noise needs a finite position and a finite loudness of at least 0, not {given}"
            )));
        }
        let (facts, most) = (&mut self.space.facts, self.limits.waiting_messages);
        if facts.sounds.len() - facts.heard >= most {
            return Err(Limits::reached("too many noises are waiting to be heard", most, "waiting_messages"));
        }
        facts.sounds.push_back(sound);
        Ok(())
    }
}

/// Takes the waiting sounds to their listeners, oldest first, until the budget is spent. Gives the work done.
pub(super) fn hear(world: &mut TickContext<'_>, budget: i64) -> i64 {
    let mut work = 0;
    while work < budget {
        let facts = &mut world.state.space.facts;
        let Some(sound) = facts.sounds.get(facts.heard).cloned() else { break };
        facts.heard += 1;
        work += 1 + spread(world, &sound);
    }
    let (facts, now) = (&mut world.state.space.facts, world.state.time);
    while facts.heard > MOST_KEPT || (facts.heard > 0 && facts.sounds[0].time + KEPT_FOR < now) {
        facts.sounds.pop_front();
        facts.heard -= 1;
    }
    work
}

fn spread(world: &mut TickContext<'_>, sound: &Noise) -> i64 {
    let mut work = 0;
    for number in 0..world.state.populations.len() {
        let population = &world.state.populations[number];
        let Some(instance) = population
            .compiled()
            .body
            .as_ref()
            .filter(|body| !body.senses.hearings.is_empty())
            .map(|_| population.instance.clone())
        else {
            continue;
        };
        let hearings = instance.brain.compiled.body.iter().flat_map(|body| &body.senses.hearings);
        for hearing in hearings.filter(|hearing| hearing.names.as_ref().is_none_or(|names| names.has(&sound.name))) {
            let reach = sound.loudness * hearing.sensitivity;
            let wants = |other: &crate::runtime::state::Population| Arc::ptr_eq(&other.instance, &instance);
            world.state.build_trees(wants);
            world.state.gather(wants, sound.position, reach);
            let found = take(&mut world.state.space.scratch.found);
            work += found.len() as i64;
            found.iter().filter(|one| Some(one.id) != sound.source).for_each(|one| hearing.listen(world, sound, one));
            world.state.space.scratch.found = found;
        }
    }
    work
}
