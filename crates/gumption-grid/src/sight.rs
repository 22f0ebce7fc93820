//! Straight lines across the grid, traced in integers so that they are exact and the same in both directions.

use crate::{Cell, Grid};

/// Positions are rounded to this many parts of a cell.
const PARTS: i64 = 1024;

/// One move of a line into the next cell.
struct Crossing {
    into: Cell,
    /// The two cells that it brushes if it passes exactly through a corner.
    beside: Option<[Cell; 2]>,
}

/// Both positions must be on the map.
fn crossings(from: [f64; 2], to: [f64; 2]) -> impl Iterator<Item = Crossing> {
    let fixed = |value: f64| {
        let parts = ((value + 0.5) * PARTS as f64) as i64;
        // A line along the edge between two cells would belong to neither.
        parts + i64::from(parts % PARTS == 0)
    };
    let (mut cell, end) = (Cell::containing(from), Cell::containing(to));
    let ([x, y], [end_x, end_y]) = (from.map(fixed), to.map(fixed));
    let (dx, dy) = (end_x - x, end_y - y);
    let to_edge = |at: i64, delta: i64| if delta > 0 { PARTS - at % PARTS } else { at % PARTS };
    // Negative when the line meets the next column before the next row.
    let mut lead = to_edge(x, dx) * dy.abs() - to_edge(y, dy) * dx.abs();
    std::iter::from_fn(move || {
        if cell == end {
            return None;
        }
        let (before, across, down) = (cell, lead <= 0, lead >= 0);
        if across {
            cell.x += dx.signum() as i32;
            lead += PARTS * dy.abs();
        }
        if down {
            cell.y += dy.signum() as i32;
            lead -= PARTS * dx.abs();
        }
        let beside = (across && down).then_some([Cell::new(cell.x, before.y), Cell::new(before.x, cell.y)]);
        Some(Crossing { into: cell, beside })
    })
}

impl Grid {
    /// Whether no wall stands between two positions, such as those from [`Cell::center`].
    ///
    /// The answer is the same both ways. The cells at the ends do not block, so a wall can be seen. Sight grazes one
    /// wall's corner, but does not pass between two walls that meet at theirs. Nothing off the map sees or is seen.
    pub fn line_of_sight(&self, from: [f64; 2], to: [f64; 2]) -> bool {
        self.holds(from) && self.holds(to) && self.obstacles(from, to).all(|walls| walls == 0)
    }

    /// How many wall cells the line between two positions crosses, as for muffling a sound.
    ///
    /// The rules are those of [`Grid::line_of_sight`]; two walls that meet at a corner count as one.
    /// A position off the map is moved to its edge.
    pub fn walls_between(&self, from: [f64; 2], to: [f64; 2]) -> u32 {
        let last = self.last().center();
        let onto_map = |at: [f64; 2]| [0, 1].map(|axis| at[axis].max(-0.5).min(last[axis] + 0.499));
        let [from, to] = [from, to].map(|at| if self.holds(at) { at } else { onto_map(at) });
        self.obstacles(from, to).sum()
    }

    /// Whether a point can move straight between two positions without touching a wall, even at a corner.
    pub fn can_walk_straight(&self, from: [f64; 2], to: [f64; 2]) -> bool {
        self.is_walkable(from, to, u8::MAX)
    }

    /// Whether the line between two centres can be walked, and enters no cell that costs more than `dearest`.
    pub(crate) fn is_clear(&self, from: Cell, to: Cell, dearest: u8) -> bool {
        self.is_walkable(from.center(), to.center(), dearest)
    }

    fn is_walkable(&self, from: [f64; 2], to: [f64; 2], dearest: u8) -> bool {
        let passes = |Crossing { into, beside }| {
            !self.is_wall(into)
                && self.cost(into) <= dearest
                && !beside.iter().flatten().any(|&cell| self.is_wall(cell))
        };
        !self.is_wall(Cell::containing(from)) && self.holds(to) && crossings(from, to).all(passes)
    }

    fn holds(&self, position: [f64; 2]) -> bool {
        self.contains(Cell::containing(position))
    }

    /// The walls met at each crossing.
    fn obstacles(&self, from: [f64; 2], to: [f64; 2]) -> impl Iterator<Item = u32> {
        let (mut previous, end) = (Cell::containing(from), Cell::containing(to));
        let start = previous;
        let blocks = move |cell: Cell| cell != start && cell != end && self.walls.get(cell);
        crossings(from, to).map(move |Crossing { into, beside }| {
            let pinched = beside.is_some_and(|cells| cells.iter().all(|&cell| self.walls.get(cell)));
            // Inside a thick wall every corner is pinched, and its cells are counted already.
            let from_wall = blocks(std::mem::replace(&mut previous, into));
            u32::from(blocks(into) || pinched && !from_wall)
        })
    }
}
