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
//! The modules other than `inspect` are for Gumption's other crates, and change freely. Each uses only those before it.
#![forbid(unsafe_code)]
#![allow(missing_docs, clippy::len_without_is_empty, reason = "most is public only to Gumption's other crates")]

pub mod base;

pub mod expr;

pub mod plan;

pub mod runtime;

pub mod format;

pub mod compile;

pub mod spatial;

pub mod behaviours;

pub mod world;

pub mod save;

pub mod inspect;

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
