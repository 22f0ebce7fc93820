//! Finds the journeys that need a path: new ones, and the few to which this tick's changes could matter.

use std::mem::take;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use gumption_grid::{Cell, Grid};

use crate::base::error::Result;
use crate::base::simd::has_lane;
use crate::base::value::{Agent, Vector};
use crate::base::workers::share;
use crate::runtime::spatial::{
    CellChange, Ground, MeshClearance, PathFailure, PathFollower, Plane, Searching, Stage, Steering, distance,
    least_cost, rings,
};
use crate::runtime::state::{Address, State};
use crate::runtime::update::TickContext;

/// Beyond this many changes of one sort in a tick, searching again is cheaper than asking which of them matter.
pub(super) const MOST_CHANGES: usize = 512;
/// An opened cell also frees the diagonals beside it, and a goal need not be at the centre of its cell.
const MARGIN: f64 = 1.5;
/// Fewer pages of moves than this are done sooner than another thread wakes.
const LEAST_PAGES_TO_SHARE: usize = 32;

struct PathReview<'a> {
    /// Each edited cell, and whether it has become easier to cross.
    edits: &'a [(Cell, bool)],
    things: &'a [CellChange],
    /// The bits of all their tags.
    tags: u64,
}

pub(super) fn review(world: &mut TickContext<'_>) {
    let things = notice_things(world.state);
    let reviewed = take(&mut world.state.space.scratch.reviewed);
    let facts = &mut world.state.space.facts;
    let (mut edits, mut followers) = (take(&mut facts.edits), take(&mut facts.followers));
    let changes =
        PathReview { edits: &edits, things: &things, tags: things.iter().fold(0, |bits, one| bits | one.tags) };
    let (state, reviewed) = (&*world.state, Mutex::new(reviewed));
    let (pages, is_any_gone) = (followers.pages_mut(), AtomicBool::new(false));
    share(world.workers.filter(|_| pages.len() >= LEAST_PAGES_TO_SHARE), pages, |page| {
        for (agent, follower) in page {
            let Some(body) = state.find_body(*agent) else {
                is_any_gone.store(true, Ordering::Relaxed);
                continue;
            };
            follower.is_stale |= follower.stage == Stage::AtLink && !(edits.is_empty() && things.is_empty());
            let need = (follower.stage == Stage::Going).then(|| needs_path(state, *agent, body, follower, &changes));
            let failure = match need {
                Some(Err(failure)) => Some(failure),
                Some(Ok(true)) if follower.searching == Searching::No => None,
                _ => continue,
            };
            reviewed.lock().unwrap_or_else(PoisonError::into_inner).push((*agent, failure));
        }
    });
    let mut reviewed = reviewed.into_inner().unwrap_or_else(PoisonError::into_inner);
    reviewed.sort_unstable_by_key(|(agent, _)| *agent);
    for (agent, failure) in reviewed.drain(..) {
        let Some(follower) = followers.get_mut(&agent) else { continue };
        if let Some(failure) = failure {
            follower.finish(world, agent, Stage::Failed(failure));
        } else {
            follower.searching = Searching::Queued;
            world.state.space.facts.queue.push_back(agent);
        }
    }
    if is_any_gone.into_inner() {
        followers.retain(|agent, _| world.state.find_body(*agent).is_some());
    }
    edits.clear();
    let space = &mut world.state.space;
    (space.facts.edits, space.facts.followers, space.scratch.changes) = (edits, followers, things);
    space.scratch.reviewed = reviewed;
}

