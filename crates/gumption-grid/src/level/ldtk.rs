//! LDtk projects: walls from an IntGrid layer of one level, and its entities.

use super::file::{File, Files, LevelError};
use super::spawn::Allowance;
use super::{Level, LevelOptions, Property, Spawn, list};
use crate::{Cell, Grid};
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeSet;
use std::num::NonZeroU32;

#[derive(Deserialize)]
struct Project {
    defs: Definitions,
    #[serde(default)]
    levels: Vec<LevelData>,
    #[serde(default)]
    worlds: Vec<World>,
}

#[derive(Deserialize)]
struct World {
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
    value: u32,
    identifier: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LevelData {
    identifier: String,
    external_rel_path: Option<String>,
    layer_instances: Option<Vec<Layer>>,
}

#[derive(Deserialize)]
struct Layer {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__type")]
    kind: String,
    #[serde(rename = "__cWid")]
    width: u64,
    #[serde(rename = "__cHei")]
    height: u64,
    #[serde(rename = "__gridSize")]
    cell_size: NonZeroU32,
    #[serde(rename = "__pxTotalOffsetX", default)]
    offset_x: f64,
    #[serde(rename = "__pxTotalOffsetY", default)]
    offset_y: f64,
    #[serde(rename = "intGridCsv", default)]
    values: Vec<u32>,
    #[serde(rename = "entityInstances", default)]
    entities: Vec<Entity>,
}

#[derive(Deserialize)]
struct Entity {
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
    fields: Vec<Field>,
}

#[derive(Deserialize)]
struct Field {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__value", default)]
    value: Value,
}

pub fn read(file: &File, options: &LevelOptions, files: &mut Files<'_>) -> Result<Level, LevelError> {
    options.allow_only(&["layer", "level", "values"], "an LDtk project", file)?;
    let project: Project = file.json()?;
    let levels = || project.levels.iter().chain(project.worlds.iter().flat_map(|world| &world.levels));
    let level = levels().find(|level| options.level.as_ref().is_none_or(|name| *name == level.identifier));
    let level = level.ok_or_else(|| {
        let Some(name) = &options.level else { return file.error("the project has no levels") };
        file.error(format!("there is no level {name:?}; levels: {}", list(levels().map(|level| &level.identifier))))
    })?;

    let (external_file, external_level): (File, LevelData);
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
    let (width, height) = Grid::check_size(walls.width, walls.height).map_err(|error| in_layer(error.to_string()))?;
    if walls.values.len() != width as usize * height as usize {
        return Err(in_layer(format!("intGridCsv has {} values for {width} × {height} cells", walls.values.len())));
    }
    let is_wall = |cell: Cell| {
        let value = walls.values[cell.y as usize * width as usize + cell.x as usize];
        if wall_values.is_empty() { value != 0 } else { wall_values.contains(&value) }
    };
    let grid = Grid::from_fn(width, height, options.moves, is_wall).map_err(|error| file.grid_error(error))?;

    let (mut spawns, mut allowance) = (Vec::new(), Allowance::default());
    for layer in layers {
        for spawn in layer.entities.iter().map(|entity| spawn(entity, layer, walls)) {
            allowance.admit(&spawn).map_err(|cause| level_file.error(cause))?;
            spawns.push(spawn);
        }
    }
    Ok(Level { grid, spawns, origin: Cell::default() })
}

fn wall_layer<'a>(layers: &'a [Layer], options: &LevelOptions) -> Result<&'a Layer, String> {
    let int_grids = || layers.iter().filter(|layer| layer.kind == "IntGrid");
    let (found, cause) = match &options.layer {
        Some(name) => (int_grids().find(|layer| layer.name == *name), format!("there is no IntGrid layer {name:?}")),
        None => (int_grids().next().filter(|_| int_grids().count() == 1), "name the layer that holds the walls".into()),
    };
    found.ok_or_else(|| format!("{cause}; IntGrid layers: {}", list(int_grids().map(|layer| &layer.name))))
}

fn wall_values(definitions: &Definitions, layer: &Layer, options: &LevelOptions) -> Result<BTreeSet<u32>, String> {
    let definition = definitions.layers.iter().find(|definition| definition.identifier == layer.name);
    let known = definition.map_or(&[][..], |definition| &definition.int_grid_values);
    let find = |name: &String| {
        // Zero is the empty cell, which no definition lists: some levels paint the floor and leave walls empty.
        let numbered =
            name.parse().ok().filter(|&number| number == 0 || known.iter().any(|known| known.value == number));
        let named = known.iter().find(|known| known.identifier.as_ref() == Some(name));
        named.map(|known| known.value).or(numbered).ok_or_else(|| {
            let names = known.iter().map(|known| known.identifier.clone().unwrap_or_else(|| known.value.to_string()));
            format!("layer {:?} has no value {name:?}; values: {}", layer.name, list(names))
        })
    };
    options.values.iter().map(find).collect()
}

fn spawn(entity: &Entity, layer: &Layer, walls: &Layer) -> Spawn {
    let cell_size = f64::from(walls.cell_size.get());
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
        let pixels = point.map(|at| (at + 0.5) * f64::from(layer.cell_size.get()));
        Some(Property::Cell(Cell::containing(to_position(pixels))))
    };
    let property = |field: &Field| Some((field.name.clone(), Property::from_json(&field.value, &special)?));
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
