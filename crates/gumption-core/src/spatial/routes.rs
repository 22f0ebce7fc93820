//! Shares each tick's search budget among the agents that wait for a path, first come first served.
//!
//! The queue is dealt to a fixed number of desks, each with a fixed share, so the results are the same on any number of
//! threads. Only a desk's last search can be left half done, which bounds the memory that searches hold.

use std::mem::take;

use smallvec::SmallVec;

use super::nearby::tagged;
use super::search::WORK_TO_BEGIN;
use super::seek;
use crate::base::value::Agent;
use crate::base::workers::share;
use crate::runtime::spatial::{
    CONCURRENT_SEARCHES, Destination, Ground, Job, Map, NearestQuery, PathFailure, PathFollower, Plane, SearchBuffers,
    SearchOutcome, Searching, Space, Stage,
};
use crate::runtime::update::{Overdue, TickContext};

/// How many searches a desk is dealt in a round. Those in one round do not see each other's claims.
const DEALT: usize = 16;
const MOST_SEARCHED_CELLS: usize = 1 << 24;

pub(super) fn serve(world: &mut TickContext<'_>, dt: f64) {
    let mut budget = i64::from(world.state.limits.path_work_per_tick.max(1));
    let space = &mut world.state.space;
    let followers = &space.facts.followers;
    let is_wanted = |agent| followers.get(&agent).is_some_and(|follower| follower.searching == Searching::Begun);
    space.facts.jobs.iter_mut().filter(|job| job.agent.is_some_and(|agent| !is_wanted(agent))).for_each(Job::clear);
    while budget > 0 && world.state.space.has_searches() {
        // A handler of `can_move_to` may have moved or spawned something.
        world.state.index_bodies();
        budget -= match world.state.space.map.clone().filter(|_| !world.state.space.game_moves()) {
            Some(map) => round(world, &map, budget),
            None => choose_for_the_game(world),
        }
        .max(1);
    }
    let has_searches = world.state.space.has_searches();
    let Space { facts, scratch, .. } = &mut world.state.space;
    let followers = facts.followers.iter().take_while(|_| has_searches);
    let left = followers.filter(|(_, follower)| follower.searching != Searching::No).map(|(agent, _)| (*agent, 0));
    if scratch.path_backlog.update(left, dt) {
        let (problem, value) = ("an agent has waited a second for a path", world.state.limits.path_work_per_tick);
        world.out.note_overdue(Overdue { problem, limit: "path_work_per_tick", value, place: None });
    }
}

impl Space {
    fn has_searches(&self) -> bool {
        !self.facts.queue.is_empty() || self.facts.jobs.iter().any(|job| job.agent.is_some())
    }

    /// The next agent that still wants its search.
    fn next_in_queue(&mut self) -> Option<Agent> {
        while let Some(agent) = self.facts.queue.pop_front() {
            if let Some(follower) =
                self.facts.followers.get_mut(&agent).filter(|one| one.searching == Searching::Queued)
            {
                (follower.searching, follower.is_stale) = (Searching::Begun, false);
                return Some(agent);
            }
        }
        None
    }

    fn set_searching(&mut self, agent: Agent, searching: Searching) {
        if let Some(follower) = self.facts.followers.get_mut(&agent) {
            follower.searching = searching;
        }
    }
}

/// A search on a grid may come to hold a word for each cell, so a large one gets fewer at a time.
fn concurrent_searches(map: &Map) -> usize {
    map.grid().map_or(CONCURRENT_SEARCHES, |grid| {
        (MOST_SEARCHED_CELLS / (grid.width() as usize * grid.height() as usize)).clamp(1, CONCURRENT_SEARCHES)
    })
}

/// Gives the work that it took.
fn round(world: &mut TickContext<'_>, map: &Map, budget: i64) -> i64 {
    let space = &mut world.state.space;
    let (mut jobs, mut search_buffers) = (take(&mut space.facts.jobs), take(&mut space.scratch.search_buffers));
    let mut batch = take(&mut space.scratch.batch);
    search_buffers.resize_with(CONCURRENT_SEARCHES, SearchBuffers::default);
    let free: SmallVec<[usize; CONCURRENT_SEARCHES]> =
        (0..concurrent_searches(map)).filter(|buffers| jobs[*buffers].agent.is_none()).collect();
    batch.extend(std::iter::from_fn(|| space.next_in_queue()).take(free.len() * DEALT));
    batch.iter().zip(free.iter().cycle()).for_each(|(agent, buffers)| search_buffers[*buffers].waiting.push(*agent));
    for agent in batch.iter().copied().chain(jobs.iter().filter_map(|job| job.agent)) {
        if let Some(tags) = world.state.space.facts.followers.get(&agent).and_then(|one| one.sought.clone()) {
            world.state.build_trees(tagged(Some(&tags)));
        }
    }

    let is_in_use = |job: &Job, buffers: &SearchBuffers| job.agent.is_some() || !buffers.waiting.is_empty();
    let count = jobs.iter().zip(&search_buffers).filter(|(job, buffers)| is_in_use(job, buffers)).count();
    let in_use = jobs.iter_mut().zip(&mut search_buffers).filter(|(job, buffers)| is_in_use(job, buffers));
    let (allowance, state) = ((budget / count.max(1) as i64).max(1), &*world.state);
    share(world.workers.filter(|_| count > 1), in_use, |(job, buffers)| {
        buffers.allowance = allowance;
        buffers.work(job, state, map);
    });

    let space = &mut world.state.space;
    for (place, agent) in batch.drain(..).enumerate().rev() {
        if place / free.len() >= search_buffers[free[place % free.len()]].begun {
            space.set_searching(agent, Searching::Queued);
            space.facts.queue.push_front(agent);
        }
    }
    (space.facts.jobs, space.scratch.batch) = (jobs, batch);
    let mut spent = allowance * count as i64;
    for buffers in &mut search_buffers {
        buffers.waiting.clear();
        buffers.begun = 0;
        spent -= take(&mut buffers.allowance);
    }
    // In the order that they were dealt, so that whoever asked first has the first claim.
    while search_buffers.iter().any(|buffers| !buffers.outcomes.is_empty()) {
        search_buffers
            .iter_mut()
            .filter_map(|buffers| buffers.outcomes.pop_front())
            .for_each(|outcome| accept(world, map, outcome));
    }
    world.state.space.scratch.search_buffers = search_buffers;
    spent
}

