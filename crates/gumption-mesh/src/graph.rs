//! What never changes about a mesh: its polygons with their neighbours, and its links.

use std::ops::Range;

use glam::{DVec2, DVec3, Vec3};

use crate::box_tree::{Bounds, BoxTree};
use crate::data::{MeshData, flat};
use crate::error::{Result, ensure};
use crate::stitch::{NOWHERE, Side, stitch};

/// A name of a link has one bit of a word, and the empty name has the first.
const MOST_LINK_NAMES: usize = 63;
/// An `f32` on an edge may be this far outside it.
const ROUNDING: f64 = 1e-3;

/// A point on the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spot {
    /// The polygon that holds it.
    pub polygon: u32,
    /// With `z` up.
    pub point: DVec3,
}

/// One way across a link. In a corridor it has a number after those of the polygons.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    /// Where it begins.
    pub from: Spot,
    /// Where it ends.
    pub to: Spot,
    pub(crate) name: u8,
    pub(crate) cost: f64,
}

#[derive(Clone, Debug)]
pub struct Polygon {
    pub sides: Range<u32>,
    pub crossings: Range<u32>,
    pub bounds: Bounds,
}

#[derive(Debug)]
pub struct Graph {
    pub data: MeshData,
    pub polygons: Vec<Polygon>,
    pub sides: Vec<Side>,
    pub tree: BoxTree,
    /// Each polygon that lies within the radius of an area other than its own, with that area, in order.
    pub rims: Vec<(u32, u8)>,
    /// In the order of the polygons that they leave.
    pub crossings: Vec<Crossing>,
    /// By polygon: the least that any sides and links join it to, whatever is closed.
    pub islands: Vec<u32>,
    pub link_names: Vec<String>,
    /// The first link that was left out, by its index and the end that is not on the ground.
    pub stray_link: Option<(usize, [f32; 3])>,
}

impl Graph {
    pub fn new(data: MeshData) -> Result<Self> {
        let (sides, ends) = stitch(&data.outlines, data.step())?;
        let mut start = 0;
        let polygons = Vec::from_iter(data.outlines.iter().zip(ends).map(|(outline, end)| {
            let bounds = outline.bounds();
            Polygon { sides: std::mem::replace(&mut start, end)..end, crossings: 0..0, bounds }
        }));
        let tree = BoxTree::new(&Vec::from_iter(polygons.iter().map(|polygon| polygon.bounds)));
        let (crossings, link_names) = (Vec::new(), vec![String::new()]);
        let mut graph = Self {
            data,
            polygons,
            sides,
            tree,
            rims: Vec::new(),
            islands: Vec::new(),
            crossings,
            link_names,
            stray_link: None,
        };
        graph.rims = graph.find_rims();
        graph.add_links()?;
        graph.islands = graph.find_islands();
        Ok(graph)
    }

    fn find_islands(&self) -> Vec<u32> {
        let mut links = Vec::from_iter(self.crossings.iter().map(|one| [one.from.polygon, one.to.polygon]));
        links.extend(self.crossings.iter().map(|one| [one.to.polygon, one.from.polygon]));
        links.sort_unstable();
        let (mut islands, mut stack) = (vec![NOWHERE; self.polygons.len()], Vec::new());
        for seed in 0..self.polygons.len() as u32 {
            stack.push(seed);
            while let Some(polygon) = stack.pop() {
                if let Some(island @ &mut NOWHERE) = islands.get_mut(polygon as usize) {
                    *island = seed;
                    let onwards = links[links.partition_point(|link| link[0] < polygon)..].iter();
                    stack.extend(onwards.take_while(|link| link[0] == polygon).map(|link| link[1]));
                    stack.extend(self.sides(polygon).iter().map(|side| side.neighbour));
                }
            }
        }
        islands
    }

    fn find_rims(&self) -> Vec<(u32, u8)> {
        let mut rims = Vec::new();
        let outlines = &self.data.outlines;
        let members =
            outlines.iter().zip(0..).flat_map(|(one, polygon)| one.areas().map(move |area| (one, polygon, area)));
        for (outline, polygon, area) in members {
            let is_outside = |other: u32| outlines.get(other as usize).is_some_and(|one| !one.is_in(area));
            for side in self.sides(polygon).iter().filter(|side| is_outside(side.neighbour)) {
                let near = self.data.around(outline, side);
                self.tree.visit_near(near, |other| {
                    let middle = self.middle(other as u32).point;
                    let is_near = side.closest(middle.truncate()).distance(middle.truncate()) < self.data.radius.into();
                    let is_level = (near.low.z..=near.high.z).contains(&(middle.z as f32));
                    rims.extend((is_near && is_level && is_outside(other as u32)).then_some((other as u32, area)));
                });
            }
        }
        rims.sort_unstable();
        rims.dedup();
        rims
    }

    /// Where a link ends that is given this point. That is outside the rims if it can be, or a link across an area would
    /// close with it.
    fn end_of_link(&self, point: [f32; 3]) -> Option<Spot> {
        let (point, reach) = (Vec3::from(point).into(), self.margin() + 0.5);
        let (nearest, area) =
            (self.nearest(point, reach, |_| true)?, |spot: Spot| self.data.outlines[spot.polygon as usize].areas());
        let is_clear = |spot: Spot| self.rims.binary_search_by_key(&spot.polygon, |rim| rim.0).is_err();
        if is_clear(nearest) {
            return Some(nearest);
        }
        let reach = 1.5 * f64::from(self.data.radius);
        self.nearest(nearest.point, reach, |spot| is_clear(spot) && area(spot).eq(area(nearest))).or(Some(nearest))
    }

