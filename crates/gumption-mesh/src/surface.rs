//! A mesh with the present state of its areas, and what can be reached on it.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use crate::bake::bake;
use crate::data::MeshData;
use crate::graph::{Crossing, Graph};
use crate::obstacles::{Obstacles, Triangles};
use crate::options::{Area, MeshOptions};

/// The region of a closed polygon.
const CLOSED: u32 = u32::MAX;

/// A mesh with `z` up. Its polygons are where the centre of a body may be. A copy shares all that is large.
///
/// `abilities` are the names of the links that a body can take, as [`Surface::abilities`] gives them.
#[derive(Clone, Debug)]
pub struct Surface {
    pub(crate) graph: Arc<Graph>,
    pub(crate) obstacles: Arc<Obstacles>,
    pub(crate) areas: Vec<Area>,
    /// By polygon: its cost, or 0 while it is closed or in the rim of an area that is.
    pub(crate) costs: Vec<u8>,
    /// By polygon. Within a region a body can walk anywhere.
    regions: Vec<u32>,
    region_count: u32,
    /// From which region to which a link of each name leads, in order.
    bridges: Vec<(u32, u32, u8)>,
    /// The closed polygons that stop sight.
    pub(crate) screens: Vec<u32>,
}

impl Surface {
    pub(crate) fn new(graph: Arc<Graph>, obstacles: Arc<Obstacles>, areas: Vec<Area>) -> Self {
        let area = |polygon: usize| graph.data.outlines[polygon].ruling_area(&areas).map(|index| &areas[index]);
        let all = 0..graph.polygons.len();
        let mut costs =
            Vec::from_iter(all.clone().map(|at| area(at).map_or(1, |area| area.cost * u8::from(area.is_open))));
        for &(polygon, area) in &graph.rims {
            costs[polygon as usize] *= u8::from(areas[usize::from(area) - 1].is_open);
        }
        let is_screen = |at: &usize| area(*at).is_some_and(|area| !area.is_open && !area.is_see_through);
        let screens = all.clone().filter(is_screen).map(|at| at as u32).collect();
        let (mut regions, mut region_count, mut stack) = (vec![CLOSED; all.len()], 0, Vec::new());
        for seed in all.filter(|seed| costs[*seed] > 0) {
            stack.extend((regions[seed] == CLOSED).then_some(seed as u32));
            region_count += stack.len() as u32;
            while let Some(polygon) = stack.pop() {
                if costs.get(polygon as usize).is_some_and(|cost| *cost > 0) && regions[polygon as usize] == CLOSED {
                    regions[polygon as usize] = region_count - 1;
                    stack.extend(graph.sides(polygon).iter().map(|side| side.neighbour));
                }
            }
        }
        let bridge = |one: &Crossing| (regions[one.from.polygon as usize], regions[one.to.polygon as usize], one.name);
        let mut bridges = Vec::from_iter(graph.crossings.iter().map(bridge));
        bridges.retain(|(from, to, _)| from != to && *from != CLOSED && *to != CLOSED);
        bridges.sort_unstable();
        bridges.dedup();
        Self { graph, obstacles, areas, costs, regions, region_count, bridges, screens }
    }

    /// The same ground with its areas as they are in the other.
    pub fn with_areas_of(&self, other: &Self) -> Self {
        Self::new(self.graph.clone(), self.obstacles.clone(), other.areas.clone())
    }

