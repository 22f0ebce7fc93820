//! Moves bodies without a radius along their paths, and turns all bodies.

use std::mem::take;

use gumption_grid::Cell;

use crate::base::value::Vector;
use crate::runtime::spatial::{
    Clearance, Ground, MeshClearance, PathFailure, PathFollower, Plane, Point, Stage, Steering, TOUCHING, bearing,
    distance, turned,
};
use crate::runtime::state::{Address, State};
use crate::runtime::update::TickContext;

/// On a mesh, how far a body keeps from corners, and the longest step between two looks at the floor.
const BERTH: f64 = 0.02;
const LONGEST_STEP: f64 = 0.5;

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
        let (goal, length) = (follower.target(state, *agent), speed * dt);
        let walked = match state.ground_at(&map, at) {
            Ground::Grid(room) => walk_on_grid(room, follower, position, goal, length),
            Ground::Mesh(room) => {
                let walked = walk_on_mesh(room, follower, position, goal, length);
                walked.link.inspect(|index| follower.enter_link(state, room, at, *index));
                walked
            }
        };
        if let (Some(facing), position) = (walked.facing, walked.position) {
            state.block_mut(at).write(column, at.lane, position.into());
            if !state.space.facts.facings.contains_key(agent) {
                face(state, at, facing, dt);
            }
        }
        if walked.has_arrived && !follower.follows() {
            follower.finish(world, *agent, Stage::Done);
        }
    }
    world.state.space.facts.followers = followers;
}

#[derive(Default)]
struct Walk {
    position: Vector,
    /// The way that it last went, if it moved.
    facing: Option<f64>,
    has_arrived: bool,
    /// The place in its path of the link that it has come to.
    link: Option<usize>,
}

/// Walks at most `length` from corner to corner.
fn walk_on_mesh(
    room: MeshClearance<'_>,
    follower: &mut PathFollower,
    position: Vector,
    goal: Option<Vector>,
    mut length: f64,
) -> Walk {
    let (ground, up, mut walked) = (Ground::Mesh(room), room.up, Walk { position, ..Walk::default() });
    let Some(goal) = goal.filter(|_| follower.link(&ground).is_none()) else { return walked };
    let longest = LONGEST_STEP.min(room.surface.height() / 4.0);
    while !follower.is_there(&ground, walked.position, goal) {
        let Some(spot) = room.foothold(walked.position, follower.ahead().first().copied()) else { return walked };
        let Some(corner) = follower.next_corner(room, spot, goal, BERTH).filter(|_| length > 0.0) else {
            return walked;
        };
        let from = up.planar(walked.position);
        let is_off = from.distance(spot.point.truncate()) > BERTH / 2.0;
        let aim = if is_off { spot.point.truncate() } else { corner.point };
        if follower.follows() && corner.is_last {
            length = length.min(from.distance(aim) - follower.within).max(0.0);
        }
        let to = if from.distance(aim) <= length.min(longest) + TOUCHING {
            aim
        } else {
            from.move_towards(aim, length.min(longest))
        };
        let before = walked.position;
        length -= length.min(longest).min(from.distance(aim));
        let on_floor =
            || room.surface.walk(spot, to, u8::MAX).or_else(|| room.surface.foothold(to.extend(spot.point.z), None));
        walked.position = up.placed(if is_off { to.extend(spot.point.z) } else { on_floor().unwrap_or(spot).point });
        walked.facing = bearing(from.into(), aim.into()).or(walked.facing);
        if !is_off && to == aim && (corner.is_last || corner.link.is_some()) {
            return Walk { has_arrived: corner.is_last, link: corner.link, ..walked };
        }
        if walked.position == before {
            return walked;
        }
    }
    Walk { has_arrived: true, ..walked }
}

/// Walks at most `length` along the path.
fn walk_on_grid(
    room: Clearance<'_>,
    follower: &mut PathFollower,
    start: Vector,
    goal: Option<Vector>,
    mut length: f64,
) -> Walk {
    let (Clearance { grid, up, .. }, mut last_leg) = (room, None);
    let (mut position, raised) =
        (up.flat(start), |[across, down]: Point| up.vector([across as f32, down as f32, up.height(start)]));
    let has_arrived = loop {
        if goal.is_some_and(|goal| follower.is_there(&Ground::Grid(room), raised(position), goal)) {
            break true;
        }
        let goal = goal.map(|goal| up.flat(goal)).filter(|_| follower.steering != Steering::Flee);
        let slack = if follower.ahead().is_empty() { 2.0 + length } else { 0.0 };
        let straight = goal.filter(|goal| follower.goes_straight(grid, position, *goal, slack));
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
    let (position, facing) = (raised(position), last_leg.and_then(|(from, to)| bearing(from, to)));
    if facing.is_some() {
        follower.cell = up.cell_of(position);
    }
    Walk { position, facing, has_arrived, link: None }
}

/// Turns the body towards a heading, and says whether it now has it.
#[inline]
pub(super) fn face(state: &mut State, at: Address, wanted: f64, dt: f64) -> bool {
    let Some((column, rate)) = state.body_at(at).map(|body| (body.heading, body.turn_rate)) else { return true };
    let heading =
        rate.map_or(wanted, |rate| turned(state.block(at).memory.numbers(column)[at.lane], wanted, rate * dt));
    state.update_number(at, column, heading);
    heading == wanted
}

pub(super) fn turn(state: &mut State, dt: f64) {
    let up = state.space.up();
    let mut facings = take(&mut state.space.facts.facings);
    for (agent, facing) in facings.iter_mut().filter(|(_, facing)| facing.stage == Stage::Going) {
        let Some((at, position)) = state.find_body(*agent) else { continue };
        facing.stage = match facing.goal.position(state).map(|goal| bearing(up.flat(position), up.flat(goal))) {
            None => Stage::Failed(PathFailure::Gone),
            Some(Some(wanted)) if !face(state, at, wanted, dt) => continue,
            Some(_) => Stage::Done,
        };
        state.block_mut(at).wake(at.lane);
    }
    state.space.facts.facings = facings;
}
