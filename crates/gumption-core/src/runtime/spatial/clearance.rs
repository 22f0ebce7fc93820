//! The cells on which a body of some width can stand.

use std::sync::OnceLock;

use gumption_grid::{Cell, Grid};

use gumption_mesh::Up;

use super::{Plane, Point, distance, is_within, square};
use crate::base::value::Vector;

pub(crate) const LARGEST_RADIUS: f64 = 8.0;
/// How far from a goal that cannot be stood on a place to stand is looked for, whatever `within` is.
pub(crate) const WIDEST_APPROACH: f64 = 32.0;

/// For each width from 2 cells up, once a body has needed it: a grid whose open cells are the middles of open squares
/// that wide. They follow from the walls and costs, so they are neither saved nor hashed.
#[derive(Clone, Debug, Default)]
pub struct WideGrids(Box<[OnceLock<Grid>; 2 * LARGEST_RADIUS as usize - 1]>);

/// A grid as a body of one radius finds it.
#[derive(Clone, Copy)]
pub struct Clearance<'a> {
    /// The world's grid.
    pub grid: &'a Grid,
    /// The one that the body's paths are searched on.
    pub cells: &'a Grid,
    /// In whole cells.
    pub width: i32,
    pub up: Up,
}

/// The square of this width around a cell. An even one reaches further towards greater coordinates.
fn footprint(middle: Cell, width: i32) -> impl Iterator<Item = Cell> {
    let span = -((width - 1) / 2)..=width / 2;
    span.clone().flat_map(move |y| span.clone().map(move |x| Cell::new(middle.x + x, middle.y + y)))
}

fn is_too_narrow(grid: &Grid, middle: Cell, width: i32) -> bool {
    footprint(middle, width).any(|cell| grid.is_wall(cell))
}

fn widened(grid: &Grid, width: i32) -> Grid {
    // For each column, in how many rows on end the square has fitted across, down to the row that was read last.
    let (mut fitted, mut rows_read) = (vec![0; grid.width() as usize], 0);
    let mut read_row = |fitted: &mut [i32], y: i32| {
        while rows_read <= y {
            let mut open = 0;
            for x in 0..fitted.len() as i32 + width / 2 {
                open = if grid.is_wall(Cell::new(x, rows_read)) { 0 } else { open + 1 };
                if let Ok(middle) = usize::try_from(x - width / 2) {
                    fitted[middle] = if open >= width { fitted[middle] + 1 } else { 0 };
                }
            }
            rows_read += 1;
        }
    };
    let is_wall = |cell: Cell| {
        read_row(&mut fitted, cell.y + width / 2);
        fitted[cell.x as usize] < width
    };
    let mut wide = Grid::from_fn(grid.width(), grid.height(), grid.moves(), is_wall).expect("it has a grid's size");
    grid.cells().filter(|cell| grid.cost(*cell) > 1).for_each(|cell| _ = wide.set_cost(cell, grid.cost(cell)));
    wide
}

impl WideGrids {
    pub fn clearance<'a>(&'a self, grid: &'a Grid, up: Up, radius: f32) -> Clearance<'a> {
        let width = if radius <= 0.5 { 1 } else { (2.0 * radius).ceil() as i32 };
        let wide = usize::try_from(width - 2).ok().and_then(|index| self.0.get(index));
        Clearance { grid, cells: wide.map_or(grid, |wide| wide.get_or_init(|| widened(grid, width))), width, up }
    }

    /// Follows an edit of one cell of the grid.
    pub fn update(&mut self, grid: &Grid, edited: Cell) {
        for (wide, width) in self.0.iter_mut().zip(2..).filter_map(|(wide, width)| Some((wide.get_mut()?, width))) {
            for cell in square(edited, width / 2).filter(|cell| grid.contains(*cell)) {
                _ = wide.set_wall(cell, is_too_narrow(grid, cell, width));
            }
            _ = wide.set_cost(edited, grid.cost(edited));
        }
    }
}

impl Clearance<'_> {
    /// Where the body's centre is when it stands on a cell of a path.
    pub fn centre(&self, cell: Cell) -> Point {
        let shift = if self.width % 2 == 0 { 0.5 } else { 0.0 };
        [f64::from(cell.x) + shift, f64::from(cell.y) + shift]
    }

    /// How far from a point in a corner the nearest of those can be.
    pub fn slack(&self) -> f64 {
        if self.width == 1 { 0.0 } else { f64::from(self.width) * 0.71 }
    }

    /// How many rings of cells round a goal [`Self::approaches`] looks at.
    pub fn approach_rings(&self, within: f64) -> i32 {
        (within.max(self.slack()) + 0.5).min(WIDEST_APPROACH) as i32
    }

    /// The cells that can be reached and are near enough to the goal.
    pub fn approaches(self, from: Cell, goal: Vector, within: f64) -> impl Iterator<Item = Cell> {
        let near = move |cell: &Cell| {
            self.cells.connected(from, *cell)
                && is_within(self.grid, within.max(self.slack()), self.centre(*cell), self.up.flat(goal))
        };
        square(self.up.cell_of(goal), self.approach_rings(within)).filter(near)
    }

    /// The nearest cell that a body at this point can stand on, with no wall between.
    pub fn foothold(&self, point: Point) -> Option<Cell> {
        let own = Cell::containing(point);
        if self.width == 1 && !self.grid.is_wall(own) {
            return Some(own);
        }
        let is_free = |cell: &Cell| {
            !self.cells.is_wall(*cell) && (self.grid.is_wall(own) || self.grid.line_of_sight(point, self.centre(*cell)))
        };
        let gap = |cell: &Cell| distance(self.centre(*cell), point);
        square(own, self.width / 2 + 1).filter(is_free).min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }
}
