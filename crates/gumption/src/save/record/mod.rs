//! The game's inputs, kept so that they can be repeated.
//!
//! `journal` notes each call as an [`Input`], and `input` repeats one. `recorder` writes inputs to a file together
//! with their scripts and a `sketch` of the world after each tick, and `replayer` reads that file.

#[cfg(feature = "lua")]
mod entry;
mod input;
mod journal;
#[cfg(feature = "lua")]
mod recorder;
#[cfg(feature = "lua")]
mod replayer;
#[cfg(feature = "lua")]
mod sketch;

pub use input::Input;
pub(crate) use input::{Call, SceneCall};
pub(crate) use journal::{Journal, Tape};
#[cfg(feature = "lua")]
pub use replayer::{Replayer, Step};
