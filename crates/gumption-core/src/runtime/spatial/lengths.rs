//! The lengths of paths. During a pick, all that begin or end at one place come from one search.

use gumption_grid::{Cell, Flood, Query, Search};
use gumption_mesh::{MeshSearch, Spot, Surface};

use super::{Clearance, Ground, MeshClearance, Plane};
use crate::base::value::Vector;

/// How many places a pick keeps a search for.
const MOST_ORIGINS: usize = 4;
/// What setting a search up counts as, and how much a mesh's goes on by at a time.
const WORK_TO_BEGIN: u64 = 8;
const STRIDE: u64 = 32;

#[derive(Default)]
pub struct PathLengths {
    /// The corners of the box round a pick's candidates, and where the present one is.
    region: Option<[Vector; 2]>,
    pub candidate: Option<Vector>,
    /// Where each of the first searches began, with what tells its ground from another body's.
    origins: Vec<(Vector, i32, u64)>,
    /// The last is for a path that shares its search with none.
    searches: Box<[(Flood, MeshSearch); MOST_ORIGINS + 1]>,
    single: Search,
    work: u64,
}

impl PathLengths {
    /// Begins to share searches for candidates in this box, or with `None` ends that.
    pub fn share(&mut self, region: Option<[Vector; 2]>) {
        (self.region, self.candidate) = (region, None);
        self.origins.clear();
    }

    pub fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.work) as usize
    }

    /// The length of the path that a move would take, or `None` if there is none. It may also be `None` above `most`.
    pub fn between(&mut self, ground: Ground<'_>, ends: [Vector; 2], most: f64) -> Option<f64> {
        self.work += 1;
        match ground {
            Ground::Grid(room) => self.on_grid(room, ends, most),
            Ground::Mesh(room) => self.on_mesh(room, ends),
        }
    }

    /// The index of the search to use, and whether that must begin.
    fn search_from(&mut self, origin: Option<(Vector, i32, u64)>) -> (usize, bool) {
        if let Some(known) = self.origins.iter().position(|known| Some(*known) == origin) {
            return (known, false);
        }
        self.work += WORK_TO_BEGIN;
        let origin = origin.filter(|_| self.origins.len() < MOST_ORIGINS);
        self.origins.extend(origin);
        (if origin.is_some() { self.origins.len() - 1 } else { MOST_ORIGINS }, true)
    }

    fn on_grid(&mut self, room: Clearance<'_>, [from, to]: [Vector; 2], most: f64) -> Option<f64> {
        let (grid, start) = (room.cells, room.foothold(room.up.flat(from))?);
        let own = Some(room.up.cell_of(to)).filter(|goal| grid.connected(start, *goal));
        let goal = own.or_else(|| room.approaches(start, to, 0.0).next())?;
        let (start, goal) = if self.candidate == Some(from) { (goal, start) } else { (start, goal) };
        let region = self.region.map(|corners| corners.map(|corner| room.up.cell_of(corner))).map(|[low, high]| {
            [(low, -room.width), (high, room.width)]
                .map(|(cell, by)| Cell::new(cell.x.saturating_add(by), cell.y.saturating_add(by)))
        });
        let region =
            region.filter(|[low, high]| (low.x..=high.x).contains(&goal.x) && (low.y..=high.y).contains(&goal.y));
        let (index, begins) = self.search_from(region.map(|_| (room.up.center(start), room.width, 0)));
        if index == MOST_ORIGINS && most == f64::INFINITY {
            let length = self.single.find(grid, Query::new(start, goal)).ok().map(|path| path.length());
            self.work += self.single.work();
            return length;
        }
        let flood = &mut self.searches[index].0;
        if begins {
            flood.start(grid, start, region.filter(|_| index < MOST_ORIGINS).unwrap_or([goal; 2]));
        }
        let (length, work) = flood.length_to(grid, goal, most);
        self.work += work;
        length
    }

    fn on_mesh(&mut self, room: MeshClearance<'_>, [from, to]: [Vector; 2]) -> Option<f64> {
        let (surface, start) = (room.surface, room.foothold(from, None)?);
        let goal = room.approach(start.polygon, to, 0.0)?;
        let from_candidate = self.candidate == Some(from);
        // A link may lead only one way.
        let is_reversed = from_candidate && !surface.has_links();
        let (start, goal) = if is_reversed { (goal, start) } else { (start, goal) };
        let is_shared = is_reversed || (self.candidate == Some(to) && !from_candidate);
        let (index, begins) =
            self.search_from(is_shared.then(|| (room.up.placed(start.point), room.width, room.abilities)));
        let search = &mut self.searches[index].1;
        if index == MOST_ORIGINS {
            search.start(surface, start, std::iter::once(goal), room.abilities);
            search.advance(surface, u64::MAX);
            self.work += search.work();
        } else {
            if begins {
                search.start_flood(surface, start, room.abilities, f64::INFINITY);
            }
            let before = search.work();
            while search.corridor(surface, goal.polygon).is_empty() && !search.advance(surface, STRIDE) {}
            self.work += search.work() - before;
        }
        let corridor = search.corridor(surface, goal.polygon);
        self.work += corridor.len() as u64;
        (!corridor.is_empty()).then(|| straightened(surface, corridor, start, goal))
    }
}

fn straightened(surface: &Surface, corridor: &[u32], start: Spot, goal: Spot) -> f64 {
    let corners = surface.corners((corridor, |entry| *entry), start.point.truncate(), goal.point.truncate());
    corners.fold((0.0, start.point), |(length, last), Spot { point, .. }| (length + last.distance(point), point)).0
}
