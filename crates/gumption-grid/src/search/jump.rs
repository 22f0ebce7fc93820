//! Jump point search: A* with a binary heap, over only the cells where a shortest path may have to turn.
//!
//! Of equal paths it follows those that take their diagonal steps first. Straight lines are scanned a block of bits at
//! a time, and the cells of a diagonal are not queued, only the turns that can be seen from them.

use super::SearchBudget;
use super::marks::CellMarks;
use crate::bits::{BLOCK, BLOCK_MASK};
use crate::step::{self, DIAGONAL, EXITS, OFFSETS, STRAIGHT, is_open};
use crate::walls::WallView;
use crate::{Cell, Grid, Moves};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A diagonal is queued again after this many steps. That bounds the work between two looks at the budget, and spares
/// the scanning of open ground that leads away from the goal.
const LONGEST_DIAGONAL: i32 = 32;

/// The direction in which the start counts as entered.
const NOWHERE: usize = 8;

/// By direction of entry and neighbourhood, the directions that no other path covers as well.
static ONWARD: [[u8; 512]; 9] = {
    let mut table = [EXITS; 9];
    let mut entry = 0;
    while entry < 8 * 512 {
        let (entered, around) = (entry / 512, entry % 512);
        let (left, right) = ((entered + 3) % 4, (entered + 1) % 4);
        let mut onward = 1 << entered;
        if entered >= 4 {
            onward |= 1 << (entered - 4) | 1 << right;
        } else {
            let (dx, dy) = OFFSETS[entered];
            if !is_open(around, OFFSETS[left].0 - dx, OFFSETS[left].1 - dy) {
                onward |= 1 << left | 1 << (4 + left);
            }
            if !is_open(around, OFFSETS[right].0 - dx, OFFSETS[right].1 - dy) {
                onward |= 1 << right | 1 << (4 + entered);
            }
        }
        table[entered][around] &= onward;
        entry += 1;
    }
    table
};

/// One way to reach a cell: from the parent diagonally, then straight. A cell's mark is 1 more than the number of the
/// best way.
#[derive(Clone, Copy)]
struct JumpNode {
    cost: u64,
    x: u16,
    y: u16,
    parent: u32,
    entered: u8,
}

impl JumpNode {
    fn cell(self) -> Cell {
        Cell::new(self.x.into(), self.y.into())
    }
}

#[derive(Default)]
pub struct JumpSearch {
    nodes: Vec<JumpNode>,
    /// The estimate, over the node's number inverted so that the newest of equals comes first.
    open: BinaryHeap<Reverse<u128>>,
    goal: Cell,
    reached: u32,
}

/// Scans in one direction.
#[derive(Clone, Copy)]
struct Ray<'a> {
    view: &'a WallView,
    /// The bit of the cell next to the one scanned from.
    next: usize,
    goal: usize,
}

impl<'a> Ray<'a> {
    #[inline]
    fn new(grid: &'a Grid, direction: usize, from: Cell, goal: Cell) -> Self {
        let view = &grid.walls.views[direction];
        Self { view, next: view.position(from) + 1, goal: view.position(goal) }
    }

    #[inline]
    fn is_blocked(&self) -> bool {
        self.view.walls.get(self.next)
    }

    /// The steps to the goal or the next turn, unless a wall comes first.
    #[inline(always)]
    fn cast(&self, work: &mut u64) -> Option<i32> {
        let mut at = self.next;
        loop {
            *work += 1;
            let walls = self.view.walls.block(at);
            let mut stops = self.view.turns.block(at);
            if self.goal.wrapping_sub(at) < BLOCK {
                stops |= 1 << (self.goal - at);
            }
            let before_wall = (walls ^ walls.wrapping_sub(1)) & BLOCK_MASK;
            if stops & before_wall != 0 {
                return Some((at - self.next) as i32 + stops.trailing_zeros() as i32 + 1);
            }
            if walls & BLOCK_MASK != 0 {
                return None;
            }
            at += BLOCK;
        }
    }
}

impl JumpSearch {
    /// The goal must be reachable.
    pub fn start(&mut self, grid: &Grid, marks: &mut CellMarks, from: Cell, goal: Cell) {
        self.nodes.clear();
        self.open.clear();
        self.goal = goal;
        self.offer(grid, marks, from, 0, 0, NOWHERE);
    }