/// Compares things and claims with how they were last time, so that nothing depends on how they got here.
fn notice_things(state: &mut State) -> Vec<CellChange> {
    let (mut things, mut moved) = (take(&mut state.space.scratch.changes), take(&mut state.space.index.moved));
    let describe = |state: &State, thing| {
        let (at, position) = state.find_body(thing)?;
        Some(CellChange { thing, cell: state.space.up().cell_of(position), tags: state.body_at(at)?.tags.bits })
    };
    things.clear();
    for thing in moved.drain(..) {
        // Whether the index has seen the last step of one that was removed depends on when it last looked.
        let is_leaving = state.agents.find(thing).is_some_and(|at| has_lane(state.block(at).leaving, at.lane));
        match describe(state, thing).filter(|_| !is_leaving) {
            Some(CellChange { tags: 0, .. }) => drop(state.space.facts.noticed.remove(&thing)),
            Some(now)
                if state.space.facts.noticed.insert(thing, (now.cell, now.tags)) != Some((now.cell, now.tags)) =>
            {
                things.push(now);
            }
            _ => {}
        }
    }
    state.space.index.moved = moved;

    if state.space.scratch.claims_seen.replace(state.claims.version) != Some(state.claims.version) {
        let mut held = take(&mut state.space.scratch.held);
        held.clear();
        held.extend(state.claims.taken());
        held.sort();
        held.dedup();
        let released = state.space.facts.held.iter().filter(|thing| held.binary_search(thing).is_err());
        things.extend(released.filter_map(|thing| describe(state, *thing)));
        state.space.scratch.held = std::mem::replace(&mut state.space.facts.held, held);
    }

    if !things.is_empty() {
        let sought = state.space.facts.followers.values().filter_map(|follower| follower.sought.as_ref());
        let wanted = sought.fold(0, |bits, tags| bits | tags.bits);
        things.retain(|change| change.tags & wanted != 0);
    }
    things
}

fn needs_path(
    state: &State,
    agent: Agent,
    (at, position): (Address, Vector),
    follower: &mut PathFollower,
    changes: &PathReview<'_>,
) -> Result<bool, PathFailure> {
    let (up, map) = (state.space.up(), state.space.map.as_ref().filter(|_| !state.space.game_moves()));
    let (cell, ground) = (up.cell_of(position), map.map(|map| map.ground(up, state.body_at(at))));
    // On a mesh, a body that has been moved finds that it has left its corridor.
    if !matches!(ground, Some(Ground::Mesh(_))) && std::mem::replace(&mut follower.cell, cell) != cell {
        follower.drop_path();
    }
    let mut goal = follower.target(state, agent);
    if let (Some(tags), Some(thing)) = (&follower.sought, follower.thing())
        && (goal.is_none() || !state.is_available(thing, (tags, follower.slot.as_ref()), agent))
    {
        (follower.goal, goal, follower.is_stale) = (None, None, true);
        follower.stop_short();
    }
    if goal.is_none() && follower.sought.is_none() {
        return Err(PathFailure::Gone);
    }
    let Some(ground) = ground else {
        let left = goal.map_or(f64::INFINITY, |goal| position.distance(goal));
        follower.is_stale |=
            is_tempted(follower, agent, changes, |at| distance(up.flat(position), at.center()) < left + MARGIN);
        return Ok(follower.is_stale || goal.is_none());
    };
    if let Steering::Flock(..) = follower.steering {
        follower.drop_path();
        return Ok(false);
    }
    let (grid, radius) = match ground {
        Ground::Grid(room) => (room.grid, state.radius_at(at)),
        Ground::Mesh(room) => return Ok(needs_corridor(room, (agent, position), follower, goal, changes)),
    };
    // The usual case, which need not read the path.
    let is_quiet = changes.edits.is_empty() && changes.things.is_empty();
    if is_quiet && follower.next < follower.end && goal.map(|goal| up.cell_of(goal)) == Some(follower.aimed) {
        return Ok(follower.is_stale);
    }
    let next = follower.ahead().first().copied().unwrap_or(cell);
    // A body with a radius walks straight to a cell that may be far off, and needs room on both sides.
    let from = if radius > 0.0 { cell } else { next };
    let first_leg = least_cost(grid.moves(), from, next) * f64::from(grid.cost(from).max(grid.cost(next)));
    let reach = first_leg + follower.cost_left + follower.within * 2.0 + MARGIN + f64::from(radius) * 4.0;
    follower.is_stale |= is_tempted(follower, agent, changes, |at| least_cost(grid.moves(), from, at) < reach);
    heed_edits(grid, follower, (from, reach), changes.edits, radius > 0.0);

    let Some(goal) = goal else { return Ok(follower.is_stale || follower.ahead().is_empty()) };
    if follower.ahead().is_empty() {
        let is_in_cell = up.cell_of(goal) == cell && !grid.is_wall(cell) && follower.steering != Steering::Flee;
        let is_at_hand =
            radius == 0.0 && (is_in_cell || follower.goes_straight(grid, up.flat(position), up.flat(goal), 0.0));
        return Ok(!is_at_hand && !follower.is_there(&ground, position, goal));
    }
    // A goal that is far away may drift a little before the way there changes.
    let drift = least_cost(grid.moves(), follower.aimed, up.cell_of(goal));
    Ok(follower.is_stale || drift > (rings(from, next) + follower.ahead().len() as f64) / 4.0)
}

