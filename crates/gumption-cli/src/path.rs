//! `gumption path`: searches a level file without a scene.

mod mesh;
mod svg;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use gumption::mesh::Geometry;
use gumption_grid::{Cell, Grid, Level, LevelOptions, Moves, NoPath, Query, Scenario, Search};

use self::svg::number;
use crate::console::{Failure, Outcome, note};
use crate::files;

const USAGE: &str = "gumption path <MAP> (--from <X,Y> --to <X,Y> | --scenarios <FILE> | --svg <FILE>) [OPTIONS]";

const EXAMPLES: &str = "\
Prints one line a query: the cost of the cheapest path, or `unreachable`.
Cells count from 0,0 at the top left. On a mesh, a point is X,Y,Z.

Examples:
  gumption path arena.map --from 1,11 --to 40,30
  gumption path arena.map --scenarios arena.map.scen
  gumption path town.tmx --layer Collision --from 30,30 --to 90,50 --svg town.svg
  gumption path cave.json --property collides --from 1,1 --to 40,5 --moves 4
  gumption path game.ldtk --level Top --values dirt,stone --svg top.svg
  gumption path level.glb --radius 0.4 --from 2,0,3 --to 30,4,12 --svg level.svg";

/// Find shortest paths on a Moving AI, Tiled or LDtk map, or on a glTF or OBJ level
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES, override_usage = USAGE)]
#[command(group = clap::ArgGroup::new("task").required(true).multiple(true).args(["from", "to", "scenarios", "svg"]))]
pub struct Args {
    /// A Moving AI map, a Tiled map (TMX or JSON), an LDtk project, rows of `.` and `#`, or a glTF or OBJ level
    map: PathBuf,
    /// The start
    #[arg(long, value_name = "X,Y", requires = "to", allow_hyphen_values = true)]
    from: Option<String>,
    /// The goal
    #[arg(long, value_name = "X,Y", requires = "from", allow_hyphen_values = true)]
    to: Option<String>,
    /// Run every query in a Moving AI scenario file, or for a mesh each row of `pf X Y Z X Y Z`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to", "svg"])]
    scenarios: Option<PathBuf>,
    /// Step in four directions, or in eight without cutting corners
    #[arg(long, value_name = "4|8", value_parser = parse_moves, default_value = "8")]
    moves: Moves,
    /// If the goal cannot be reached, go as near as possible and print `COST partial X,Y`
    #[arg(long)]
    partial: bool,
    /// Draw the walls, the objects and the path, if one is asked for
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// The layer of tiles, objects or IntGrid values that holds the walls [default: the only tile layer or IntGrid]
    #[arg(long, value_name = "NAME", help_heading = "Walls")]
    layer: Option<String>,
    /// Tiled: only tiles and objects with this property are walls, in --layer or else in every layer
    #[arg(long, value_name = "NAME", help_heading = "Walls")]
    property: Option<String>,
    /// Tiled: tiles block what their collision shapes cover, in --layer or else in every layer
    #[arg(long, help_heading = "Walls")]
    shapes: bool,
    /// Tiled: the project that defines the map's classes [default: the .tiled-project beside or above the map]
    #[arg(long, value_name = "FILE", help_heading = "Walls")]
    project: Option<String>,
    /// LDtk: the level to read [default: the first]
    #[arg(long, value_name = "NAME", help_heading = "Walls")]
    level: Option<String>,
    /// LDtk: the IntGrid values that are walls, by name or number [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',', help_heading = "Walls")]
    values: Vec<String>,
    #[command(flatten)]
    mesh: mesh::MeshFlags,
}

impl Args {
    fn has_grid_flags(&self) -> bool {
        let names = [&self.layer, &self.property, &self.project, &self.level];
        names.iter().any(|name| name.is_some())
            || self.partial
            || self.shapes
            || !self.values.is_empty()
            || self.moves != Moves::Eight
    }
}

fn parse_cell(flag: &str, text: &str) -> Outcome<Cell> {
    let cell = text.split_once(',').and_then(|(x, y)| Some(Cell::new(x.trim().parse().ok()?, y.trim().parse().ok()?)));
    cell.ok_or_else(|| Failure::Call(format!("{flag} {text}: expected a column and a row, such as 3,12")))
}

fn parse_moves(text: &str) -> Result<Moves, String> {
    text.parse().ok().and_then(Moves::from_count).ok_or_else(|| "expected 4 or 8".into())
}

fn bad_file(message: impl ToString) -> Failure {
    Failure::Files(message.to_string())
}