    /// Searches until the budget is spent. Returns the goal once it is certain.
    pub fn advance(&mut self, grid: &Grid, marks: &mut CellMarks, budget: &mut SearchBudget) -> Option<Cell> {
        while budget.remains() {
            let Reverse(key) = self.open.pop()?;
            let number = !(key as u32);
            let node = self.nodes[number as usize];
            let cell = node.cell();
            let so_far = node.cost;
            if number + 1 != marks.half(grid.index(cell)) {
                continue;
            }
            let mut scans = 0;
            if cell == self.goal {
                self.reached = number;
                budget.spent += 1;
                return Some(cell);
            }
            let onward = ONWARD[usize::from(node.entered)][grid.walls.neighbourhood(cell)];
            for direction in step::each(onward & 0x0f) {
                if let Some(steps) = Ray::new(grid, direction, cell, self.goal).cast(&mut scans) {
                    let turn = step::travel(cell, direction, steps);
                    self.offer(grid, marks, turn, so_far + steps as u64 * STRAIGHT, number, direction);
                }
            }
            for direction in step::each(onward & 0xf0) {
                scans += self.follow_diagonal(grid, marks, number, so_far, direction);
            }
            // Eight block scans take about as long as expanding a cell in A*.
            budget.spent += 2 + scans / 8;
        }
        None
    }

    /// Offers the turns seen from a diagonal whose first step is legal. Returns how many blocks were scanned.
    #[inline]
    fn follow_diagonal(
        &mut self,
        grid: &Grid,
        marks: &mut CellMarks,
        parent: u32,
        so_far: u64,
        direction: usize,
    ) -> u64 {
        let from = self.nodes[parent as usize].cell();
        let (dx, dy) = OFFSETS[direction];
        let sides = [direction - 4, (direction + 1) % 4];
        let mut rays = sides.map(|side| Ray::new(grid, side, from, self.goal));
        let strides = rays.map(|ray| ray.view.stride(dx, dy));
        let mut scans = 0;
        for taken in 1..=LONGEST_DIAGONAL {
            for side in 0..2 {
                rays[side].next = rays[side].next.wrapping_add_signed(strides[side]);
            }
            if rays[0].view.walls.get(rays[0].next - 1) {
                break;
            }
            let (cell, cost) = (from.offset(dx * taken, dy * taken), so_far + taken as u64 * DIAGONAL);
            if taken == LONGEST_DIAGONAL || rays[0].next - 1 == rays[0].goal {
                self.offer(grid, marks, cell, cost, parent, direction);
                break;
            }
            for side in 0..2 {
                if let Some(steps) = rays[side].cast(&mut scans) {
                    let turn = step::travel(cell, sides[side], steps);
                    self.offer(grid, marks, turn, cost + steps as u64 * STRAIGHT, parent, sides[side]);
                }
            }
            if rays[0].is_blocked() || rays[1].is_blocked() {
                break;
            }
        }
        scans
    }

    #[inline]
    fn offer(&mut self, grid: &Grid, marks: &mut CellMarks, cell: Cell, cost: u64, parent: u32, entered: usize) {
        let index = grid.index(cell);
        if marks.half(index).checked_sub(1).is_none_or(|best| cost < self.nodes[best as usize].cost) {
            let number = self.nodes.len() as u32;
            marks.set_half(index, number + 1);
            self.nodes.push(JumpNode { cost, x: cell.x as u16, y: cell.y as u16, parent, entered: entered as u8 });
            self.open.push(Reverse(u128::from(cost + self.remaining(cell)) << 64 | u128::from(!number)));
        }
    }

    #[inline]
    fn remaining(&self, cell: Cell) -> u64 {
        step::span(Moves::Eight, cell.x.abs_diff(self.goal.x), cell.y.abs_diff(self.goal.y))
    }

    /// The cells from the start to the goal once it is reached, and how many of the steps are diagonal.
    pub fn trace(&self) -> (Vec<Cell>, usize) {
        let nodes = std::iter::successors(Some(self.reached), |&number| Some(self.nodes[number as usize].parent));
        let legs = nodes.take_while(|&number| number != 0).map(|number| {
            let node = self.nodes[number as usize];
            let from = self.nodes[node.parent as usize].cell();
            (from, node.cell().x - from.x, node.cell().y - from.y)
        });
        let mut end = 1 + legs.clone().map(|(_, dx, dy)| dx.abs().max(dy.abs()) as usize).sum::<usize>();
        let mut cells = vec![self.nodes[0].cell(); end];
        let mut diagonals = 0;
        for (from, dx, dy) in legs {
            let start = end - dx.abs().max(dy.abs()) as usize;
            for (cell, taken) in cells[start..end].iter_mut().zip(1..) {
                *cell = from.offset(dx.max(-taken).min(taken), dy.max(-taken).min(taken));
            }
            diagonals += dx.abs().min(dy.abs()) as usize;
            end = start;
        }
        (cells, diagonals)
    }
}
