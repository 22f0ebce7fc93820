//! One agent's search for a path, which may take several ticks. It only reads the state, so many can run at once.

use std::sync::Arc;

use gumption_grid::{Cell, Grid, Progress, Query};

use super::nearby::tagged;
use crate::base::value::{Agent, Vector};
use crate::runtime::spatial::{
    End, Job, Map, PathFollower, SearchBuffers, SearchOutcome, cell_of, flat, is_within, rings, square,
};
use crate::runtime::state::State;

/// What setting a search up counts as, in units of about one cell expanded.
pub(super) const WORK_TO_BEGIN: i64 = 16;
/// A seek looks this many cells around first, and then four times as far each time.
const FIRST_REACH: f64 = 8.0;
/// How many cells from a goal that cannot be stood on a place to stand is looked for, whatever `within` is.
const WIDEST_APPROACH: f64 = 32.0;

fn approach_rings(within: f64) -> i32 {
    (within + 0.5).min(WIDEST_APPROACH) as i32
}

/// The cells that can be reached and are near enough to the goal.
pub(super) fn approaches(grid: &Grid, from: Cell, goal: Vector, within: f64) -> impl Iterator<Item = Cell> {
    let near = move |cell: &Cell| grid.connected(from, *cell) && is_within(grid, within, cell.center(), flat(goal));
    square(cell_of(goal), approach_rings(within)).filter(near)
}

impl Job {
    /// Adds the goal's cell, or if that cannot be reached, each cell that can and is near enough. Gives the work done.
    fn add_goal(&mut self, grid: &Grid, thing: Option<Agent>, goal: Vector, within: f64) -> i64 {
        let aimed = cell_of(goal);
        if grid.connected(self.from, aimed) {
            self.ends.push(End { cell: aimed, thing, aimed });
            return 1;
        }
        self.ends.extend(approaches(grid, self.from, goal, within).map(|cell| End { cell, thing, aimed }));
        i64::from(2 * approach_rings(within) + 1).pow(2)
    }

    /// Lists the ends. A seek takes only the things near the nearest, so it need not know of thousands of others.
    fn aim(&mut self, state: &State, grid: &Grid, agent: Agent, follower: &PathFollower, least_reach: f64) -> i64 {
        self.ends.clear();
        (self.reach, self.granted) = (f64::INFINITY, 0);
        let Some(tags) = &follower.sought else {
            let goal = follower.goal.and_then(|goal| goal.position(state));
            return goal.map_or(0, |goal| self.add_goal(grid, None, goal, follower.within));
        };
        let (from, side) = (self.from, f64::from(grid.width().max(grid.height())));
        let (mut reach, mut work) = (least_reach.max(FIRST_REACH), 0);
        loop {
            state.visit_square(tagged(Some(tags)), from.center(), reach + 0.5, |thing, position| {
                let is_free = state.is_free_for(thing, agent);
                work += if is_free { self.add_goal(grid, Some(thing), position, follower.within) } else { 1 };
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
            self.begin(job, state, &map.grid, agent);
            job.pinned = Some(map.clone());
        }
        while self.allowance > 0 {
            if let Some(agent) = job.agent {
                let pinned = job.pinned.clone();
                self.advance(job, state, &pinned.as_ref().unwrap_or(map).grid, agent);
            } else if let Some(agent) = self.waiting.get(self.begun).copied() {
                self.begun += 1;
                self.begin(job, state, &map.grid, agent);
            } else {
                break;
            }
        }
    }

    fn begin(&mut self, job: &mut Job, state: &State, grid: &Grid, agent: Agent) {
        job.clear();
        (job.agent, job.revision, self.is_current) = (Some(agent), grid.revision(), false);
        self.allowance -= WORK_TO_BEGIN;
        if let Some(follower) = state.space.facts.followers.get(&agent)
            && let Some(from) = state.find_body(agent).and_then(|(_, position)| follower.start(grid, flat(position)))
        {
            job.from = from;
            self.allowance -= job.aim(state, grid, agent, follower, 0.0);
        }
    }

    fn advance(&mut self, job: &mut Job, state: &State, grid: &Grid, agent: Agent) {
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
                self.allowance -= job.aim(state, grid, agent, follower, needed.ceil());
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
