//! A mesh as games make, change and save it.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use xxhash_rust::xxh3::Xxh3;

use crate::bake::bake;
use crate::box_tree::Bounds;
use crate::data::{MOST_CORNERS, MeshData, Outline};
use crate::error::{MeshError, Result, ensure};
use crate::geometry::{Geometry, check_point};
use crate::graph::Graph;
use crate::obstacles::{Obstacles, Triangles};
use crate::options::{Area, Link, MeshOptions, Up};
use crate::search::MeshSearch;
use crate::surface::Surface;

const MOST_POLYGONS: usize = 1_000_000;

/// Ground made of convex polygons. Cloning one is cheap.
///
/// Baking takes a while, so a game with a large level can bake once and keep the result through serde.
#[derive(Clone, Debug)]
pub struct NavMesh {
    up: Up,
    surface: Surface,
    revision: u64,
    /// Of all that never changes.
    shape_hash: u64,
}

impl NavMesh {
    /// Finds where a body can walk in a level. The level's faces also stop sight and muffle sounds.
    pub fn bake(level: &Geometry, options: &MeshOptions) -> Result<Self> {
        let make = || {
            options.check()?;
            let (corners, areas) = level.triangles(&options.areas)?;
            let vertices = level.vertices.iter().map(|vertex| options.up.swap(*vertex)).collect();
            let obstacles = Obstacles::new(Triangles { vertices, corners });
            Self::new(bake(&obstacles, &areas, options)?, obstacles, options)
        };
        make().map_err(|error| error.at(&level.file))
    }

    /// Takes the convex polygons that an engine has baked for `options.radius`. Sight then ends where they do.
    pub fn from_polygons(polygons: &Geometry, options: &MeshOptions) -> Result<Self> {
        let make = || {
            options.check()?;
            let mut outlines = Vec::new();
            for ((corners, area), number) in polygons.faces(&options.areas)?.zip(1..) {
                ensure!(corners.len() <= MOST_CORNERS / 2, "face {number} has more than {} corners", MOST_CORNERS / 2);
                let corners = corners.iter().map(|corner| options.up.swap(polygons.vertices[*corner as usize]));
                let outline = Outline::new(corners.collect(), area, Vec::new());
                ensure!(
                    outline.as_ref().is_none_or(Outline::is_convex),
                    "face {number} is not convex, as a baked one must be"
                );
                outlines.extend(outline);
            }
            Self::new(outlines, Obstacles::default(), options)
        };
        make().map_err(|error| error.at(&polygons.file))
    }

    fn new(outlines: Vec<Outline>, obstacles: Obstacles, options: &MeshOptions) -> Result<Self> {
        let MeshOptions { up, radius, height, climb, .. } = *options;
        ensure!(
            !outlines.is_empty(),
            "it has no ground on which a body with a `radius` of {radius} and a `height` of {height} can stand; is {} up in it?",
            if up == Up::Y { "y" } else { "z" }
        );
        let swapped = |area: &Area| Area { bounds: area.bounds.map(|both| both.map(|at| up.swap(at))), ..area.clone() };
        let areas = Vec::from_iter(options.areas.iter().map(swapped));
        let links =
            options.links.iter().map(|link| Link { from: up.swap(link.from), to: up.swap(link.to), ..link.clone() });
        let data = MeshData { radius, height, climb, outlines, links: links.collect() }.cut_out(&areas)?;
        for (area, number) in areas.iter().zip(1..) {
            ensure!(
                data.outlines.iter().any(|one| one.is_in(number)),
                "the area `{}` covers no ground that can be walked",
                area.name
            );
        }
        Self::assemble(up, 0, areas, data, obstacles)
    }

    fn assemble(up: Up, revision: u64, areas: Vec<Area>, data: MeshData, obstacles: Obstacles) -> Result<Self> {
        ensure!(data.outlines.len() <= MOST_POLYGONS, "it has more than {MOST_POLYGONS} polygons");
        let (shape_hash, graph) = (hash_shape(up, &data, &obstacles.triangles), Graph::new(data)?);
        if let Some((index, end)) = graph.stray_link {
            return Err(MeshError::new(format!(
                "link {} has an end at {:?}, where there is no ground",
                index + 1,
                up.swap(end)
            )));
        }
        Ok(Self { up, revision, shape_hash, surface: Surface::new(Arc::new(graph), Arc::new(obstacles), areas) })
    }

    /// The axis that points up in it.
    pub fn up(&self) -> Up {
        self.up
    }

