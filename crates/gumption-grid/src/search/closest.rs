//! Finds the acceptable open cell closest to a target in a straight line, a row of bits at a time.

use crate::{Cell, Grid};

#[derive(Clone, Copy)]
pub struct Closest {
    target: Cell,
    /// Rows are read in the order 0, +1, -1, +2, -2 ... from the row of the map nearest the target.
    rows_read: i32,
    /// The squared distance that a cell must beat.
    pub distance: u128,
    pub found: Option<Cell>,
}

pub fn squared_distance(a: Cell, b: Cell) -> u128 {
    u128::from(a.x.abs_diff(b.x)).pow(2) + u128::from(a.y.abs_diff(b.y)).pow(2)
}

impl Closest {
    pub fn new(target: Cell, within: u128) -> Self {
        Self { target, rows_read: 0, distance: within, found: None }
    }

    /// Reads one more row and returns the work done, or nothing once no row could hold a closer cell.
    /// `accepts` must give one answer for a whole run of open cells.
    pub fn step(&mut self, grid: &Grid, accepts: impl Fn(Cell) -> bool) -> Option<u64> {
        let (target, last) = (self.target, grid.last());
        let away = (self.rows_read + 1) / 2;
        let y = target.y.clamp(0, last.y) + if self.rows_read % 2 == 1 { away } else { -away };
        self.rows_read += 1;
        if away > last.y || (away as u128).pow(2) >= self.distance {
            return None;
        }
        let mut work = 1;
        if (0..=last.y).contains(&y) {
            let left = self.distance.saturating_sub(squared_distance(target, Cell::new(target.x, y)));
            let reach = left.isqrt().min(1 << 40) as i64;
            let column = |offset: i64| (i64::from(target.x) + offset).clamp(0, last.x.into()) as i32;
            for (first, last) in grid.walls.runs(y, column(-reach), column(reach)) {
                let cell = Cell::new(target.x.clamp(first, last), y);
                if squared_distance(cell, target) < self.distance && accepts(cell) {
                    (self.distance, self.found) = (squared_distance(cell, target), Some(cell));
                }
                work += 1;
            }
        }
        Some(work)
    }
}

impl Grid {
    /// The open cell closest in a straight line to any cell, on the map or off it. There is none if all are walls.
    pub fn nearest_open(&self, cell: Cell) -> Option<Cell> {
        let mut closest = Closest::new(cell, u128::MAX);
        while closest.step(self, |_| true).is_some() {}
        closest.found
    }
}
