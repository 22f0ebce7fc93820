mod classes;
mod kinds;
mod ldtk;
mod moving_ai;
mod mutation;
mod placement;
mod published;
mod shapes;
mod tiled;

use gumption_grid::{Level, LevelOptions};

/// Reads the first of some named files, giving an error as its message.
fn read(files: &[(&str, &str)], options: &LevelOptions) -> Result<Level, String> {
    let open = |name: &str| files.iter().find(|file| file.0 == name).map(|file| file.1.into()).ok_or("no such file");
    let list = |folder: &str| {
        let parts = files.iter().map(|file| file.0.rsplit_once('/').unwrap_or((".", file.0)));
        Some(parts.filter(|parts| parts.0 == folder).map(|parts| parts.1.into()).collect())
    };
    Level::read_with_project(files[0].0, options, open, list).map_err(|error| error.to_string())
}

/// The walls with `/` between rows, or else the error.
fn walls(files: &[(&str, &str)], options: &LevelOptions) -> String {
    read(files, options).map_or_else(|error| error, |level| level.grid.to_string().trim().replace('\n', "/"))
}

fn options(set: impl FnOnce(&mut LevelOptions)) -> LevelOptions {
    let mut options = LevelOptions::default();
    set(&mut options);
    options
}

fn plain() -> LevelOptions {
    LevelOptions::default()
}

fn layer(name: &str) -> LevelOptions {
    options(|options| options.layer = Some(name.into()))
}

fn property(name: &str) -> LevelOptions {
    options(|options| options.property = Some(name.into()))
}

fn by_shapes() -> LevelOptions {
    options(|options| options.shapes = true)
}

/// An orthogonal map of 16 pixels a cell, with some content.
fn tmx(width: u32, height: u32, content: &str) -> String {
    format!("<map width='{width}' height='{height}' tilewidth='16' tileheight='16'>{content}</map>")
}

fn tile_layer(name: &str, csv: &str) -> String {
    format!("<layer name='{name}'><data encoding='csv'>{csv}</data></layer>")
}

fn level(name: &str) -> LevelOptions {
    options(|options| options.level = Some(name.into()))
}
