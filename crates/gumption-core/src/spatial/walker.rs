//! The move of a body with a radius: where it aims before a step, and whether it has ended after.

use glam::DVec2;
use gumption_crowd::{Activity, Body, Step};
use gumption_grid::Grid;

use super::disc::{settled, specs};
use super::motion::face;
use crate::base::value::{Agent, Vector};
use crate::runtime::spatial::{
    Clearance, PathFailure, PathFollower, Stage, Steering, TOUCHING, bearing, cell_of, is_within, planar, raised,
};
use crate::runtime::state::{Address, State};

/// The seconds without progress after which a walker gives up.
const BLOCKED_AFTER: f64 = 6.0;
/// What a member of a flock counts as having left to walk: it never brakes, and gives way to any that has a goal.
const ENDLESS: f64 = 1e5;

impl PathFollower {
    /// Makes the idle body a walking one, if it has a way to go.
    pub(super) fn steer(
        &mut self,
        state: &mut State,
        room: Clearance<'_>,
        (agent, body): (Agent, &mut Body),
        seconds: f64,
    ) {
        if let Steering::Flock(tags, flocking) = &self.steering {
            if let Some(way) = state.flock_way(room.grid, (agent, body), (tags, flocking), seconds) {
                (body.activity, body.aim, body.remaining, body.goal) =
                    (Activity::Walking, body.position + way, ENDLESS, None);
            }
            return;
        }
        let Some(target) = self.target(state, agent).map(planar) else { return };
        let near_enough = self.near_enough(state, body, 0.0);
        let has_settled = self.follows() && body.goal.is_some_and(|goal| goal.distance(target) < body.radius);
        if has_settled || self.has_reached(room.grid, near_enough, body.position, target) {
            body.goal = Some(target);
            return;
        }
        let refuge = self.ahead().last().filter(|_| self.steering == Steering::Flee);
        let goal = refuge.map_or(target, |cell| room.centre(*cell).into());
        let Some(waypoint) = self.waypoint(room, body, goal) else { return };
        body.remaining = body.position.distance(waypoint.point) + waypoint.beyond;
        body.goal =
            Some(if waypoint.is_last { waypoint.point } else { goal }).filter(|_| self.steering != Steering::Flee);
        body.stalled = self.note_progress(body, goal);
        (body.activity, body.aim) = (Activity::Walking, waypoint.point);
        // It comes up to the edge of `within` and no further, or it would stop and start.
        if self.follows() && waypoint.beyond < near_enough && room.grid.line_of_sight(body.position.into(), goal.into())
        {
            body.remaining = (body.remaining - near_enough).max(0.0);
            body.aim = body.position.move_towards(body.aim, body.remaining);
        }
    }

    /// Two bodies can come no nearer than to touch, and one stays two steps behind another that it keeps up with.
    fn near_enough(&self, state: &State, body: &Body, seconds: f64) -> f64 {
        let is_beside = matches!(self.steering, Steering::Follow(offset) if offset != Vector::default());
        let theirs = self.thing().filter(|_| !is_beside).map_or(0.0, |thing| f64::from(state.radius_of(thing)));
        let room = if self.follows() { 1.5 } else { 1.1 };
        let steps = || self.thing().map_or(0.0, |thing| state.velocity_of(thing).length() * seconds * 2.2);
        self.within.max(if theirs > 0.0 { (body.radius + theirs) * room + steps() } else { 0.0 })
    }

    fn has_reached(&self, grid: &Grid, near_enough: f64, position: DVec2, target: DVec2) -> bool {
        match self.steering {
            Steering::Flee | Steering::Flock(..) => self.is_there(grid, position.into(), target.into()),
            _ => is_within(grid, near_enough, position.into(), target.into()),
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
        grid: &Grid,
        (agent, at): (Agent, Address),
        (body, step): (&Body, &Step),
        seconds: f64,
    ) -> Option<Stage> {
        let (spec, &disc) = specs(state, at);
        let position = state.block(at).memory.vector(spec.position, at.lane);
        let has_left_cell = std::mem::replace(&mut self.cell, cell_of(position)) != self.cell;
        let (position, walks) = (planar(position), body.activity == Activity::Walking);
        if let Some(advance) = &mut self.advance {
            advance.stalled = if walks { step.stalled + seconds } else { advance.stalled };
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
            && planar(raised(body.aim, 0.0)).distance(position) <= TOUCHING;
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
        let goal = planar(self.goal?.position(state)?);
        // One that has landed where its goal was expected has not met it.
        let has_landed =
            has_landed && (self.steering != Steering::Intercept || self.target(state, agent).map(planar) == Some(goal));
        if !(has_landed
            || is_crowded_out
            || self.has_reached(grid, self.near_enough(state, body, seconds), position, goal))
        {
            return is_blocked.then_some(Stage::Failed(PathFailure::Blocked));
        }
        let (block, spot) = (state.block_mut(at), body.goal.filter(|_| walks).unwrap_or(goal));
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
