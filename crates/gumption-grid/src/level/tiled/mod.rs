//! Tiled maps.

mod classes;
mod layers;
mod library;
mod model;
mod objects;
mod picture;
mod projection;
mod properties;
mod tiles;
mod tmx;
mod walls;

use super::file::{LevelError, LevelFile, LevelFiles};
use super::geometry::{Point2, bounds, snap};
use super::raster::{Canvas, CellArea, WallRun};
use super::spawn::SpawnBudget;
use super::{Level, LevelOptions};
use crate::{Cell, GridError};
use classes::Classes;
use layers::Placed;
use library::TiledLibrary;
use model::TiledMap;
use objects::ObjectInstance;
use projection::Projection;
use walls::WallPainter;

pub fn read(file: &LevelFile, options: &LevelOptions, files: &LevelFiles<'_>) -> Result<Level, LevelError> {
    options.allow_only(&["layer", "property", "shapes", "project"], "a Tiled map", file)?;
    let mut map = tmx::parse_or_json(file, "map", tmx::map)?;
    let library = &mut TiledLibrary::new(file, files, std::mem::take(&mut map.tilesets));
    let classes = &mut Classes::new(file, files, options.project.as_deref())?;
    let projection = &Projection::of(&map).map_err(|cause| file.error_at(map.at, cause))?;
    let layers = layers::flatten(&map);
    let wall_layers = layers::choose(&layers, options).map_err(|cause| file.error(cause))?;

    let mut reach = reach_of_chunks(&map, &layers, projection);
    let covers_objects = map.infinite && reach.is_none();
    reach = reach.or_else(|| bounds(outermost_cells([0; 2], (map.width, map.height), projection)));
    let (mut spawns, mut budget) = (Vec::new(), SpawnBudget::default());
    for placed in &layers {
        for object in &placed.layer.objects {
            let object = ObjectInstance::new(object, library)?;
            let spawn = object.spawn(placed, projection, classes)?;
            budget.admit(&spawn).map_err(|cause| file.error(cause))?;
            if covers_objects {
                let ground = object.footprint(projection).transformed(projection.of_layer(placed.offset));
                // A shape that only touches a cell does not add it.
                let [low, high] = bounds(ground.points).unwrap_or([spawn.position; 2]);
                let points = [low, high.map(|at| (snap(at) - 0.5).ceil()), spawn.position].into_iter();
                let cells =
                    points.chain(spawn.points.iter().copied()).map(|at| Cell::containing(at.map(snap)).center());
                reach = bounds(cells.chain(reach.into_iter().flatten()));
            }
            spawns.push(spawn);
        }
    }

    let area = reach.map_or([0..map.width.into(), 0..map.height.into()], |[low, high]| {
        [0, 1].map(|axis| (low[axis] as i64).clamp(i32::MIN.into(), 0)..high[axis] as i64 + 1)
    });
    let origin = Cell::new(area[0].start as i32, area[1].start as i32);
    let mut canvas = ground(&map, area, projection).map_err(|cause| file.error_at(map.at, cause))?;
    let mut walls = WallPainter { map: &map, options, projection, library, classes, canvas: &mut canvas };
    walls.draw(&wall_layers)?;
    walls.check_options(&layers, &spawns)?;

    for spawn in &mut spawns {
        for point in spawn.points.iter_mut().chain([&mut spawn.position]) {
            *point = [0, 1].map(|axis| point[axis] - origin.center()[axis]);
        }
        spawn.cell = Cell::containing(spawn.position);
    }
    let grid = canvas.finish(options.moves).map_err(|error| file.grid_error(error))?;
    let warnings = classes.warning().map(|cause| file.error(cause)).into_iter().collect();
    Ok(Level { grid, spawns, origin, warnings })
}

/// The lowest and highest cell of the chunks of all layers.
fn reach_of_chunks(map: &TiledMap, layers: &[Placed<'_>], projection: &Projection) -> Option<[Point2; 2]> {
    let chunks = layers.iter().filter(|_| map.infinite).flat_map(|placed| placed.blocks(map));
    bounds(chunks.flat_map(|chunk| outermost_cells(chunk.corner, chunk.size, projection)))
}

/// The cells of the corners of a rectangle of tiles, and of the tiles next to them, which may be staggered further out.
fn outermost_cells(corner: [i64; 2], (width, height): (u32, u32), projection: &Projection) -> Vec<Point2> {
    let ends = |side: u32| {
        [0, 1, i64::from(side) - 2, i64::from(side) - 1].into_iter().filter(move |at| (0..side.into()).contains(at))
    };
    let tiles = ends(height).flat_map(|y| ends(width).map(move |x| [corner[0] + x, corner[1] + y]));
    tiles.map(|tile| projection.cell_of(tile).map(|at| at as f64)).collect()
}

/// The map before its walls are drawn. A staggered one lies diagonally in its grid, whose corners are walls.
fn ground(map: &TiledMap, area: CellArea, projection: &Projection) -> Result<Canvas, GridError> {
    let has_corners = projection.is_staggered() && !map.infinite;
    let mut canvas = Canvas::new(area, has_corners)?;
    if has_corners {
        for tile in (0..map.height).flat_map(|y| (0..map.width).map(move |x| [x.into(), y.into()])) {
            canvas.set(&WallRun::cell(projection.cell_of(tile)), [0; 2], false);
        }
    }
    Ok(canvas)
}
