//! The move of a body with a radius: where it aims before a step, and whether it has ended after.

use glam::DVec2;
use gumption_crowd::{Activity, Body, Step, Walls};

use super::disc::{OFF_GROUND, leave_wall, settled, specs, stand};
use super::motion::face;
use crate::base::value::{Agent, Vector};
use crate::runtime::spatial::{Ground, PathFailure, PathFollower, Plane, Stage, Steering, TOUCHING, bearing};
use crate::runtime::state::{Address, State};

/// The seconds without progress after which a walker gives up.
const BLOCKED_AFTER: f64 = 6.0;
/// What a member of a flock counts as having left to walk: it never brakes, and gives way to any that has a goal.
const ENDLESS: f64 = 1e5;
/// As shares of its radius: how far a body keeps from the corners of a mesh, and how near to a link it must come.
const BERTH: f64 = 0.5;
const LINK_REACH: f64 = 1.0;
/// One that is held up keeps further from corners, so that a crowd fills a wide gate and does not queue at its post. It
/// widens its berth at this share of its speed, up to so many radii, and narrows it again when it walks freely.
const WIDENING: f64 = 1.0;
const NARROWING: f64 = 0.15;
const WIDEST_BERTH: f64 = 20.0;

impl PathFollower {
    /// Makes the idle body a walking one, if it has a way to go.
    pub(super) fn steer(
        &mut self,
        state: &mut State,
        ground: &Ground<'_>,
        (agent, at, body): (Agent, Address, &mut Body),
        seconds: f64,
    ) {
        let (up, foothold) = (ground.up(), stand(ground, body, self.route.and_then(|_| self.ahead().first().copied())));
        if foothold.is_some() && body.place == OFF_GROUND {
            return leave_wall(ground, body, foothold);
        }
        if let Steering::Flock(tags, flocking) = &self.steering {
            if let Some(way) = state.flock_way(ground, (agent, body), (tags, flocking), seconds) {
                (body.activity, body.aim, body.remaining, body.goal) =
                    (Activity::Walking, body.position + way, ENDLESS, None);
            }
            return;
        }
        let Some(place) = self.target(state, agent) else { return };
        let (position, target) = (up.raised(body.position, body.height), up.planar(place));
        let near_enough = self.near_enough(state, agent, body, 0.0);
        // Others are not at its goal for being right under it.
        let is_on_its_floor = (up.height(place) - body.height).abs() < ground.headroom();
        let has_settled = self.follows() && body.goal.is_some_and(|goal| goal.distance(target) < body.radius);
        if has_settled && is_on_its_floor || self.has_reached(ground, near_enough, position, place) {
            body.goal = Some(target);
            return;
        }
        let flees = self.steering == Steering::Flee;
        let (goal, waypoint) = match *ground {
            Ground::Grid(room) => {
                let goal = self.ahead().last().filter(|_| flees).map_or(target, |cell| room.centre(*cell).into());
                (goal, self.waypoint(room, body, goal))
            }
            Ground::Mesh(room) => {
                let goal = self.route.filter(|_| flees).map_or(target, |route| up.planar(route.end));
                let berth = (BERTH + self.advance_towards(goal).berth.floor()) * body.radius;
                (goal, foothold.and_then(|spot| self.next_corner(room, spot, place, berth)))
            }
        };
        let Some(waypoint) = waypoint else { return };
        let gap = body.position.distance(waypoint.point);
        if let (Some(index), Ground::Mesh(room)) = (waypoint.link.filter(|_| gap <= body.radius * LINK_REACH), ground) {
            return self.enter_link(state, *room, at, index);
        }
        body.remaining = gap + waypoint.beyond;
        body.goal =
            if waypoint.is_last { Some(waypoint.point) } else { is_on_its_floor.then_some(goal) }.filter(|_| !flees);
        body.stalled = self.note_progress(body, goal);
        (body.activity, body.aim) = (Activity::Walking, waypoint.point);
        // It does not slow down to land on a corner of a mesh.
        if foothold.is_some() && waypoint.beyond > 0.0 && waypoint.link.is_none() && gap < body.speed * seconds {
            body.aim = body.position + (waypoint.point - body.position).normalize_or_zero() * (body.speed * seconds);
        }
        // It comes up to the edge of `within` and no further, or it would stop and start.
        if self.follows() && waypoint.beyond < near_enough && ground.line_of_sight(position, place) {
            body.remaining = (body.remaining - near_enough).max(0.0);
            body.aim = body.position.move_towards(body.aim, body.remaining);
        }
    }

    /// Two bodies can come no nearer than to touch, and one stays two steps behind another that it keeps up with.
    fn near_enough(&self, state: &State, agent: Agent, body: &Body, seconds: f64) -> f64 {
        let is_beside = matches!(self.steering, Steering::Follow(offset) if offset != Vector::default())
            || self.slot_place(state, agent).is_some();
        let theirs = self.thing().filter(|_| !is_beside).map_or(0.0, |thing| f64::from(state.radius_of(thing)));
        let room = if self.follows() { 1.5 } else { 1.1 };
        let steps = || self.thing().map_or(0.0, |thing| state.velocity_of(thing).length() * seconds * 2.2);
        self.within.max(if theirs > 0.0 { (body.radius + theirs) * room + steps() } else { 0.0 })
    }

