//! Slow and obvious answers to compare with, which use nothing but a grid's walls and costs.

use gumption_grid::{Cell, Grid, Moves};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

pub fn step_cost(grid: &Grid, from: Cell, to: Cell) -> Option<f64> {
    let corners = [from, to, Cell::new(from.x, to.y), Cell::new(to.x, from.y)];
    let length = match ((from.x - to.x).abs(), (from.y - to.y).abs()) {
        (1, 0) | (0, 1) => 1.0,
        (1, 1) if grid.moves() == Moves::Eight => std::f64::consts::SQRT_2,
        _ => return None,
    };
    corners.iter().all(|&cell| !grid.is_wall(cell)).then(|| length * f64::from(grid.cost(to)))
}

/// The cost of walking the cells, each step of which must be legal.
pub fn walk(grid: &Grid, cells: &[Cell]) -> f64 {
    cells.windows(2).map(|pair| step_cost(grid, pair[0], pair[1]).expect("an illegal step")).sum()
}

pub fn dijkstra(grid: &Grid, from: Cell) -> BTreeMap<Cell, f64> {
    let mut settled = BTreeMap::new();
    // The bits of positive floats sort as the floats do.
    let mut open = BinaryHeap::from_iter((!grid.is_wall(from)).then_some(Reverse((0, from))));
    while let Some(Reverse((bits, cell))) = open.pop() {
        if settled.contains_key(&cell) {
            continue;
        }
        settled.insert(cell, f64::from_bits(bits));
        for next in (0..9).map(|index| Cell::new(cell.x + index % 3 - 1, cell.y + index / 3 - 1)) {
            if let Some(cost) = step_cost(grid, cell, next).filter(|_| !settled.contains_key(&next)) {
                open.push(Reverse(((f64::from_bits(bits) + cost).to_bits(), next)));
            }
        }
    }
    settled
}

pub fn close(a: f64, b: f64) -> bool {
    (a - b).abs() < 1e-6
}
