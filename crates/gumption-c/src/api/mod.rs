//! The exported functions, in the header's order. Their comments become the header's.
//!
//! Safety argument: a caller keeps the header's contract, that each pointer is null or valid for its type and count
//! until the call returns. An `unsafe` block here without an argument of its own does nothing but hand such pointers to
//! `pointers` or to a `ValueReader`. Every body runs inside `guard`, so nothing unwinds into the caller.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks)]

// The blank lines keep rustfmt from sorting these.
mod worlds;

mod scripts;

mod agents;

mod memory;

mod columns;

mod signals;

mod callbacks;

mod space;

mod saves;

mod mesh;
mod reports;

mod inspector;
