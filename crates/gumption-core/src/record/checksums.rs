//! A few hundred bytes from which the parts that differ can be named, however many parts the world has.
//!
//! Each part falls into one bucket of each row, and the buckets of a row take ever smaller shares of the parts. So
//! whether one part differs or a million, some bucket is likely to hold exactly one of them. A bucket sums each part's
//! small checksum times its tag, so a lone difference is a small multiple of one tag, and trying every part finds it.

use crate::base::digest::mix;
use crate::runtime::state::State;
use crate::save::{Difference, PartKind, SPACE, StatePart, visit_parts};

const ROWS: usize = 3;
const LEVELS: usize = 20;
const BUCKETS: usize = ROWS * LEVELS * 2;
/// The bits by which a sum is longer than a checksum. They make it unlikely that a wrong part explains a sum.
const SPARE_BITS: usize = 30;
/// Taking out a part that was found can leave another alone in its bucket.
const MOST_ROUNDS: usize = 8;

#[derive(Clone)]
pub struct Checksums {
    sums: [u64; BUCKETS],
    /// Version 1 had shorter sums, and another digest of the space.
    is_version1: bool,
}

#[inline]
fn buckets(part: &StatePart<'_>) -> [usize; ROWS] {
    let bits = mix(part.id);
    std::array::from_fn(|row| {
        let own = bits >> (row * (LEVELS + 1));
        (row * LEVELS + ((own >> 1).trailing_zeros() as usize).min(LEVELS - 1)) * 2 + (own & 1) as usize
    })
}

/// Odd, so that it has an inverse.
#[inline]
fn tag(part: &StatePart<'_>) -> u64 {
    part.id | 1
}

/// By Newton's method, which doubles the right bits with each pass.
fn inverse(odd: u64) -> u64 {
    (0..4).fold(odd, |guess: u64, _| guess.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(guess))))
}

impl Default for Checksums {
    fn default() -> Self {
        Self::new(false)
    }
}

impl Checksums {
    pub fn new(is_version1: bool) -> Self {
        Self { sums: [0; BUCKETS], is_version1 }
    }

    /// The bytes of a sum.
    fn width(&self) -> usize {
        if self.is_version1 { 5 } else { 6 }
    }

    /// Of a sum and of a checksum.
    fn masks(&self) -> [u64; 2] {
        [0, SPARE_BITS].map(|spare| (1 << (8 * self.width() - spare)) - 1)
    }

    /// The world's hash and its checksums.
    pub fn of(state: &State, is_version1: bool) -> (u64, Self) {
        let (mut hash, mut checksums) = (0u64, Self::new(is_version1));
        let [sum_mask, checksum_mask] = checksums.masks();
        visit_parts(state, false, |part| {
            hash = hash.wrapping_add(part.weight());
            if part.digest.is_some() {
                checksums.add(&part, (part.weight() & checksum_mask).wrapping_mul(tag(&part)), sum_mask);
            }
        });
        (hash, checksums)
    }

    #[inline]
    fn add(&mut self, part: &StatePart<'_>, amount: u64, mask: u64) {
        buckets(part).into_iter().for_each(|at| self.sums[at] = self.sums[at].wrapping_add(amount) & mask);
    }

    /// The index and the sum of each bucket that has changed.
    pub fn changes_since(&self, earlier: &Self) -> Vec<u8> {
        let changed = (0..BUCKETS).filter(|at| self.sums[*at] != earlier.sums[*at]);
        changed
            .flat_map(|at| (self.sums[at] << 8 | at as u64).to_le_bytes().into_iter().take(1 + self.width()))
            .collect()
    }

    pub fn update(&mut self, changes: &[u8]) {
        for change in changes.chunks_exact(1 + self.width()) {
            if let Some(bucket) = self.sums.get_mut(usize::from(change[0])) {
                *bucket = change[1..].iter().rev().fold(0, |sum, byte| sum << 8 | u64::from(*byte));
            }
        }
    }

    /// How `state`, which has another hash, differs from the world of these checksums.
    pub fn difference(&self, state: &State) -> Option<Difference> {
        let (mut rest, [sum_mask, checksum_mask]) = (Self::of(state, self.is_version1).1, self.masks());
        rest.sums = std::array::from_fn(|at| self.sums[at].wrapping_sub(rest.sums[at]) & sum_mask);
        let mut found: Vec<StatePart<'_>> = Vec::new();
        for _ in 0..MOST_ROUNDS {
            let known = found.len();
            visit_parts(state, true, |part| {
                let explains = |sum: &u64| {
                    let checksum = || sum.wrapping_mul(inverse(tag(&part))).wrapping_add(part.weight() & checksum_mask);
                    *sum != 0 && checksum() & sum_mask <= checksum_mask
                };
                if let Some(sum) = buckets(&part).map(|at| rest.sums[at]).into_iter().find(explains) {
                    rest.add(&part, sum.wrapping_neg(), sum_mask);
                    found.push(part);
                }
            });
            if found.len() == known || rest.sums == [0; BUCKETS] {
                break;
            }
        }
        let is_complete = rest.sums == [0; BUCKETS];
        found.retain(|one| !(self.is_version1 && matches!(one.kind, PartKind::Other(SPACE))));
        match found.into_iter().min_by_key(StatePart::rank) {
            Some(first) => Some(Difference { is_first: is_complete, ..first.difference(state) }),
            None if is_complete && self.is_version1 => None,
            None => Some(Difference { is_first: false, ..Difference::in_world(state.ticks, "the world's hash") }),
        }
    }
}
