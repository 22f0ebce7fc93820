//! A body with a radius, from its agent's memory and back.

use glam::DVec2;
use gumption_crowd::{Activity, Body, Step};
use gumption_grid::Cell;

use crate::base::value::{Agent, Vector};
use crate::runtime::brain::{BodySpec, DiscSpec};
use crate::runtime::spatial::{Map, planar, raised};
use crate::runtime::state::{Address, State};

/// The acceleration of a body that names none, as a multiple of its speed.
const USUAL_ACCELERATION: f64 = 10.0;
/// Cells a second. At this speed a tenth of a second takes all the steps that a tick may have.
const TOP_SPEED: f64 = 300.0;

#[inline]
pub(super) fn specs(state: &State, at: Address) -> (&BodySpec, &DiscSpec) {
    let body = state.body_at(at).and_then(|body| Some((body, body.disc.as_ref()?)));
    body.expect("only bodies with a radius are in a crowd")
}

/// How far the game has moved the body since its last step.
pub(super) fn displacement(state: &State, at: Address) -> DVec2 {
    let (body, disc) = specs(state, at);
    let [now, before] = [body.position, disc.stepped].map(|column| state.block(at).memory.vector(column, at.lane));
    if before.z > 0.0 { planar(now) - planar(before) } else { DVec2::ZERO }
}

/// The body as it is if it has nowhere to go.
#[inline]
pub(super) fn read(state: &State, agent: Agent, at: Address) -> Body {
    let ((body, disc), memory) = (specs(state, at), &state.block(at).memory);
    let vector = |column| memory.vector(column, at.lane);
    let (position, settled) = (vector(body.position), vector(disc.settled));
    let speed = if body.moves { body.speed_at(state, at, position).min(TOP_SPEED) } else { 0.0 };
    let (position, slope) = (planar(position), agent.phase() * 4.0 - 2.0);
    let goal = Some(planar(settled)).filter(|goal| goal.distance_squared(position) < f64::from(settled.z * settled.z));
    Body {
        position,
        velocity: planar(vector(disc.velocity)),
        radius: disc.radius.into(),
        speed,
        acceleration: disc.acceleration.unwrap_or(speed * USUAL_ACCELERATION),
        priority: disc.priority,
        activity: if speed > 0.0 { Activity::Idle } else { Activity::Fixed },
        goal,
        intent: planar(vector(disc.intent)),
        rank: memory.numbers(disc.rank)[at.lane],
        // Once round a diamond, as the phase goes from 0 to 1.
        way_out: DVec2::new(1.0 - slope.abs(), (1.0 - (1.0 - slope.abs()).abs()).copysign(slope)),
        ..Body::default()
    }
}

/// An idle body in a wall steps out of it, if there is room beside it.
pub(super) fn leave_wall(map: &Map, body: &mut Body) {
    if map.grid.is_wall(Cell::containing(body.position.into()))
        && let Some(cell) = map.clearance(0.0).foothold(body.position.into())
    {
        body.aim = cell.center().into();
        (body.activity, body.remaining, body.goal) = (Activity::Walking, body.aim.distance(body.position), None);
    }
}

pub(super) fn write(state: &mut State, at: Address, body: &Body, step: &Step, seconds: f64) {
    let (&BodySpec { position: column, .. }, &disc) = specs(state, at);
    let block = state.block_mut(at);
    block.sleep.dirty = true;
    let mut position = block.memory.vector(column, at.lane);
    if body.activity != Activity::Fixed {
        position = raised(body.position + step.velocity * seconds, position.z);
        block.memory.set_vector(column, at.lane, position);
    }
    block.memory.set_vector(disc.stepped, at.lane, Vector::new(position.x, position.y, disc.radius));
    block.memory.set_vector(disc.velocity, at.lane, raised(step.velocity, 0.0));
    block.memory.set_vector(disc.intent, at.lane, raised(step.intent, 0.0));
    block.memory.numbers_mut(disc.rank)[at.lane] = step.rank;
    if let Some(goal) = body.goal.filter(|_| step.moves_up) {
        block.memory.set_vector(disc.settled, at.lane, settled(body, goal));
    }
}

/// The value of [`DiscSpec::settled`] for a body that is as near to the goal as it will get.
pub(super) fn settled(body: &Body, goal: DVec2) -> Vector {
    raised(goal, (goal.distance(body.position) + 4.0 * body.radius) as f32)
}
