//! Tiled maps: walls from tile layers, and objects.

mod library;
mod model;
mod objects;
mod tiles;
mod tmx;

use super::file::{File, Files, LevelError};
use super::spawn::Allowance;
use super::{Level, LevelOptions, excerpt, list};
use crate::{Cell, Grid};
use library::Library;
use model::{Layer, Map};
use std::collections::{BTreeMap, BTreeSet};
use tiles::TILE_BITS;

/// A layer, with what it takes from the groups around it.
struct Placed<'a> {
    layer: &'a Layer,
    groups: Vec<&'a str>,
    /// In pixels.
    offset: [f64; 2],
}

impl Placed<'_> {
    fn path(&self) -> String {
        self.groups.iter().flat_map(|group| [group, "/"]).chain([self.layer.name.as_str()]).collect()
    }

    fn is_named(&self, name: &str) -> bool {
        let within = self.groups.iter().try_fold(name, |rest, group| rest.strip_prefix(group)?.strip_prefix('/'));
        self.layer.name == name || within == Some(&self.layer.name)
    }
}

fn flatten<'a>(layers: &'a [Layer], groups: &[&'a str], offset: [f64; 2], all: &mut Vec<Placed<'a>>) {
    for layer in layers {
        let offset = [offset[0] + layer.offsetx, offset[1] + layer.offsety];
        all.push(Placed { layer, groups: groups.to_vec(), offset });
        flatten(&layer.layers, &[groups, &[&layer.name]].concat(), offset, all);
    }
}

pub fn read(file: &File, options: &LevelOptions, files: &mut Files<'_>) -> Result<Level, LevelError> {
    options.allow_only(&["layer", "property"], "a Tiled map", file)?;
    let mut map: Map = if file.starts_with('<') { tmx::parse(file, "map", tmx::map) } else { file.json() }?;
    let mut library = Library::new(file, files, std::mem::take(&mut map.tilesets));
    let mut layers = Vec::new();
    flatten(&map.layers, &[], [0.0; 2], &mut layers);
    let (origin, width, height) = extent(&map, &layers).map_err(|cause| file.error_at(map.at, cause))?;
    let wall_layers = wall_layers(&layers, options).map_err(|cause| file.error(cause))?;
    let mut rule = WallRule::new(options.property.as_deref(), file, &mut library)?;

    let mut walls = vec![false; width as usize * height as usize];
    for layer in wall_layers {
        let whole = (!map.infinite).then_some((origin, (width, height), &layer.data));
        let chunks = layer.chunks.iter().filter(|_| map.infinite);
        let chunks = chunks.map(|chunk| (Cell::new(chunk.x, chunk.y), (chunk.width, chunk.height), &chunk.data));
        for (corner, size, data) in whole.into_iter().chain(chunks) {
            let (left, top) = ((corner.x - origin.x) as usize, (corner.y - origin.y) as usize);
            for (row, y) in tiles::decode(file, layer, data, size)?.chunks(size.0.max(1) as usize).zip(top..) {
                for (&tile, wall) in row.iter().zip(&mut walls[y * width as usize + left..]) {
                    *wall |= rule.is_wall(tile, &mut library)?;
                }
            }
        }
    }
    let is_wall = |cell: Cell| walls[cell.y as usize * width as usize + cell.x as usize];
    let grid = Grid::from_fn(width, height, options.moves, is_wall).map_err(|error| file.grid_error(error))?;

    let (mut spawns, mut allowance) = (Vec::new(), Allowance::default());
    for placed in &layers {
        for object in &placed.layer.objects {
            let spawn = objects::spawn(object, placed, &map, origin, &mut library)?;
            allowance.admit(&spawn).map_err(|cause| file.error(cause))?;
            spawns.push(spawn);
        }
    }
    Ok(Level { grid, spawns, origin })
}

/// The top left tile, width and height of the grid. An infinite map's covers the origin and the chunks of all layers.
fn extent(map: &Map, layers: &[Placed<'_>]) -> Result<(Cell, u32, u32), String> {
    if let Some(other) = map.orientation.as_deref().filter(|kind| !matches!(*kind, "orthogonal" | "isometric")) {
        return Err(format!("the map is {}, but only orthogonal and isometric maps are square grids", excerpt(other)));
    }
    if map.tilewidth == 0 || map.tileheight == 0 {
        return Err("the width and height of a tile must be at least 1".into());
    }
    let chunks = || layers.iter().flat_map(|placed| &placed.layer.chunks).filter(|_| map.infinite);
    let origin = chunks().fold(Cell::default(), |low, chunk| Cell::new(low.x.min(chunk.x), low.y.min(chunk.y)));
    let end = |at: i32, size: u32, origin: i32| u64::from(at.abs_diff(origin)) + u64::from(size);
    let width = chunks().map(|chunk| end(chunk.x, chunk.width, origin.x)).max().unwrap_or(map.width);
    let height = chunks().map(|chunk| end(chunk.y, chunk.height, origin.y)).max().unwrap_or(map.height);
    let (width, height) = Grid::check_size(width, height).map_err(|error| error.to_string())?;
    Ok((origin, width, height))
}

fn wall_layers<'a>(layers: &[Placed<'a>], options: &LevelOptions) -> Result<Vec<&'a Layer>, String> {
    let tile_layers = || layers.iter().filter(|placed| placed.layer.kind == "tilelayer");
    let named = tile_layers().filter(|placed| options.layer.as_ref().is_none_or(|name| placed.is_named(name)));
    let chosen: Vec<_> = named.map(|placed| placed.layer).collect();
    let cause = match &options.layer {
        Some(name) if chosen.is_empty() => format!("there is no tile layer {name:?}"),
        None if chosen.len() != 1 && options.property.is_none() => {
            "name the layer that holds the walls, or the property that marks wall tiles".into()
        }
        _ => return Ok(chosen),
    };
    Err(format!("{cause}; tile layers: {}", list(tile_layers().map(Placed::path))))
}

struct WallRule<'a> {
    property: Option<&'a str>,
    /// The answers so far, by tile number.
    known: BTreeMap<u32, bool>,
}

impl<'a> WallRule<'a> {
    fn new(property: Option<&'a str>, file: &File, library: &mut Library<'_, '_>) -> Result<Self, LevelError> {
        if let Some(property) = property {
            let tilesets = library.all_tilesets()?;
            let tiles = tilesets.iter().flat_map(|tileset| tileset.properties());
            let names: BTreeSet<_> = tiles.flat_map(|properties| properties.0.keys().map(String::as_str)).collect();
            if !names.contains(property) {
                return Err(file.error(format!("no tile has the property {property:?}; properties: {}", list(names))));
            }
        }
        Ok(Self { property, known: BTreeMap::new() })
    }

    fn is_wall(&mut self, tile: u32, library: &mut Library<'_, '_>) -> Result<bool, LevelError> {
        let tile = tile & TILE_BITS;
        let Some(property) = self.property.filter(|_| tile != 0) else { return Ok(tile != 0) };
        if let Some(&known) = self.known.get(&tile) {
            return Ok(known);
        }
        let value =
            library.tile(tile)?.and_then(|(tileset, id)| Some(tileset.properties_of(id)?.0.get(property)?.is_set()));
        // Only tiles with the property are remembered, so junk numbers cannot fill the memory.
        self.known.extend(value.map(|is_set| (tile, is_set)));
        Ok(value == Some(true))
    }
}