    fn has_reached(&self, ground: &Ground<'_>, near_enough: f64, position: Vector, target: Vector) -> bool {
        match self.steering {
            Steering::Flee | Steering::Flock(..) => self.is_there(ground, position, target),
            _ => ground.is_within(near_enough, position, target),
        }
    }

    /// Gives the seconds for which the body has come no nearer.
    fn note_progress(&mut self, body: &Body, goal: DVec2) -> f64 {
        let Some(advance) = &mut self.advance else { return 0.0 };
        // One that keeps up with a goal that moves away is not blocked.
        advance.least_left += goal.distance(std::mem::replace(&mut advance.goal, goal.into()).into());
        if !advance.least_left.is_finite() {
            advance.least_left = body.remaining;
        } else if body.remaining < advance.least_left - (body.radius * 0.25).min(body.speed * 0.1) {
            (advance.least_left, advance.stalled) = (body.remaining, 0.0);
        }
        advance.stalled
    }

    /// Takes note of a step that has been written, and gives the end of the move if that has come.
    pub(super) fn take_step(
        &mut self,
        state: &mut State,
        ground: &Ground<'_>,
        (agent, at): (Agent, Address),
        (body, step): (&Body, &Step),
        seconds: f64,
    ) -> Option<Stage> {
        if self.link(ground).is_some() {
            return None;
        }
        let ((spec, &disc), up) = (specs(state, at), ground.up());
        let position = state.block(at).memory.vector(spec.position, at.lane);
        let has_left_cell = std::mem::replace(&mut self.cell, up.cell_of(position)) != self.cell;
        let walks = body.activity == Activity::Walking;
        if let Some(advance) = &mut self.advance {
            advance.stalled = if walks { step.stalled + seconds } else { advance.stalled };
            if walks && matches!(ground, Ground::Mesh(_)) {
                let is_held_up = step.velocity.dot((body.aim - body.position).normalize_or_zero()) < 0.7 * body.speed;
                let change = if is_held_up { WIDENING } else { -NARROWING } * body.speed * seconds / body.radius;
                advance.berth = (advance.berth + change).clamp(0.0, WIDEST_BERTH);
            }
            // One that is held up may have been pushed round a corner within its cell.
            advance.must_look |= has_left_cell || (advance.stalled * 4.0) as u32 > (body.stalled * 4.0) as u32;
        }
        // Turning with every shuffle in a queue would look nervous.
        let is_brisk = step.velocity.length_squared() > 0.25 * body.speed * body.speed;
        let way = if is_brisk { step.velocity } else { body.aim - body.position };
        if walks && !state.space.facts.facings.contains_key(&agent) {
            bearing([0.0; 2], way.into()).map(|wanted| face(state, at, wanted, seconds));
        }

        let has_landed = walks
            && body.remaining < 1.0
            && body.goal == Some(body.aim)
            && up.planar(up.raised(body.aim, 0.0)).distance(up.planar(position)) <= TOUCHING;
        let is_crowded_out = step.is_crowded_out;
        let is_blocked = walks && step.stalled >= BLOCKED_AFTER;
        if self.follows() {
            if let Some(advance) = self.advance.as_mut().filter(|_| has_landed || is_crowded_out || !walks) {
                (advance.stalled, advance.least_left) = (0.0, f64::INFINITY);
                if is_crowded_out {
                    state.block_mut(at).write(disc.settled, at.lane, settled(body, advance.goal.into()).into());
                }
            }
            return is_blocked.then_some(Stage::Failed(PathFailure::Blocked));
        }
        let goal = if self.slot_place(state, agent).is_some() {
            self.target(state, agent)
        } else {
            self.goal?.position(state)
        }?;
        // One that has landed where its goal was expected has not met it.
        let has_landed = has_landed
            && (self.steering != Steering::Intercept
                || self.target(state, agent).map(|at| up.planar(at)) == Some(up.planar(goal)));
        if !(has_landed
            || is_crowded_out
            || self.has_reached(ground, self.near_enough(state, agent, body, seconds), position, goal))
        {
            return is_blocked.then_some(Stage::Failed(PathFailure::Blocked));
        }
        let (block, spot) = (state.block_mut(at), body.goal.filter(|_| walks).unwrap_or(up.planar(goal)));
        if self.steering != Steering::Flee {
            block.write(disc.settled, at.lane, settled(body, spot).into());
        }
        if has_landed {
            block.write(disc.velocity, at.lane, Vector::default().into());
        }
        block.write(disc.intent, at.lane, Vector::default().into());
        Some(Stage::Done)
    }
}
