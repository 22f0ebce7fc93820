//! The tilesets and templates that a map refers to, each read once and only if it is needed.

use super::model::{Template, Tile, Tileset};
use super::tiles::TILE_BITS;
use super::tmx;
use crate::level::file::{LevelError, LevelFile, LevelFiles};
use std::collections::BTreeMap;
use std::rc::Rc;

pub struct TiledLibrary<'a> {
    pub map_file: &'a LevelFile,
    files: &'a LevelFiles<'a>,
    /// The map's own list, by first tile number.
    listed: BTreeMap<u32, Rc<Tileset>>,
    tilesets: BTreeMap<String, Rc<Tileset>>,
    templates: BTreeMap<String, Rc<Template>>,
}

/// One use of a tile.
pub struct TileRef {
    pub tileset: Rc<Tileset>,
    id: u32,
    /// The bits that flip it.
    pub flags: u32,
}

impl TileRef {
    /// A tileset lists only the tiles that it has something to say of.
    pub fn data(&self) -> Option<&Tile> {
        self.tileset.tiles.get(&self.id)
    }
}

/// Resolves the names in a tileset, and moves the properties of an old one to its tiles.
fn prepare(mut tileset: Tileset, file: &LevelFile) -> Tileset {
    for (id, properties) in std::mem::take(&mut tileset.tileproperties) {
        tileset.tiles.entry(id).or_default().properties = properties;
    }
    let shapes = tileset.tiles.values_mut().flat_map(|tile| &mut tile.objectgroup).flat_map(|group| &mut group.objects);
    for name in shapes.flat_map(|shape| &mut shape.template).chain(&mut tileset.source) {
        *name = file.resolve(name);
    }
    tileset
}

impl<'a> TiledLibrary<'a> {
    pub fn new(map_file: &'a LevelFile, files: &'a LevelFiles<'a>, listed: Vec<Tileset>) -> Self {
        let listed = listed.into_iter().map(|tileset| (tileset.firstgid, Rc::new(prepare(tileset, map_file))));
        Self { map_file, files, listed: listed.collect(), tilesets: BTreeMap::new(), templates: BTreeMap::new() }
    }

    /// The tile with a number in the map, flags and all.
    pub fn tile(&mut self, number: u32) -> Result<Option<TileRef>, LevelError> {
        let (number, flags) = (number & TILE_BITS, number & !TILE_BITS);
        let Some((&first, listed)) = self.listed.range(..=number).next_back() else { return Ok(None) };
        let listed = Rc::clone(listed);
        let tileset = listed.source.as_ref().map_or(Ok(Rc::clone(&listed)), |source| self.external(source))?;
        Ok(Some(TileRef { tileset, id: number - first, flags }))
    }

    /// The tile of a template's object, which is numbered by the template's own tileset.
    pub fn tile_of(&mut self, template: &Template) -> Result<Option<TileRef>, LevelError> {
        let Some(Tileset { firstgid, source: Some(source), .. }) = &template.tileset else { return Ok(None) };
        let number = template.object.gid.unwrap_or_default().0;
        let id = (number & TILE_BITS).checked_sub(*firstgid);
        id.map(|id| Ok(TileRef { tileset: self.external(source)?, id, flags: number & !TILE_BITS })).transpose()
    }

    /// Every tileset of the map, each once.
    pub fn all_tilesets(&mut self) -> Result<Vec<Rc<Tileset>>, LevelError> {
        for source in self.listed.values().filter_map(|listed| listed.source.clone()).collect::<Vec<_>>() {
            self.external(&source)?;
        }
        Ok(self.listed.values().chain(self.tilesets.values()).cloned().collect())
    }

    fn external(&mut self, name: &str) -> Result<Rc<Tileset>, LevelError> {
        // A name that starts with a colon is built into Tiled, and its tiles are only marks for the editor.
        if !self.tilesets.contains_key(name) && !name.starts_with(':') {
            let file = self.files.follow(self.map_file, "tileset", name)?;
            let tileset = tmx::parse_or_json(&file, "tileset", tmx::tileset)?;
            self.tilesets.insert(name.into(), Rc::new(prepare(tileset, &file)));
        }
        Ok(self.tilesets.get(name).cloned().unwrap_or_default())
    }

    /// The template with a name that has been resolved.
    pub fn template(&mut self, name: &str) -> Result<Rc<Template>, LevelError> {
        if !self.templates.contains_key(name) {
            let file = self.files.follow(self.map_file, "template", name)?;
            let mut template = tmx::parse_or_json(&file, "template", tmx::template)?;
            template.tileset = template.tileset.map(|tileset| prepare(tileset, &file));
            self.templates.insert(name.into(), Rc::new(template));
        }
        Ok(Rc::clone(&self.templates[name]))
    }
}
