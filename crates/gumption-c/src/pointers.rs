//! Every read and write through a caller's pointer.
//!
//! Safety argument: the header's contract is that a pointer is null, or valid for its type and count until the call
//! returns. The `unsafe` functions here rest on that alone. They refuse null and sizes that cannot be real, need no
//! alignment, and make no `&mut`, so arguments may overlap. What they give must not outlive the call.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char};
use std::marker::PhantomData;

use crate::status::{CallError, Result};

fn null(name: &str) -> CallError {
    CallError::invalid(format!("`{name}` is null"))
}

pub(crate) fn utf8<'a>(bytes: &'a [u8], name: &str) -> Result<&'a str> {
    let refuse = |cause: std::str::Utf8Error| format!("`{name}` is not UTF-8 at byte {}", cause.valid_up_to());
    std::str::from_utf8(bytes).map_err(|cause| CallError::invalid(refuse(cause)))
}

/// Text that ends with a zero byte.
pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    if pointer.is_null() {
        return Err(null(name));
    }
    // SAFETY: see the module's argument.
    utf8(unsafe { CStr::from_ptr(pointer) }.to_bytes(), name)
}

pub(crate) unsafe fn optional_text<'a>(pointer: *const c_char, name: &str) -> Result<Option<&'a str>> {
    // SAFETY: see the module's argument.
    (!pointer.is_null()).then(|| unsafe { text(pointer, name) }).transpose()
}

pub(crate) unsafe fn bytes<'a>(pointer: *const u8, length: usize, name: &str) -> Result<&'a [u8]> {
    // SAFETY: see the module's argument. `Array::new` has refused null and impossible lengths.
    unsafe {
        Array::new(pointer, length, name)?;
        Ok(if length == 0 { &[] } else { std::slice::from_raw_parts(pointer, length) })
    }
}

/// A struct that begins with its own size as a `u32`. Fields that an older caller lacks are zero, and those of a newer
/// caller must be. All zeroes must be a valid `T`.
pub(crate) unsafe fn growing<T>(pointer: *const T, least: usize, name: &str) -> Result<T> {
    const MOST: usize = 4096;
    // SAFETY: see the module's argument. No more is copied than either side holds.
    unsafe {
        let size = Array::new(pointer.cast::<u32>(), 1, name)?.get(0) as usize;
        if !(least..=MOST).contains(&size) {
            return Err(CallError::invalid(format!("`{name}->size` is {size}; set it to the struct's `sizeof`")));
        }
        let (known, newer) = bytes(pointer.cast(), size, name)?.split_at(size.min(size_of::<T>()));
        if newer.iter().any(|byte| *byte != 0) {
            let text = format!("`{name}` sets a field that this release of the library does not have");
            return Err(CallError::new(crate::status::GUMPTION_ERROR_UNSUPPORTED, text));
        }
        let mut whole = std::mem::zeroed::<T>();
        known.as_ptr().copy_to_nonoverlapping((&raw mut whole).cast(), known.len());
        Ok(whole)
    }
}

/// The caller's elements, a stride apart. Any bits must be a valid `T`.
#[derive(Clone, Copy)]
pub(crate) struct Array<T> {
    start: *const u8,
    count: usize,
    stride: usize,
    holds: PhantomData<T>,
}

impl<T: Copy> Array<T> {
    /// Elements that lie side by side. With none, the pointer may be null.
    pub unsafe fn new(start: *const T, count: usize, name: &str) -> Result<Self> {
        // SAFETY: the same contract.
        unsafe { Self::strided(start, count, size_of::<T>(), name) }
    }

    pub unsafe fn strided(start: *const T, count: usize, stride: usize, name: &str) -> Result<Self> {
        if start.is_null() && count > 0 {
            return Err(null(name));
        }
        if stride < size_of::<T>() {
            let size = size_of::<T>();
            return Err(CallError::invalid(format!("`stride` is {stride}, but one of `{name}` takes {size} bytes")));
        }
        if count.checked_mul(stride).is_none_or(|size| size > isize::MAX as usize) {
            return Err(CallError::invalid(format!("`{name}` cannot have {count} elements of {stride} bytes")));
        }
        Ok(Self { start: start.cast(), count, stride, holds: PhantomData })
    }

    pub fn get(self, index: usize) -> T {
        assert!(index < self.count);
        // SAFETY: in bounds, and the constructor's caller vouched for the memory.
        unsafe { self.start.add(index * self.stride).cast::<T>().read_unaligned() }
    }

    pub fn iter(self) -> impl ExactSizeIterator<Item = T> {
        (0..self.count).map(move |index| self.get(index))
    }
}

/// The caller's room for elements, a stride apart.
pub(crate) struct OutArray<T>(Array<T>);

impl<T: Copy> OutArray<T> {
    pub unsafe fn strided(start: *mut T, count: usize, stride: usize, name: &str) -> Result<Self> {
        // SAFETY: the same contract.
        unsafe { Array::strided(start, count, stride, name) }.map(Self)
    }

    pub fn fill(self, values: impl Iterator<Item = T>) {
        let Array { start, count, stride, .. } = self.0;
        for (index, value) in values.take(count).enumerate() {
            // SAFETY: in bounds, and the constructor's caller vouched for the memory, which it gave as `*mut`.
            unsafe { start.add(index * stride).cast::<T>().cast_mut().write_unaligned(value) };
        }
    }
}

/// Where a result goes. It is checked before the work and written after it, so a failed call writes nothing.
pub(crate) struct Out<T>(*mut T);

impl<T: Copy> Out<T> {
    pub unsafe fn new(pointer: *mut T, name: &str) -> Result<Self> {
        if pointer.is_null() { Err(null(name)) } else { Ok(Self(pointer)) }
    }

    /// For a result that the caller may decline with null.
    pub unsafe fn optional(pointer: *mut T) -> Self {
        Self(pointer)
    }

    pub fn put(self, value: T) {
        if !self.0.is_null() {
            // SAFETY: the constructor's caller vouched for the memory.
            unsafe { self.0.write_unaligned(value) };
        }
    }
}

/// Where a list that the library owns goes: its address and its length.
pub(crate) struct OutList<T>(Out<*const T>, Out<usize>);

impl<T> OutList<T> {
    pub unsafe fn new(list: *mut *const T, name: &str, count: *mut usize, count_name: &str) -> Result<Self> {
        // SAFETY: the same contract.
        unsafe { Ok(Self(Out::new(list, name)?, Out::new(count, count_name)?)) }
    }

    pub fn put(self, list: &[T]) {
        self.0.put(list.as_ptr());
        self.1.put(list.len());
    }
}

/// The `user` pointer of a callback, which the library only hands back.
#[derive(Clone, Copy)]
pub(crate) struct User(usize);

impl User {
    pub fn new(pointer: *mut std::ffi::c_void) -> Self {
        Self(pointer.expose_provenance())
    }

    pub fn pointer(self) -> *mut std::ffi::c_void {
        std::ptr::with_exposed_provenance_mut(self.0)
    }
}
