//! One agent's search for a path, which may take several ticks. It only reads the state, so many can run at once.

use gumption_grid::{Cell, Progress, Query};
use gumption_mesh::Spot;

use crate::base::value::Agent;
use crate::runtime::spatial::{
    Clearance, Ground, Job, Map, MeshClearance, Plane, SearchBuffers, SearchOutcome, WIDEST_APPROACH,
};
use crate::runtime::state::State;

/// What setting a search up counts as, in units of about one cell expanded.
pub(super) const WORK_TO_BEGIN: i64 = 16;

/// A path, the index of its end, and its cost.
type FoundPath = (Vec<Cell>, usize, f64);

impl SearchBuffers {
    /// Goes on with the job, and then with those that wait, until the allowance is spent.
    pub fn work(&mut self, job: &mut Job, state: &State, map: &Map) {
        if let Some(agent) = job.agent.filter(|_| job.pinned.is_none() && job.revision != map.revision()) {
            self.begin(job, state, map, agent);
            job.pinned = Some(map.clone());
        }
        while self.allowance > 0 {
            if let Some(agent) = job.agent {
                let pinned = job.pinned.clone();
                self.advance(job, state, pinned.as_ref().unwrap_or(map), agent);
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
        (job.agent, job.revision, self.is_current) = (Some(agent), map.revision(), false);
        self.allowance -= WORK_TO_BEGIN;
        let (Some(follower), Some((at, position))) = (state.space.facts.followers.get(&agent), state.find_body(agent))
        else {
            return;
        };
        let ground = state.ground_at(map, at);
        let from = match ground {
            Ground::Grid(room) if state.radius_at(at) == 0.0 => follower.start(room.grid, room.up.flat(position)),
            Ground::Grid(_) => ground.foothold(position),
            Ground::Mesh(room) => room.foothold(position, follower.ahead().first().copied()).map(|spot| {
                job.start = Some(room.up.placed(spot.point));
                room.cell(spot.polygon)
            }),
        };
        if let Some(from) = from {
            job.from = from;
            self.allowance -= job.aim(state, ground, agent, follower, 0.0);
        }
    }

    fn advance(&mut self, job: &mut Job, state: &State, map: &Map, agent: Agent) {
        let ground = map.ground(state.space.facts.up, state.body_of(agent));
        let outcome = match ground {
            Ground::Grid(room) => self.advance_on_grid(job, room),
            // A reload has changed the body's radius.
            Ground::Mesh(room) if job.start.is_some() && room.entry(job.from).is_none() => {
                return self.begin(job, state, map, agent);
            }
            Ground::Mesh(room) => self.advance_on_mesh(job, room),
        };
        let Some(path) = outcome else {
            self.allowance = 0;
            return;
        };
        let end = path.as_ref().and_then(|(_, end, _)| job.ends.get(*end).copied());
        if let (Some((_, _, cost)), Some(follower)) = (&path, state.space.facts.followers.get(&agent)) {
            // A thing that was left out could be nearer than a path this dear.
            let (needed, known) = (cost + follower.within.min(WIDEST_APPROACH) + 1.0, job.ends.len());
            if needed > job.reach {
                self.allowance -= job.aim(state, ground, agent, follower, needed.ceil());
                if job.ends.len() > known {
                    self.is_current = false;
                    return;
                }
            }
        }
        self.outcomes.push_back(SearchOutcome { agent, found: path.map(|(cells, ..)| cells).zip(end) });
        job.clear();
    }

    /// `None` if it needs more than the allowance.
    fn advance_on_grid(
        &mut self,
        job: &mut Job,
        Clearance { cells: grid, .. }: Clearance<'_>,
    ) -> Option<Option<FoundPath>> {
        if !std::mem::replace(&mut self.is_current, true) {
            self.cells.clear();
            self.cells.extend(job.ends.iter().map(|end| end.cell));
            self.search.start(grid, Query::nearest(job.from, &self.cells));
            self.search.advance(grid, job.granted);
        }
        let before = self.search.work();
        if self.search.advance(grid, self.allowance as u64) == Progress::Searching {
            job.granted = self.search.granted();
            return None;
        }
        self.allowance -= (self.search.work() - before) as i64;
        let path = self.search.finish(grid).ok().map(|path| (path.goal_index(), path.cost(), path));
        Some(path.map(|(end, cost, path)| (path.into_cells(), end, cost)))
    }

    fn advance_on_mesh(&mut self, job: &mut Job, room: MeshClearance<'_>) -> Option<Option<FoundPath>> {
        let (search, surface) = (&mut self.mesh_search, room.surface);
        if !std::mem::replace(&mut self.is_current, true) {
            let spot = |cell: Cell, point: Option<_>| Spot {
                polygon: cell.x as u32,
                point: room.up.upright(point.unwrap_or_default()),
            };
            let ends = job.ends.iter().map(|end| spot(end.cell, end.route.map(|route| route.end)));
            search.start(surface, spot(job.from, job.start), ends, room.abilities);
            search.advance(surface, job.granted);
        }
        let before = search.work();
        if !search.advance(surface, self.allowance as u64) {
            job.granted = search.granted();
            return None;
        }
        self.allowance -= (search.work() - before) as i64;
        Some(search.found().map(|(end, cost)| {
            let corridor = search.corridor(surface, job.ends[end].cell.x as u32);
            (corridor.iter().map(|entry| room.cell(*entry)).collect(), end, cost)
        }))
    }
}