/// Lends out the journey of an agent whose search has ended. If `settle` gives false, it goes to the back of the queue.
fn conclude(
    world: &mut TickContext<'_>,
    agent: Agent,
    settle: impl FnOnce(&mut TickContext<'_>, &mut PathFollower) -> bool,
) {
    // A copy, because a handler of `can_move_to` may ask for the agent's path.
    let Some(mut follower) = world.state.space.facts.followers.get(&agent).cloned() else { return };
    follower.searching = Searching::No;
    follower.is_stale |= follower.stage == Stage::AtLink;
    if follower.stage == Stage::Going && !settle(world, &mut follower) {
        follower.searching = Searching::Queued;
        world.state.space.facts.queue.push_back(agent);
    }
    world.state.space.facts.followers.insert(agent, follower);
}

fn accept(world: &mut TickContext<'_>, map: &Map, SearchOutcome { agent, found }: SearchOutcome) {
    conclude(world, agent, |world, follower| {
        let Some((at, position)) = world.state.find_body(agent) else { return true };
        let (ground, has_radius) = (world.state.ground_at(map, at), world.state.radius_at(at) > 0.0);
        // It asks again from the other side.
        if follower.link(&ground).is_some() {
            follower.is_stale = true;
            return true;
        }
        let Some((cells, end)) = found else {
            // A body between two cells finishes its step, and gives up if there is still no way from there.
            follower.stop_short();
            if has_radius || map.grid().is_none() || follower.ahead().is_empty() {
                follower.finish(world, agent, Stage::Failed(PathFailure::Unreachable));
            }
            return true;
        };
        // The way to a slot's place is another than that to its owner.
        if end.thing.is_some_and(|thing| {
            !choose(world, agent, follower, thing) || follower.slot_place(world.state, agent).is_some()
        }) {
            return follower.stage != Stage::Going;
        }
        (follower.aimed, follower.route) = (end.aimed, end.route);
        match ground {
            _ if follower.stage != Stage::Going => {}
            Ground::Mesh(_) => follower.set_cells(f64::INFINITY, cells),
            Ground::Grid(room) if has_radius => follower.set_path(room.grid, cells),
            Ground::Grid(room) => {
                if !follower.take_path(room.grid, room.up.flat(position), cells) {
                    follower.drop_path();
                    return false;
                }
            }
        }
        true
    });
}

/// Makes the thing the seek's goal. Gives false if it has gone or been claimed since the search began.
fn choose(world: &mut TickContext<'_>, agent: Agent, follower: &mut PathFollower, thing: Agent) -> bool {
    if !follower
        .sought
        .as_ref()
        .is_some_and(|tags| world.state.is_available(thing, (tags, follower.slot.as_ref()), agent))
    {
        return false;
    }
    if follower.goal.replace(Destination::Agent(thing)) != Some(Destination::Agent(thing))
        && !seek::chosen(world, agent, follower.owner, thing)
    {
        follower.finish(world, agent, Stage::Failed(PathFailure::Refused));
    }
    true
}

/// The game knows the ways, so a seek takes what is nearest in a straight line. Gives the work that it took.
fn choose_for_the_game(world: &mut TickContext<'_>) -> i64 {
    let mut work = WORK_TO_BEGIN;
    let Some(agent) = world.state.space.next_in_queue() else { return work };
    conclude(world, agent, |world, follower| {
        let state = &mut *world.state;
        state.build_trees(tagged(follower.sought.as_ref()));
        let (mut found, around) = (take(&mut state.space.scratch.found), state.position_of(agent).unwrap_or_default());
        let mut query = NearestQuery::new(around, f64::INFINITY);
        let nearest = loop {
            state.find_nearest(tagged(follower.sought.as_ref()), &query, &mut found);
            work += found.len() as i64;
            let free =
                found.iter().map(|one| one.id).find(|thing| state.is_free_for(*thing, follower.slot.as_ref(), agent));
            if free.is_some() || !query.go_on(&found) {
                break free;
            }
        };
        state.space.scratch.found = found;
        match nearest {
            Some(thing) => drop(choose(world, agent, follower, thing)),
            None => follower.finish(world, agent, Stage::Failed(PathFailure::Unreachable)),
        }
        true
    });
    work
}
