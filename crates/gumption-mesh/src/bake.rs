//! Finds the polygons on which a body can stand, by Recast's method, one tile of the level at a time.

use std::ops::ControlFlow;

use glam::{DVec3, IVec2, Vec3, Vec3Swizzles};
use rerecast::{
    Aabb3d, AreaType, BuildContoursFlags, CompactHeightfield, Contour, ContourSet, DetailNavmesh, HeightfieldBuilder,
    PolygonNavmesh, TriMesh,
};

use crate::box_tree::Bounds;
use crate::data::Outline;
use crate::error::{MeshError, Result, ensure};
use crate::obstacles::Obstacles;
use crate::options::MeshOptions;
use crate::partition::{MOST_CORNERS, convex_polygons, signed_area};

/// Cells a side. It bounds the baker's memory.
const TILE: i32 = 768;
const LONGEST_SIDE: f32 = 16_384.0;
const HIGHEST: f32 = 60_000.0;
/// Of the cells that all triangles cover, each counted as often as it is covered.
const MOST_CELLS: f64 = 250e6;
/// In cells: the smallest island that is kept, the largest region that joins another, and how far an edge may stray.
const LEAST_ISLAND: u16 = 16;
const MERGED_REGION: u16 = 400;
const EDGE_ERROR: f32 = 1.3;
/// Cells between the points at which heights are sampled.
const RELIEF_SPACING: f32 = 4.0;

struct Baker<'a> {
    level: &'a Obstacles,
    areas: &'a [u8],
    cell: f32,
    cell_height: f32,
    /// The cosine of the steepest slope.
    least_flatness: f64,
    /// In cells.
    radius: u16,
    height: u16,
    climb: u16,
}

/// `areas` has one for each triangle.
pub fn bake(level: &Obstacles, areas: &[u8], options: &MeshOptions) -> Result<Vec<Outline>> {
    let (cell, bounds) = (options.cell(), level.tree.bounds());
    let size = (bounds.high - bounds.low).max(Vec3::ZERO);
    let cell_height = (cell / 2.0).min(options.height / 8.0);
    let covered = |index| {
        let [a, b, c] = level.triangle(index).map(|corner| Vec3::from(corner).xy().as_dvec2() / f64::from(cell));
        (b - a).perp_dot(c - a).abs() / 2.0 + a.distance(b) + a.distance(c)
    };
    ensure!(
        size.xy().max_element() / cell <= LONGEST_SIDE
            && (size.z + options.height) / cell_height <= HIGHEST
            && (0..areas.len()).map(covered).sum::<f64>() <= MOST_CELLS,
        "at {:.0} × {:.0} and {:.0} high, it is too large to bake in cells of {cell:.3}; export it in metres and without \
         its backdrop, or raise `cell`",
        size.x,
        size.y,
        size.z
    );
    let baker = Baker {
        level,
        areas,
        cell,
        cell_height,
        least_flatness: libm::cos(options.slope.into()) - 1e-6,
        radius: (options.radius / cell - 1e-3).ceil() as u16,
        height: (options.height / cell_height - 1e-3).ceil() as u16,
        climb: (options.climb / cell_height + 1e-3).ceil() as u16,
    };
    // Cells are counted from the origin, so that an edit at one end of a level leaves the rest as it was.
    let [low, high] = [bounds.low, bounds.high].map(|corner| (corner.xy() / cell).floor().as_ivec2());
    let mut outlines = Vec::new();
    for y in (low.y..=high.y).step_by(TILE as usize) {
        for x in (low.x..=high.x).step_by(TILE as usize) {
            let (first, failed) = (IVec2::new(x, y), |cause| format!("baking failed ({cause}); try another `cell`"));
            // The baker asserts what odd geometry can break.
            let tile = std::panic::catch_unwind(|| baker.tile(first, (first + TILE).min(high + 1)));
            outlines.extend(tile.unwrap_or(Err("an inner fault".into())).map_err(failed).map_err(MeshError::new)?);
        }
    }
    Ok(outlines)
}

fn points(ring: &Contour) -> impl Iterator<Item = [f64; 2]> {
    ring.vertices.iter().map(|(vertex, _)| [vertex.x, vertex.z].map(f64::from))
}

fn polygons(tile: &ContourSet, outline: &Contour, holes: &[Contour]) -> PolygonNavmesh {
    let (mut all, mut starts) = (Vec::from_iter(points(outline)), Vec::new());
    for hole in holes {
        starts.push(all.len());
        all.extend(points(hole));
    }
    let polygons = convex_polygons(&all, &starts);
    let padded = |corners: &Vec<usize>| -> [u16; MOST_CORNERS] {
        std::array::from_fn(|at| corners.get(at).map_or(PolygonNavmesh::NO_INDEX, |corner| *corner as u16))
    };
    PolygonNavmesh {
        vertices: [outline].into_iter().chain(holes).flat_map(|ring| &ring.vertices).map(|vertex| vertex.0).collect(),
        polygons: polygons.iter().flat_map(padded).collect(),
        regions: vec![outline.region; polygons.len()],
        areas: vec![outline.area; polygons.len()],
        max_vertices_per_polygon: MOST_CORNERS as u16,
        aabb: tile.aabb,
        cell_size: tile.cell_size,
        cell_height: tile.cell_height,
        border_size: tile.border_size,
        max_edge_error: tile.max_error,
        ..PolygonNavmesh::default()
    }
}