    /// Starts at 0 and grows with each change to an area. It is saved with the mesh.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Each polygon's corners, and the index of its area among [`NavMesh::areas`], for drawing.
    pub fn polygons(&self) -> impl Iterator<Item = (impl Iterator<Item = [f32; 3]>, Option<usize>)> {
        self.surface.graph.data.outlines.iter().map(|outline| {
            (outline.corners.iter().map(|corner| self.up.swap(*corner)), outline.ruling_area(&self.surface.areas))
        })
    }

    /// The ends of each edge beyond which there is no ground, for drawing.
    pub fn borders(&self) -> impl Iterator<Item = [[f32; 3]; 2]> {
        let graph = &*self.surface.graph;
        (0..graph.polygons.len() as u32).flat_map(move |polygon| {
            let walls = graph.sides(polygon).iter().filter(|side| side.neighbour as usize >= graph.polygons.len());
            walls.map(move |side| [side.a, side.b].map(|end| self.up.outwards(graph.spot(polygon, end).point)))
        })
    }

    /// The headroom that it was made for.
    pub fn height(&self) -> f32 {
        self.surface.graph.data.height
    }

    /// The heights of the floors that have ground beneath them, lowest first, for drawing one floor at a time.
    pub fn upper_floors(&self) -> Vec<f32> {
        let (graph, headroom) = (&*self.surface.graph, self.height());
        let mut upper = Vec::new();
        for (polygon, number) in graph.polygons.iter().zip(0..) {
            let (middle, mut is_upper) = (graph.middle(number).point, false);
            let top = middle.as_vec3().with_z(middle.z as f32 - 0.9 * headroom);
            graph.tree.visit_near(Bounds { low: top.with_z(f32::MIN), high: top }, |other| {
                let is_below = || graph.spot(other as u32, middle.truncate()).point.z < top.z.into();
                is_upper |= graph.contains(other as u32, middle.truncate()) && is_below();
            });
            let size = polygon.bounds.high - polygon.bounds.low;
            upper.extend((is_upper && size.z < headroom / 2.0).then_some((size.x * size.y, middle.z as f32)));
        }
        // Each floor, by its largest polygon, with about its size.
        upper.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut floors = Vec::<(f32, f32)>::new();
        for (size, height) in upper {
            match floors.iter_mut().find(|floor| (floor.1 - height).abs() < headroom) {
                Some(floor) => floor.0 += size,
                None => floors.push((size, height)),
            }
        }
        // The top of a cupboard is no floor.
        let least = floors.iter().map(|floor| floor.0).fold(0.0, f32::max) / 20.0;
        let mut floors = Vec::from_iter(floors.iter().filter(|floor| floor.0 >= least).map(|floor| floor.1));
        floors.sort_by(f32::total_cmp);
        floors
    }

    /// Its areas as they are now.
    pub fn areas(&self) -> impl Iterator<Item = Area> {
        let swapped = |both: [[f32; 3]; 2]| both.map(|corner| self.up.swap(corner));
        self.surface.areas.iter().map(move |area| Area { bounds: area.bounds.map(swapped), ..area.clone() })
    }

    /// Its links.
    pub fn links(&self) -> impl Iterator<Item = Link> {
        let links = self.surface.graph.data.links.iter();
        links.map(|link| Link { from: self.up.swap(link.from), to: self.up.swap(link.to), ..link.clone() })
    }

    /// Opens or closes an area, or gives it another cost, and says whether that changed anything.
    pub fn set_area(&mut self, name: &str, is_open: Option<bool>, cost: Option<u8>) -> Result<bool> {
        let mut areas = self.surface.areas.clone();
        let Some(area) = areas.iter_mut().find(|area| area.name == name) else {
            let names = Vec::from_iter(self.surface.areas.iter().map(|area| format!("`{}`", area.name)));
            let known = if names.is_empty() { "none".into() } else { names.join(", ") };
            return Err(MeshError::new(format!("the mesh has no area `{name}`; it has {known}")));
        };
        ensure!(cost != Some(0), "an area's cost must be from 1 to 255");
        (area.is_open, area.cost) = (is_open.unwrap_or(area.is_open), cost.unwrap_or(area.cost));
        let differs = areas != self.surface.areas;
        if differs {
            self.surface = Surface::new(self.surface.graph.clone(), self.surface.obstacles.clone(), areas);
            self.revision = self.revision.wrapping_add(1);
        }
        Ok(differs)
    }

    /// The point of the ground that a place stands for, if it is on the ground or in the strip left along a wall.
    pub fn locate(&self, place: [f32; 3]) -> Option<[f32; 3]> {
        self.surface.locate(self.up.inwards(place)).map(|spot| self.up.outwards(spot.point))
    }

