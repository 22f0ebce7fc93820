//! What happened and why: the window for tests and tools.

mod events;
mod notices;
mod outline;
mod profile;
mod tuning;
mod why;

pub use outline::Behaviour;
pub use tuning::{Consideration, Dial, Factor, Score, Setting};
pub use why::Why;
