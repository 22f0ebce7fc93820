//! Navigation meshes, and the axis that points up.

use std::ffi::c_char;

use gumption::Up;
use gumption::mesh::{Area, Geometry, Link, MeshOptions, NavMesh};

use crate::handles::GumptionWorld;
use crate::pointers::{Array, Out, growing, optional_text, text};
use crate::registry::with;
use crate::status::{CallError, GumptionStatus, Result};
use crate::value::GumptionVector;

/// The axis that points away from the ground.
pub type GumptionUp = u32;
/// As in Unity, Godot and glTF.
pub const GUMPTION_UP_Y: GumptionUp = 0;
/// As in a 2D game and Unreal. A world begins with this one.
pub const GUMPTION_UP_Z: GumptionUp = 1;

/// A part of a mesh that has a cost, and that can be closed.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct GumptionArea {
    pub name: *const c_char,
    /// Opposite corners of the box that holds it. If they are equal, it is the faces that `face_areas` gives it.
    pub low: GumptionVector,
    pub high: GumptionVector,
    /// What a path pays for each unit of length in it; 0 stands for 1.
    pub cost: u8,
    /// Not 0 if it begins as a wall.
    pub is_closed: u8,
    /// Not 0 if sight and sound pass through it while it is closed.
    pub is_see_through: u8,
}

/// A way between two points that is not walked, such as a jump or a ladder.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct GumptionLink {
    /// Only bodies that have it among their `links` take it. With null, all do.
    pub name: *const c_char,
    pub from: GumptionVector,
    pub to: GumptionVector,
    /// What a path pays for each unit of its length; 0 stands for 1.
    pub cost: u8,
    /// Not 0 if it cannot be taken from its end.
    pub is_one_way: u8,
}

/// A level to bake, or polygons that the engine has baked. A number that is left at 0 has its default.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct GumptionMesh {
    /// Set it to `sizeof(GumptionMesh)`.
    pub size: u32,
    pub up: GumptionUp,
    pub vertices: *const GumptionVector,
    pub vertex_count: usize,
    /// The vertices of one face after another, from 0. Either winding will do.
    pub indices: *const u32,
    pub index_count: usize,
    /// How many indices each face has, or null if all are triangles.
    pub face_sizes: *const u32,
    /// Null, or for each face 0 or the number of its area, from 1.
    pub face_areas: *const u8,
    /// How many of each of those two there are.
    pub face_count: usize,
    pub areas: *const GumptionArea,
    pub area_count: usize,
    pub links: *const GumptionLink,
    pub link_count: usize,
    /// Not 0 if the faces are convex polygons that the engine has baked.
    pub is_baked: u32,
    /// Of the bodies that it is for: by default 0.5 and 2.
    pub radius: f32,
    pub height: f32,
    /// The highest step, by default 0.4, and the steepest slope in radians, by default a quarter of pi.
    pub climb: f32,
    pub slope: f32,
    /// The width of the baker's cells, by default a third of `radius`.
    pub cell: f32,
}

fn up_of(axis: GumptionUp) -> Result<Up> {
    match axis {
        GUMPTION_UP_Y => Ok(Up::Y),
        GUMPTION_UP_Z => Ok(Up::Z),
        other => Err(CallError::invalid(format!("`up` is GUMPTION_UP_Y or GUMPTION_UP_Z, not {other}"))),
    }
}

fn point(GumptionVector { x, y, z }: GumptionVector) -> [f32; 3] {
    [x, y, z]
}

unsafe fn options_of(mesh: &GumptionMesh) -> Result<MeshOptions> {
    let (mut options, given) = (MeshOptions::default(), |number: f32| (number != 0.0).then_some(number));
    (options.up, options.cell) = (up_of(mesh.up)?, given(mesh.cell));
    options.radius = given(mesh.radius).unwrap_or(options.radius);
    options.height = given(mesh.height).unwrap_or(options.height);
    options.climb = given(mesh.climb).unwrap_or(options.climb.min(options.height / 4.0));
    options.slope = given(mesh.slope).unwrap_or(options.slope);
    for raw in unsafe { Array::new(mesh.areas, mesh.area_count, "mesh->areas") }?.iter() {
        let mut area = Area::new(unsafe { text(raw.name, "the name of an area") }?);
        area.bounds = Some([raw.low, raw.high].map(point)).filter(|[low, high]| low != high);
        (area.cost, area.is_open, area.is_see_through) = (raw.cost.max(1), raw.is_closed == 0, raw.is_see_through != 0);
        options.areas.push(area);
    }
    for raw in unsafe { Array::new(mesh.links, mesh.link_count, "mesh->links") }?.iter() {
        let mut link = Link::new(point(raw.from), point(raw.to));
        link.name = unsafe { optional_text(raw.name, "the name of a link") }?.unwrap_or_default().into();
        (link.cost, link.is_one_way) = (raw.cost.max(1), raw.is_one_way != 0);
        options.links.push(link);
    }
    Ok(options)
}

