mod ldtk;
mod moving_ai;
mod mutation;
mod published;
mod tiled;

use gumption_grid::{Level, LevelOptions};

/// Reads the first of some named files, giving an error as its message.
fn read(files: &[(&str, &str)], options: &LevelOptions) -> Result<Level, String> {
    let open = |name: &str| files.iter().find(|file| file.0 == name).map(|file| file.1.into()).ok_or("no such file");
    Level::read(files[0].0, options, open).map_err(|error| error.to_string())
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

fn level(name: &str) -> LevelOptions {
    options(|options| options.level = Some(name.into()))
}
