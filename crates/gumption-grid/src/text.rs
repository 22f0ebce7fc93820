//! Maps drawn with one letter a cell.

use crate::{Cell, Grid, GridError, Moves};
use std::fmt::{self, Write};

const OPEN: &str = ".GS";
const WALLS: &str = "#@OTW";
const COSTS: &str = "123456789";

impl Grid {
    /// Reads a map drawn with `.` for open cells, `#` for walls and `1` to `9` for open cells of that cost.
    /// The Moving AI letters work too: `G` and `S` are open, and `@`, `O`, `T` and `W` are walls.
    /// Blank lines and space around a row are ignored.
    pub fn from_text(text: &str, moves: Moves) -> Result<Self, GridError> {
        // One row too many is enough to refuse the text.
        let rows: Vec<_> = lines(text).take(Self::MAX_SIDE as usize + 1).collect();
        let Some((_, first)) = rows.first() else {
            return Err(GridError::Text { line: 1, cause: "the map has no rows".into() });
        };
        let (width, _) = Self::check_size(first.chars().count() as u64, lines(text).count() as u64)?;
        check_rows(&rows, width)?;
        from_rows(&rows, width, moves)
    }
}

/// The lines that hold something, trimmed and numbered from 1, whatever their endings.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let ending = if text.contains('\n') { '\n' } else { '\r' };
    let lines = text.trim_start_matches('\u{feff}').split(ending).map(str::trim);
    (1..).zip(lines).filter(|(_, line)| !line.is_empty())
}

#[cfg(feature = "levels")]
pub(crate) fn starts_like_a_row(line: &str) -> bool {
    line.starts_with(|letter| [OPEN, WALLS, COSTS].iter().any(|letters| letters.contains(letter)))
}

/// Whether each byte is one of some letters.
fn table(letters: &str) -> [bool; 256] {
    std::array::from_fn(|byte| letters.as_bytes().contains(&(byte as u8)))
}

pub(crate) fn check_rows(rows: &[(usize, &str)], width: u32) -> Result<(), GridError> {
    let known = table(&format!("{OPEN}{WALLS}{COSTS}"));
    for &(line, row) in rows {
        let cause = if let Some(at) = row.bytes().position(|byte| !known[usize::from(byte)]) {
            let letter = row[at..].chars().next().unwrap_or_default();
            format!("unknown letter {letter:?} at x = {at}; {OPEN} are open, {WALLS} are walls and 1 to 9 are costs")
        } else if row.len() != width as usize {
            format!("this row has {} cells, but the map is {width} wide", row.len())
        } else {
            continue;
        };
        return Err(GridError::Text { line, cause });
    }
    Ok(())
}

/// The rows must have passed [`check_rows`].
pub(crate) fn from_rows(rows: &[(usize, &str)], width: u32, moves: Moves) -> Result<Grid, GridError> {
    let wall = table(WALLS);
    let letter = |cell: Cell| rows[cell.y as usize].1.as_bytes()[cell.x as usize];
    let mut grid = Grid::from_fn(width, rows.len() as u32, moves, |cell| wall[usize::from(letter(cell))])?;
    for cell in grid.cells().filter(|&cell| letter(cell).is_ascii_digit()) {
        grid.set_cost(cell, letter(cell) - b'0')?;
    }
    grid.revision = 0;
    Ok(grid)
}

/// Draws the grid as [`Grid::from_text`] reads it, except that a cost over 9 shows as `9`.
impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for cell in self.cells() {
            f.write_char(match self.cost(cell) {
                _ if self.is_wall(cell) => '#',
                1 => '.',
                cost => char::from(b'0' + cost.min(9)),
            })?;
            if cell.x == self.last().x {
                f.write_char('\n')?;
            }
        }
        Ok(())
    }
}