impl Baker<'_> {
    /// The baker has `y` up.
    fn tile(&self, first: IVec2, end: IVec2) -> Result<Vec<Outline>, Box<dyn std::error::Error>> {
        let (border, whole) = (self.radius + 3, self.level.tree.bounds());
        let corner = |cell: IVec2, height: f32| (cell.as_vec2() * self.cell).extend(height);
        let floor = (whole.low.z / self.cell_height).floor() * self.cell_height;
        let low = corner(first - i32::from(border), floor);
        let bounds = Bounds { low, high: corner(end + i32::from(border), whole.high.z) };
        let mut triangles = TriMesh::default();
        self.level.tree.visit_near(bounds, |index| {
            let (corners, next) = (self.level.triangle(index).map(Vec3::from), triangles.vertices.len() as u32);
            let normal = (corners[1] - corners[0]).as_dvec3().cross((corners[2] - corners[0]).as_dvec3());
            let is_walkable = normal.normalize_or_zero().z.abs() >= self.least_flatness.max(1e-3);
            triangles.vertices.extend(corners.map(|corner| corner.xzy().to_vec3a()));
            triangles.indices.push([next, next + 1, next + 2].into());
            // Of two areas in one cell, the greater wins.
            triangles.area_types.push(AreaType(if is_walkable { self.areas[index] + 1 } else { 0 }));
        });
        if triangles.area_types.iter().all(|area| !area.is_walkable()) {
            return Ok(Vec::new());
        }
        let aabb = Aabb3d { min: bounds.low.xzy(), max: bounds.high.xzy() };
        let mut field = HeightfieldBuilder { aabb, cell_size: self.cell, cell_height: self.cell_height }.build()?;
        field.populate_from_trimesh(triangles, self.height, self.climb)?;
        let mut field = field.into_compact(self.height, self.climb)?;
        field.erode_walkable_area(self.radius);
        field.build_distance_field();
        field.build_regions(border, LEAST_ISLAND, MERGED_REGION)?;
        let mut contours = field.build_contours(EDGE_ERROR, 0, BuildContoursFlags::empty());
        let (mut rings, mut outlines) = (std::mem::take(&mut contours.contours), Vec::new());
        let area = |ring: &Contour| signed_area(&Vec::from_iter(points(ring)));
        rings.sort_by_cached_key(|ring| (ring.region.bits(), area(ring) as i64));
        // A region's largest outline comes first, and its holes last.
        for region in rings.chunk_by(|a, b| a.region == b.region) {
            let (outer, holes) = region.split_at(region.partition_point(|ring| area(ring) < 0.0));
            for (index, ring) in outer.iter().enumerate() {
                let mesh = polygons(&contours, ring, if index == 0 { holes } else { &[] });
                outlines.extend(self.outlines(&mesh, &field)?);
            }
        }
        Ok(outlines)
    }

    fn outlines(
        &self,
        mesh: &PolygonNavmesh,
        field: &CompactHeightfield,
    ) -> Result<Vec<Outline>, Box<dyn std::error::Error>> {
        let relief = DetailNavmesh::new(mesh, field, RELIEF_SPACING * self.cell, 2.0 * self.cell_height)?;
        let outlines = mesh.polygons().zip(&mesh.areas).zip(&relief.meshes).filter_map(|((corners, area), part)| {
            // A polygon's relief begins with its corners.
            let vertices = &relief.vertices[part.base_vertex_index as usize..][..part.vertex_count as usize];
            let vertices: Vec<_> = vertices.iter().map(|vertex| self.lowered(vertex.xzy())).collect();
            let is_level = vertices.iter().all(|vertex| vertex[2] == vertices[0][2]);
            let triangles = &relief.triangles[part.base_triangle_index as usize..][..part.triangle_count as usize];
            let triangles =
                triangles.iter().filter(|_| !is_level).map(|three| three.map(|at| vertices[usize::from(at)]));
            Outline::new(vertices[..corners.count()].to_vec(), area.0.saturating_sub(1), triangles.collect())
        });
        Ok(outlines.collect())
    }

    /// The baker's surface floats a cell or two above the level's.
    fn lowered(&self, vertex: Vec3) -> [f32; 3] {
        let depth = f64::from(self.cell_height) * f64::from(self.climb + 4) + f64::from(self.cell);
        let (top, mut least) = (vertex.as_dvec3() + DVec3::Z * f64::from(self.cell), f64::INFINITY);
        _ = self.level.cast(top, top - DVec3::Z * depth, |along| {
            least = least.min(along);
            ControlFlow::Continue(())
        });
        let height = if least.is_finite() { top.z - least * depth } else { (vertex.z - 2.0 * self.cell_height).into() };
        // In whole tenths of a millimetre, so that a level floor stays level.
        [vertex.x, vertex.y, ((height * 1e4).round() / 1e4) as f32 + 0.0]
    }
}
