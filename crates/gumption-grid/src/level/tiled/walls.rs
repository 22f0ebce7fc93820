//! Draws the walls of a map: whole tiles, their collision shapes, and objects.

use super::classes::{ClassRole, Classes};
use super::layers::Placed;
use super::library::{TileRef, TiledLibrary};
use super::model::{Tile, TiledMap};
use super::objects::ObjectInstance;
use super::picture::Picture;
use super::projection::Projection;
use super::properties::Properties;
use super::tiles;
use crate::Grid;
use crate::level::geometry::{Affine, Outline};
use crate::level::raster::{Canvas, WallRun, cover};
use crate::level::{LevelError, LevelOptions, Spawn, list};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub struct WallPainter<'a, 'b> {
    pub map: &'a TiledMap,
    pub options: &'a LevelOptions,
    pub projection: &'a Projection,
    pub library: &'a mut TiledLibrary<'b>,
    pub classes: &'a mut Classes<'b>,
    pub canvas: &'a mut Canvas,
}

/// How much of a tile or an object is a wall.
enum WallPart {
    Nothing,
    Shapes,
    All,
}

impl WallPainter<'_, '_> {
    pub fn draw(&mut self, layers: &[&Placed<'_>]) -> Result<(), LevelError> {
        // Tiles are counted first, so that too many are refused before any is unpacked.
        for placed in layers {
            for block in placed.blocks(self.map) {
                let [width, height] = [block.size.0, block.size.1].map(u64::from);
                let allowed = Grid::check_size(width.max(1), height.max(1)).map_err(|cause| cause.to_string());
                let counted = allowed.and_then(|_| self.canvas.work.spend(width * height));
                counted.map_err(|cause| tiles::error(self.library.map_file, placed.layer, cause))?;
            }
        }
        layers.iter().try_for_each(|placed| self.draw_layer(placed))
    }

    fn draw_layer(&mut self, placed: &Placed<'_>) -> Result<(), LevelError> {
        let mut by_default = self.options.property.is_none();
        for layer in placed.lineage().rev() {
            if let Some(is_marked) = self.mark([&layer.properties], &layer.class, &[ClassRole::Layer])? {
                by_default = is_marked;
                break;
            }
        }
        self.draw_tiles(placed, by_default)?;
        placed.layer.objects.iter().try_for_each(|object| {
            let object = ObjectInstance::new(object, self.library)?;
            self.draw_object(&object, placed, by_default)
        })
    }

    /// What something says of the property that marks walls, if it says anything.
    fn mark<'p>(
        &mut self,
        properties: impl IntoIterator<Item = &'p Properties>,
        class: &str,
        roles: &[ClassRole],
    ) -> Result<Option<bool>, LevelError> {
        let Some(name) = &self.options.property else { return Ok(None) };
        let mark = |properties: &Properties| properties.0.get(name).map(|value| value.is_set());
        match properties.into_iter().find_map(mark) {
            None => Ok(self.classes.needed(class, roles)?.as_deref().and_then(mark)),
            own => Ok(own),
        }
    }

    /// Where shapes count, a tile that has none is open ground, unless it is marked itself.
    fn part_of_tile(&self, tile: Option<&Tile>, mark: Option<bool>, by_default: bool, by_shapes: bool) -> WallPart {
        match mark.unwrap_or(by_default) {
            true if by_shapes && tile.is_some_and(|tile| !tile.shapes().is_empty()) => WallPart::Shapes,
            true if !self.options.shapes || mark.is_some() => WallPart::All,
            _ => WallPart::Nothing,
        }
    }

    fn draw_object(
        &mut self,
        object: &ObjectInstance<'_>,
        placed: &Placed<'_>,
        by_default: bool,
    ) -> Result<(), LevelError> {
        if !object.has_extent() {
            return Ok(());
        }
        // A solid tile that is placed as an object is often a thing that moves, unless its layer is one of walls.
        let alone = (self.options.layer.is_none() && !by_default).then(|| object.without_tile());
        let marked = alone.as_ref().unwrap_or(object);
        let mark = self.mark(marked.properties(), marked.class(), object.roles())?;
        let is_chosen = self.options.layer.is_some() || self.options.property.is_some();
        let part = match object.tile {
            Some(_) => self.part_of_tile(object.tile_data(), mark, by_default, true),
            None if is_chosen && mark.unwrap_or(by_default) => WallPart::All,
            None => WallPart::Nothing,
        };
        let (file, to_position) = (self.library.map_file, self.projection.of_layer(placed.offset));
        let mut draw = |outline: Outline| {
            self.canvas.draw(&outline.transformed(to_position)).map_err(|cause| tiles::error(file, placed.layer, cause))
        };
        match (part, object.picture(self.projection)) {
            (WallPart::Shapes, Some((picture, to_screen))) => {
                picture.for_each_shape(self.library, |shape| draw(shape.transformed(to_screen)))
            }
            (WallPart::All, _) => draw(object.footprint(self.projection)),
            _ => Ok(()),
        }
    }

