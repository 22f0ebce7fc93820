//! Moves bodies without a radius along their paths, and turns all bodies.

use std::mem::take;

use gumption_grid::{Cell, Grid};

use crate::base::value::Vector;
use crate::runtime::spatial::{
    PathFailure, PathFollower, Point, Stage, Steering, TOUCHING, bearing, cell_of, distance, flat, turned,
};
use crate::runtime::state::{Address, State};
use crate::runtime::update::TickContext;

pub(super) fn walk(world: &mut TickContext<'_>, dt: f64) {
    let mut bodies = world.state.populations.iter().filter_map(|population| population.compiled().body.as_ref());
    if !bodies.any(|body| body.moves && body.disc.is_none()) {
        return;
    }
    let space = &mut world.state.space;
    let Some(map) = space.map.clone().filter(|_| !space.game_moves() && !space.facts.followers.is_empty()) else {
        return;
    };
    let mut followers = take(&mut space.facts.followers);
    for (agent, follower) in followers.iter_mut().filter(|(_, follower)| follower.stage == Stage::Going) {
        let state = &mut *world.state;
        let Some((at, position)) = state.find_body(*agent) else { continue };
        let Some(body) = state.body_at(at).filter(|body| body.disc.is_none()) else { continue };
        let (column, speed) = (body.position, body.speed_at(state, at, position));
        // A reload has taken its radius away, and its next cell may be far off.
        if follower.advance.take().is_some() {
            follower.drop_path();
        }
        let goal = follower.target(state, *agent).map(flat);
        let stride = stride(&map.grid, follower, flat(position), goal, speed * dt);
        if let Some(facing) = stride.facing {
            let position = Vector::new(stride.position[0] as f32, stride.position[1] as f32, position.z);
            follower.cell = cell_of(position);
            state.block_mut(at).write(column, at.lane, position.into());
            if !state.space.facts.facings.contains_key(agent) {
                face(state, at, facing, dt);
            }
        }
        if stride.has_arrived && !follower.follows() {
            follower.finish(world, *agent, Stage::Done);
        }
    }
    world.state.space.facts.followers = followers;
}

struct Stride {
    position: Point,
    /// The way that it last went, if it moved.
    facing: Option<f64>,
    has_arrived: bool,
}

/// Walks at most `length` along the path.
fn stride(
    grid: &Grid,
    follower: &mut PathFollower,
    mut position: Point,
    goal: Option<Point>,
    mut length: f64,
) -> Stride {
    let mut last_leg = None;
    let has_arrived = loop {
        if goal.is_some_and(|goal| follower.is_there(grid, position, goal)) {
            break true;
        }
        let goal = goal.filter(|_| follower.steering != Steering::Flee);
        let straight = goal.filter(|goal| follower.goes_straight(grid, position, *goal));
        if let Some(goal) = straight {
            follower.drop_path();
            length = length.min(distance(position, goal) - follower.within);
        }
        let goal_in = |cell: Cell| goal.filter(|goal| Cell::containing(*goal) == cell && !grid.is_wall(cell));
        let waypoint = match *follower.ahead() {
            _ if straight.is_some() => straight,
            [] => goal_in(Cell::containing(position)),
            [last] => goal_in(last).or(Some(last.center())),
            [next, ..] => Some(next.center()),
        };
        let Some(waypoint) = waypoint.filter(|_| length > 0.0) else { break false };
        let (gap, is_last) = (distance(position, waypoint), follower.ahead().is_empty());
        if gap > TOUCHING {
            last_leg = Some((position, waypoint));
        }
        if gap > length + TOUCHING {
            position = [0, 1].map(|axis| position[axis] + (waypoint[axis] - position[axis]) * (length / gap));
            length = 0.0;
        } else {
            (position, length) = (waypoint, if is_last { 0.0 } else { length - gap });
            follower.advance(grid);
        }
    };
    Stride { position, facing: last_leg.and_then(|(from, to)| bearing(from, to)), has_arrived }
}

/// Turns the body towards a heading, and says whether it now has it.
pub(super) fn face(state: &mut State, at: Address, wanted: f64, dt: f64) -> bool {
    let Some((column, rate)) = state.body_at(at).map(|body| (body.heading, body.turn_rate)) else { return true };
    let heading =
        rate.map_or(wanted, |rate| turned(state.block(at).memory.numbers(column)[at.lane], wanted, rate * dt));
    state.update_number(at, column, heading);
    heading == wanted
}

pub(super) fn turn(state: &mut State, dt: f64) {
    let mut facings = take(&mut state.space.facts.facings);
    for (agent, facing) in facings.iter_mut().filter(|(_, facing)| facing.stage == Stage::Going) {
        let Some((at, position)) = state.find_body(*agent) else { continue };
        facing.stage = match facing.goal.position(state).map(|goal| bearing(flat(position), flat(goal))) {
            None => Stage::Failed(PathFailure::Gone),
            Some(Some(wanted)) if !face(state, at, wanted, dt) => continue,
            Some(_) => Stage::Done,
        };
        state.block_mut(at).wake(at.lane);
    }
    state.space.facts.facings = facings;
}
