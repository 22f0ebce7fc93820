//! Readers for level files. They do no I/O: every file comes through the caller's closure.

mod file;
mod format;
mod geometry;
mod ldtk;
mod moving_ai;
mod number;
mod raster;
mod spawn;
mod tiled;

pub use file::LevelError;
pub use moving_ai::Scenario;
pub use spawn::{Property, Spawn};

use crate::{Cell, Grid, Moves};
use file::{LevelFile, LevelFiles};
use format::LevelFormat;
use std::cell::RefCell;
use std::fmt::Display;

/// Which part of a file to read, and what in it counts as a wall.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LevelOptions {
    /// The layer that holds the walls: Tiled's tiles, objects or a group of those, or LDtk's IntGrid or entities. Not
    /// needed for the only tile layer or IntGrid. A layer in a Tiled group goes by its own name or by `Group/Layer`.
    pub layer: Option<String>,
    /// Tiled: only tiles and objects with this property set are walls, in `layer` or else in every layer. One that lacks
    /// the property takes it from its class, or else from its layer.
    pub property: Option<String>,
    /// Tiled: tiles block what their collision shapes cover, in `layer` or else in every layer.
    pub shapes: bool,
    /// Tiled: the project that defines the map's classes, as the closure that reads files knows it.
    /// [`Level::read_with_project`] finds it without this.
    pub project: Option<String>,
    /// LDtk: the name of the level. The default is the first.
    pub level: Option<String>,
    /// LDtk: the IntGrid values that are walls, by name or number. The default is all of them.
    pub values: Vec<String>,
    /// The moves of the grid. The default is eight.
    pub moves: Moves,
}

impl LevelOptions {
    /// An option that a format has no use for is more likely a mistake than harmless.
    fn allow_only(&self, allowed: &[&str], format: &str, file: &LevelFile) -> Result<(), LevelError> {
        let given = [
            ("layer", self.layer.is_some()),
            ("property", self.property.is_some()),
            ("shapes", self.shapes),
            ("project", self.project.is_some()),
            ("level", self.level.is_some()),
            ("values", !self.values.is_empty()),
        ];
        match given.iter().find(|(name, is_given)| *is_given && !allowed.contains(name)) {
            Some((name, _)) => Err(file.error(format!("`{name}` does not apply to {format}"))),
            None => Ok(()),
        }
    }
}

/// A map read from a file, with the things placed on it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// The walls.
    pub grid: Grid,
    /// Tiled's objects or LDtk's entities, in the order of the file.
    pub spawns: Vec<Spawn>,
    /// The editor's coordinates of cell `0,0`. They are not `0,0` only for an infinite Tiled map that reaches left of
    /// its origin or above it, and for a staggered one.
    pub origin: Cell,
    /// What may be missing from it, such as the defaults of classes whose project was not found. Show these to the user.
    pub warnings: Vec<LevelError>,
}

impl Level {
    /// Reads a Moving AI map, a Tiled map (TMX or JSON), an LDtk project or a map drawn as in [`Grid::from_text`].
    /// The content tells which.
    ///
    /// `read` is asked for `name`, and then for the tilesets, templates and levels that it needs, never for images.
    /// Their names are joined to the folder of the file that refers to them, with `/`, and with `..` left only at the
    /// front. A file can refer to any name, so it is for `read` to refuse those outside the project.
    ///
    /// ```
    /// use gumption_grid::{Cell, Level, LevelOptions};
    ///
    /// let read = |_name: &str| Ok::<_, std::io::Error>(b"type octile\nheight 1\nwidth 3\nmap\n.@.\n".to_vec());
    /// let level = Level::read("door.map", &LevelOptions::default(), read)?;
    /// assert!(level.grid.is_wall(Cell::new(1, 0)));
    /// # Ok::<(), gumption_grid::LevelError>(())
    /// ```
    pub fn read<E: Display>(
        name: &str,
        options: &LevelOptions,
        read: impl FnMut(&str) -> Result<Vec<u8>, E>,
    ) -> Result<Self, LevelError> {
        Self::read_with_project(name, options, read, |_| None)
    }

    /// Like [`Level::read`], but also finds the `.tiled-project` file that has the defaults of a Tiled map's classes.
    ///
    /// `list` gives the names of the files in a folder. If the map uses a class, it is asked for the map's folder and
    /// then for each above it, such as `maps`, `.` and `..`, until one has a project or it gives `None`.
    pub fn read_with_project<E: Display>(
        name: &str,
        options: &LevelOptions,
        read: impl FnMut(&str) -> Result<Vec<u8>, E>,
        list: impl Fn(&str) -> Option<Vec<String>>,
    ) -> Result<Self, LevelError> {
        let read = RefCell::new(read);
        let files =
            LevelFiles { read: &|name| read.borrow_mut()(name).map_err(|error| error.to_string()), list: &list };
        let file = files.open(name)?;
        match format::of(&file)? {
            LevelFormat::Tiled => tiled::read(&file, options, &files),
            LevelFormat::Ldtk => ldtk::read(&file, options, &files),
            LevelFormat::Letters => {
                let grid = moving_ai::read_map(&file, options.moves)?;
                options.allow_only(&[], "a map of letters", &file)?;
                Ok(Self::new(grid, Vec::new()))
            }
        }
    }

    fn new(grid: Grid, spawns: Vec<Spawn>) -> Self {
        Self { grid, spawns, origin: Cell::default(), warnings: Vec::new() }
    }
}

/// Names for a message, such as `"a", "b"`.
fn list<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    const MOST: usize = 100;
    let mut quoted: Vec<_> = names.into_iter().take(MOST + 1).map(|name| format!("{:?}", name.as_ref())).collect();
    if let Some(extra) = quoted.get_mut(MOST) {
        *extra = "...".into();
    }
    if quoted.is_empty() { "none".into() } else { quoted.join(", ") }
}

/// The start of some unexpected text, for a message.
fn excerpt(text: &str) -> String {
    let end = text.char_indices().nth(40).map_or(text.len(), |(at, _)| at);
    format!("{:?}{}", &text[..end], if end < text.len() { "..." } else { "" })
}
