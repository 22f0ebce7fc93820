//! `ai.navmesh`.

use gumption_core::base::diagnostic::unknown;
use gumption_core::base::error::{Error, ErrorKind, Result};
use gumption_core::base::value::{Table, Value, Vector};
use gumption_core::runtime::spatial::{Map, Plane};
use gumption_mesh::{Area, Geometry, Link, MeshError, MeshOptions, NavMesh};

use super::ground::{self, GroundFields, SceneGround};
use crate::load::define;
use crate::vm::{Lua, Returns};

const FORMS: [&[&str]; 2] = [&["file"], &["vertices", "faces"]];
const COMMON: [&str; 9] = ["baked", "up", "radius", "height", "climb", "slope", "cell", "areas", "links"];
const BYTES_PER_POLYGON: usize = 200;
/// Baking is not timed, so each mesh costs steps, or a loop could make them for ever.
const STEPS_TO_BAKE: usize = 100_000;

/// Returns a frozen table of `radius`, `height`, `polygons`, `low` and `high`.
pub(super) fn define(lua: Lua<'_>) -> Returns {
    define::expect_defining(lua, "navmesh")?;
    let fields = GroundFields(lua);
    fields.form("navmesh", &FORMS, &COMMON, "`file`, or `vertices` and `faces`")?;
    let (options, is_baked) = (options(fields)?, fields.read("baked", Lua::boolean)?.unwrap_or_default());
    lua.charge(STEPS_TO_BAKE)?;
    let geometry = match fields.path("file")? {
        Some(path) => {
            let geometry = lua.untimed(|| Geometry::read(&path, |name| fields.read_file(name)));
            geometry.map_err(|error| Error::new(ErrorKind::File, error.to_string()))?
        }
        None => listed_geometry(fields)?,
    };
    let make = if is_baked { NavMesh::from_polygons } else { NavMesh::bake };
    let mesh = lua.untimed(|| make(&geometry, &options)).map_err(refused)?;
    let count = mesh.polygons().count();
    let [low, high] = mesh.surface().bounds().map(|corner| options.up.placed(corner));
    let sizes = Table::new().with("radius", options.radius).with("height", options.height);
    let made = sizes.with("polygons", count as f64).with("low", low).with("high", high);
    SceneGround { map: Map::of_mesh(mesh), up: None }.give(lua, made, count * BYTES_PER_POLYGON)
}

fn refused(error: MeshError) -> Error {
    Error::invalid(error.to_string())
}

fn options(fields: GroundFields<'_>) -> Result<MeshOptions> {
    let number = |name| fields.read(name, Lua::number).map(|number| number.map(|number| number as f32));
    let mut options = MeshOptions::default();
    options.up = fields.read("up", ground::up)?.unwrap_or(options.up);
    options.radius = number("radius")?.unwrap_or(options.radius);
    options.height = number("height")?.unwrap_or(options.height);
    options.climb = number("climb")?.unwrap_or(options.climb.min(options.height / 4.0));
    options.slope = number("slope")?.unwrap_or(options.slope);
    options.cell = number("cell")?;
    for (name, entry) in fields.read("areas", Lua::record)?.unwrap_or_default().entries() {
        let name =
            name.as_str().ok_or_else(|| Error::invalid("each of `areas` needs a name, as in `gate = { ... }`"))?;
        let part = Part::new(entry, format!("the area `{name}`"), &["box", "cost", "open", "see_through"])?;
        let mut area = Area::new(name);
        let corners = |both: &Value| {
            <&[Value; 2]>::try_from(both.as_table()?.items()).ok().map(|both| both.each_ref().map(point))
        };
        area.bounds =
            part.read("box", "two opposite corners", |both| corners(both).and_then(|[a, b]| Some([a?, b?])))?;
        (area.cost, area.is_open) = (part.cost()?.unwrap_or(1), part.flag("open")?.unwrap_or(true));
        area.is_see_through = part.flag("see_through")?.unwrap_or_default();
        options.areas.push(area);
    }
    for (entry, number) in list(fields, "links")?.list().zip(1..) {
        let part = Part::new(entry, format!("link {number}"), &["from", "to", "name", "one_way", "cost"])?;
        let end = |field| {
            part.read(field, "a vector", point)?.ok_or_else(|| Error::invalid(format!("link {number} needs `{field}`")))
        };
        let mut link = Link::new(end("from")?, end("to")?);
        link.name = part.read("name", "a string", |name| name.as_str().map(String::from))?.unwrap_or_default();
        (link.cost, link.is_one_way) = (part.cost()?.unwrap_or(1), part.flag("one_way")?.unwrap_or_default());
        options.links.push(link);
    }
    Ok(options)
}

fn point(value: &Value) -> Option<[f32; 3]> {
    value.as_vector().map(|Vector { x, y, z }| [x, y, z])
}

fn list(fields: GroundFields<'_>, name: &str) -> Result<Table> {
    let list = fields.read(name, Lua::record)?.unwrap_or_default();
    match list.fields().next() {
        Some((key, _)) => {
            Err(Error::invalid(format!("`{name}` is a list, so it has no field {key}; are braces missing?")))
        }
        None => Ok(list.clone()),
    }
}

fn listed_geometry(fields: GroundFields<'_>) -> Result<Geometry> {
    let vertices = list(fields, "vertices")?.list().map(point).collect::<Option<_>>();
    let vertices = vertices.ok_or_else(|| Error::invalid("each of `vertices` must be a vector"))?;
    let mut geometry = Geometry::new(vertices).map_err(refused)?;
    for (face, number) in list(fields, "faces")?.list().zip(1..) {
        let index =
            |corner: &Value| corner.as_number().filter(|at| *at >= 1.0 && at.fract() == 0.0).map(|at| at as u32 - 1);
        let corners: Option<Vec<u32>> = face.as_table().and_then(|face| face.list().map(index).collect());
        let corners =
            corners.ok_or_else(|| Error::invalid(format!("face {number} must list numbers of vertices, from 1")))?;
        let name = face.as_table().and_then(|face| face.get("name")?.as_str());
        geometry.add_face(&corners, name.unwrap_or_default()).map_err(refused)?;
    }
    Ok(geometry)
}

/// An area, a link, or a change to an area.
pub(super) struct Part<'a> {
    table: &'a Table,
    what: String,
}

impl<'a> Part<'a> {
    pub fn new(value: &'a Value, what: String, known: &[&str]) -> Result<Self> {
        let table =
            value.as_table().ok_or_else(|| Error::invalid(format!("{what} must be a table, not {}", value.noun())))?;
        match table.entries().find(|(key, _)| !key.as_str().is_some_and(|key| known.contains(&key))) {
            Some((key, _)) => {
                let problem = unknown("field", key.as_str().unwrap_or(&key.to_string()), known.iter().copied());
                Err(Error::new(ErrorKind::UnknownName, format!("in {what}, {problem}")))
            }
            None => Ok(Self { table, what }),
        }
    }

    fn read<T>(&self, field: &str, wanted: &str, read: impl Fn(&Value) -> Option<T>) -> Result<Option<T>> {
        let wrong = || Error::invalid(format!("`{field}` of {} must be {wanted}", self.what));
        self.table.get(field).map(|value| read(value).ok_or_else(wrong)).transpose()
    }

    pub fn flag(&self, field: &str) -> Result<Option<bool>> {
        self.read(field, "true or false", Value::as_bool)
    }

    pub fn cost(&self) -> Result<Option<u8>> {
        self.table.get("cost").map(|cost| ground::cost(cost, &format!("`cost` of {}", self.what))).transpose()
    }
}
