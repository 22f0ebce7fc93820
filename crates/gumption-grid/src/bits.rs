//! A long row of bits that can be read a block at a time from any position.

/// How many bits one read gives: an unaligned word, less the shift within its first byte.
pub const BLOCK: usize = 56;
pub const BLOCK_MASK: u64 = (1 << BLOCK) - 1;

#[derive(Clone)]
pub struct Bits(Vec<u8>);

impl Bits {
    /// At least `len` bits, with slack so that a block can be read at the last.
    pub fn filled(len: usize, value: bool) -> Self {
        Self(vec![if value { 0xff } else { 0 }; len / 8 + 9])
    }

    #[inline]
    pub fn get(&self, at: usize) -> bool {
        self.0[at / 8] >> (at % 8) & 1 != 0
    }

    #[inline]
    pub fn flip(&mut self, at: usize) {
        self.0[at / 8] ^= 1 << (at % 8);
    }

    pub fn set_byte(&mut self, index: usize, value: u8) {
        self.0[index] = value;
    }

    /// The bits from `at` on, lowest first. The first [`BLOCK`] are exact; later ones may read as zero.
    #[inline]
    pub fn block(&self, at: usize) -> u64 {
        let mut bytes = [0; 8];
        bytes.copy_from_slice(&self.0[at / 8..at / 8 + 8]);
        u64::from_le_bytes(bytes) >> (at % 8)
    }

    /// How many zeros lie from `at` to the next one, which must exist.
    #[inline]
    pub fn zeros_from(&self, at: usize) -> usize {
        let mut skipped = 0;
        loop {
            let block = self.block(at + skipped);
            if block != 0 {
                return skipped + block.trailing_zeros() as usize;
            }
            skipped += BLOCK;
        }
    }

    /// How many ones lie from `at` to the next zero, counting no further than `limit`.
    #[inline]
    pub fn ones_from(&self, at: usize, limit: usize) -> usize {
        let mut skipped = 0;
        while skipped < limit {
            let zeros = !self.block(at + skipped) & BLOCK_MASK;
            if zeros != 0 {
                return limit.min(skipped + zeros.trailing_zeros() as usize);
            }
            skipped += BLOCK;
        }
        limit
    }
}
