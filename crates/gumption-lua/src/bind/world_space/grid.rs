//! `ai.grid`.

use std::collections::BTreeMap;
use std::sync::Arc;

use gumption_grid::{Cell, Grid, Level, LevelOptions, Moves, Property, Spawn};

use crate::bind::{data, show};
use crate::load::define;
use crate::vm::{Item, Lua, Returns, Slot};
use gumption_core::base::diagnostic::unknown;
use gumption_core::base::error::{Error, ErrorKind, Result};
use gumption_core::base::source::resolve;
use gumption_core::base::value::{Table, Value, Vector};
use gumption_core::runtime::spatial::{Map, center};
use gumption_core::spatial::Edit;
use gumption_core::world::World;

/// The fields of each way to make a grid, the one that chooses it first. All take `moves`.
const FORMS: [&[&str]; 3] =
    [&["file", "layer", "property", "shapes", "project", "level", "values"], &["text", "legend"], &["width", "height"]];
/// Where the table that `ai.grid` returns keeps the grid itself.
const CELLS: &str = "cells";
const BYTES_PER_CELL: usize = 6;

/// What a scene keeps of its `grid`.
pub(crate) type SceneGrid = Arc<Map>;

/// Reads a scene's `grid`.
pub(crate) fn scene_grid(lua: Lua<'_>, slot: Slot) -> Result<SceneGrid> {
    map(lua, slot, "`grid`")
}

/// Gives a world the grid that its scene starts with.
pub(crate) fn install(world: &mut World, grid: &SceneGrid) -> Result<()> {
    world.state.scene_grid = grid.digest();
    world.edit_space(Edit::Grid(Some(grid.clone())))
}

pub(super) fn map(lua: Lua<'_>, slot: Slot, what: &str) -> Result<Arc<Map>> {
    let top = lua.top();
    let map = (lua.item(slot) == Item::Table).then(|| lua.object(lua.get_field(slot, CELLS))).flatten();
    lua.truncate(top);
    map.ok_or_else(|| lua.mismatch(slot, what, "made by `ai.grid`"))
}

/// Returns a frozen table of `width`, `height`, `moves` and `spawns`.
pub(super) fn define(lua: Lua<'_>) -> Returns {
    define::expect_defining(lua, "grid")?;
    let fields = GridFields { lua, form: form(lua)? };
    let moves = fields.read("moves", Lua::count)?.map_or(Ok(Moves::Eight), |count| {
        let moves = u32::try_from(count).ok().and_then(Moves::from_count);
        moves.ok_or_else(|| Error::invalid(format!("`moves` must be 4 or 8, not {count}")))
    })?;
    let (grid, spawns) = match fields.form {
        "file" => fields.read_level(moves)?,
        "text" => fields.read_text(moves)?,
        _ => (fields.open_ground(moves)?, Table::new()),
    };
    let area = grid.width() as usize * grid.height() as usize;
    lua.charge(area / data::BYTES_PER_STEP)?;
    let made = lua.new_table(0, 5);
    let size = [("width", grid.width().into()), ("height", grid.height().into()), ("moves", moves.count().into())];
    for (name, value) in size.into_iter().chain([("spawns", Value::from(spawns))]) {
        data::push_frozen(lua, &value)?;
        lua.set_field(made, name);
    }
    // It counts towards the scripts' memory at less than its size, so that the largest map fits the default limit.
    lua.push_object(Map::shared(grid), area * BYTES_PER_CELL / 4);
    lua.set_field(made, CELLS);
    lua.freeze(made);
    Ok(1)
}

/// Checks that the fields are known and belong together, and gives the one that says how the grid is made.
fn form(lua: Lua<'_>) -> Result<&'static str> {
    let mut given = Vec::new();
    lua.for_each(1, |key, _| {
        given.push(lua.string::<String>(key).ok_or_else(|| Error::invalid("`ai.grid` takes only named fields"))?);
        Ok(())
    })?;
    given.retain(|name| name != "moves");
    let known = || FORMS.iter().flat_map(|form| form.iter().copied()).chain(["moves"]);
    if let Some(name) = given.iter().find(|name| !known().any(|field| field == *name)) {
        return Err(Error::new(ErrorKind::UnknownName, unknown("field", name, known())));
    }
    let form = FORMS.iter().find(|form| given.iter().any(|name| name == form[0]));
    let form = form.ok_or_else(|| Error::invalid("`ai.grid` needs `width` and `height`, or `text`, or `file`"))?;
    match given.iter().find(|name| !form.contains(&name.as_str())) {
        Some(stray) => Err(Error::invalid(format!("`{stray}` has no meaning for a grid that has `{}`", form[0]))),
        None => Ok(form[0]),
    }
}

struct GridFields<'a> {
    lua: Lua<'a>,
    form: &'static str,
}

