//! A body with a radius, from its agent's memory and back.

use glam::DVec2;
use gumption_crowd::{Activity, Body};
use gumption_grid::Cell;
use gumption_mesh::{Spot, Up};

use super::motion::face;
use crate::base::value::{Agent, Vector};
use crate::runtime::brain::{BodySpec, DiscSpec};
use crate::runtime::spatial::{Clearance, Ground, Plane, Stride};
use crate::runtime::state::{Address, State};

/// The acceleration of a body that names none, as a multiple of its speed.
const USUAL_ACCELERATION: f64 = 10.0;
/// Cells a second. At this speed a tenth of a second takes 60 steps.
const TOP_SPEED: f64 = 300.0;
/// A body is off a mesh when it is further than this from its foothold, and its `place` is then `OFF_GROUND`.
const STRAY: f64 = 0.01;
pub(super) const OFF_GROUND: u32 = u32::MAX;
/// The hidden columns hold points of the plane, whichever axis is up.
const PLAIN: Up = Up::Z;

#[inline]
pub(super) fn specs(state: &State, at: Address) -> (&BodySpec, &DiscSpec) {
    let body = state.body_at(at).and_then(|body| Some((body, body.disc.as_ref()?)));
    body.expect("only bodies with a radius are in a crowd")
}

/// How far the game has moved the body since its last step.
pub(super) fn displacement(state: &State, at: Address) -> DVec2 {
    let (body, disc) = specs(state, at);
    let [now, before] = [body.position, disc.stepped].map(|column| state.block(at).memory.vector(column, at.lane));
    if before.z > 0.0 { state.space.up().planar(now) - PLAIN.planar(before) } else { DVec2::ZERO }
}

/// The body as it is if it has nowhere to go.
#[inline(always)]
pub(super) fn read(state: &State, agent: Agent, at: Address) -> Body {
    let ((body, disc), memory) = (specs(state, at), &state.block(at).memory);
    let vector = |column| memory.vector(column, at.lane);
    let (position, settled) = (vector(body.position), vector(disc.settled));
    let speed = if body.moves { body.speed_at(state, at, position).min(TOP_SPEED) } else { 0.0 };
    let up = state.space.up();
    let (height, position, slope) = (up.height(position), up.planar(position), agent.phase() * 4.0 - 2.0);
    let goal =
        Some(PLAIN.planar(settled)).filter(|goal| goal.distance_squared(position) < f64::from(settled.z * settled.z));
    Body {
        position,
        height,
        place: OFF_GROUND,
        velocity: up.planar(vector(disc.velocity)),
        radius: disc.radius.into(),
        speed,
        acceleration: disc.acceleration.unwrap_or(speed * USUAL_ACCELERATION),
        priority: disc.priority,
        activity: if speed > 0.0 { Activity::Idle } else { Activity::Fixed },
        goal,
        intent: PLAIN.planar(vector(disc.intent)),
        rank: memory.numbers(disc.rank)[at.lane],
        // Once round a diamond, as the phase goes from 0 to 1.
        way_out: DVec2::new(1.0 - slope.abs(), (1.0 - (1.0 - slope.abs()).abs()).copysign(slope)),
        ..Body::default()
    }
}

/// On a mesh, gives the body its polygon and the floor's height, and gives where it stands or must step to.
#[inline]
pub(super) fn stand(ground: &Ground<'_>, body: &mut Body, likely: Option<Cell>) -> Option<Spot> {
    let Ground::Mesh(room) = ground else { return None };
    let spot = room.foothold(room.up.raised(body.position, body.height), likely)?;
    let is_on = spot.point.truncate().distance_squared(body.position) <= STRAY * STRAY;
    (body.place, body.height) = (if is_on { spot.polygon } else { OFF_GROUND }, spot.point.z as f32);
    Some(spot)
}

/// An idle body in a wall steps out of it, if there is room beside it. `foothold` is what [`stand`] gave.
pub(super) fn leave_wall(ground: &Ground<'_>, body: &mut Body, foothold: Option<Spot>) {
    let aim = match *ground {
        Ground::Grid(room) if room.grid.is_wall(Cell::containing(body.position.into())) => {
            Clearance { cells: room.grid, width: 1, ..room }
                .foothold(body.position.into())
                .map(|cell| cell.center().into())
        }
        _ => foothold.filter(|_| body.place == OFF_GROUND).map(|spot| spot.point.truncate()),
    };
    if let Some(aim) = aim {
        (body.activity, body.aim, body.remaining, body.goal) =
            (Activity::Walking, aim, aim.distance(body.position), None);
    }
}

/// Where a body ends up that steps to a point.
#[inline]
pub(super) fn landing(ground: Option<&Ground<'_>>, up: Up, body: &Body, point: DVec2) -> Vector {
    let Some(Ground::Mesh(room)) = ground.filter(|_| body.place != OFF_GROUND) else {
        return up.raised(point, body.height);
    };
    let from = Spot { polygon: body.place, point: body.position.extend(body.height.into()) };
    let spot =
        room.surface.walk(from, point, u8::MAX).or_else(|| room.surface.foothold(point.extend(from.point.z), None));
    up.placed(spot.unwrap_or(from).point)
}

#[inline]
pub(super) fn write(state: &mut State, at: Address, (body, stride): (&Body, &Stride), seconds: f64) {
    if let Some(heading) = stride.heading {
        face(state, at, heading, seconds);
    }
    let ((&BodySpec { position: column, .. }, &disc), up) = (specs(state, at), state.space.up());
    let (block, step) = (state.block_mut(at), &stride.step);
    block.sleep.dirty = true;
    if body.activity != Activity::Fixed {
        block.memory.set_vector(column, at.lane, stride.position);
    }
    let position = block.memory.vector(column, at.lane);
    block.memory.set_vector(disc.stepped, at.lane, disc.stepped_at(up, position));
    block.memory.set_vector(disc.velocity, at.lane, up.raised(step.velocity, 0.0));
    block.memory.set_vector(disc.intent, at.lane, PLAIN.raised(step.intent, 0.0));
    block.memory.numbers_mut(disc.rank)[at.lane] = step.rank;
    if let Some(goal) = body.goal.filter(|_| step.moves_up) {
        block.memory.set_vector(disc.settled, at.lane, settled(body, goal));
    }
}

impl DiscSpec {
    /// The value of [`DiscSpec::stepped`] for a body that has stepped to this position.
    #[inline]
    pub(super) fn stepped_at(&self, up: Up, position: Vector) -> Vector {
        let [across, down, _] = up.parts(position);
        Vector::new(across, down, self.radius)
    }
}

/// The value of [`DiscSpec::settled`] for a body that is as near to the goal as it will get.
pub(super) fn settled(body: &Body, goal: DVec2) -> Vector {
    PLAIN.raised(goal, (goal.distance(body.position) + 4.0 * body.radius) as f32)
}
