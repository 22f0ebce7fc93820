//! One agent's search for a path, which may take several ticks. It only reads the state, so many can run at once.

use std::sync::Arc;

use gumption_grid::{Cell, Progress, Query};

use super::nearby::tagged;
use crate::base::value::{Agent, Vector};
use crate::runtime::spatial::{
    Clearance, End, Job, Map, PathFollower, SearchBuffers, SearchOutcome, Steering, cell_of, distance, flat, is_within,
    rings, square,
};
use crate::runtime::state::State;

/// What setting a search up counts as, in units of about one cell expanded.
pub(super) const WORK_TO_BEGIN: i64 = 16;
/// A seek looks this many cells around first, and then four times as far each time.
const FIRST_REACH: f64 = 8.0;
/// How many cells from a goal that cannot be stood on a place to stand is looked for, whatever `within` is.
const WIDEST_APPROACH: f64 = 32.0;
/// The greatest `distance` of `ai.flee`.
pub(super) const FURTHEST_FLIGHT: f64 = 500.0;

fn approach_rings(within: f64) -> i32 {
    (within + 0.5).min(WIDEST_APPROACH) as i32
}

/// The cells that can be reached and are near enough to the goal.
pub(super) fn approaches(room: Clearance<'_>, from: Cell, goal: Vector, within: f64) -> impl Iterator<Item = Cell> {
    let within = within.max(room.slack());
    let near = move |cell: &Cell| {
        room.cells.connected(from, *cell) && is_within(room.grid, within, room.centre(*cell), flat(goal))
    };
    square(cell_of(goal), approach_rings(within)).filter(near)
}

impl Job {
    /// Adds the goal's cell, or if that cannot be reached, each cell that can and is near enough. Gives the work done.
    fn add_goal(&mut self, room: Clearance<'_>, thing: Option<Agent>, goal: Vector, within: f64) -> i64 {
        let aimed = cell_of(goal);
        if room.cells.connected(self.from, aimed) {
            self.ends.push(End { cell: aimed, thing, aimed });
            return 1;
        }
        self.ends.extend(approaches(room, self.from, goal, within).map(|cell| End { cell, thing, aimed }));
        i64::from(2 * approach_rings(within.max(room.slack())) + 1).pow(2)
    }

    /// Adds the cells that can be reached on a ring round the threat. The ring is wider than it need be if it can, so
    /// that the way does not end in a corner. Gives the work done.
    fn add_refuges(&mut self, room: Clearance<'_>, threat: Vector, least: f64) -> i64 {
        let (least, aimed, mut work) = (least.min(FURTHEST_FLIGHT) + 0.01, cell_of(threat), 0);
        for inner in [least * 1.25 + 3.0, least] {
            // No step is long enough to cross the ring.
            let (ring, rings) = (inner..inner + 1.5, inner as i32 + 3);
            let on_ring =
                square(aimed, rings).filter(|cell| ring.contains(&distance(room.centre(*cell), flat(threat))));
            let reached = on_ring.filter(|cell| room.cells.connected(self.from, *cell));
            self.ends.extend(reached.map(|cell| End { cell, thing: None, aimed }));
            work += i64::from(rings).pow(2);
            if !self.ends.is_empty() {
                break;
            }
        }
        work
    }

