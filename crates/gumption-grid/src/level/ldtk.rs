//! LDtk projects: the walls and entities of one level.

use super::file::{LevelError, LevelFile, LevelFiles};
use super::geometry::{Affine, Outline};
use super::number::{Whole, whole, wholes};
use super::raster::Canvas;
use super::spawn::SpawnBudget;
use super::{Level, LevelOptions, Property, Spawn, list};
use crate::{Cell, Grid};
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeSet;

const INT_GRID: &str = "IntGrid";
const ENTITIES: &str = "Entities";

/// Read before the rest, which an old project has in another form.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LdtkHeader {
    #[serde(default)]
    json_version: Value,
}

#[derive(Deserialize)]
struct LdtkProject {
    defs: Definitions,
    #[serde(default)]
    levels: Vec<LevelData>,
    #[serde(default)]
    worlds: Vec<LdtkWorld>,
}

#[derive(Deserialize)]
struct LdtkWorld {
    levels: Vec<LevelData>,
}

#[derive(Deserialize)]
struct Definitions {
    #[serde(default)]
    layers: Vec<LayerDefinition>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LayerDefinition {
    identifier: String,
    #[serde(default)]
    int_grid_values: Vec<IntGridValue>,
}

#[derive(Deserialize)]
struct IntGridValue {
    value: Whole<u32>,
    identifier: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LevelData {
    identifier: String,
    external_rel_path: Option<String>,
    layer_instances: Option<Vec<LdtkLayer>>,
}

#[derive(Deserialize)]
struct LdtkLayer {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__type")]
    kind: String,
    #[serde(rename = "__cWid", deserialize_with = "whole")]
    width: u32,
    #[serde(rename = "__cHei", deserialize_with = "whole")]
    height: u32,
    #[serde(rename = "__gridSize", deserialize_with = "whole")]
    cell_size: u32,
    #[serde(rename = "__pxTotalOffsetX", default)]
    offset_x: f64,
    #[serde(rename = "__pxTotalOffsetY", default)]
    offset_y: f64,
    #[serde(rename = "intGridCsv", default, deserialize_with = "wholes")]
    values: Vec<u32>,
    #[serde(rename = "entityInstances", default)]
    entities: Vec<LdtkEntity>,
}

#[derive(Deserialize)]
struct LdtkEntity {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(default)]
    iid: String,
    px: [f64; 2],
    #[serde(rename = "__pivot", default)]
    pivot: [f64; 2],
    #[serde(default)]
    width: f64,
    #[serde(default)]
    height: f64,
    #[serde(rename = "fieldInstances", default)]
    fields: Vec<LdtkField>,
}

#[derive(Deserialize)]
struct LdtkField {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__value", default)]
    value: Value,
}

pub fn read(file: &LevelFile, options: &LevelOptions, files: &LevelFiles<'_>) -> Result<Level, LevelError> {
    options.allow_only(&["layer", "level", "values"], "an LDtk project", file)?;
    check_version(file)?;
    let project: LdtkProject = file.json()?;
    let levels = || project.levels.iter().chain(project.worlds.iter().flat_map(|world| &world.levels));
    let level = levels().find(|level| options.level.as_ref().is_none_or(|name| *name == level.identifier));
    let level = level.ok_or_else(|| {
        let Some(name) = &options.level else { return file.error("the project has no levels") };
        file.error(format!("there is no level {name:?}; levels: {}", list(levels().map(|level| &level.identifier))))
    })?;

    let (external_file, external_level): (LevelFile, LevelData);
    let (level, level_file) = match &level.external_rel_path {
        Some(path) if level.layer_instances.is_none() => {
            external_file = files.follow(file, "level", &file.resolve(path))?;
            external_level = external_file.json()?;
            (&external_level, &external_file)
        }
        _ => (level, file),
    };
    let layers = level.layer_instances.as_deref().unwrap_or_default();
    let walls = wall_layer(layers, options).map_err(|cause| file.error(cause))?;
    let wall_values = wall_values(&project.defs, walls, options).map_err(|cause| file.error(cause))?;

    let in_layer =
        |cause: String| level_file.error(format!("layer {:?} of {:?}: {cause}", walls.name, level.identifier));
    if walls.cell_size == 0 {
        return Err(in_layer("the size of a cell must be at least 1".into()));
    }
    let grid = match &walls.kind[..] {
        INT_GRID => grid_of_values(walls, &wall_values, options),
        _ => grid_of_entities(walls, options),
    };
    let grid = grid.map_err(in_layer)?;

    let (mut spawns, mut budget) = (Vec::new(), SpawnBudget::default());
    for layer in layers {
        for spawn in layer.entities.iter().map(|entity| spawn(entity, layer, walls)) {
            budget.admit(&spawn).map_err(|cause| level_file.error(cause))?;
            spawns.push(spawn);
        }
    }
    Ok(Level::new(grid, spawns))
}

fn check_version(file: &LevelFile) -> Result<(), LevelError> {
    let version = match file.json::<LdtkHeader>()?.json_version {
        Value::String(version) => version,
        // The first releases counted their formats.
        Value::Number(_) => "0.1".into(),
        _ => return Ok(()),
    };
    match version.split('.').map_while(|part| part.parse().ok()).collect::<Vec<u32>>()[..] {
        [0, ..8, ..] => {
            Err(file.error("this project is too old: it is from before LDtk 0.8; open and save it in a later one"))
        }
        _ => Ok(()),
    }
}

/// The layer whose cells the grid has. For a level without an IntGrid, that is its first of entities.
fn wall_layer<'a>(layers: &'a [LdtkLayer], options: &LevelOptions) -> Result<&'a LdtkLayer, String> {
    let of_kind = |kind| layers.iter().filter(move |layer| layer.kind == kind);
    let mut usable = of_kind(INT_GRID).chain(of_kind(ENTITIES));
    let (found, cause) = match &options.layer {
        Some(name) => {
            (usable.find(|layer| layer.name == *name), format!("there is no layer {name:?} that can hold walls"))
        }
        None => {
            (usable.next().filter(|_| of_kind(INT_GRID).count() <= 1), "name the layer that holds the walls".into())
        }
    };
    let names = |kind| list(of_kind(kind).map(|layer| &layer.name));
    found.ok_or_else(|| format!("{cause}; IntGrid layers: {}; entity layers: {}", names(INT_GRID), names(ENTITIES)))
}

