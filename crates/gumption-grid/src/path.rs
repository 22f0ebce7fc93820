use crate::{Cell, Grid};
use std::f64::consts::SQRT_2;

/// Why a search found no path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum NoPath {
    /// The start is a wall or off the map. [`Grid::nearest_open`] finds a way out.
    #[error("the start is a wall or off the map")]
    StartBlocked,
    /// Every goal is a wall or off the map.
    #[error("the goal is a wall or off the map")]
    GoalBlocked,
    /// Walls part the start from every open goal.
    #[error("walls part the start from the goal")]
    Unreachable,
    /// The query had no goals, or no search was started.
    #[error("there is no goal")]
    NoGoal,
}

/// A cheapest way across a grid, cell by cell.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    pub(crate) cells: Vec<Cell>,
    pub(crate) cost: f64,
    pub(crate) goal: usize,
    pub(crate) partial: bool,
}

impl Path {
    /// Every cell from the start to the end, both included, each one step from the last. Never empty.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The same cells, owned.
    pub fn into_cells(self) -> Vec<Cell> {
        self.cells
    }

    /// The last cell: the goal, unless the path is partial.
    pub fn end(&self) -> Cell {
        self.cells[self.cells.len() - 1]
    }

    /// The sum over the steps of each one's length (1 or √2) times the cost of the cell that it enters.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// The distance walked, in cells, whatever they cost.
    pub fn length(&self) -> f64 {
        weigh(&self.cells, |_| 1)
    }

    /// The place in the query's list of the goal that was reached, or that a partial path comes nearest to.
    pub fn goal_index(&self) -> usize {
        self.goal
    }

    /// Whether no goal could be reached, so that the path ends as near to one as walls allow.
    pub fn is_partial(&self) -> bool {
        self.partial
    }
}

/// Sums straight and diagonal steps apart, so that paths of equal cost give the same bits.
pub(crate) fn weigh(cells: &[Cell], cost: impl Fn(Cell) -> u8) -> f64 {
    let mut sums = [0; 2];
    for pair in cells.windows(2) {
        sums[usize::from(pair[0].x != pair[1].x && pair[0].y != pair[1].y)] += u64::from(cost(pair[1]));
    }
    total(sums[0], sums[1])
}

pub(crate) fn total(straight: u64, diagonal: u64) -> f64 {
    straight as f64 + diagonal as f64 * SQRT_2
}

impl Grid {
    /// Thins a path's cells to waypoints that can be walked between in straight lines, first and last included.
    ///
    /// A shortcut touches no wall, not even at a corner, and no cell dearer than the cheapest one that it skips.
    /// The lines run at any angle, even on a grid of four moves.
    pub fn smooth(&self, cells: &[Cell]) -> Vec<Cell> {
        let Some(&first) = cells.first() else { return Vec::new() };
        let heading =
            |to: usize| (cells[to].x.wrapping_sub(cells[to - 1].x), cells[to].y.wrapping_sub(cells[to - 1].y));
        let mut waypoints = vec![first];
        // The bend last accepted, the least cost from the last waypoint to it, and the least cost since.
        let (mut bend, mut cheapest, mut cheapest_since) = (0, u8::MAX, u8::MAX);
        for index in 1..cells.len() {
            cheapest_since = cheapest_since.min(self.cost(cells[index]));
            if index + 1 < cells.len() && heading(index) == heading(index + 1) {
                continue;
            }
            cheapest = cheapest.min(cheapest_since);
            if bend > 0 && !self.is_clear(waypoints[waypoints.len() - 1], cells[index], cheapest) {
                waypoints.push(cells[bend]);
                cheapest = cheapest_since;
            }
            (bend, cheapest_since) = (index, u8::MAX);
        }
        if bend > 0 {
            waypoints.push(cells[bend]);
        }
        waypoints
    }
}
