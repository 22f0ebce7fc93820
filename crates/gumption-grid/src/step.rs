//! The eight directions, and distances as integers so that every platform orders them alike.

use crate::{Cell, Moves};

/// The length of a straight step. `DIAGONAL / STRAIGHT` is a convergent of √2, so two sums of steps compare as their
/// real lengths do unless they differ by some 470,000 diagonals. The dearest path on the largest grid is under 2⁵⁴.
pub const STRAIGHT: u64 = 470_832;
pub const DIAGONAL: u64 = 665_857;

/// Directions 0 to 3 are east, south, west and north. Direction `4 + d` lies between `d` and `(d + 1) % 4`.
pub const OFFSETS: [(i32, i32); 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

pub const fn length(direction: usize) -> u64 {
    if direction < 4 { STRAIGHT } else { DIAGONAL }
}

pub const fn opposite(direction: usize) -> usize {
    direction ^ 2
}

#[inline]
pub fn travel(cell: Cell, direction: usize, steps: i32) -> Cell {
    let (dx, dy) = OFFSETS[direction];
    cell.offset(dx * steps, dy * steps)
}

/// The shortest way across `dx` by `dy` open cells.
#[inline]
pub fn span(moves: Moves, dx: u32, dy: u32) -> u64 {
    match moves {
        Moves::Four => u64::from(dx + dy) * STRAIGHT,
        Moves::Eight => u64::from(dx.max(dy)) * STRAIGHT + u64::from(dx.min(dy)) * (DIAGONAL - STRAIGHT),
    }
}

/// The directions in a set that has one bit for each.
#[inline]
pub fn each(mut set: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        (set != 0).then(|| {
            let direction = set.trailing_zeros() as usize;
            set &= set - 1;
            direction
        })
    })
}

/// Whether a 3 × 3 neighbourhood, one bit a wall in reading order, is open at an offset from its middle.
pub const fn is_open(neighbourhood: usize, dx: i32, dy: i32) -> bool {
    neighbourhood >> (3 * (dy + 1) + dx + 1) & 1 == 0
}

/// For each neighbourhood, the set of steps out of its middle that cut no corner.
pub const EXITS: [u8; 512] = {
    let mut table = [0; 512];
    let mut entry = 0;
    while entry < 512 * 8 {
        let (around, direction) = (entry / 8, entry % 8);
        let (dx, dy) = OFFSETS[direction];
        if is_open(around, dx, dy) && is_open(around, dx, 0) && is_open(around, 0, dy) {
            table[around] |= 1 << direction;
        }
        entry += 1;
    }
    table
};
