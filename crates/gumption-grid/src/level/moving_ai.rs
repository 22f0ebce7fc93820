//! The maps and scenarios of the Moving AI benchmarks.

use super::excerpt;
use super::file::{LevelError, LevelFile};
use super::number::parse_whole;
use crate::{Cell, Grid, Moves, text};

fn is_word(text: &str, word: &str) -> bool {
    text.eq_ignore_ascii_case(word)
}

/// Reads a map with a header, or else bare rows.
pub fn read_map(file: &LevelFile, moves: Moves) -> Result<Grid, LevelError> {
    let mut lines = text::lines(&file.text).peekable();
    let Some(&(first_number, first_line)) = lines.peek() else { return Err(file.error("the file is empty")) };
    let first_word = first_line.split_whitespace().next().unwrap_or_default();
    if is_word(first_word, "version") {
        return Err(file.error("this is a list of scenarios, not a map"));
    }
    if !["type", "height", "width"].iter().any(|word| is_word(first_word, word)) {
        if !text::starts_like_a_row(first_line) {
            let cause = format!("no Moving AI, Tiled or LDtk map starts with {}", excerpt(first_line));
            return Err(file.error_on(first_number, cause));
        }
        return Grid::from_text(&file.text, moves).map_err(|error| file.grid_error(error));
    }

    let (mut width, mut height) = (None, None);
    let map_line = loop {
        let Some((number, line)) = lines.next() else { return Err(file.error("the header has no line `map`")) };
        let (key, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let side = || {
            let cause = || format!("{key} must be a whole number from 1 to {}, not {}", Grid::MAX_SIDE, excerpt(value));
            let side = parse_whole(value).filter(|side| (1..=Grid::MAX_SIDE).contains(side));
            side.ok_or_else(|| file.error_on(number, cause()))
        };
        match key.to_ascii_lowercase().as_str() {
            "type" => {}
            "width" => width = Some(side()?),
            "height" => height = Some(side()?),
            "map" if value.is_empty() => break number,
            _ => {
                let cause = format!("expected `type`, `height`, `width` or `map`, but found {}", excerpt(line));
                return Err(file.error_on(number, cause));
            }
        }
    };
    let missing = |key| file.error_on(map_line, format!("the header gives no {key}"));
    let (width, height) = (width.ok_or_else(|| missing("width"))?, height.ok_or_else(|| missing("height"))?);

    let rows: Vec<_> = lines.by_ref().take(height as usize).collect();
    text::check_rows(&rows, width).map_err(|error| file.grid_error(error))?;
    if let Some((number, _)) = lines.next() {
        return Err(file.error_on(number, format!("the map goes on past its height of {height}")));
    }
    if rows.len() < height as usize {
        let last = rows.last().map_or(map_line, |(number, _)| *number);
        return Err(file.error_on(last, format!("the map ends after {} of its {height} rows", rows.len())));
    }
    text::from_rows(&rows, width, moves).map_err(|error| file.grid_error(error))
}

/// One query of a Moving AI scenario file.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scenario {
    /// The line that it is on, from 1.
    pub line: usize,
    /// The start.
    pub from: Cell,
    /// The goal.
    pub to: Cell,
    /// The published length with eight moves, or none if the goal cannot be reached.
    pub length: Option<f64>,
}

impl Scenario {
    /// Reads the scenarios in a file's bytes, and checks that they are for a map of this grid's size.
    /// `name` is for messages.
    pub fn read_all(name: &str, bytes: &[u8], grid: &Grid) -> Result<Vec<Self>, LevelError> {
        let file = LevelFile::decode(name, bytes)?;
        let mut lines = text::lines(&file.text).peekable();
        if lines.peek().is_none() {
            return Err(file.error("the file is empty"));
        }
        lines.next_if(|(_, line)| line.split_whitespace().next().is_some_and(|word| is_word(word, "version")));
        lines.map(|(line, row)| Self::parse(line, row, grid).map_err(|cause| file.error_on(line, cause))).collect()
    }

    fn parse(line: usize, row: &str, grid: &Grid) -> Result<Self, String> {
        let fields: Vec<_> = row.split_whitespace().collect();
        // The map's name may hold spaces, so count from the end.
        let [_bucket, _map, .., width, height, from_x, from_y, to_x, to_y, length] = fields[..] else {
            return Err(format!(
                "a scenario has 9 fields (bucket, map, width, height, start x, start y, goal x, goal y, length), \
                 but this line has {}",
                fields.len()
            ));
        };
        let whole = |what: &str, field: &str| {
            parse_whole::<i32>(field)
                .ok_or_else(|| format!("the {what} must be a whole number of cells, not {}", excerpt(field)))
        };
        let cell = |what: &str, x, y| {
            let cell = Cell::new(whole(&format!("{what} x"), x)?, whole(&format!("{what} y"), y)?);
            grid.check(cell).map_err(|error| format!("the {what} {error}"))
        };
        let (width, height) = (whole("width", width)?, whole("height", height)?);
        let (from, to) = (cell("start", from_x, from_y)?, cell("goal", to_x, to_y)?);
        if (width, height) != (grid.width() as i32, grid.height() as i32) {
            let (map_width, map_height) = (grid.width(), grid.height());
            return Err(format!("this scenario is for a map of {width} × {height}, not {map_width} × {map_height}"));
        }
        let length = (length.parse::<f64>().ok().filter(|length| length.is_finite()))
            .ok_or_else(|| format!("the length must be a number, not {}", excerpt(length)))?;
        Ok(Self { line, from, to, length: (length > 0.0 || from == to).then_some(length) })
    }
}