    fn add_links(&mut self) -> Result<()> {
        for (index, link) in self.data.links.iter().enumerate() {
            let name = self.link_names.iter().position(|name| *name == link.name).unwrap_or_else(|| {
                self.link_names.push(link.name.clone());
                self.link_names.len() - 1
            });
            ensure!(name <= MOST_LINK_NAMES, "its links have more than {MOST_LINK_NAMES} names");
            let ends = [link.from, link.to].map(|end| self.end_of_link(end));
            let [Some(from), Some(to)] = ends else {
                self.stray_link.get_or_insert((index, if ends[0].is_none() { link.from } else { link.to }));
                continue;
            };
            let there =
                Crossing { from, to, name: name as u8, cost: from.point.distance(to.point) * f64::from(link.cost) };
            self.crossings.push(there);
            self.crossings.extend((!link.is_one_way).then_some(Crossing { from: to, to: from, ..there }));
        }
        self.crossings.sort_by_key(|crossing| crossing.from.polygon);
        for (crossing, index) in self.crossings.iter().zip(0..) {
            let own = &mut self.polygons[crossing.from.polygon as usize].crossings;
            *own = if own.end == 0 { index } else { own.start }..index + 1;
        }
        Ok(())
    }

    /// How far from the mesh a point of the floor can be, in a corner.
    pub fn margin(&self) -> f64 {
        f64::from(self.data.radius) * 2.5 + 0.1
    }

    #[inline]
    pub fn sides(&self, polygon: u32) -> &[Side] {
        let Range { start, end } = self.polygons[polygon as usize].sides;
        &self.sides[start as usize..end as usize]
    }

    #[inline]
    pub fn contains(&self, polygon: u32, point: DVec2) -> bool {
        self.sides(polygon).iter().all(|side| {
            let (edge, depth) = (side.b - side.a, (side.b - side.a).perp_dot(point - side.a));
            depth >= 0.0 || depth * depth <= ROUNDING * ROUNDING * edge.length_squared()
        })
    }

    #[inline]
    pub fn spot(&self, polygon: u32, point: DVec2) -> Spot {
        let Bounds { low, high } = self.polygons[polygon as usize].bounds;
        let height = if low.z == high.z { low.z.into() } else { self.data.outlines[polygon as usize].height_at(point) };
        Spot { polygon, point: point.extend(height) }
    }

    /// The spot of the polygon that is nearest when seen from above.
    pub fn closest(&self, polygon: u32, point: DVec2) -> Spot {
        if self.contains(polygon, point) {
            return self.spot(polygon, point);
        }
        let on_sides = self.sides(polygon).iter().map(|side| side.closest(point));
        self.spot(
            polygon,
            on_sides.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point))).unwrap_or(point),
        )
    }

    pub fn middle(&self, polygon: u32) -> Spot {
        let corners = &self.data.outlines[polygon as usize].corners;
        self.spot(polygon, corners.iter().map(|corner| flat(*corner)).sum::<DVec2>() / corners.len() as f64)
    }

    /// How much of the height between a point and the ground counts as distance. A place may be at a body's waist.
    #[inline]
    pub fn excess(&self, point: DVec3, ground: Spot) -> f64 {
        let (above, height) = (point.z - ground.point.z, f64::from(self.data.height));
        (above - 0.6 * height).max(-above - 0.3 * height).max(0.0)
    }

    /// The accepted spot that is nearest, among those within `reach` when seen from above and two heights in height.
    pub fn nearest(&self, point: DVec3, reach: f64, mut accepts: impl FnMut(Spot) -> bool) -> Option<Spot> {
        let mut best: Option<((f64, f64), Spot)> = None;
        // Most points are right on the ground, which a narrow look finds.
        for (reach, heights) in [(ROUNDING, 0.3), (reach.max(ROUNDING), 2.0)] {
            let depth = heights * f64::from(self.data.height);
            let near = Bounds::around(point, DVec3::new(reach, reach, depth));
            self.tree.visit_near(near, |polygon| {
                let is_in_reach = self.polygons[polygon].bounds.meets(&near)
                    && (reach > ROUNDING || self.contains(polygon as u32, point.truncate()));
                let Some(spot) = is_in_reach.then(|| self.closest(polygon as u32, point.truncate())) else { return };
                let (offset, excess) = (spot.point - point, self.excess(point, spot));
                let rank = (offset.truncate().length_squared() + excess * excess, offset.z.abs());
                if offset.truncate().length_squared() <= reach * reach
                    && offset.z.abs() <= depth
                    && best.is_none_or(|(least, _)| rank < least)
                    && accepts(spot)
                {
                    best = Some((rank, spot));
                }
            });
            if best.is_some() {
                break;
            }
        }
        best.map(|(_, spot)| spot)
    }
}

impl Side {
    #[inline]
    pub fn closest(&self, point: DVec2) -> DVec2 {
        let edge = self.b - self.a;
        self.a + edge * (edge.dot(point - self.a) / edge.length_squared().max(1e-30)).clamp(0.0, 1.0)
    }
}