    /// The corners of a short way between two places, both included, by any link.
    pub fn path(&self, search: &mut MeshSearch, from: [f32; 3], to: [f32; 3]) -> Option<Vec<[f32; 3]>> {
        let (surface, from) = (&self.surface, self.surface.locate(self.up.inwards(from))?);
        let to = surface.approach(from.polygon, u64::MAX, self.up.inwards(to), 0.0)?;
        search.start(surface, from, [to].into_iter(), u64::MAX);
        search.advance(surface, u64::MAX);
        let corridor = Some(search.corridor(surface, to.polygon)).filter(|corridor| !corridor.is_empty())?;
        let corners = surface.corners((corridor, |entry| *entry), from.point.truncate(), to.point.truncate());
        let mut path = Vec::with_capacity(corridor.len() + 1);
        path.extend([from].into_iter().chain(corners).map(|spot| self.up.outwards(spot.point)));
        Some(path)
    }

    #[doc(hidden)]
    pub fn surface(&self) -> &Surface {
        &self.surface
    }

    /// The same for equal meshes, on every platform.
    #[doc(hidden)]
    pub fn digest(&self) -> u64 {
        let mut hash = Xxh3::with_seed(self.shape_hash);
        hash.update(&self.revision.to_le_bytes());
        for Area { name, cost, is_open, is_see_through, .. } in &self.surface.areas {
            hash.update(name.as_bytes());
            hash.update(&[0, *cost, (*is_open).into(), (*is_see_through).into()]);
        }
        hash.digest()
    }
}

fn hash_shape(up: Up, data: &MeshData, triangles: &Triangles) -> u64 {
    let mut hash = Xxh3::with_seed(up as u64);
    let mut add = |numbers: &[f32]| numbers.iter().for_each(|number| hash.update(&number.to_le_bytes()));
    add(&[data.radius, data.height, data.climb]);
    for Outline { corners, area, more_areas, relief } in &data.outlines {
        [corners.as_flattened(), &[f32::from(*area)], relief.as_flattened().as_flattened()]
            .into_iter()
            .for_each(&mut add);
        more_areas.iter().for_each(|area| add(&[f32::from(*area)]));
    }
    triangles.corners.as_flattened().iter().for_each(|corner| add(&triangles.vertices[*corner as usize]));
    for Link { name, from, to, is_one_way, cost } in &data.links {
        hash.update(name.as_bytes());
        hash.update(&[0, *cost, (*is_one_way).into()]);
        from.iter().chain(to).for_each(|number| hash.update(&number.to_le_bytes()));
    }
    hash.digest()
}

/// All its points have `z` up.
#[derive(Serialize, Deserialize)]
#[serde(rename = "NavMesh")]
struct SavedMesh<Areas, Data, Level> {
    up: Up,
    revision: u64,
    areas: Areas,
    ground: Data,
    level: Level,
}

impl Serialize for NavMesh {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Surface { areas, graph, obstacles, .. } = &self.surface;
        SavedMesh { up: self.up, revision: self.revision, areas, ground: &graph.data, level: &obstacles.triangles }
            .serialize(serializer)
    }
}

impl SavedMesh<Vec<Area>, MeshData, Triangles> {
    fn restore(self) -> Result<NavMesh> {
        let Self { up, revision, areas, ground, level } = self;
        let MeshData { radius, height, climb, .. } = ground;
        let options =
            MeshOptions { radius, height, climb, areas, links: ground.links.clone(), ..MeshOptions::default() };
        options.check()?;
        let is_whole = |one: &Outline| {
            (3..=MOST_CORNERS).contains(&one.corners.len())
                && one.areas().all(|area| (1..=options.areas.len()).contains(&area.into()))
        };
        ensure!(ground.outlines.iter().all(is_whole), "a polygon of the mesh is malformed");
        let known = level.vertices.len();
        ensure!(
            level.corners.as_flattened().iter().all(|at| (*at as usize) < known),
            "a triangle of the mesh is malformed"
        );
        let points = ground.outlines.iter().flat_map(|one| one.corners.iter().chain(one.relief.as_flattened()));
        points.chain(&level.vertices).try_for_each(|point| check_point(*point, || "a vertex of the mesh".into()))?;
        NavMesh::assemble(up, revision, options.areas, ground, Obstacles::new(level))
    }
}

impl<'de> Deserialize<'de> for NavMesh {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SavedMesh::deserialize(deserializer)?.restore().map_err(serde::de::Error::custom)
    }
}
