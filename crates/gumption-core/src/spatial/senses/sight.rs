//! Sight: a range, a cone, and no wall between.

use std::f64::consts::TAU;
use std::mem::take;

use super::recall::{SenseKeys, is_used_up};
use super::{Sightline, sees_along};
use crate::base::value::{Agent, Table, Type, Value, Vector};
use crate::compile::{Builder, Spec};
use crate::runtime::brain::{BodyParameter, Sight, Tags};
use crate::runtime::spatial::{Found, TOUCHING, distance, flat};
use crate::runtime::state::{Address, SLACK, State};
use crate::runtime::update::TickContext;
use crate::spatial::nearby::tagged;

/// Seconds between looks.
const USUAL_EVERY: f64 = 0.1;
const USUAL_MOST: f64 = 16.0;

impl Sight {
    pub(super) fn compile(builder: &mut Builder, spec: &mut Spec, name: &str) -> Self {
        let tags = Tags::wanted(builder, spec);
        builder.required(spec, "range");
        if let Some(entry) = spec.table.get("angle")
            && let Some(angle) = entry.plain().and_then(Value::as_number).filter(|angle| *angle > TAU)
        {
            builder.error(entry.place.clone(), format!("`angle` is in radians; for degrees write `math.rad({angle})`"));
        }
        let range = BodyParameter::compile(builder, spec, "range").unwrap_or(BodyParameter::constant(0.0));
        let angle = BodyParameter::compile(builder, spec, "angle").unwrap_or(BodyParameter::constant(TAU));
        let (near, every) = (builder.size(spec, "near", 0.0), builder.size(spec, "every", USUAL_EVERY));
        let most = builder.number(spec, "most", 1.0..=1000.0).unwrap_or(USUAL_MOST) as usize;
        let mut keys = SenseKeys::new(builder, spec, name);
        let (seen, all) = (keys.column("as", Value::Nil), keys.optional("all", Type::Table));
        let (due, used) = (keys.hidden("due", 0.0), keys.hidden("used", Table::new()));
        Self {
            tags,
            range,
            angle,
            near,
            every,
            all,
            most: all.map_or(1, |_| most),
            seen,
            due,
            used,
            recall: keys.recall(),
        }
    }

    pub fn cone(&self, state: &State, at: Address) -> Cone {
        let memory = &state.block(at).memory;
        let certainty = memory.numbers(self.recall.certainty)[at.lane];
        Cone {
            range: self.range.read(state, at),
            angle: self.angle.read(state, at).min(TAU),
            near: self.near,
            seen: memory.agent(self.seen, at.lane),
            remembered: (certainty > 0.0).then(|| memory.vector(self.recall.at, at.lane)),
            certainty,
        }
    }

    /// A time too far ahead comes from before a reload, or from another world's clock.
    pub(super) fn is_due(&self, time: f64, now: f64) -> bool {
        !(now + SLACK < time && time <= now + 2.0 * self.every)
    }

    /// Each agent has a phase of its own, which spreads the looks evenly over the ticks.
    fn next_look(&self, agent: Agent, now: f64) -> f64 {
        let phase = agent.phase();
        let next = (((now + SLACK) / self.every - phase).floor() + 1.0 + phase) * self.every;
        if next.is_finite() { next } else { now }
    }

    fn write(&self, state: &mut State, at: Address, seen: &[Found]) {
        state.update(at, self.seen, seen.first().map(|nearest| nearest.id));
        if let Some(nearest) = seen.first() {
            self.recall.note(state, at, Some(nearest.id), nearest.position);
        }
        let Some(all) = self.all else { return };
        let list = seen.iter().map(|one| Value::Agent(one.id));
        let old = state.block(at).memory.get(all, at.lane);
        if !old.as_table().is_some_and(|old| list.clone().eq(old.items().iter().cloned())) {
            state.block_mut(at).write(all, at.lane, list.collect::<Table>().into());
        }
    }
}

/// Has the agent look with one of its sights, and gives the work done.
pub fn look(world: &mut TickContext<'_>, agent: Agent, number: usize) -> i64 {
    let Some((at, from)) = world.state.find_body(agent) else { return 1 };
    let instance = world.state.populations[at.population].instance.clone();
    let Some(body) = &instance.brain.compiled.body else { return 1 };
    let sight = &body.senses.sights[number];
    world.state.build_trees(tagged(Some(&sight.tags)));
    world.state.gather(tagged(Some(&sight.tags)), from, sight.range.read(world.state, at));
    let mut found = take(&mut world.state.space.scratch.found);
    let state = &*world.state;
    let mut work = 1 + found.len() as i64;

    if !found.is_empty() {
        let memory = &state.block(at).memory;
        let is_ahead = in_cone(from, memory.numbers(body.heading)[at.lane], sight.angle.read(state, at));
        let used = memory.get(sight.used, at.lane);
        found.retain(|one| {
            one.id != agent
                && (one.distance <= sight.near || is_ahead(one.position))
                && !used.as_table().is_some_and(|used| is_used_up(used, one.id, one.position))
        });
    }
    let mut room = sight.most;
    found.retain(|one| {
        work += i64::from(room > 0);
        let line = Sightline { observer: Some(agent), from, to: one.position, target: Some(one.id) };
        let is_seen = room > 0 && sees_along(world, line);
        room -= usize::from(is_seen);
        is_seen
    });
    let next = sight.next_look(agent, world.state.time);
    // No condition reads it, so the block's watches need no look.
    world.state.block_mut(at).memory.numbers_mut(sight.due)[at.lane] = next;
    sight.write(world.state, at, &found);
    world.state.space.scratch.found = found;
    work
}

fn in_cone(from: Vector, heading: f64, angle: f64) -> impl Fn(Vector) -> bool {
    let (from, (sine, cosine), edge) = (flat(from), libm::sincos(heading), libm::cos(angle / 2.0));
    move |position| {
        let to = flat(position);
        angle >= TAU || (to[0] - from[0]) * cosine + (to[1] - from[1]) * sine >= distance(from, to) * edge - TOUCHING
    }
}

/// What one of a body's sights covers and knows, for drawing. It is centred on the body's `heading`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cone {
    /// How far it reaches, in cells.
    pub range: f64,
    /// Its whole width, in radians.
    pub angle: f64,
    /// Within this many cells it sees all round.
    pub near: f64,
    /// The nearest body in sight.
    pub seen: Option<Agent>,
    /// Where one was last seen, until that has faded.
    pub remembered: Option<Vector>,
    /// 1 while one is in sight, and falling to 0 afterwards.
    pub certainty: f64,
}