fn needs_corridor(
    room: MeshClearance<'_>,
    (agent, position): (Agent, Vector),
    follower: &mut PathFollower,
    goal: Option<Vector>,
    changes: &PathReview<'_>,
) -> bool {
    let (here, ground) = (room.up.flat(position), Ground::Mesh(room));
    let left = follower.cost_left + follower.route.and_then(|route| route.corner).map_or(0.0, |at| distance(here, at));
    let reach = left + follower.within * 2.0 + MARGIN;
    follower.is_stale |=
        !changes.edits.is_empty() || is_tempted(follower, agent, changes, |at| distance(here, at.center()) < reach);
    if follower.link(&ground).is_some() {
        return false;
    }
    let is_closed = |cell: &Cell| room.crossing(*cell).is_none() && room.surface.cost(cell.x as u32).is_none();
    if follower.is_stale && follower.ahead().iter().any(is_closed) {
        follower.drop_path();
    }
    let (Some(goal), Some(route), Some(last)) = (goal, follower.route, follower.ahead().last()) else {
        return goal.is_none_or(|goal| !follower.is_there(&ground, position, goal));
    };
    // A goal that is far away may drift a little before the way there changes.
    let has_drifted = goal != route.aimed && goal.distance(route.aimed) > left / 4.0;
    follower.is_stale || has_drifted && follower.spot_of_goal(room, *last, goal).is_none()
}

/// Whether a seek should look again for the sake of a thing that has turned up.
fn is_tempted(
    follower: &PathFollower,
    seeker: Agent,
    changes: &PathReview<'_>,
    is_nearer: impl Fn(Cell) -> bool,
) -> bool {
    let Some(tags) = follower.sought.as_ref().filter(|tags| tags.bits & changes.tags != 0) else { return false };
    let tempts = |one: &CellChange| {
        one.tags & tags.bits != 0 && one.thing != seeker && Some(one.thing) != follower.thing() && is_nearer(one.cell)
    };
    changes.things.len() > MOST_CHANGES || changes.things.iter().any(tempts)
}

fn heed_edits(
    grid: &Grid,
    follower: &mut PathFollower,
    (from, reach): (Cell, f64),
    edits: &[(Cell, bool)],
    has_radius: bool,
) {
    let mut may_be_barred = edits.len() > MOST_CHANGES;
    follower.is_stale |= may_be_barred;
    for &(cell, is_easier) in edits.iter().filter(|_| edits.len() <= MOST_CHANGES) {
        let there = least_cost(grid.moves(), from, cell);
        let on = if follower.steering == Steering::Flee { 0.0 } else { least_cost(grid.moves(), cell, follower.aimed) };
        if is_easier {
            // A seek may end anywhere.
            follower.is_stale |= there + if follower.sought.is_some() { 0.0 } else { on } < reach;
        } else if there <= 2.0 || there + on < reach + MARGIN {
            may_be_barred = true;
            follower.is_stale = follower.is_stale || has_radius || follower.ahead().contains(&cell);
        }
    }
    if may_be_barred && !has_radius {
        follower.cut_at_walls(grid);
    }
}