    /// Lists the ends. A seek takes only the things near the nearest, so it need not know of thousands of others.
    fn aim(
        &mut self,
        state: &State,
        room: Clearance<'_>,
        agent: Agent,
        follower: &PathFollower,
        least_reach: f64,
    ) -> i64 {
        self.ends.clear();
        (self.reach, self.granted) = (f64::INFINITY, 0);
        let Some(tags) = &follower.sought else {
            return follower.target(state, agent).map_or(0, |goal| match follower.steering {
                Steering::Flee => self.add_refuges(room, goal, follower.within),
                _ => self.add_goal(room, None, goal, follower.within),
            });
        };
        let (from, side) = (self.from, f64::from(room.grid.width().max(room.grid.height())));
        let (mut reach, mut work) = (least_reach.max(FIRST_REACH), 0);
        loop {
            state.visit_square(tagged(Some(tags)), from.center(), reach + 0.5, |thing, position| {
                let is_free = state.is_free_for(thing, agent);
                work += if is_free { self.add_goal(room, Some(thing), position, follower.within) } else { 1 };
            });
            if !self.ends.is_empty() || reach >= side {
                break;
            }
            reach *= 4.0;
        }
        let nearest = self.ends.iter().map(|end| rings(from, end.aimed)).fold(f64::INFINITY, f64::min);
        reach = reach.min(least_reach.max(nearest * 2.0 + 4.0));
        if reach < side {
            self.reach = reach;
            self.ends.retain(|end| rings(from, end.aimed) <= reach.ceil());
        }
        self.ends.sort_unstable();
        work
    }
}

impl SearchBuffers {
    /// Goes on with the job, and then with those that wait, until the allowance is spent.
    pub fn work(&mut self, job: &mut Job, state: &State, map: &Arc<Map>) {
        if let Some(agent) = job.agent.filter(|_| job.pinned.is_none() && job.revision != map.grid.revision()) {
            self.begin(job, state, map, agent);
            job.pinned = Some(map.clone());
        }
        while self.allowance > 0 {
            if let Some(agent) = job.agent {
                let pinned = job.pinned.clone();
                self.advance(job, state, pinned.as_ref().unwrap_or(map).clearance(state.radius_of(agent)), agent);
            } else if let Some(agent) = self.waiting.get(self.begun).copied() {
                self.begun += 1;
                self.begin(job, state, map, agent);
            } else {
                break;
            }
        }
    }

    fn begin(&mut self, job: &mut Job, state: &State, map: &Map, agent: Agent) {
        job.clear();
        (job.agent, job.revision, self.is_current) = (Some(agent), map.grid.revision(), false);
        let radius = state.radius_of(agent);
        let room = map.clearance(radius);
        self.allowance -= WORK_TO_BEGIN;
        if let Some(follower) = state.space.facts.followers.get(&agent)
            && let Some(position) = state.find_body(agent).map(|(_, position)| flat(position))
            && let Some(from) = if radius > 0.0 { room.foothold(position) } else { follower.start(room.grid, position) }
        {
            job.from = from;
            self.allowance -= job.aim(state, room, agent, follower, 0.0);
        }
    }

    fn advance(&mut self, job: &mut Job, state: &State, room: Clearance<'_>, agent: Agent) {
        let grid = room.cells;
        if !std::mem::replace(&mut self.is_current, true) {
            self.cells.clear();
            self.cells.extend(job.ends.iter().map(|end| end.cell));
            self.search.start(grid, Query::nearest(job.from, &self.cells));
            self.search.advance(grid, job.granted);
        }
        let before = self.search.work();
        if self.search.advance(grid, self.allowance as u64) == Progress::Searching {
            (job.granted, self.allowance) = (self.search.granted(), 0);
            return;
        }
        self.allowance -= (self.search.work() - before) as i64;
        let path = self.search.finish(grid).ok();
        let end = path.as_ref().and_then(|path| job.ends.get(path.goal_index()).copied());
        if let (Some(path), Some(follower)) = (&path, state.space.facts.followers.get(&agent)) {
            // A thing that was left out could be nearer than a path this dear.
            let (needed, known) = (path.cost() + follower.within.min(WIDEST_APPROACH) + 1.0, job.ends.len());
            if needed > job.reach {
                self.allowance -= job.aim(state, room, agent, follower, needed.ceil());
                if job.ends.len() > known {
                    self.is_current = false;
                    return;
                }
            }
        }
        self.outcomes.push_back(SearchOutcome { agent, found: path.map(gumption_grid::Path::into_cells).zip(end) });
        job.clear();
    }
}
