//! A* over polygons, which starts, advances by some work, and finishes.
//!
//! A polygon is entered where the line to the goal crosses the opening, and not at the opening's middle. So the costs
//! that are compared are near those of the straightened paths.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec2;

use crate::graph::Spot;
use crate::stitch::Side;
use crate::surface::Surface;

const NONE: u32 = u32::MAX;
/// Up to this many ends steer the search each by itself; more steer it as one rectangle.
const MOST_AIMS: usize = 8;
/// Expanding a polygon takes about as long as this many cells of a grid.
const WORK_PER_POLYGON: u64 = 2;

#[derive(Clone, Copy, Default)]
struct PolygonMark {
    entry: DVec2,
    cost: f32,
    /// With the estimate of the rest; below 0 once it has been expanded.
    total: f32,
    /// The polygon or the crossing before it.
    parent: u32,
    /// The search that these are of.
    stamp: u32,
}

/// One search at a time, and the memory for it. Reuse it: once warm, it allocates nothing.
#[derive(Default)]
pub struct MeshSearch {
    marks: Vec<PolygonMark>,
    stamp: u32,
    /// The bits of the total, which sort as it does, over the polygon.
    open: BinaryHeap<Reverse<u64>>,
    /// Each end's polygon, its place among those given, and its point, in that order.
    ends: Vec<(u32, usize, DVec2)>,
    /// The corners of rectangles that cover the ends.
    aims: Vec<[DVec2; 2]>,
    abilities: u64,
    /// The cost of the best end so far, or the most that is of interest.
    bound: f32,
    best: Option<usize>,
    spent: u64,
    granted: u64,
    corridor: Vec<u32>,
}

impl std::fmt::Debug for MeshSearch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "MeshSearch(after {} work)", self.spent)
    }
}

#[doc(hidden)]
impl MeshSearch {
    /// Drops the last search and starts one for the cheapest path to any of the ends.
    pub fn start(&mut self, surface: &Surface, from: Spot, ends: impl Iterator<Item = Spot>, abilities: u64) {
        self.ends.clear();
        self.ends.extend(ends.enumerate().map(|(index, end)| (end.polygon, index, end.point.truncate())));
        self.ends.sort_unstable_by_key(|end| (end.0, end.1));
        self.aims.clear();
        for &(_, _, point) in &self.ends {
            match self.aims.first_mut().filter(|_| self.ends.len() > MOST_AIMS) {
                Some([low, high]) => (*low, *high) = (low.min(point), high.max(point)),
                None => self.aims.push([point; 2]),
            }
        }
        self.begin(surface, from, abilities, if self.ends.is_empty() { 0.0 } else { f32::INFINITY });
    }

    /// Starts one that reaches every polygon up to a cost.
    pub fn start_flood(&mut self, surface: &Surface, from: Spot, abilities: u64, most: f64) {
        self.ends.clear();
        self.aims.clear();
        self.begin(surface, from, abilities, most as f32);
    }

    fn begin(&mut self, surface: &Surface, from: Spot, abilities: u64, bound: f32) {
        if self.stamp == u32::MAX || self.marks.len() < surface.costs.len() {
            (self.marks, self.stamp) = (vec![PolygonMark::default(); surface.costs.len()], 0);
        }
        (self.abilities, self.bound, self.best, self.spent, self.granted) = (abilities, bound, None, 0, 0);
        self.stamp += 1;
        self.open.clear();
        if surface.cost(from.polygon).is_some() {
            self.offer(from.polygon, NONE, from.point.truncate(), 0.0);
        }
    }

    /// Grants more work, and says whether the search has ended. Its state depends only on the sum of the grants.
    pub fn advance(&mut self, surface: &Surface, work: u64) -> bool {
        self.granted = self.granted.saturating_add(work);
        while let Some(&Reverse(key)) = self.open.peek().filter(|key| f32::from_bits((key.0 >> 32) as u32) < self.bound)
        {
            if self.spent >= self.granted {
                return false;
            }
            self.open.pop();
            let mark = &mut self.marks[key as u32 as usize];
            if mark.total.to_bits() == (key >> 32) as u32 {
                mark.total = -1.0;
                self.spent += WORK_PER_POLYGON;
                self.expand(surface, key as u32);
            }
        }
        true
    }

