//! Snapshots, save files and reloads.
//!
//! - `parts` sees the world as named parts, for the hash and for `difference`.
//! - `reload`, `world` (the whole of it) and `transfer` (one agent) are built on `migrate`.
//! - `tickets` tells the game what a load means for its actions.

mod difference;
mod file;
mod parts;
mod reload;
mod snapshot;
mod tickets;
mod transfer;
mod world;

pub use difference::Difference;
pub use file::write_atomically;
pub(crate) use file::{replace, unwritable};
pub(crate) use parts::{PartKind, SPACE, StatePart, visit_parts};
pub use tickets::Tickets;
