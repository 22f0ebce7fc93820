//! Hearing. Each listener within reach of any sound looks for the loudest of this tick. So silence costs nothing, a din
//! costs little more than one sound, and no sound waits.

use std::collections::VecDeque;
use std::mem::take;
use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::recall::SenseKeys;
use super::{Sightline, sees_along};
use crate::base::error::{Error, Result};
use crate::base::limits::Limits;
use crate::base::value::{Agent, Text, Type, Value, Vector};
use crate::compile::{Builder, Spec};
use crate::runtime::brain::{Hearing, Tags};
use crate::runtime::spatial::{Extent, HearingBuffers, KdTrees, Listener, NearestQuery, Neighbour, Noise, TreePoint};
use crate::runtime::state::{Address, Population, State};
use crate::runtime::update::TickContext;

/// Listeners trace 1, 2, 4 and more sounds in turn. Rounds of up to this many are theirs whatever the budget.
const ASSURED_ROUND: usize = 16;
/// Seconds. A save of release 0.1.0 may hold sounds that have waited longer, and those are dropped.
const LONGEST_WAIT: f64 = 0.25;
/// Sounds that have been heard are kept for this many seconds, up to this many, so that they can be drawn.
const KEPT_FOR: f64 = 1.0;
const MOST_KEPT: usize = 256;

impl Hearing {
    pub fn compile(builder: &mut Builder, spec: &mut Spec, name: &str) -> Self {
        let names = spec.get("names").map(|names| Tags::compile(builder, &names, "`names`"));
        let sensitivity = builder.size(spec, "sensitivity");
        let through_walls = builder.number(spec, "through_walls", 0.0..=1.0).unwrap_or_default();
        let mut keys = SenseKeys::new(builder, spec, name);
        let (what, level) = (keys.optional("what", Type::String), keys.column("level", 0.0.into()));
        Self { names, sensitivity, through_walls, what, level, recall: keys.recall() }
    }

    /// How far it hears, in distances that are scaled by loudness. That scale is an `f32`, and may have rounded up.
    fn scaled_reach(&self) -> f64 {
        self.sensitivity * 1.000_001
    }

    /// From 1 at the source to 0 where the sound dies away, and `None` beyond.
    fn level_of(&self, sound: &Noise, position: Vector, walls: u32) -> Option<f64> {
        let muffling = if walls == 0 { 1.0 } else { libm::pow(self.through_walls, walls.into()) };
        let (reach, distance) = (sound.loudness * self.sensitivity * muffling, sound.position.distance(position));
        (reach > 0.0 && distance <= reach).then(|| 1.0 - distance / reach)
    }

    fn walls_before(&self, world: &mut TickContext<'_>, sound: &Noise, listener: &Listener) -> u32 {
        let (from, to) = (listener.position, sound.position);
        match world.state.space.ground() {
            _ if self.through_walls == 1.0 => 0,
            Some(ground) if !world.state.space.facts.game_sees => ground.walls_between(from, to),
            _ => {
                let target = source_of(sound, world.state);
                u32::from(!sees_along(world, Sightline { observer: Some(listener.agent), from, to, target }))
            }
        }
    }

