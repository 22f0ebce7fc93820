//! Passes a `&mut` from the code that calls a script to the native functions that the script calls.

use std::cell::Cell;
use std::ptr;

/// Names a type that may have a lifetime, for a [`Loan`].
pub trait Lendable {
    /// The type.
    type Of<'w>;
}

/// Holds a `&mut` while a closure runs.
pub struct Loan<L: Lendable>(Cell<*mut L::Of<'static>>);

// SAFETY: it is empty whenever it is not borrowed, and so whenever it can be moved.
unsafe impl<L: Lendable> Send for Loan<L> {}

impl<L: Lendable> Default for Loan<L> {
    fn default() -> Self {
        Self(Cell::new(ptr::null_mut()))
    }
}

/// Puts a pointer back, even when an error passes.
struct Restore<'a, T>(&'a Cell<*mut T>, *mut T);

impl<T> Drop for Restore<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.set(self.1);
    }
}

impl<L: Lendable> Loan<L> {
    /// Holds this value, or none, in place of any other while `body` runs.
    #[inline(always)]
    pub fn lend<T>(&self, value: Option<&mut L::Of<'_>>, body: impl FnOnce() -> T) -> T {
        let _outer =
            Restore(&self.0, self.0.replace(value.map_or(ptr::null_mut(), |value| ptr::from_mut(value).cast())));
        body()
    }

    /// Takes the value out while `body` runs.
    #[inline(always)]
    pub fn with<T>(&self, body: impl FnOnce(Option<&mut L::Of<'_>>) -> T) -> T {
        let taken = Restore(&self.0, self.0.replace(ptr::null_mut()));
        // SAFETY: `lend` is under way and holds the only other way to it. `body` must work for any lifetime, so it can
        // neither keep the reference nor store a shorter one in the value.
        body(unsafe { taken.1.as_mut() })
    }
}
