use crate::grid::Fingerprint;
use crate::search::buckets::Buckets;
use crate::step::{self, STRAIGHT};
use crate::{Cell, Grid};
use std::fmt;

const UNREACHED: u64 = u64::MAX;
/// An entry is a distance, above a flag for being settled and the direction of the next step.
const SETTLED: u64 = 8;
const DISTANCE_SHIFT: u32 = 4;

/// The cheapest way from every cell to the nearest of some goals, for a crowd to share.
///
/// Building one visits every cell that can reach a goal, and it keeps eight bytes a cell. After that each step of each
/// walker is one look-up. It does not follow edits: see [`DistanceField::is_current`].
#[derive(Clone, Default)]
pub struct DistanceField {
    /// In reading order.
    entries: Vec<u64>,
    width: u32,
    height: u32,
    built_on: Fingerprint,
    open: Buckets,
}

impl DistanceField {
    /// Builds the field. Goals that are walls or off the map are left out.
    pub fn new(grid: &Grid, goals: &[Cell]) -> Self {
        let mut field = Self::default();
        field.rebuild(grid, goals);
        field
    }

    /// Builds the field again in the same memory, and returns the work done, in the units of a search.
    pub fn rebuild(&mut self, grid: &Grid, goals: &[Cell]) -> u64 {
        (self.width, self.height, self.built_on) = (grid.width(), grid.height(), grid.fingerprint());
        let width = self.width as usize;
        let index = |cell: Cell| cell.y as usize * width + cell.x as usize;
        self.entries.clear();
        self.entries.resize(width * self.height as usize, UNREACHED);
        // No step is shorter than a bucket is wide, so the order within a bucket cannot matter.
        self.open.reset(0, 2 * u64::from(grid.cost_range().1));
        for &goal in goals.iter().filter(|&&goal| !grid.is_wall(goal)) {
            self.entries[index(goal)] = 0;
            self.open.push(0, goal);
        }

        let mut work = 0;
        while let Some(cell) = self.open.pop(u64::MAX) {
            let entry = self.entries[index(cell)];
            if entry & SETTLED != 0 {
                continue;
            }
            self.entries[index(cell)] |= SETTLED;
            work += 1;
            let cost = u64::from(grid.cost(cell));
            for direction in step::each(grid.exits(cell)) {
                let from = step::travel(cell, direction, 1);
                let distance = (entry >> DISTANCE_SHIFT) + cost * step::length(direction);
                if distance < self.entries[index(from)] >> DISTANCE_SHIFT {
                    self.entries[index(from)] = distance << DISTANCE_SHIFT | step::opposite(direction) as u64;
                    self.open.push(distance / STRAIGHT, from);
                }
            }
        }
        work
    }

    /// Whether the grid's walls, costs and moves are those that the field was built on.
    pub fn is_current(&self, grid: &Grid) -> bool {
        self.built_on == grid.fingerprint()
    }

    /// The cost of the cheapest path from a cell to a goal, if there is one.
    pub fn distance(&self, from: Cell) -> Option<f64> {
        self.entry(from).map(|entry| (entry >> DISTANCE_SHIFT) as f64 / STRAIGHT as f64)
    }

    /// The next cell on that path. There is none on a goal, or where no goal can be reached.
    pub fn next_step(&self, from: Cell) -> Option<Cell> {
        let entry = self.entry(from).filter(|entry| entry >> DISTANCE_SHIFT > 0)?;
        Some(step::travel(from, (entry & 7) as usize, 1))
    }

    fn entry(&self, cell: Cell) -> Option<u64> {
        let on_map = (cell.x as u32) < self.width && (cell.y as u32) < self.height;
        let entry = on_map.then(|| self.entries[cell.y as usize * self.width as usize + cell.x as usize]);
        entry.filter(|&entry| entry != UNREACHED)
    }
}

impl fmt::Debug for DistanceField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "DistanceField({} × {})", self.width, self.height)
    }
}