    /// Traces sounds that come in the order of their levels in the open. Breaks off once no later one can be louder.
    fn trace(
        &self,
        world: &mut TickContext<'_>,
        listener: &mut Listener,
        sounds: &VecDeque<Noise>,
        next: &[Neighbour<usize>],
    ) -> ControlFlow<()> {
        for &Neighbour { id, .. } in next {
            let beats = |level: &f64| listener.loudest.is_none_or(|(best, first)| (*level, first) > (best, id));
            let Some(in_the_open) = self.level_of(&sounds[id], listener.position, 0) else { continue };
            if !beats(&in_the_open) {
                return ControlFlow::Break(());
            }
            let walls = self.walls_before(world, &sounds[id], listener);
            if let Some(level) = self.level_of(&sounds[id], listener.position, walls).filter(beats) {
                listener.loudest = Some((level, id));
            }
            if walls == 0 {
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    }

    fn write(&self, state: &mut State, at: Address, sound: &Noise, level: f64) {
        state.update_number(at, self.level, level);
        self.recall.note(state, at, source_of(sound, state), sound.position);
        if let Some(what) = self.what {
            state.update(at, what, sound.name.clone());
        }
    }
}

fn source_of(sound: &Noise, state: &State) -> Option<Agent> {
    sound.source.filter(|source| state.agents.find(*source).is_some())
}

fn hearings(population: &Population) -> &[Hearing] {
    population.compiled().body.as_ref().map_or(&[], |body| &body.senses.hearings)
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

pub(super) struct Heard {
    pub work: i64,
    /// Every listener has found its loudest sound.
    pub is_whole: bool,
}

/// Has the sounds since the last tick heard.
pub(super) fn hear(world: &mut TickContext<'_>, budget: i64, dt: f64) -> Heard {
    let (now, mut heard) = (world.state.time, Heard { work: 0, is_whole: true });
    let mut sounds = take(&mut world.state.space.facts.sounds);
    let first = world.state.space.facts.heard.max(sounds.partition_point(|sound| sound.time + LONGEST_WAIT < now - dt));
    if first < sounds.len() {
        let mut buffers = take(&mut world.state.space.scratch.hearing);
        world.state.build_trees(|population| !hearings(population).is_empty());
        find_listeners(world.state, &sounds, first, &mut buffers);
        heard = listen(world, &sounds, budget, &mut buffers);
        world.state.space.scratch.hearing = buffers;
    }
    while sounds.len() > MOST_KEPT || sounds.front().is_some_and(|oldest| oldest.time + KEPT_FOR < now) {
        sounds.pop_front();
    }
    let spatial = &mut world.state.space.facts;
    (spatial.heard, spatial.sounds) = (sounds.len(), sounds);
    heard
}

/// Lists those that a sound would reach if there were no walls.
fn find_listeners(state: &State, sounds: &VecDeque<Noise>, first: usize, buffers: &mut HearingBuffers) {
    let HearingBuffers { sounds: trees, listeners, .. } = buffers;
    let mut choices = SmallVec::<[&Option<Tags>; 8]>::new();
    trees.clear();
    for (number, population) in state.populations.iter().enumerate() {
        for (index, hearing) in hearings(population).iter().enumerate() {
            let tree = choices.iter().position(|names| **names == hearing.names).unwrap_or_else(|| {
                let is_heeded = |name| hearing.names.as_ref().is_none_or(|names| names.has(name));
                let heeded =
                    (first..sounds.len()).filter(|id| sounds[*id].loudness > 0.0 && is_heeded(&sounds[*id].name));
                let scale = |id: usize| (sounds[id].loudness.recip() as f32).min(f32::MAX);
                trees.fill(
                    choices.len(),
                    heeded.map(|id| TreePoint { id, position: sounds[id].position, scale: scale(id) }),
                );
                choices.push(&hearing.names);
                choices.len() - 1
            });
            let is_reached = |place: &Extent| reaches(trees, tree, place, hearing.scaled_reach());
            let _ = state.space.index.trees.visit(number, is_reached, |&TreePoint { id: agent, position, scale }| {
                if is_reached(&Extent::at(position, scale)) {
                    listeners.push(Listener { agent, position, hearing: index, tree, traced: None, loudest: None });
                }
                ControlFlow::Continue(())
            });
        }
    }
    listeners.sort_unstable_by_key(|listener| (listener.agent, listener.hearing));
}

/// Whether any sound of the tree carries to somewhere in the box.
fn reaches(sounds: &KdTrees<usize>, tree: usize, place: &Extent, reach: f64) -> bool {
    let carries = |from: &Extent| from.distance(place) * f64::from(from.scale) <= reach;
    let found = sounds.visit(tree, carries, |sound| match carries(&Extent::at(sound.position, sound.scale)) {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    });
    found.is_break()
}

/// Goes round the listeners until each has heard its loudest sound or the budget is spent.
fn listen(
    world: &mut TickContext<'_>,
    sounds: &VecDeque<Noise>,
    mut budget: i64,
    buffers: &mut HearingBuffers,
) -> Heard {
    let HearingBuffers { sounds: trees, found, listeners } = buffers;
    let (mut count, mut heard) = (1, Heard { work: 0, is_whole: true });
    while !listeners.is_empty() {
        listeners.retain_mut(|listener| {
            let Some(at) = world.state.agents.find(listener.agent) else { return false };
            let instance = world.state.populations[at.population].instance.clone();
            let Some(body) = &instance.brain.compiled.body else { return false };
            let (hearing, agent) = (&body.senses.hearings[listener.hearing], listener.agent);
            if count <= ASSURED_ROUND || budget > 0 {
                let counts = &|one: &Neighbour<usize>| sounds[one.id].source != Some(agent);
                let all = NearestQuery::new(listener.position, hearing.scaled_reach());
                let query = NearestQuery { count, after: listener.traced, counts, ..all };
                trees.find_nearest([listener.tree].into_iter(), &query, found);
                heard.work += found.len() as i64;
                budget -= if count > ASSURED_ROUND { found.len() as i64 } else { 0 };
                if hearing.trace(world, listener, sounds, found).is_continue() && found.len() == count {
                    listener.traced = found.last().copied();
                    return true;
                }
            } else {
                heard.is_whole = false;
            }
            if let Some((level, id)) = listener.loudest {
                hearing.write(world.state, at, &sounds[id], level);
            }
            false
        });
        count *= 2;
    }
    heard
}
