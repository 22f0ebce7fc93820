//! A few hundred bytes from which a cell that differs can be named, however many cells the world has.
//!
//! Each cell falls into one bucket of each row, and the buckets of a row take ever smaller shares of the cells. So
//! whether one cell differs or a million, some bucket is likely to hold exactly one of them. A bucket sums each cell's
//! small checksum times its tag, so a lone difference is a small multiple of one tag, and trying every cell finds it.

use crate::base::digest::mix;
use crate::runtime::state::State;
use crate::save::{Cell, Difference, visit_cells};

const ROWS: usize = 3;
const LEVELS: usize = 20;
const BUCKETS: usize = ROWS * LEVELS * 2;
/// Sums are kept to five bytes.
const MASK: u64 = (1 << 40) - 1;
const CHECKSUMS: u64 = 1 << 10;
/// Taking out a cell that was found can leave another alone in its bucket.
const MOST_ROUNDS: usize = 4;

#[derive(Clone)]
pub struct Checksums([u64; BUCKETS]);

impl Default for Checksums {
    fn default() -> Self {
        Self([0; BUCKETS])
    }
}

#[inline]
fn buckets(cell: &Cell<'_>) -> [usize; ROWS] {
    let bits = mix(cell.id);
    std::array::from_fn(|row| {
        let own = bits >> (row * (LEVELS + 1));
        (row * LEVELS + ((own >> 1).trailing_zeros() as usize).min(LEVELS - 1)) * 2 + (own & 1) as usize
    })
}

/// Odd, so that it has an inverse.
#[inline]
fn tag(cell: &Cell<'_>) -> u64 {
    cell.id | 1
}

/// By Newton's method, which doubles the right bits with each pass.
fn inverse(odd: u64) -> u64 {
    (0..4).fold(odd, |guess: u64, _| guess.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(guess))))
}

impl Checksums {
    /// The world's hash and its sketch.
    pub fn of(state: &State) -> (u64, Self) {
        let (mut hash, mut checksums) = (0u64, Self::default());
        visit_cells(state, false, |cell| {
            if cell.digest.is_some() {
                hash = hash.wrapping_add(cell.weight());
                checksums.add(&cell, (cell.weight() % CHECKSUMS).wrapping_mul(tag(&cell)));
            }
        });
        (hash, checksums)
    }

    #[inline]
    fn add(&mut self, cell: &Cell<'_>, amount: u64) {
        buckets(cell).into_iter().for_each(|at| self.0[at] = self.0[at].wrapping_add(amount) & MASK);
    }

    pub fn changes_since(&self, earlier: &Self) -> Vec<(u8, [u8; 5])> {
        let changed = (0..BUCKETS).filter(|at| self.0[*at] != earlier.0[*at]);
        changed.map(|at| (at as u8, std::array::from_fn(|byte| (self.0[at] >> (8 * byte)) as u8))).collect()
    }

    pub fn update(&mut self, changes: &[(u8, [u8; 5])]) {
        for (at, bytes) in changes {
            if let Some(bucket) = self.0.get_mut(usize::from(*at)) {
                *bucket = bytes.iter().rev().fold(0, |sum, byte| sum << 8 | u64::from(*byte));
            }
        }
    }

    /// The first of the cells that can be shown to differ between this sketch's world and `state`.
    pub fn difference(&self, state: &State) -> Option<Difference> {
        let own = Self::of(state).1;
        let mut rest = Self(std::array::from_fn(|at| self.0[at].wrapping_sub(own.0[at]) & MASK));
        let mut found: Vec<Cell<'_>> = Vec::new();
        for _ in 0..MOST_ROUNDS {
            visit_cells(state, true, |cell| {
                let explains = |sum: &u64| {
                    let checksum = sum.wrapping_mul(inverse(tag(&cell))).wrapping_add(cell.weight() % CHECKSUMS);
                    *sum != 0 && checksum & MASK < CHECKSUMS
                };
                if let Some(sum) = buckets(&cell).map(|at| rest.0[at]).into_iter().find(explains) {
                    rest.add(&cell, sum.wrapping_neg());
                    found.push(cell);
                }
            });
        }
        Some(found.into_iter().min_by_key(Cell::rank)?.difference(state))
    }
}
