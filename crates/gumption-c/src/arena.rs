//! Memory that the library lends to the caller.

use std::ffi::c_char;

use bumpalo::Bump;

/// One arena for each function that lends memory, so that a result lasts until the same function is called again.
#[derive(Default)]
pub(crate) struct Arenas(Vec<(&'static str, Arena)>);

impl Arenas {
    /// Ends what the function lent before. Its arguments must have been copied by now, for they may lie there.
    pub fn renew(&mut self, function: &'static str) -> &Arena {
        let index = self.0.iter().position(|(name, _)| *name == function).unwrap_or_else(|| {
            self.0.push((function, Arena::default()));
            self.0.len() - 1
        });
        self.0[index].1.renew()
    }
}

/// It keeps its room, so a steady game does not allocate here.
#[derive(Default)]
pub(crate) struct Arena(Bump);

impl Arena {
    pub fn renew(&mut self) -> &Self {
        self.0.reset();
        self
    }

    pub fn one<T: Copy>(&self, value: T) -> *const T {
        self.0.alloc(value)
    }

    pub fn list<T: Copy>(&self, items: impl ExactSizeIterator<Item = T>) -> &[T] {
        self.0.alloc_slice_fill_iter(items)
    }

    /// For items whose number is known although the iterator does not tell it.
    pub fn counted<T: Copy>(&self, count: usize, mut items: impl Iterator<Item = T>) -> &[T] {
        self.0.alloc_slice_fill_with(count, |_| items.next().expect("the items were counted"))
    }

    pub fn text(&self, text: &str) -> *const c_char {
        let copy = self.0.alloc_slice_fill_copy(text.len() + 1, 0);
        copy[..text.len()].copy_from_slice(text.as_bytes());
        copy.as_ptr().cast()
    }
}
