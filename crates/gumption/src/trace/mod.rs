//! What happened and why: the window for tests and tools.

mod events;
mod notices;
mod outline;
mod profile;
mod tuning;
mod why;

pub use events::TraceEvent;
pub use notices::{Message, Notice};
pub use outline::Behaviour;
pub(crate) use profile::Profiler;
pub use profile::{BehaviourProfile, BrainProfile};
pub use tuning::{Consideration, Dial, Score, Setting};
pub use why::Why;
