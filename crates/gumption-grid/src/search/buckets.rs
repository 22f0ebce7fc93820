//! A priority queue for keys that never fall and rise only a little at a time: a ring of stacks, one for each key.

use crate::Cell;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct BucketEntry {
    x: u16,
    y: u16,
    below: u32,
}

#[derive(Clone, Default)]
pub struct Buckets {
    tops: Vec<u32>,
    /// One pool for all stacks, so that a warm queue never allocates whichever keys it meets.
    entries: Vec<BucketEntry>,
    free: u32,
    len: usize,
    key: u64,
}

impl Buckets {
    /// Empties the queue. Keys start at `first`, and none may be pushed more than `rise` above the last one popped.
    pub fn reset(&mut self, first: u64, rise: u64) {
        self.tops.clear();
        self.tops.resize((rise as usize + 1).next_power_of_two(), NONE);
        self.entries.clear();
        (self.free, self.len, self.key) = (NONE, 0, first);
    }

    #[inline]
    pub fn push(&mut self, key: u64, cell: Cell) {
        debug_assert!(key - self.key < self.tops.len() as u64);
        let bucket = key as usize & (self.tops.len() - 1);
        let entry = BucketEntry { x: cell.x as u16, y: cell.y as u16, below: self.tops[bucket] };
        if let Some(slot) = self.entries.get_mut(self.free as usize) {
            self.tops[bucket] = self.free;
            self.free = std::mem::replace(slot, entry).below;
        } else {
            self.tops[bucket] = self.entries.len() as u32;
            self.entries.push(entry);
        }
        self.len += 1;
    }

    /// The cell pushed last among those of the least key, unless that key is over `limit`.
    #[inline]
    pub fn pop(&mut self, limit: u64) -> Option<Cell> {
        while self.len > 0 && self.key <= limit {
            let bucket = self.key as usize & (self.tops.len() - 1);
            let top = self.tops[bucket];
            if let Some(entry) = self.entries.get_mut(top as usize) {
                self.tops[bucket] = std::mem::replace(&mut entry.below, self.free);
                self.free = top;
                self.len -= 1;
                return Some(Cell::new(entry.x.into(), entry.y.into()));
            }
            self.key += 1;
        }
        None
    }
}
