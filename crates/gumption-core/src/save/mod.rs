//! Snapshots, save files and reloads.
//!
//! - `cells` sees the world as named cells, for the hash and for `difference`.
//! - `reload`, `image` (the whole world) and `transfer` (one agent) are built on `migrate`.
//! - `wire` turns plain data into checked bytes, and `tickets` tells the game what a load means for its actions.

mod cells;
mod difference;
mod file;
mod image;
mod reload;
mod snapshot;
mod tickets;
mod transfer;
mod wire;

pub(crate) use cells::{Cell, visit_cells};
pub use difference::Difference;
pub use file::write_atomically;
pub use image::Image;
pub use tickets::Tickets;
pub use wire::Format;
pub(crate) use wire::append;
