use serde::{Deserialize, Serialize};
use std::fmt;

/// A square of a grid. `0,0` is the top left; `x` grows to the right and `y` downwards.
///
/// As a position, a cell's centre is at its whole coordinates, so cell `3,4` spans 2.5 to 3.5 and 3.5 to 4.5.
/// It displays as `3,4`, and through serde it is a struct of `x` and `y`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Cell {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
}

impl Cell {
    /// The cell in column `x` and row `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The cell that holds a position. A position that is not finite is off every map.
    #[inline]
    pub fn containing(position: [f64; 2]) -> Self {
        // `floor` is a call into the C library on baseline x86-64.
        let floor = |value: f64| (value as i32).saturating_sub((f64::from(value as i32) > value).into());
        let whole = |value: f64| if value.is_nan() { i32::MIN } else { floor(value + 0.5) };
        Self { x: whole(position[0]), y: whole(position[1]) }
    }

    /// The position of the cell's centre.
    pub fn center(self) -> [f64; 2] {
        [f64::from(self.x), f64::from(self.y)]
    }

    pub(crate) fn offset(self, dx: i32, dy: i32) -> Self {
        Self::new(self.x + dx, self.y + dy)
    }
}

impl From<(i32, i32)> for Cell {
    fn from((x, y): (i32, i32)) -> Self {
        Self { x, y }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

/// The steps that a path may take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Moves {
    /// Left, right, up and down.
    Four,
    /// Those and the diagonals, of length √2. A diagonal step needs both cells beside it open.
    #[default]
    Eight,
}

impl Moves {
    /// The moves that number 4 or 8.
    pub fn from_count(count: u32) -> Option<Self> {
        [Self::Four, Self::Eight].into_iter().find(|moves| moves.count() == count)
    }

    /// 4 or 8.
    pub fn count(self) -> u32 {
        match self {
            Self::Four => 4,
            Self::Eight => 8,
        }
    }
}
