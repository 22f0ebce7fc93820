//! Repeats the game's inputs.
//!
//! `repeat` makes one call again. `recorder` writes inputs to a file together with their scripts and `checksums` of the
//! world after each tick. Reading one takes a script language, so the `gumption` crate does that.

pub mod checksums;
mod entries;
mod recorder;
mod repeat;