fn grid_of_values(layer: &LdtkLayer, wall_values: &BTreeSet<u32>, options: &LevelOptions) -> Result<Grid, String> {
    let (width, height) =
        Grid::check_size(layer.width.into(), layer.height.into()).map_err(|error| error.to_string())?;
    if layer.values.len() != width as usize * height as usize {
        return Err(format!("intGridCsv has {} values for {width} × {height} cells", layer.values.len()));
    }
    let is_wall = |cell: Cell| {
        let value = layer.values[cell.y as usize * width as usize + cell.x as usize];
        if wall_values.is_empty() { value != 0 } else { wall_values.contains(&value) }
    };
    Grid::from_fn(width, height, options.moves, is_wall).map_err(|error| error.to_string())
}

/// Entities are walls only in a layer that was named.
fn grid_of_entities(layer: &LdtkLayer, options: &LevelOptions) -> Result<Grid, String> {
    let area = [0..layer.width.into(), 0..layer.height.into()];
    let mut canvas = Canvas::new(area, false).map_err(|error| error.to_string())?;
    for entity in layer.entities.iter().filter(|_| options.layer.is_some()) {
        let size = [entity.width, entity.height];
        let corner = [0, 1].map(|axis| entity.px[axis] - entity.pivot[axis] * size[axis]);
        let cells = Affine::IDENTITY.then_shift(corner).then(Affine::scale([1.0 / f64::from(layer.cell_size); 2]));
        canvas.draw(&Outline::rectangle(size).transformed(cells.then_shift([-0.5; 2])))?;
    }
    canvas.finish(options.moves).map_err(|error| error.to_string())
}

fn wall_values(definitions: &Definitions, layer: &LdtkLayer, options: &LevelOptions) -> Result<BTreeSet<u32>, String> {
    let definition = definitions.layers.iter().find(|definition| definition.identifier == layer.name);
    let known = definition.map_or(&[][..], |definition| &definition.int_grid_values);
    let find = |name: &String| {
        // Zero is the empty cell, which no definition lists: some levels paint the floor and leave walls empty.
        let numbered = name.parse().ok().filter(|&number| {
            (number == 0 && layer.kind == INT_GRID) || known.iter().any(|known| known.value.0 == number)
        });
        let named = known.iter().find(|known| known.identifier.as_ref() == Some(name));
        named.map(|known| known.value.0).or(numbered).ok_or_else(|| {
            let names = known.iter().map(|known| known.identifier.clone().unwrap_or_else(|| known.value.0.to_string()));
            format!("layer {:?} has no value {name:?}; values: {}", layer.name, list(names))
        })
    };
    options.values.iter().map(find).collect()
}

fn spawn(entity: &LdtkEntity, layer: &LdtkLayer, walls: &LdtkLayer) -> Spawn {
    let cell_size = f64::from(walls.cell_size);
    let offset = [layer.offset_x - walls.offset_x, layer.offset_y - walls.offset_y];
    let to_position = |pixels: [f64; 2]| [0, 1].map(|axis| (pixels[axis] + offset[axis]) / cell_size - 0.5);
    let size = [entity.width, entity.height];
    let position = to_position([0, 1].map(|axis| entity.px[axis] + (0.5 - entity.pivot[axis]) * size[axis]));

    let special = |value: &Value| {
        if let Some(iid) = value.get("entityIid").and_then(Value::as_str) {
            return Some(Property::String(iid.into()));
        }
        // A point counts the cells of the entity's layer, which need not be those of the walls.
        let point = [value.get("cx")?.as_f64()?, value.get("cy")?.as_f64()?];
        let pixels = point.map(|at| (at + 0.5) * f64::from(layer.cell_size));
        Some(Property::Cell(Cell::containing(to_position(pixels))))
    };
    let property = |field: &LdtkField| Some((field.name.clone(), Property::from_json(&field.value, &special)?));
    Spawn {
        id: entity.iid.clone(),
        name: entity.name.clone(),
        class: entity.name.clone(),
        layer: layer.name.clone(),
        cell: Cell::containing(position),
        position,
        size: size.map(|pixels| pixels / cell_size),
        points: Vec::new(),
        properties: entity.fields.iter().filter_map(property).collect(),
    }
}
