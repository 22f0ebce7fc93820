//! A* from cell to cell, for four moves, unequal costs or several goals.

use super::SearchBudget;
use super::buckets::Buckets;
use super::marks::CellMarks;
use crate::step::{self, OFFSETS, STRAIGHT};
use crate::{Cell, Grid, Moves};

// A cell's mark is `(FAR - cost so far) << SHIFT` over these flags and the direction in which it was entered.
// A cheaper way thus has a greater mark, and any way beats the zero of a cell not yet seen.
const FAR: u64 = 1 << 58;
const SHIFT: u32 = 5;
const GOAL: u64 = 16;
const EXPANDED: u64 = 8;
const DIRECTION: u64 = 7;

/// With four moves every estimate is a whole number of steps, so a bucket holds equals. With eight it holds a narrow
/// band in no order: a cell may be expanded again, and the search ends only when the goal's bucket is empty.
#[inline]
fn bucket(moves: Moves, estimate: u64) -> u64 {
    match moves {
        Moves::Four => estimate / STRAIGHT,
        Moves::Eight => estimate / (STRAIGHT / 16),
    }
}

/// Up to this many goals steer the search each by itself; more steer it as one rectangle.
const MOST_BOUNDS: usize = 8;

#[derive(Default)]
pub struct AStar {
    open: Buckets,
    /// Top left and bottom right corners of rectangles that cover the goals.
    bounds: Vec<(Cell, Cell)>,
    /// The cheapest goal met so far.
    best: Option<(u64, Cell)>,
}

impl AStar {
    /// There must be a goal, and each must be reachable.
    pub fn start(&mut self, grid: &Grid, marks: &mut CellMarks, from: Cell, goals: impl Iterator<Item = Cell> + Clone) {
        self.best = None;
        self.bounds.clear();
        let apart = goals.clone().nth(MOST_BOUNDS).is_none();
        for goal in goals {
            marks.set(grid.index(goal), GOAL);
            match self.bounds.first_mut() {
                Some((low, high)) if !apart => {
                    *low = Cell::new(low.x.min(goal.x), low.y.min(goal.y));
                    *high = Cell::new(high.x.max(goal.x), high.y.max(goal.y));
                }
                _ => self.bounds.push((goal, goal)),
            }
        }
        marks.set(grid.index(from), FAR << SHIFT | marks.words[grid.index(from)]);

        let (moves, (least, most)) = (grid.moves(), grid.cost_range());
        let first = bucket(moves, to_bounds(&self.bounds, moves, from) * u64::from(least));
        self.open.reset(first, bucket(moves, (u64::from(least) + u64::from(most)) * step::DIAGONAL) + 1);
        self.open.push(first, from);
    }

    /// Searches until the budget is spent. Returns the goal once it is certain.
    pub fn advance(&mut self, grid: &Grid, marks: &mut CellMarks, budget: &mut SearchBudget) -> Option<Cell> {
        match (grid.moves(), grid.costs.is_empty()) {
            (Moves::Four, true) => self.steer::<4, false>(grid, marks, budget),
            (Moves::Four, false) => self.steer::<4, true>(grid, marks, budget),
            (Moves::Eight, true) => self.steer::<8, false>(grid, marks, budget),
            (Moves::Eight, false) => self.steer::<8, true>(grid, marks, budget),
        }
    }

    fn steer<const MOVES: usize, const COSTS: bool>(
        &mut self,
        grid: &Grid,
        marks: &mut CellMarks,
        budget: &mut SearchBudget,
    ) -> Option<Cell> {
        let moves = if MOVES == 4 { Moves::Four } else { Moves::Eight };
        let least = u64::from(grid.cost_range().0);
        let Self { open, bounds, best } = self;
        match bounds[..] {
            [(goal, same)] if goal == same => expand::<MOVES, COSTS>(grid, marks, budget, open, best, |cell| {
                step::span(moves, cell.x.abs_diff(goal.x), cell.y.abs_diff(goal.y)) * least
            }),
            _ => expand::<MOVES, COSTS>(grid, marks, budget, open, best, |cell| to_bounds(bounds, moves, cell) * least),
        }
    }
}

#[inline]
fn to_bounds(bounds: &[(Cell, Cell)], moves: Moves, cell: Cell) -> u64 {
    let gap = |at: i32, low: i32, high: i32| (low - at).max(at - high).max(0) as u32;
    let spans =
        bounds.iter().map(|(low, high)| step::span(moves, gap(cell.x, low.x, high.x), gap(cell.y, low.y, high.y)));
    spans.min().unwrap_or(0)
}

fn expand<const MOVES: usize, const COSTS: bool>(
    grid: &Grid,
    marks: &mut CellMarks,
    budget: &mut SearchBudget,
    open: &mut Buckets,
    best: &mut Option<(u64, Cell)>,
    remaining: impl Fn(Cell) -> u64,
) -> Option<Cell> {
    let moves = if MOVES == 4 { Moves::Four } else { Moves::Eight };
    let strides = OFFSETS.map(|(dx, dy)| dy as isize * grid.pitch() as isize + dx as isize);
    let mut last_bucket = best.map_or(u64::MAX, |(cost, _)| bucket(moves, cost));
    while budget.remains() {
        let Some(cell) = open.pop(last_bucket) else { return best.map(|(_, goal)| goal) };
        let index = grid.index(cell);
        let mark = marks.words[index];
        if mark & EXPANDED != 0 {
            continue;
        }
        marks.words[index] = mark | EXPANDED;
        budget.spent += 1;
        let so_far = FAR - (mark >> SHIFT);
        if best.is_some_and(|(cost, _)| so_far + remaining(cell) >= cost) {
            continue;
        }
        if mark & GOAL != 0 {
            if MOVES == 4 {
                return Some(cell);
            }
            (*best, last_bucket) = (Some((so_far, cell)), bucket(moves, so_far));
            continue;
        }

        // Whether a step improves on a neighbour cannot be predicted, so find all that do without branching.
        let mut offers = [0; 8];
        let mut improved = 0;
        for direction in 0..MOVES {
            let next = index.wrapping_add_signed(strides[direction]);
            let cost = if COSTS { u64::from(grid.costs[next]) } else { 1 };
            offers[direction] = (FAR - so_far - cost * step::length(direction)) << SHIFT;
            improved |= u8::from(offers[direction] > marks.words[next]) << direction;
        }
        for direction in step::each(improved & step::EXITS[grid.walls.neighbourhood(cell)]) {
            let (next, offer) = (index.wrapping_add_signed(strides[direction]), offers[direction]);
            marks.set(next, offer | marks.words[next] & GOAL | direction as u64);
            let next = step::travel(cell, direction, 1);
            open.push(bucket(moves, FAR - (offer >> SHIFT) + remaining(next)), next);
        }
    }
    None
}

/// The cells from the start to a goal that [`AStar::advance`] returned.
pub fn trace(grid: &Grid, marks: &CellMarks, goal: Cell) -> Vec<Cell> {
    let backwards = std::iter::successors(Some(goal), |&cell| {
        let mark = marks.words[grid.index(cell)];
        (mark >> SHIFT != FAR).then(|| step::travel(cell, (mark & DIRECTION) as usize, -1))
    });
    let mut cells = Vec::with_capacity(backwards.clone().count());
    cells.extend(backwards);
    cells.reverse();
    cells
}
