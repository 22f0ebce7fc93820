//! Sight: a range, a cone, and no wall between.

use std::f64::consts::TAU;
use std::mem::take;

use gumption_mesh::Up;

use super::recall::{SenseKeys, is_used_up};
use super::{Sightline, sees_along};
use crate::base::value::{Agent, Table, Type, Value, Vector};
use crate::compile::{Builder, Spec};
use crate::runtime::brain::{BodyParameter, Sight, Tags};
use crate::runtime::spatial::{Extent, Found, NearestQuery, Plane, Point, TOUCHING, distance};
use crate::runtime::state::{Address, SLACK, State};
use crate::runtime::update::TickContext;
use crate::spatial::nearby::tagged;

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
        let (near, every) = (builder.size(spec, "near"), builder.size(spec, "every"));
        let most = builder.number(spec, "most", 1.0..=1000.0).unwrap_or_default() as usize;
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

/// Has the agent look with one of its sights, and gives the work done. It traces lines to the nearest bodies in its
/// cone until it has seen enough, and the others cost nothing.
pub(super) fn look(world: &mut TickContext<'_>, agent: Agent, number: usize, seen: &mut Vec<Found>) -> i64 {
    let Some((at, from)) = world.state.find_body(agent) else { return 1 };
    let instance = world.state.populations[at.population].instance.clone();
    let Some(body) = &instance.brain.compiled.body else { return 1 };
    let (sight, state) = (&body.senses.sights[number], &mut *world.state);
    let wants = tagged(Some(&sight.tags));
    state.build_trees(wants);
    let (memory, up) = (&state.block(at).memory, state.space.up());
    let view =
        FieldOfView::new(up, from, memory.numbers(body.heading)[at.lane], sight.angle.read(state, at), sight.near);
    let used = memory.get(sight.used, at.lane);
    let counts = &|one: &Found| {
        one.id != agent
            && view.covers(one)
            && !used.as_table().is_some_and(|used| is_used_up(up, used, one.id, one.position))
    };
    let (may_count, range) = (&|extent: &Extent| view.may_cover(extent), sight.range.read(state, at));
    let mut query = NearestQuery { count: sight.most, may_count, counts, ..NearestQuery::new(from, range) };

    let (mut found, mut work) = (take(&mut state.space.scratch.found), 1);
    seen.clear();
    loop {
        world.state.find_nearest(wants, &query, &mut found);
        let room = sight.most - seen.len();
        let is_seen = |one: &&Found| {
            work += 1;
            sees_along(world, Sightline { observer: Some(agent), from, to: one.position, target: Some(one.id) })
        };
        seen.extend(found.iter().filter(is_seen).take(room));
        if seen.len() == sight.most || !query.go_on(&found) {
            break;
        }
    }
    world.state.space.scratch.found = found;
    let next = sight.next_look(agent, world.state.time);
    // No condition reads it, so the block's watches need no look.
    world.state.block_mut(at).memory.numbers_mut(sight.due)[at.lane] = next;
    sight.write(world.state, at, seen);
    work
}

/// A cone, and a circle around its tip.
struct FieldOfView {
    up: Up,
    from: Vector,
    near: f64,
    /// The sine and the cosine of the heading, and the cosine of half the angle. `None` sees all round.
    cone: Option<((f64, f64), f64)>,
}

impl FieldOfView {
    fn new(up: Up, from: Vector, heading: f64, angle: f64, near: f64) -> Self {
        Self { up, from, near, cone: (angle < TAU).then(|| (libm::sincos(heading), libm::cos(angle / 2.0))) }
    }

    /// Whether the point is in the cone, or short of it by a measure that changes by at most 2 for each cell.
    fn is_ahead(&self, to: Point, slack: f64) -> bool {
        let Some(((sine, cosine), edge)) = self.cone else { return true };
        let from = self.up.flat(self.from);
        (to[0] - from[0]) * cosine + (to[1] - from[1]) * sine >= distance(from, to) * edge - slack
    }

    fn covers(&self, one: &Found) -> bool {
        one.distance <= self.near || self.is_ahead(self.up.flat(one.position), TOUCHING)
    }

    fn may_cover(&self, extent: &Extent) -> bool {
        let (low, high) = (self.up.flat(extent.low), self.up.flat(extent.high));
        let middle = [0, 1].map(|axis| (low[axis] + high[axis]) / 2.0);
        self.cone.is_none()
            || self.is_ahead(middle, distance(low, high) * 1.000_001 + TOUCHING)
            || extent.distance(&Extent::at(self.from, 1.0)) <= self.near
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
