//! One search that answers for many cells near each other, going on only as far as each needs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::step::{self, STRAIGHT};
use crate::{Cell, Grid};

/// Marks are kept in squares that are 2 to this power cells wide, so that memory follows what is searched.
const PAGE_BITS: i32 = 3;
const PAGE_MASK: i32 = (1 << PAGE_BITS) - 1;
const NO_PAGE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct FloodMark {
    /// 0 once it is settled.
    cost: u64,
    length: u64,
}

/// A* towards a rectangle, inside which it spreads evenly.
#[doc(hidden)]
#[derive(Debug, Default)]
pub struct Flood {
    /// For each square of the grid, in reading order.
    page_numbers: Vec<u32>,
    pitch: usize,
    /// With the square that each is for.
    pages: Vec<(usize, [FloodMark; 1 << (2 * PAGE_BITS)])>,
    /// The total, the estimate in whole cells, and the cell.
    open: BinaryHeap<Reverse<(u64, u32, [u16; 2])>>,
    aim: [Cell; 2],
}

impl Flood {
    /// Drops the last search, and begins one for cells in the rectangle with these corners. `from` must be on the grid.
    pub fn start(&mut self, grid: &Grid, from: Cell, aim: [Cell; 2]) {
        self.pages.drain(..).for_each(|(square, _)| self.page_numbers[square] = NO_PAGE);
        self.pitch = (grid.width() >> PAGE_BITS) as usize + 1;
        self.page_numbers.resize(self.pitch * ((grid.height() >> PAGE_BITS) as usize + 1), NO_PAGE);
        self.open.clear();
        self.aim = aim;
        self.offer(grid, from, FloodMark { cost: 1, length: 0 });
    }

    #[inline]
    fn mark(&mut self, cell: Cell) -> &mut FloodMark {
        let square = (cell.y >> PAGE_BITS) as usize * self.pitch + (cell.x >> PAGE_BITS) as usize;
        if self.page_numbers[square] == NO_PAGE {
            self.page_numbers[square] = self.pages.len() as u32;
            self.pages.push((square, [FloodMark { cost: u64::MAX, length: 0 }; _]));
        }
        &mut self.pages[self.page_numbers[square] as usize].1
            [((cell.y & PAGE_MASK) << PAGE_BITS | cell.x & PAGE_MASK) as usize]
    }

    #[inline]
    fn offer(&mut self, grid: &Grid, cell: Cell, offered: FloodMark) {
        let mark = self.mark(cell);
        if offered.cost < mark.cost {
            *mark = offered;
            let [low, high] = self.aim;
            let gap = |at: i32, low: i32, high: i32| at.abs_diff(at.max(low).min(high));
            let estimate = step::span(grid.moves(), gap(cell.x, low.x, high.x), gap(cell.y, low.y, high.y));
            self.open.push(Reverse((
                offered.cost + estimate,
                (estimate / STRAIGHT) as u32,
                [cell.x as u16, cell.y as u16],
            )));
        }
    }

    /// The length of the cheapest path to a cell of the rectangle, and the work that this call took. There is no length
    /// without a path, and may be none above `most`. The cell must be on the grid.
    pub fn length_to(&mut self, grid: &Grid, goal: Cell, most: f64) -> (Option<f64>, u64) {
        let (dearest, mut work) = (((most + 1.0) * f64::from(grid.cost_range().1) * STRAIGHT as f64) as u64, 0);
        while self.mark(goal).cost != 0 {
            let Some(&Reverse((_, _, [x, y]))) = self.open.peek().filter(|next| next.0.0 <= dearest) else {
                return (None, work);
            };
            self.open.pop();
            let cell = Cell::new(x.into(), y.into());
            let mark = self.mark(cell);
            let (cost, length) = (std::mem::take(&mut mark.cost), mark.length);
            work += u64::from(cost != 0);
            for direction in step::each(if cost == 0 { 0 } else { grid.exits(cell) }) {
                let (next, step) = (step::travel(cell, direction, 1), step::length(direction));
                self.offer(
                    grid,
                    next,
                    FloodMark { cost: cost + u64::from(grid.cost(next)) * step, length: length + step },
                );
            }
        }
        (Some(self.mark(goal).length as f64 / STRAIGHT as f64), work)
    }
}