    fn draw_tiles(&mut self, placed: &Placed<'_>, by_default: bool) -> Result<(), LevelError> {
        let file = self.library.map_file;
        let error = |cause| tiles::error(file, placed.layer, cause);
        let whole: Rc<[WallRun]> = Rc::new([WallRun::cell(self.projection.cells_of_offset(placed.offset))]);
        let plain = match self.part_of_tile(None, None, by_default, false) {
            WallPart::All => Rc::clone(&whole),
            _ => Rc::new([]),
        };
        let needs_tilesets = self.options.property.is_some() || self.options.shapes;
        // What each tile blocks, from its own cell. Only those that a tileset lists are kept, so junk fills no memory.
        let mut known = BTreeMap::<u32, Rc<[WallRun]>>::new();
        let mut last = (0, Rc::clone(&plain));
        for block in placed.blocks(self.map) {
            let numbers = tiles::decode(file, placed.layer, block.data, block.size)?;
            for (row, y) in numbers.chunks(block.size.0.max(1) as usize).zip(block.corner[1]..) {
                for (&number, x) in
                    row.iter().zip(block.corner[0]..).filter(|(number, _)| *number & tiles::TILE_BITS != 0)
                {
                    if needs_tilesets && number != last.0 {
                        let runs = match known.get(&number) {
                            Some(runs) => runs,
                            None => match self.library.tile(number)?.filter(|tile| tile.data().is_some()) {
                                Some(tile) => {
                                    &*known.entry(number).or_insert(self.runs_of(&tile, placed, by_default, &whole)?)
                                }
                                None => &plain,
                            },
                        };
                        last = (number, Rc::clone(runs));
                    }
                    self.canvas.block(&last.1, self.projection.cell_of([x, y])).map_err(error)?;
                }
            }
        }
        Ok(())
    }

    /// The cells that a tile would block at `0,0` of a layer.
    fn runs_of(
        &mut self,
        tile: &TileRef,
        placed: &Placed<'_>,
        by_default: bool,
        whole: &Rc<[WallRun]>,
    ) -> Result<Rc<[WallRun]>, LevelError> {
        /// They are kept, so this bounds their memory.
        const STEPS_PER_RUN: u64 = 256;
        const REACH: i64 = 2 * Grid::MAX_SIDE as i64;
        let data = tile.data();
        let mark = self.mark(data.map(|data| &data.properties), data.map_or("", Tile::class), &[ClassRole::Tile])?;
        let mut runs = Vec::new();
        match self.part_of_tile(data, mark, by_default, self.options.shapes) {
            WallPart::Nothing => {}
            WallPart::All => return Ok(Rc::clone(whole)),
            WallPart::Shapes => {
                let (file, work) = (self.library.map_file, &mut self.canvas.work);
                let corner = Affine::IDENTITY.then_shift(self.projection.picture_corner);
                let to_position = corner.then(self.projection.of_layer(placed.offset));
                Picture::in_tile_layer(tile, self.projection).for_each_shape(self.library, |shape| {
                    let covered = cover(&shape.transformed(to_position), &[-REACH..REACH, -REACH..REACH], work);
                    let kept =
                        covered.and_then(|new| work.spend(STEPS_PER_RUN * new.len() as u64).map(|()| runs.extend(new)));
                    kept.map_err(|cause| tiles::error(file, placed.layer, cause))
                })?;
            }
        }
        Ok(runs.into())
    }

    /// Refuses a `property` that nothing has, and `shapes` where no tile has any. Either would give a map without walls.
    pub fn check_options(&mut self, layers: &[Placed<'_>], spawns: &[Spawn]) -> Result<(), LevelError> {
        if self.options.property.is_none() && !self.options.shapes {
            return Ok(());
        }
        let (file, tilesets) = (self.library.map_file, self.library.all_tilesets()?);
        let tiles = || tilesets.iter().flat_map(|tileset| tileset.tiles.values());
        if self.options.shapes && tiles().all(|tile| tile.shapes().is_empty()) {
            return Err(file.error("no tile has a collision shape"));
        }
        let Some(property) = &self.options.property else { return Ok(()) };
        let layers = || layers.iter().map(|placed| placed.layer);
        let mut defaults = Vec::new();
        for class in tiles().map(Tile::class).collect::<BTreeSet<_>>() {
            defaults.extend(self.classes.defaults(class, &[ClassRole::Tile])?);
        }
        for class in layers().map(|layer| &layer.class).collect::<BTreeSet<_>>() {
            defaults.extend(self.classes.defaults(class, &[ClassRole::Layer])?);
        }
        let own = tiles().map(|tile| &tile.properties).chain(layers().map(|layer| &layer.properties));
        let names = own.chain(defaults.iter().map(|defaults| &**defaults)).flat_map(|properties| properties.0.keys());
        let names: BTreeSet<_> = names.chain(spawns.iter().flat_map(|spawn| spawn.properties.keys())).collect();
        if names.contains(property) {
            return Ok(());
        }
        let cause = format!("no tile, object or layer has the property {property:?}; properties: {}", list(names));
        Err(file.error([cause].into_iter().chain(self.classes.warning()).collect::<Vec<_>>().join("; ")))
    }
}
