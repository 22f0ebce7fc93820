//! `ai.grid`.

use std::collections::BTreeMap;

use gumption_grid::{Cell, Grid, Level, LevelOptions, Moves, Property, Spawn};

use gumption_mesh::Up;

use super::ground::{self, GroundFields, SceneGround};
use crate::bind::{data, show};
use crate::load::define;
use crate::vm::{Lua, Returns};
use gumption_core::base::error::{Error, ErrorKind, Result};
use gumption_core::base::source::resolve;
use gumption_core::base::value::{Table, Value};
use gumption_core::runtime::spatial::{Map, Plane};

/// The fields of each way to make a grid, the one that chooses it first. All take `moves` and `up`.
const FORMS: [&[&str]; 3] =
    [&["file", "layer", "property", "shapes", "project", "level", "values"], &["text", "legend"], &["width", "height"]];
const BYTES_PER_CELL: usize = 6;

/// Returns a frozen table of `width`, `height`, `moves` and `spawns`.
pub(super) fn define(lua: Lua<'_>) -> Returns {
    define::expect_defining(lua, "grid")?;
    let fields = GroundFields(lua);
    let form = fields.form("grid", &FORMS, &["moves", "up"], "`width` and `height`, or `text`, or `file`")?;
    let up = fields.read("up", ground::up)?;
    let moves = fields.read("moves", Lua::count)?.map_or(Ok(Moves::Eight), |count| {
        let moves = u32::try_from(count).ok().and_then(Moves::from_count);
        moves.ok_or_else(|| Error::invalid(format!("`moves` must be 4 or 8, not {count}")))
    })?;
    let (grid, spawns) = match form {
        "file" => fields.read_level(moves, up.unwrap_or_default())?,
        "text" => fields.read_text(moves, up.unwrap_or_default())?,
        _ => (fields.open_ground(moves)?, Table::new()),
    };
    let area = grid.width() as usize * grid.height() as usize;
    lua.charge(area / data::BYTES_PER_STEP)?;
    let size = Table::new().with("width", grid.width()).with("height", grid.height());
    let made = size.with("moves", moves.count()).with("spawns", spawns);
    // It counts towards the scripts' memory at less than its size, so that the largest map fits the default limit.
    SceneGround { map: Map::of_grid(grid), up }.give(lua, made, area * BYTES_PER_CELL / 4)
}

impl GroundFields<'_> {
    fn open_ground(&self, moves: Moves) -> Result<Grid> {
        let side = |name| {
            let side =
                self.read(name, Lua::count)?.ok_or_else(|| Error::invalid(format!("`ai.grid` needs `{name}`")))?;
            let refused = || Error::invalid(format!("`{name}` must be from 1 to {}, not {side}", Grid::MAX_SIDE));
            u32::try_from(side).ok().filter(|side| (1..=Grid::MAX_SIDE).contains(side)).ok_or_else(refused)
        };
        Grid::new(side("width")?, side("height")?, moves).map_err(|error| Error::invalid(error.to_string()))
    }

    /// Each letter of the legend stands for open ground with a spawn point.
    fn read_text(&self, moves: Moves, up: Up) -> Result<(Grid, Table)> {
        let (text, legend) = (self.text("text")?.unwrap_or_default(), self.legend()?);
        let plain = text.replace(|letter| legend.contains_key(&letter), ".");
        let grid =
            Grid::from_text(&plain, moves).map_err(|error| Error::invalid(format!("in the grid's `text`, {error}")))?;
        let rows = text.trim_start_matches('\u{feff}').split(['\n', '\r']).map(str::trim).filter(|row| !row.is_empty());
        let letters = (0..)
            .zip(rows)
            .flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, letter)| (Cell::new(x, y), letter)));
        let spawn = |(cell, letter)| {
            let name: &Value = legend.get(&letter)?;
            let named = Table::new().with("name", name.clone()).with("class", name.clone());
            Some(named.with("cell", up.center(cell)).with("position", up.center(cell)))
        };
        Ok((grid, letters.filter_map(spawn).collect()))
    }

    fn legend(&self) -> Result<BTreeMap<char, Value>> {
        let legend = self.read("legend", Lua::record)?.unwrap_or_default();
        let entry = |(key, name): (&Value, &Value)| {
            let letter = key.as_str()?.parse::<char>().ok().filter(|letter| !letter.is_whitespace())?;
            name.as_str().map(|_| (letter, name.clone()))
        };
        let entries = legend.fields().map(entry).collect::<Option<_>>().filter(|_| legend.items().is_empty());
        entries.ok_or_else(|| Error::invalid("`legend` gives a name to each of some letters, as in `{ B = \"bed\" }`"))
    }

    fn read_level(&self, moves: Moves, up: Up) -> Result<(Grid, Table)> {
        let (lua, path) = (self.0, self.path("file")?.unwrap_or_default());
        let mut options = LevelOptions::default();
        (options.layer, options.property, options.level) =
            (self.text("layer")?, self.text("property")?, self.text("level")?);
        options.shapes = self.read("shapes", Lua::boolean)?.unwrap_or_default();
        options.project = self.path("project")?;
        options.moves = moves;
        for value in self.read("values", Lua::record)?.unwrap_or_default().items() {
            let name = value.as_str().map(String::from).or(value.as_number().map(|number| number.to_string()));
            options.values.push(name.ok_or_else(|| Error::invalid("each of `values` must be a name or a number"))?);
        }
        let list = |folder: &str| Some(lua.store().source.list(&resolve("", folder).ok()?));
        let level = Level::read_with_project(&path, &options, |name| self.read_file(name), list);
        let level = level.map_err(|error| Error::new(ErrorKind::File, error.to_string()))?;
        for warning in &level.warnings {
            show::print_line(lua, &format!("warning: {warning}"));
        }
        Ok((level.grid, level.spawns.iter().map(|spawn| describe(spawn, up)).collect()))
    }
}

fn describe(spawn: &Spawn, up: Up) -> Table {
    let vector = |[x, y]: [f64; 2]| up.vector([x as f32, y as f32, 0.0]);
    let texts = [("id", &spawn.id), ("name", &spawn.name), ("class", &spawn.class), ("layer", &spawn.layer)];
    let named = texts.into_iter().fold(Table::new(), |table, (key, text)| table.with(key, text.as_str()));
    named
        .with("cell", up.center(spawn.cell))
        .with("position", vector(spawn.position))
        .with("size", vector(spawn.size))
        .with("points", spawn.points.iter().copied().map(vector).collect::<Table>())
        .with("properties", record(&spawn.properties, up))
}

fn record(properties: &BTreeMap<String, Property>, up: Up) -> Table {
    properties.iter().fold(Table::new(), |table, (name, property)| table.with(name, value(property, up)))
}

fn value(property: &Property, up: Up) -> Value {
    match property {
        Property::Boolean(flag) => (*flag).into(),
        Property::Number(number) => (*number).into(),
        Property::String(text) => text.as_str().into(),
        Property::Cell(cell) => up.center(*cell).into(),
        Property::List(items) => items.iter().map(|item| value(item, up)).collect::<Table>().into(),
        Property::Table(members) => record(members, up).into(),
        _ => Value::Nil,
    }
}
