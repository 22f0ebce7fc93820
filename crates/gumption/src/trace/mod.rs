//! What happened and why: the window for tests and tools.

mod events;
mod profile;
mod why;

pub use events::TraceEvent;
pub(crate) use profile::Profiler;
pub use profile::{BehaviourProfile, BrainProfile};
pub use why::Why;
