//! The tilesets and templates that a map refers to, each read once and only if it is needed.

use super::model::{Template, Tileset};
use super::tiles::TILE_BITS;
use super::tmx;
use crate::level::file::{File, Files, LevelError};
use std::collections::BTreeMap;
use std::rc::Rc;

pub struct Library<'a, 'b> {
    map_file: &'a File,
    files: &'a mut Files<'b>,
    /// The map's own list, by first tile number.
    listed: BTreeMap<u32, Rc<Tileset>>,
    tilesets: BTreeMap<String, Rc<Tileset>>,
    templates: BTreeMap<String, Rc<Template>>,
}

/// A tileset, and the number of a tile in it.
pub type TileRef = (Rc<Tileset>, u32);

impl<'a, 'b> Library<'a, 'b> {
    pub fn new(map_file: &'a File, files: &'a mut Files<'b>, listed: Vec<Tileset>) -> Self {
        let listed = listed.into_iter().map(|mut tileset| {
            tileset.source = tileset.source.map(|source| map_file.resolve(&source));
            (tileset.firstgid, Rc::new(tileset))
        });
        Self { map_file, files, listed: listed.collect(), tilesets: BTreeMap::new(), templates: BTreeMap::new() }
    }

    /// The tile with a number in the map, flags and all.
    pub fn tile(&mut self, number: u32) -> Result<Option<TileRef>, LevelError> {
        let number = number & TILE_BITS;
        let Some((&first, listed)) = self.listed.range(..=number).next_back() else { return Ok(None) };
        let listed = Rc::clone(listed);
        let tileset = listed.source.as_ref().map_or(Ok(Rc::clone(&listed)), |source| self.external(source))?;
        Ok(Some((tileset, number - first)))
    }

    /// The tile of a template's object, which is numbered by the template's own tileset.
    pub fn tile_of(&mut self, template: &Template) -> Result<Option<TileRef>, LevelError> {
        let Some(Tileset { firstgid, source: Some(source), .. }) = &template.tileset else { return Ok(None) };
        let id = template.object.gid.and_then(|number| (number & TILE_BITS).checked_sub(*firstgid));
        id.map(|id| Ok((self.external(source)?, id))).transpose()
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
            let tileset = if file.starts_with('<') { tmx::parse(&file, "tileset", tmx::tileset) } else { file.json() };
            self.tilesets.insert(name.into(), Rc::new(tileset?));
        }
        Ok(self.tilesets.get(name).cloned().unwrap_or_default())
    }

    pub fn template(&mut self, reference: &str) -> Result<Rc<Template>, LevelError> {
        let name = self.map_file.resolve(reference);
        if !self.templates.contains_key(&name) {
            let file = self.files.follow(self.map_file, "template", &name)?;
            let mut template =
                if file.starts_with('<') { tmx::parse(&file, "template", tmx::template) } else { file.json() }?;
            if let Some(Tileset { source: Some(source), .. }) = &mut template.tileset {
                *source = file.resolve(source);
            }
            self.templates.insert(name.clone(), Rc::new(template));
        }
        Ok(Rc::clone(&self.templates[&name]))
    }
}
