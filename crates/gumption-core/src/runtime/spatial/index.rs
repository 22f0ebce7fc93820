//! Which bodies are where: a hash of squares of ground, kept apart by brain so that a search for beds meets no settler.
//!
//! The order within a square depends on history that is not saved, so whoever reads it must sort or not care.

use gumption_grid::Cell;

use super::{Point, cell_of};
use crate::base::value::{Agent, Vector};

/// A square is 2 to this power cells wide.
const SQUARE_BITS: u32 = 2;
const NOBODY: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Square {
    population: u32,
    x: i32,
    y: i32,
}

impl Square {
    fn of(population: usize, cell: Cell) -> Self {
        Self { population: population as u32, x: cell.x >> SQUARE_BITS, y: cell.y >> SQUARE_BITS }
    }
}

#[derive(Clone, Copy)]
struct IndexedBody {
    agent: Agent,
    position: Vector,
    square: Square,
    /// The seats before and after it in its chain.
    before: u32,
    after: u32,
}

#[derive(Clone, Default)]
pub struct Index {
    /// By index.
    entries: Vec<Option<IndexedBody>>,
    /// The first index of each chain. The length is 0 or a power of two.
    heads: Vec<u32>,
    len: usize,
    /// Every body has been entered, so only those whose vectors were written need another look.
    pub is_filled: bool,
    /// Bodies that are new, or that have tags and have changed cell, since `changes` last looked.
    pub stirred: Vec<Agent>,
}

impl Index {
    fn chain(&self, square: Square) -> usize {
        let key = (u64::from(square.x as u32) << 32 | u64::from(square.y as u32)) ^ u64::from(square.population) << 20;
        (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - self.heads.len().trailing_zeros())) as usize
    }

    fn entry(&mut self, index: u32) -> Option<&mut IndexedBody> {
        self.entries.get_mut(index as usize)?.as_mut()
    }

    fn link(&mut self, entry: IndexedBody) {
        let (index, chain) = (entry.agent.index(), self.chain(entry.square));
        let after = std::mem::replace(&mut self.heads[chain], index);
        if let Some(next) = self.entry(after) {
            next.before = index;
        }
        self.entries[index as usize] = Some(IndexedBody { before: NOBODY, after, ..entry });
    }

    pub fn remove(&mut self, agent: Agent) {
        let Some(IndexedBody { square, before, after, .. }) =
            self.entries.get_mut(agent.index() as usize).and_then(Option::take)
        else {
            return;
        };
        self.len -= 1;
        let chain = self.chain(square);
        match self.entry(before) {
            Some(previous) => previous.after = after,
            None => self.heads[chain] = after,
        }
        if let Some(next) = self.entry(after) {
            next.before = before;
        }
    }

    pub fn put(&mut self, agent: Agent, population: usize, position: Vector, has_tags: bool) {
        let (cell, index) = (cell_of(position), agent.index() as usize);
        let square = Square::of(population, cell);
        let known =
            self.entry(agent.index()).filter(|old| old.agent == agent && old.square.population == square.population);
        let old = known.map(|old| (cell_of(std::mem::replace(&mut old.position, position)), old.square));
        if old.is_none_or(|(old_cell, _)| has_tags && old_cell != cell) {
            self.stirred.push(agent);
        }
        if old.is_some_and(|(_, old_square)| old_square == square) {
            return;
        }
        self.remove(agent);
        self.len += 1;
        if self.entries.len() <= index {
            self.entries.resize(index + 1, None);
        }
        if self.heads.len() < self.len {
            self.grow();
        }
        self.link(IndexedBody { agent, position, square, before: NOBODY, after: NOBODY });
    }

    fn grow(&mut self) {
        self.heads = vec![NOBODY; (self.len * 2).next_power_of_two().max(64)];
        for index in 0..self.entries.len() {
            if let Some(entry) = self.entries[index] {
                self.link(entry);
            }
        }
    }

    /// The population's bodies in the squares within `reach` of a point, unless reading all its `rows` is quicker.
    pub fn around(
        &self,
        population: usize,
        point: Point,
        reach: f64,
        rows: usize,
    ) -> Option<impl Iterator<Item = (Agent, Vector)>> {
        let [low, high] = [-reach, reach].map(|by| Square::of(population, Cell::containing(point.map(|at| at + by))));
        let count = (f64::from(high.x - low.x) + 1.0) * (f64::from(high.y - low.y) + 1.0);
        // Looking a square up costs about as much as reading four rows.
        if count * 4.0 > rows as f64 || self.heads.is_empty() {
            return None;
        }
        let squares = (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| Square { x, y, ..low }));
        Some(squares.flat_map(|square| self.in_square(square)).map(|entry| (entry.agent, entry.position)))
    }

    fn in_square(&self, square: Square) -> impl Iterator<Item = &IndexedBody> {
        let at = |index: u32| self.entries.get(index as usize)?.as_ref();
        std::iter::successors(at(self.heads[self.chain(square)]), move |entry| at(entry.after))
            .filter(move |entry| entry.square == square)
    }
}
