//! Sets of facts as slices of words.

pub(super) fn words_for(count: usize) -> usize {
    count.div_ceil(64).max(1)
}

#[inline(always)]
pub(super) fn has(set: &[u64], bit: usize) -> bool {
    set[bit / 64] >> (bit % 64) & 1 != 0
}

#[inline(always)]
pub(super) fn put(set: &mut [u64], bit: usize, on: bool) {
    let word = &mut set[bit / 64];
    *word = *word & !(1 << (bit % 64)) | u64::from(on) << (bit % 64);
}

#[inline(always)]
pub(super) fn covers(set: &[u64], part: &[u64]) -> bool {
    part.iter().zip(set).all(|(part, set)| part & !set == 0)
}

/// Adds `more` to `set`, and calls `on_new` for each bit that was not there yet.
#[inline(always)]
pub(super) fn absorb(set: &mut [u64], more: &[u64], mut on_new: impl FnMut(usize)) {
    for (at, (word, more)) in set.iter_mut().zip(more).enumerate() {
        let mut new = more & !*word;
        *word |= new;
        while new != 0 {
            on_new(at * 64 + new.trailing_zeros() as usize);
            new &= new - 1;
        }
    }
}

/// Makes the list `count` copies of `item`, keeping its room.
#[inline(always)]
pub(super) fn refill<T: Clone>(list: &mut Vec<T>, count: usize, item: T) {
    list.clear();
    list.resize(count, item);
}