    #[inline]
    fn expand(&mut self, surface: &Surface, polygon: u32) {
        let PolygonMark { entry, cost, .. } = self.marks[polygon as usize];
        let price = f64::from(surface.costs[polygon as usize]);
        let cost_at = |point: DVec2| f64::from(cost) + entry.distance(point) * price;
        let first = self.ends.partition_point(|end| end.0 < polygon);
        for (at, end) in self.ends.iter().enumerate().skip(first).take_while(|(_, end)| end.0 == polygon) {
            if (cost_at(end.2) as f32) < self.bound {
                (self.bound, self.best) = (cost_at(end.2) as f32, Some(at));
            }
        }
        // Across dear ground the shortest way out is likelier to be the best.
        let aim = if price > 1.0 { entry } else { self.nearest_aim(entry) };
        for side in surface.graph.sides(polygon) {
            if surface.cost(side.neighbour).is_some() && !self.is_expanded(side.neighbour) {
                let point = gate(side, entry, aim);
                self.offer(side.neighbour, polygon, point, cost_at(point));
            }
        }
        for index in surface.graph.polygons[polygon as usize].crossings.clone() {
            let link = &surface.graph.crossings[index as usize];
            if self.abilities >> link.name & 1 != 0 && surface.cost(link.to.polygon).is_some() {
                let cost = cost_at(link.from.point.truncate()) + link.cost;
                self.offer(link.to.polygon, surface.costs.len() as u32 + index, link.to.point.truncate(), cost);
            }
        }
    }

    #[inline]
    fn is_expanded(&self, polygon: u32) -> bool {
        let mark = &self.marks[polygon as usize];
        mark.stamp == self.stamp && mark.total < 0.0
    }

    #[inline]
    fn nearest_aim(&self, point: DVec2) -> DVec2 {
        if let [[low, high]] = self.aims[..] {
            return point.max(low).min(high);
        }
        let aims = self.aims.iter().map(|[low, _]| *low);
        aims.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point))).unwrap_or(point)
    }

    #[inline]
    fn offer(&mut self, polygon: u32, parent: u32, entry: DVec2, cost: f64) {
        let total = (cost + self.nearest_aim(entry).distance(entry)) as f32;
        let mark = &mut self.marks[polygon as usize];
        if mark.stamp != self.stamp || total < mark.total {
            *mark = PolygonMark { entry, cost: cost as f32, total, parent, stamp: self.stamp };
            self.open.push(Reverse(u64::from(total.to_bits()) << 32 | u64::from(polygon)));
        }
    }

    /// The work that it has done.
    pub fn work(&self) -> u64 {
        self.spent
    }

    /// The work that it has been granted.
    pub fn granted(&self) -> u64 {
        self.granted
    }

    /// Once it has ended: the place among those given of the end that it reached, and about what that costs.
    pub fn found(&self) -> Option<(usize, f64)> {
        self.best.map(|at| (self.ends[at].1, self.bound.into()))
    }

    /// The polygons and crossings from the start to this polygon, or none if it has not been reached.
    pub fn corridor(&mut self, surface: &Surface, polygon: u32) -> &[u32] {
        self.corridor.clear();
        let is_reached = (polygon as usize) < surface.costs.len() && self.is_expanded(polygon);
        let mut entry = if is_reached { polygon } else { NONE };
        while entry != NONE {
            self.corridor.push(entry);
            entry = surface.crossing(entry).map_or_else(|| self.marks[entry as usize].parent, |link| link.from.polygon);
        }
        self.corridor.reverse();
        &self.corridor
    }
}

/// The point of an opening by which the way from `from` to `aim` is shortest.
#[inline]
fn gate(side: &Side, from: DVec2, aim: DVec2) -> DVec2 {
    let edge = side.b - side.a;
    let (before, beyond) = (edge.perp_dot(from - side.a).abs(), edge.perp_dot(aim - side.a).abs());
    let (near, far) = (edge.dot(from - side.a), edge.dot(aim - side.a));
    let along = (near * beyond + far * before) / ((before + beyond) * edge.length_squared());
    // `max` also turns the NaN of a line along the opening into 0.
    side.a + edge * (0.0_f64.max(along)).min(1.0)
}