/// A goal that cannot be reached is an answer, not a failure.
pub fn run(args: Args) -> Outcome {
    if Geometry::is_file_name(&args.map.to_string_lossy()) {
        return mesh::run(&args);
    }
    if args.mesh != mesh::MeshFlags::default() {
        return Err(Failure::Call("the flags for meshes need a file that ends in .obj, .gltf or .glb".into()));
    }
    let ends = args.from.as_ref().zip(args.to.as_ref());
    let ends =
        ends.map(|(from, to)| Outcome::Ok((parse_cell("--from", from)?, parse_cell("--to", to)?))).transpose()?;
    let level = read_level(&args)?;
    let queries = queries(&args, ends, &level.grid)?;
    let query = |&(from, to): &(Cell, Cell)| Query::new(from, to).partial(args.partial);
    let mut search = Search::new();

    write_picture(&args, || {
        let path = queries.first().and_then(|ends| search.find(&level.grid, query(ends)).ok());
        svg::draw(&level, queries.first().copied(), path.as_ref())
    })?;
    print_lines(queries.iter().map(|ends| match search.find(&level.grid, query(ends)) {
        Ok(path) if path.is_partial() => format!("{} partial {}", number(path.cost()), path.end()),
        Ok(path) => number(path.cost()),
        Err(reason) => {
            match reason {
                NoPath::StartBlocked if args.from.is_some() => {
                    note(format_args!("note: the start {} is a wall", ends.0))
                }
                NoPath::GoalBlocked if args.to.is_some() => note(format_args!("note: the goal {} is a wall", ends.1)),
                _ => {}
            }
            "unreachable".into()
        }
    }))
}

fn write_picture(args: &Args, draw: impl FnOnce() -> String) -> Outcome {
    let Some(file) = &args.svg else { return Ok(()) };
    if files::is_same(file, &args.map) {
        return Err(Failure::Call(format!("--svg would overwrite the map {}", args.map.display())));
    }
    std::fs::write(file, draw()).map_err(|error| bad_file(format!("{}: cannot be written: {error}", file.display())))
}

fn print_lines(mut lines: impl Iterator<Item = String>) -> Outcome {
    let mut out = BufWriter::new(io::stdout().lock());
    match lines.try_for_each(|line| writeln!(out, "{line}")).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(bad_file(format!("cannot print: {error}"))),
        _ => Ok(()),
    }
}

/// Reads the map, or a file that it names.
fn read_part(map: &Path, file: &Path) -> io::Result<Vec<u8>> {
    match file {
        _ if file.to_string_lossy() == map.to_string_lossy() => files::read(map),
        // The user may pipe a map in, but a map must not make us wait on a pipe or a device.
        _ if !std::fs::metadata(file)?.is_file() => Err(io::Error::other("it is not a file")),
        _ => files::read(file),
    }
}

fn read_level(args: &Args) -> Outcome<Level> {
    let mut options = LevelOptions::default();
    (options.layer, options.property, options.level) = (args.layer.clone(), args.property.clone(), args.level.clone());
    (options.values, options.moves) = (args.values.clone(), args.moves);
    (options.shapes, options.project) = (args.shapes, args.project.clone());
    let map = args.map.to_string_lossy();
    let read = |name: &str| read_part(&args.map, Path::new(name));
    let list = |folder: &str| {
        let entries = std::fs::read_dir(folder).ok()?.flatten();
        Some(entries.filter_map(|entry| entry.file_name().into_string().ok()).collect())
    };
    let level = Level::read_with_project(&map, &options, read, list).map_err(bad_file)?;
    for warning in &level.warnings {
        note(format_args!("warning: {warning}"));
    }
    if !level.spawns.is_empty() && !level.grid.cells().any(|cell| level.grid.is_wall(cell)) {
        note(format_args!(
            "note: the map has no walls; if some of its objects are walls, name their layer with --layer"
        ));
    }
    Ok(level)
}

fn queries(args: &Args, ends: Option<(Cell, Cell)>, grid: &Grid) -> Outcome<Vec<(Cell, Cell)>> {
    if let Some(file) = &args.scenarios {
        let name = file.to_string_lossy();
        let bytes = files::read(file).map_err(|error| bad_file(format!("{name}: cannot be read: {error}")))?;
        let scenarios = Scenario::read_all(&name, &bytes, grid).map_err(bad_file)?;
        return Ok(scenarios.iter().map(|scenario| (scenario.from, scenario.to)).collect());
    }
    let on_map =
        |flag, cell| grid.check(cell).map_err(|error| bad_file(format!("{}: {flag} {error}", args.map.display())));
    ends.map(|(from, to)| Ok((on_map("--from", from)?, on_map("--to", to)?))).into_iter().collect()
}