impl<'a> GridFields<'a> {
    fn read<T>(&self, name: &str, read: fn(Lua<'a>, Slot, &str) -> Result<T>) -> Result<Option<T>> {
        let value = self.lua.optional(self.lua.get_field(1, name), &format!("`{name}`"), read);
        self.lua.pop(1);
        value
    }

    fn text(&self, name: &str) -> Result<Option<String>> {
        Ok(self.read(name, Lua::text)?.map(|text| text.to_string()))
    }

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
    fn read_text(&self, moves: Moves) -> Result<(Grid, Table)> {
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
            Some(named.with("cell", center(cell)).with("position", center(cell)))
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

    fn read_level(&self, moves: Moves) -> Result<(Grid, Table)> {
        let lua = self.lua;
        let beside_script = |path: &str| resolve(lua.caller().as_ref().map_or("", |place| place.file()), path);
        let path = beside_script(&self.text("file")?.unwrap_or_default())?;
        let mut options = LevelOptions::default();
        (options.layer, options.property, options.level) =
            (self.text("layer")?, self.text("property")?, self.text("level")?);
        options.shapes = self.read("shapes", Lua::boolean)?.unwrap_or_default();
        options.project = self.text("project")?.as_deref().map(beside_script).transpose()?;
        options.moves = moves;
        for value in self.read("values", Lua::record)?.unwrap_or_default().items() {
            let name = value.as_str().map(String::from).or(value.as_number().map(|number| number.to_string()));
            options.values.push(name.ok_or_else(|| Error::invalid("each of `values` must be a name or a number"))?);
        }
        let read = |name: &str| match resolve("", name).map(|path| lua.store().read(&path)) {
            Ok(Ok(bytes)) => bytes.ok_or_else(|| "there is no such file".to_owned()),
            Ok(Err(error)) => Err(error.to_string()),
            Err(_) => Err("it is outside the project".to_owned()),
        };
        let list = |folder: &str| Some(lua.store().source.list(&resolve("", folder).ok()?));
        let level = Level::read_with_project(&path, &options, read, list);
        let level = level.map_err(|error| Error::new(ErrorKind::File, error.to_string()))?;
        for warning in &level.warnings {
            show::print_line(lua, &format!("warning: {warning}"));
        }
        Ok((level.grid, level.spawns.iter().map(describe).collect()))
    }
}

fn describe(spawn: &Spawn) -> Table {
    let vector = |[x, y]: [f64; 2]| Vector::new(x as f32, y as f32, 0.0);
    let texts = [("id", &spawn.id), ("name", &spawn.name), ("class", &spawn.class), ("layer", &spawn.layer)];
    let named = texts.into_iter().fold(Table::new(), |table, (key, text)| table.with(key, text.as_str()));
    named
        .with("cell", center(spawn.cell))
        .with("position", vector(spawn.position))
        .with("size", vector(spawn.size))
        .with("points", spawn.points.iter().copied().map(vector).collect::<Table>())
        .with("properties", record(&spawn.properties))
}

fn record(properties: &BTreeMap<String, Property>) -> Table {
    properties.iter().fold(Table::new(), |table, (name, property)| table.with(name, value(property)))
}

fn value(property: &Property) -> Value {
    match property {
        Property::Boolean(flag) => (*flag).into(),
        Property::Number(number) => (*number).into(),
        Property::String(text) => text.as_str().into(),
        Property::Cell(cell) => center(*cell).into(),
        Property::List(items) => items.iter().map(value).collect::<Table>().into(),
        Property::Table(members) => record(members).into(),
        _ => Value::Nil,
    }
}
