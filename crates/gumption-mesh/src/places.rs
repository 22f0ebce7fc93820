//! Questions about points and straight lines.

use std::ops::ControlFlow;

use glam::{DVec2, DVec3};
use smallvec::{SmallVec, smallvec};

use crate::box_tree::Bounds;
use crate::data::TOLERANCE;
use crate::graph::Spot;
use crate::stitch::Side;
use crate::surface::Surface;

/// Sight runs at this share of the mesh's height above both its ends.
const EYE_LEVEL: f64 = 0.75;
/// How far a body that is off the open ground looks for it, besides the mesh's margin.
const WAY_OUT: f64 = 2.0;
/// Nearer to a wall than this, the direction to it is lost in rounding.
const ON_WALL: f64 = 2e-3;

impl Surface {
    /// The lowest and the highest corner of all its ground.
    pub fn bounds(&self) -> [DVec3; 2] {
        let Bounds { low, high } = self.graph.tree.bounds();
        [low.into(), high.into()]
    }

    /// The spot of this polygon under the point, if the point stands on it.
    #[inline]
    pub fn spot_in(&self, polygon: u32, point: DVec3) -> Option<Spot> {
        let is_over = (polygon as usize) < self.costs.len() && self.graph.contains(polygon, point.truncate());
        is_over
            .then(|| self.graph.spot(polygon, point.truncate()))
            .filter(|spot| self.graph.excess(point, *spot) == 0.0)
    }

    /// The spot of the polygon that is nearest to a point. There must be such a polygon.
    pub fn closest(&self, polygon: u32, point: DVec2) -> Spot {
        self.graph.closest(polygon, point)
    }

    /// The middle of a polygon, of which there must be one.
    pub fn middle(&self, polygon: u32) -> Spot {
        self.graph.middle(polygon)
    }

    /// The polygons that it touches. There must be such a polygon.
    pub fn neighbours(&self, polygon: u32) -> impl Iterator<Item = u32> {
        self.graph.sides(polygon).iter().map(|side| side.neighbour).filter(|other| self.cost(*other).is_some())
    }

    /// The ground, open or closed, that a place stands for. The place may be in the strip that is left along a wall or a
    /// closed area.
    pub fn locate(&self, point: DVec3) -> Option<Spot> {
        let nearest = |accepts: &dyn Fn(u32) -> bool| {
            self.graph
                .nearest(point, self.graph.margin(), |spot| accepts(spot.polygon) && self.is_in_the_open(point, spot))
        };
        let spot = nearest(&|_| true)?;
        if self.cost(spot.polygon).is_some() || self.area_of(spot.polygon).is_some_and(|area| !area.is_open) {
            return Some(spot);
        }
        let is_beside = |polygon| self.cost(polygon).is_some() && !self.is_closed_between(spot, polygon);
        nearest(&is_beside).or(Some(spot))
    }

    /// Whether a closed area lies between a spot of a rim and the nearest spot of a polygon.
    fn is_closed_between(&self, from: Spot, polygon: u32) -> bool {
        let is_open =
            |other: u32| (other as usize) < self.costs.len() && self.area_of(other).is_none_or(|area| area.is_open);
        self.trace(from, self.closest(polygon, from.point.truncate()).point.truncate(), is_open).is_none()
    }

    /// The open ground right under or over a point, on the floor that is nearest.
    pub fn project(&self, point: DVec3) -> Option<Spot> {
        self.graph.nearest(point, 0.0, |_| true).filter(|spot| self.cost(spot.polygon).is_some())
    }

    /// The open ground on which a body at this point stands, or to which it can step. It is quickest if that is `likely`.
    #[inline]
    pub fn foothold(&self, point: DVec3, likely: Option<u32>) -> Option<Spot> {
        let is_open = |polygon: &u32| self.cost(*polygon).is_some();
        likely.filter(is_open).and_then(|polygon| self.spot_in(polygon, point)).or_else(|| {
            let accepts = |spot: Spot| is_open(&spot.polygon) && self.is_in_the_open(point, spot);
            self.graph.nearest(point, self.graph.margin() + WAY_OUT, accepts).or_else(|| self.end_of_link(point))
        })
    }