unsafe fn geometry_of(mesh: &GumptionMesh, areas: &[Area]) -> Result<Geometry> {
    let count = |is_null: bool| if is_null { 0 } else { mesh.face_count };
    let vertices = unsafe { Array::new(mesh.vertices, mesh.vertex_count, "mesh->vertices") }?;
    let mut indices = unsafe { Array::new(mesh.indices, mesh.index_count, "mesh->indices") }?.iter();
    let mut sizes =
        unsafe { Array::new(mesh.face_sizes, count(mesh.face_sizes.is_null()), "mesh->face_sizes") }?.iter();
    let mut numbers =
        unsafe { Array::new(mesh.face_areas, count(mesh.face_areas.is_null()), "mesh->face_areas") }?.iter();
    let mut geometry = Geometry::new(vertices.iter().map(point).collect()).map_err(CallError::invalid)?;
    let (uneven, mut corners) =
        (|| CallError::invalid("`mesh->index_count` or `mesh->face_count` does not fit the faces"), Vec::new());
    while indices.len() > 0 {
        let size = if mesh.face_sizes.is_null() { 3 } else { sizes.next().ok_or_else(uneven)? as usize };
        let number = if mesh.face_areas.is_null() { 0 } else { numbers.next().ok_or_else(uneven)? };
        let name = usize::from(number).checked_sub(1).map_or(Some(""), |at| Some(&areas.get(at)?.name));
        let name = name
            .ok_or_else(|| CallError::invalid(format!("a face is in area {number}, but there are {}", areas.len())))?;
        corners.clear();
        corners.extend(indices.by_ref().take(size));
        if corners.len() < size {
            return Err(uneven());
        }
        geometry.add_face(&corners, name).map_err(CallError::invalid)?;
    }
    Ok(geometry)
}

/// Gives the world a navigation mesh in place of any grid or mesh. The world then has the mesh's axis up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_set_mesh(world: GumptionWorld, mesh: *const GumptionMesh) -> GumptionStatus {
    with(world, |session| {
        let mesh = unsafe { growing(mesh, size_of::<GumptionMesh>(), "mesh") }?;
        let options = unsafe { options_of(&mesh) }?;
        let geometry = unsafe { geometry_of(&mesh, &options.areas) }?;
        let make = if mesh.is_baked != 0 { NavMesh::from_polygons } else { NavMesh::bake };
        session.world.set_mesh(make(&geometry, &options).map_err(CallError::invalid)?);
        Ok(())
    })
}

/// Closes an area of the mesh with 0, or else opens it at that cost.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_set_area(world: GumptionWorld, name: *const c_char, cost: u8) -> GumptionStatus {
    with(world, |session| {
        Ok(session.world.set_area(unsafe { text(name, "name") }?, Some(cost > 0), (cost > 0).then_some(cost))?)
    })
}

/// Says which axis points up. With y, a grid's rows run along z.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_set_up(world: GumptionWorld, up: GumptionUp) -> GumptionStatus {
    with(world, |session| Ok(session.world.set_up(up_of(up)?)?))
}

/// Says whether a place is on open ground, and if so gives it as it is there: at the floor's height and clear of walls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_locate(
    world: GumptionWorld,
    position: *const GumptionVector,
    located: *mut GumptionVector,
    is_open: *mut bool,
) -> GumptionStatus {
    with(world, |session| {
        let position = unsafe { Array::new(position, 1, "position") }?.get(0);
        let (located, is_open) = unsafe { (Out::optional(located), Out::new(is_open, "is_open")?) };
        let found = session.world.locate(position.into());
        is_open.put(found.is_some());
        located.put(found.map_or(position, Into::into));
        Ok(())
    })
}
