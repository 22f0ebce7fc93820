/// One word for each cell, all zero at the start of a search. Resetting takes as long as the last search, not the map.
#[derive(Default)]
pub struct CellMarks {
    pub words: Vec<u64>,
    /// Whoever makes a word non-zero lists it here.
    pub touched: Vec<u32>,
}

impl CellMarks {
    pub fn reset(&mut self, len: usize) {
        for index in self.touched.drain(..) {
            self.words[index as usize] = 0;
        }
        if self.words.len() < len {
            // Fresh zeroed memory is not resident until it is written, unlike a resized vector's.
            self.words = vec![0; len];
        }
    }

    /// For a search that needs only half a word for each cell, and so was reset with half the length.
    #[inline]
    pub fn half(&self, index: usize) -> u32 {
        (self.words[index / 2] >> (index % 2 * 32)) as u32
    }

    #[inline]
    pub fn set_half(&mut self, index: usize, half: u32) {
        self.set(index / 2, self.words[index / 2] ^ u64::from(self.half(index) ^ half) << (index % 2 * 32));
    }

    #[inline]
    pub fn set(&mut self, index: usize, word: u64) {
        if std::mem::replace(&mut self.words[index], word) == 0 {
            self.touched.push(index as u32);
        }
    }
}