    /// The ground for a body whose radius is greater by `extra`. It is baked from this one, which takes as long again.
    pub fn narrowed(&self, extra: f32) -> Self {
        let MeshData { radius, height, climb, ref outlines, ref links } = self.graph.data;
        let (mut ground, mut areas) = (Triangles::default(), Vec::new());
        for (triangle, area) in outlines.iter().flat_map(|one| one.triangles().map(|triangle| (triangle, one.area))) {
            let next = ground.vertices.len() as u32;
            ground.vertices.extend(triangle);
            ground.corners.push([next, next + 1, next + 2]);
            let is_box = area > 0 && self.areas[usize::from(area) - 1].bounds.is_some();
            areas.push(if is_box { 0 } else { area });
        }
        let (ground, size) = (Obstacles::new(ground), self.graph.tree.bounds());
        // Half the usual cell of the whole radius, since its error adds to that of the first baking.
        let cell = (extra / (extra / ((radius + extra) / 6.0).clamp(0.0625, 0.25)).ceil())
            .max((size.high - size.low).max_element() / 8_000.0);
        let options = MeshOptions {
            radius: extra,
            height,
            climb: climb.max(2.0 * cell).min(0.9 * height),
            slope: 1.5,
            cell: Some(cell),
            ..MeshOptions::default()
        };
        // If it cannot be baked, such a body has nowhere to go.
        let data = |outlines| MeshData { radius: radius + extra, height, climb, outlines, links: links.clone() };
        let graph =
            bake(&ground, &areas, &options).and_then(|outlines| Graph::new(data(outlines).cut_out(&self.areas)?));
        let graph = graph.or_else(|_| Graph::new(data(Vec::new())));
        Self::new(Arc::new(graph.expect("these links have been accepted")), self.obstacles.clone(), self.areas.clone())
    }

    /// The widest body that it was made for.
    pub fn radius(&self) -> f32 {
        self.graph.data.radius
    }

    /// The headroom that it was made for.
    pub fn height(&self) -> f64 {
        self.graph.data.height.into()
    }

    /// What the polygon costs for each unit of length, or `None` if it is closed or there is none with this number.
    #[inline]
    pub fn cost(&self, polygon: u32) -> Option<u8> {
        self.costs.get(polygon as usize).copied().filter(|cost| *cost > 0)
    }

    /// The area that the polygon is in, or of several the one that hinders most.
    pub fn area_of(&self, polygon: u32) -> Option<&Area> {
        self.areas.get(self.graph.data.outlines.get(polygon as usize)?.ruling_area(&self.areas)?)
    }

    /// The way across a link, if this entry of a corridor is one.
    #[inline]
    pub fn crossing(&self, entry: u32) -> Option<&Crossing> {
        self.graph.crossings.get((entry as usize).checked_sub(self.graph.polygons.len())?)
    }

    /// Whether it has any link.
    pub fn has_links(&self) -> bool {
        !self.graph.crossings.is_empty()
    }

    /// The name of its link.
    pub fn name_of(&self, crossing: &Crossing) -> &str {
        &self.graph.link_names[usize::from(crossing.name)]
    }

    /// For a body that knows some names of links.
    #[inline]
    pub fn abilities(&self, knows: impl Fn(&str) -> bool) -> u64 {
        let names = self.graph.link_names.iter().enumerate().skip(1);
        names.fold(1, |bits, (bit, name)| bits | u64::from(knows(name)) << bit)
    }

    /// Whether a body can walk from either polygon to the other without a link.
    pub fn are_joined(&self, a: u32, b: u32) -> bool {
        self.cost(a).is_some() && self.regions.get(a as usize) == self.regions.get(b as usize)
    }

    /// Whether some path leads from one polygon to the other. This takes no search of the polygons.
    pub fn leads(&self, from: u32, to: u32, abilities: u64) -> bool {
        if self.are_joined(from, to) || self.bridges.is_empty() || self.cost(from).and(self.cost(to)).is_none() {
            return self.are_joined(from, to);
        }
        let mut seen: SmallVec<[u64; 16]> = smallvec![0; self.region_count.div_ceil(64) as usize];
        let mut stack: SmallVec<[u32; 32]> = smallvec![self.regions[from as usize]];
        while let Some(region) = stack.pop() {
            let onwards = &self.bridges[self.bridges.partition_point(|bridge| bridge.0 < region)..];
            for &(_, next, name) in onwards.iter().take_while(|bridge| bridge.0 == region) {
                let (word, bit) = (&mut seen[next as usize / 64], 1 << (next % 64));
                if abilities >> name & 1 != 0 && *word & bit == 0 {
                    if next == self.regions[to as usize] {
                        return true;
                    }
                    *word |= bit;
                    stack.push(next);
                }
            }
        }
        false
    }
}
