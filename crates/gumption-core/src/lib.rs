//! The brains, agents and world of Gumption. It knows no script language. Games use it through the `gumption` crate.
//!
//! ```
//! let mut world = gumption_core::World::new(7);
//! world.tick(0.5)?;
//! let save = world.save();
//! world.tick(0.5)?;
//! world.load(&save, gumption_core::Tickets::Restart)?;
//! assert_eq!(world.time(), 0.5);
//! # Ok::<(), gumption_core::Error>(())
//! ```
//!
//! The hidden modules are for Gumption's other crates, and change freely. Each uses only those before it.
#![forbid(unsafe_code)]

#[doc(hidden)]
pub mod base;

#[doc(hidden)]
pub mod expr;

#[doc(hidden)]
pub mod plan;

#[doc(hidden)]
#[allow(clippy::len_without_is_empty, reason = "public only to Gumption's other crates")]
pub mod runtime;

#[doc(hidden)]
pub mod format;

#[doc(hidden)]
pub mod compile;

#[doc(hidden)]
pub mod spatial;

#[doc(hidden)]
pub mod behaviours;

#[doc(hidden)]
pub mod world;

#[doc(hidden)]
pub mod save;

pub mod inspect;

#[doc(hidden)]
pub mod record;

pub use base::command::{Command, CommandKind, Ticket};
pub use base::diagnostic::{Diagnostic, Place, Severity};
pub use base::error::{Error, ErrorKind, Result};
pub use base::limits::Limits;
pub use base::memory::{Key, KeyType};
pub use base::report::{ExitReason, LogLine, ScriptError, TraceEvent};
pub use base::source::{Folder, MemorySource, Source};
pub use base::value::{Agent, ParseAgentError, Table, Type, Value, Vector};
pub use base::workers::Workers;
pub use inspect::why::Why;
pub use runtime::brain::Brain;
pub use runtime::state::Snapshot;
pub use runtime::update::HostCall;
pub use save::{Difference, Tickets, write_atomically};
pub use spatial::Sightline;
pub use world::World;
pub use world::migrate::{BrainChanges, Changes, Restart};