    /// The nearer end of the link that a body has been left on.
    fn end_of_link(&self, point: DVec3) -> Option<Spot> {
        let links =
            self.graph.crossings.iter().map(|one| [one.from, one.to].map(|end| (end.point.distance(point), end)));
        let on_link = links.filter(|[a, b]| a.0 + b.0 < a.1.point.distance(b.1.point) * 1.2 + 0.5);
        let ends = on_link.flatten().filter(|(_, end)| self.cost(end.polygon).is_some());
        ends.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, end)| end)
    }

    /// Whether none of the level stands between a point and the ground beside it, at the height of a step.
    fn is_in_the_open(&self, point: DVec3, spot: Spot) -> bool {
        let low = spot.point + DVec3::Z * (f64::from(self.graph.data.climb) + 0.1 * self.height());
        point.truncate().distance_squared(low.truncate()) < TOLERANCE * TOLERANCE
            || self.obstacles.cast(low, point.with_z(low.z.max(point.z)), |_| ControlFlow::Break(())).is_continue()
    }

    /// Where a path to a place ends: on its own ground if that can be reached, and else as near as `within` allows.
    pub fn approach(&self, from: u32, abilities: u64, goal: DVec3, within: f64) -> Option<Spot> {
        let own = self.locate(goal).filter(|spot| self.leads(from, spot.polygon, abilities));
        own.or_else(|| {
            let accepts =
                |spot: Spot| self.leads(from, spot.polygon, abilities) && self.is_within(within, spot.point, goal);
            self.graph.nearest(goal, Some(within).filter(|within| *within > 0.0)?, accepts)
        })
    }

    /// Near enough, on the same floor or in plain sight. A goal may be inside a solid thing, such as a shelf.
    pub fn is_within(&self, within: f64, point: DVec3, goal: DVec3) -> bool {
        let gap = point.truncate().distance(goal.truncate());
        gap <= within + 1e-4
            && (point.z - goal.z).abs() <= within.max(0.9 * self.height())
            && (gap < TOLERANCE && (point.z - goal.z).abs() <= 0.9 * self.height()
                || match self.faces_between(point, goal, 2) {
                    1 => self.is_in_solid(goal, point),
                    faces => faces == 0,
                })
    }

    /// For a goal that is behind one face. The floor of a large solid is ground too, but cut off and shut in.
    fn is_in_solid(&self, goal: DVec3, from: DVec3) -> bool {
        let beyond = goal + (goal - from).with_z(0.0).normalize_or_zero() * (2.0 * self.graph.margin());
        let Some(inner) = self.locate(goal) else { return true };
        let Some(outer) = self.locate(from).filter(|outer| !self.are_joined(inner.polygon, outer.polygon)) else {
            return false;
        };
        let is_island = self.graph.islands[inner.polygon as usize] != self.graph.islands[outer.polygon as usize];
        let above = [0.5 * self.height(), 100.0 * self.height()].map(|height| inner.point + DVec3::Z * height);
        is_island && self.obstacles.cast(above[0], above[1], |_| ControlFlow::Break(())).is_break()
            || !self.line_of_sight(goal, beyond)
    }

    /// Whether one place can be seen from another. The answer is the same both ways.
    #[inline]
    pub fn line_of_sight(&self, from: DVec3, to: DVec3) -> bool {
        self.faces_between(from, to, 1) == 0
    }

    /// How many walls a sound must pass. A wall has two faces, or one.
    pub fn walls_between(&self, from: DVec3, to: DVec3) -> u32 {
        self.faces_between(from, to, 32).div_ceil(2) as u32
    }

    /// It stops counting at `most`.
    fn faces_between(&self, from: DVec3, to: DVec3, most: usize) -> usize {
        let (from, to) = if from.to_array() <= to.to_array() { (from, to) } else { (to, from) };
        if !(from.is_finite() && to.is_finite()) {
            return most;
        }
        if self.obstacles.triangles.corners.is_empty() {
            return if self.is_open_ground(from, to) { 0 } else { most.min(2) };
        }
        let [from, to] = [from, to].map(|end| end + DVec3::Z * (EYE_LEVEL * self.height()));
        let mut hits = SmallVec::<[f64; 32]>::new();
        _ = self.obstacles.cast(from, to, |along| {
            // On the edge between two triangles, it hits both.
            if hits.iter().all(|known| (known - along).abs() > 1e-7) {
                hits.push(along);
            }
            if hits.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        let is_screened =
            hits.len() < most && self.screens.iter().any(|polygon| self.is_screened_by(*polygon, from, to));
        most.min(hits.len() + 2 * usize::from(is_screened))
    }

    /// Sight on a mesh that came without its level, for which every edge is a wall.
    fn is_open_ground(&self, from: DVec3, to: DVec3) -> bool {
        let [Some(from), Some(to)] = [from, to].map(|end| self.locate(end)) else { return false };
        let is_clear =
            |polygon: u32| (polygon as usize) < self.costs.len() && self.screens.binary_search(&polygon).is_err();
        let end = self.trace(from, to.point.truncate(), is_clear);
        end.is_some_and(|end| self.graph.excess(to.point, end) == 0.0)
    }

    /// Whether the line passes through the polygon, below head height. It does not if it ends there.
    fn is_screened_by(&self, polygon: u32, from: DVec3, to: DVec3) -> bool {
        let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
        for side in self.graph.sides(polygon) {
            let [first, last] = [from, to].map(|end| (side.b - side.a).perp_dot(end.truncate() - side.a));
            match (first < 0.0, last < 0.0) {
                (true, true) => return false,
                (true, false) => enters = enters.max(first / (first - last)),
                (false, true) => leaves = leaves.min(first / (first - last)),
                (false, false) => {}
            }
        }
        let middle = from + (to - from) * ((enters + leaves) / 2.0);
        let above = || middle.z - self.graph.spot(polygon, middle.truncate()).point.z;
        0.0 < enters && enters <= leaves && leaves < 1.0 && (0.0..=1.5 * self.height()).contains(&above())
    }

    /// Where a straight walk ends, if it meets no wall and no polygon that costs more than `dearest`.
    pub fn walk(&self, from: Spot, to: DVec2, dearest: u8) -> Option<Spot> {
        self.trace(from, to, |polygon| self.cost(polygon).is_some_and(|cost| cost <= dearest))
    }

    fn trace(&self, from: Spot, to: DVec2, may_enter: impl Fn(u32) -> bool) -> Option<Spot> {
        let (start, mut polygon) = (from.point.truncate(), from.polygon);
        let beside = |point: DVec2| (to - start).perp_dot(point - start);
        for _ in 0..self.costs.len() {
            if self.graph.contains(polygon, to) {
                return Some(self.graph.spot(polygon, to));
            }
            // A line through a corner may leave by either side of it.
            let mut exits = self.graph.sides(polygon).iter().filter(|side| {
                let (a, b) = (beside(side.a), beside(side.b));
                a <= 1e-9 && b >= -1e-9 && b - a > 1e-9
            });
            polygon = exits.find(|side| may_enter(side.neighbour))?.neighbour;
        }
        None
    }

    /// Visits the direction and distance of each wall that a centre could reach, on its `way`.
    #[inline]
    pub fn visit_walls(
        &self,
        polygon: u32,
        (point, way): (DVec2, DVec2),
        reach: f64,
        mut visit: impl FnMut(DVec2, f64),
    ) {
        let mut touched = SmallVec::<[(&Side, f64); 4]>::new();
        let (mut near, mut done): (SmallVec<[u32; 16]>, _) = (smallvec![polygon], 0);
        while let Some(&polygon) = near.get(done) {
            done += 1;
            for side in self.graph.sides(polygon) {
                let (edge, depth) = (side.b - side.a, (side.b - side.a).perp_dot(point - side.a));
                if depth * depth >= reach * reach * edge.length_squared() {
                    continue;
                }
                let offset = side.closest(point) - point;
                let distance = offset.length();
                if distance >= reach {
                    continue;
                }
                if self.cost(side.neighbour).is_some() {
                    near.extend((!near.contains(&side.neighbour)).then_some(side.neighbour));
                } else if distance < ON_WALL {
                    touched.push((side, if depth > 0.0 { distance } else { 0.0 }));
                } else if depth > 0.0 {
                    visit(offset / distance, distance);
                }
            }
        }
        // On an outer corner, the two walls together would forbid going along either.
        let normal = |side: &Side| -(side.b - side.a).perp().normalize_or_zero();
        for &(side, distance) in &touched {
            let is_needless = |&(other, _): &(&Side, f64)| {
                let is_outer = normal(other).dot(side.a.midpoint(side.b) - point) > ON_WALL;
                is_outer && normal(other).dot(way) < normal(side).dot(way)
            };
            if !touched.iter().any(is_needless) {
                visit(normal(side), distance);
            }
        }
    }

    /// Visits spots on a circle, on every floor: where it crosses a side, and where it lies straight out from `towards`.
    pub fn visit_ring(&self, centre: DVec2, radius: f64, towards: DVec2, mut visit: impl FnMut(Spot)) {
        let straight = centre + (towards - centre).normalize_or(DVec2::X) * radius;
        self.graph.tree.visit_near(Bounds::around(centre.extend(0.0), DVec3::new(radius, radius, 1e9)), |polygon| {
            let polygon = polygon as u32;
            if self.graph.contains(polygon, straight) {
                visit(self.graph.spot(polygon, straight));
            }
            for side in self.graph.sides(polygon) {
                let (edge, offset) = (side.b - side.a, side.a - centre);
                let middle = -edge.dot(offset) / edge.length_squared();
                let half =
                    (middle * middle + (radius * radius - offset.length_squared()) / edge.length_squared()).sqrt();
                for along in [middle - half, middle + half].into_iter().filter(|along| (0.0..=1.0).contains(along)) {
                    visit(self.graph.spot(polygon, side.a + edge * along));
                }
            }
        });
    }
}
