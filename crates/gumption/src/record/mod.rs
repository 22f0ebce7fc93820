//! Repeats the game's inputs.
//!
//! `repeat` makes one call again. `recorder` writes inputs to a file together with their scripts and a `sketch` of the
//! world after each tick, and `replayer` reads that file.

#[cfg(feature = "lua")]
mod entry;
#[cfg(feature = "lua")]
mod recorder;
mod repeat;
#[cfg(feature = "lua")]
mod replayer;
#[cfg(feature = "lua")]
mod sketch;

#[cfg(feature = "lua")]
pub use replayer::{ReplayStep, Replayer};
