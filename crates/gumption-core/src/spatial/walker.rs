//! The move of a body with a radius: where it aims before a step, and whether it has ended after.

use glam::DVec2;
use gumption_crowd::{Activity, BLOCKED_AFTER, Body, Walls};

use super::disc::{OFF_GROUND, leave_wall, settled, specs, stand};
use crate::base::value::{Agent, Vector};
use crate::runtime::spatial::{
    Destination, Ground, PathFailure, PathFollower, Plane, Row, Stage, Steering, Stride, TOUCHING, bearing,
};
use crate::runtime::state::State;

/// One that has lost ground, by giving way or through a longer path, makes progress again after this many seconds' walk.
const RECOVERY: f64 = 2.0;
/// One that flees keeps this share of its distance from the threat, if there is room to go round.
const DISTANCE_KEPT: f64 = 0.95;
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
    pub(super) fn steer(&mut self, state: &State, ground: &Ground<'_>, agent: Agent, body: &mut Body, seconds: f64) {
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
        if let Some(index) = waypoint.link.filter(|_| gap <= body.radius * LINK_REACH) {
            self.next = index;
            return;
        }
        body.remaining = gap + waypoint.beyond;
        body.goal =
            if waypoint.is_last { Some(waypoint.point) } else { is_on_its_floor.then_some(goal) }.filter(|_| !flees);
        (body.activity, body.aim) = (Activity::Walking, waypoint.point);
        self.note_progress(body, goal);
        // It does not slow down to land on a corner of a mesh.
        if foothold.is_some() && waypoint.beyond > 0.0 && waypoint.link.is_none() && gap < body.speed * seconds {
            body.aim = body.position + (waypoint.point - body.position).normalize_or_zero() * (body.speed * seconds);
        }
        if flees && is_on_its_floor {
            body.aim = round_threat(ground, body, target).unwrap_or(body.aim);
        }
        // It comes up to the edge of `within` and no further, or it would stop and start.
        if self.follows() && waypoint.beyond < near_enough && ground.line_of_sight(position, place) {
            body.remaining = (body.remaining - near_enough).max(0.0);
            body.aim = body.position.move_towards(body.aim, body.remaining);
        }
    }

    /// Two bodies can come no nearer than to touch, and one stays two steps behind another that it keeps up with.
    #[inline]
    fn near_enough(&self, state: &State, agent: Agent, body: &Body, seconds: f64) -> f64 {
        let is_beside = matches!(self.steering, Steering::Follow(offset) if offset != Vector::default())
            || self.slot_place(state, agent).is_some();
        let theirs = self.thing().filter(|_| !is_beside).map_or(0.0, |thing| f64::from(state.radius_of(thing)));
        let room = if self.follows() { 1.5 } else { 1.1 };
        let steps = || self.thing().map_or(0.0, |thing| state.velocity_of(thing).length() * seconds * 2.2);
        self.within.max(if theirs > 0.0 { (body.radius + theirs) * room + steps() } else { 0.0 })
    }

    #[inline]
    fn has_reached(&self, ground: &Ground<'_>, near_enough: f64, position: Vector, target: Vector) -> bool {
        match self.steering {
            Steering::Flee | Steering::Flock(..) => self.is_there(ground, position, target),
            _ => ground.is_within(near_enough, position, target),
        }
    }

    /// Tells the body for how long it has come no nearer, and whether it just has.
    #[inline]
    fn note_progress(&mut self, body: &mut Body, goal: DVec2) {
        let Some(advance) = &mut self.advance else { return };
        // One that walks on after a goal that moves away is not blocked. The shuffling of one that is cancels out.
        let moved = goal.distance(std::mem::replace(&mut advance.goal, goal.into()).into());
        if moved > 0.0 {
            let onwards = body.velocity.dot((body.aim - body.position).normalize_or_zero());
            advance.least_left += moved * (4.0 * onwards / body.speed).clamp(-1.0, 1.0);
        }
        // A new path of about the same length is no fresh start, or one that shuffles at a door would never give up.
        let recovery = RECOVERY * body.speed;
        if !advance.least_left.is_finite() || body.remaining > advance.least_left + recovery * 1.5 {
            advance.least_left = body.remaining;
        } else if body.remaining < advance.least_left - (body.radius * 0.25).min(body.speed * 0.1) {
            (advance.least_left, body.has_gained) = (body.remaining, true);
        }
        advance.least_left = advance.least_left.max(body.remaining - recovery);
        body.stalled = advance.stalled;
    }

    /// Takes note of the body's step, and says in the stride where it turns and whether its move may have ended.
    #[inline]
    pub(super) fn note_step(
        &mut self,
        state: &State,
        ground: &Ground<'_>,
        agent: Agent,
        (body, stride): (&Body, &mut Stride),
        seconds: f64,
    ) {
        if self.link(ground).is_some() {
            // One that was on the link before this step is not the crowd's to move.
            stride.may_end = body.activity != Activity::Fixed;
            return;
        }
        // A goal may lie outside a mesh by rounding.
        let (up, near) = (ground.up(), if matches!(ground, Ground::Mesh(_)) { 15.0 * TOUCHING } else { TOUCHING });
        if body.goal == Some(body.aim) && body.aim.distance_squared(up.planar(stride.position)) <= near * near {
            stride.position = up.raised(body.aim, up.height(stride.position));
        }
        let Stride { step, position, .. } = *stride;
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
            stride.heading = bearing([0.0; 2], way.into());
        }
        let may_be_there = match (&self.steering, self.goal) {
            (Steering::Follow(_) | Steering::Flock(..), _) => false,
            (Steering::Arrive, Some(Destination::Position(goal))) => ground.is_within(self.within, position, goal),
            // Where another body is now is known only once the steps are written.
            _ => true,
        };
        stride.may_end =
            may_be_there || !walks || body.remaining < 1.0 || step.is_crowded_out || step.stalled >= BLOCKED_AFTER;
    }

    /// Gives the end of the move if that has come, after a step that has been written.
    pub(super) fn conclude(
        &mut self,
        state: &mut State,
        ground: &Ground<'_>,
        &Row { agent, at, .. }: &Row,
        (body, &Stride { step, position, .. }): (&Body, &Stride),
        seconds: f64,
    ) -> Option<Stage> {
        if let (Some(_), Ground::Mesh(room)) = (self.link(ground), ground) {
            self.enter_link(state, *room, at, self.next);
            return None;
        }
        let ((_, &disc), up, walks) = (specs(state, at), ground.up(), body.activity == Activity::Walking);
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

/// Where to aim so as to pass a threat that lies near the straight way, if walls allow that.
fn round_threat(ground: &Ground<'_>, body: &Body, threat: DVec2) -> Option<DVec2> {
    let (way, offset) = (body.aim - body.position, threat - body.position);
    let (ahead, towards) = (way.try_normalize()?, offset.try_normalize()?);
    let cosine = (1.0 - DISTANCE_KEPT * DISTANCE_KEPT).sqrt();
    if ahead.dot(towards) <= cosine || body.aim.distance(threat) < offset.length() {
        return None;
    }
    let tangent = towards.rotate(DVec2::new(cosine, DISTANCE_KEPT.copysign(towards.perp_dot(ahead))));
    let aim = body.position + tangent * (body.speed * 0.25).max(body.radius);
    ground.lets_pass(body, aim, false).then_some(aim)
}
