//! Snapshots, save files and reloads.
//!
//! - `cells` sees the world as named cells, for the hash and for `difference`.
//! - `shape` names what a brain keeps, `row` is one agent as plain data, and `mapping` carries a row from one shape to
//!   another. `reload`, `image` (the whole world) and `transfer` (one agent) are all built on those three.
//! - `wire` turns plain data into checked bytes, and `tickets` tells the game what a load means for its actions.
//! - `record` notes the game's inputs and repeats them.

mod cells;
mod changes;
mod difference;
mod digest;
mod file;
mod image;
mod mapping;
mod record;
mod reload;
mod row;
mod shape;
mod snapshot;
mod tickets;
mod transfer;
mod wire;

pub use changes::{BrainChanges, Changes, Restart};
pub use difference::Difference;
pub(crate) use digest::of_value as digest;
pub use file::write_atomically;
pub use record::Input;
pub(crate) use record::{Call, Journal, SceneCall, Tape};
#[cfg(feature = "lua")]
pub use record::{Replayer, Step};
pub(crate) use reload::change_brains;
pub use snapshot::Snapshot;
pub use tickets::Tickets;
pub(crate) use wire::Packed;

#[cfg(all(doctest, feature = "lua"))]
#[doc = include_str!("../../../../docs/saves.md")]
struct Manual;
