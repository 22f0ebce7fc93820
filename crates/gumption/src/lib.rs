//! A game-AI runtime: Lua brains from state machines, behaviour trees, utility and planning.

// Without a script language nothing makes definitions, so the compiler for them goes unused.
#![cfg_attr(not(feature = "lua"), allow(dead_code, unused_imports))]

mod brain;
mod command;
mod compile;
mod decide;
mod diagnostic;
mod digest;
mod error;
mod expr;
mod function;
mod language;
mod limits;
mod lint;
mod memory;
mod migrate;
mod packed;
mod places;
mod plan;
mod record;
mod report;
mod save;
#[cfg(feature = "lua")]
mod script;
mod simd;
mod source;
mod space;
mod state;
mod trace;
mod value;
mod walk;
mod workers;
mod world;

pub use brain::Brain;
pub use command::{Command, CommandKind, Ticket};
pub use diagnostic::{Diagnostic, Place, Severity};
pub use error::{Error, ErrorKind, Result};
/// Grid maps, level files and path search.
pub use gumption_grid as grid;
pub use limits::Limits;
pub use memory::{Key, KeyType};
pub use migrate::{BrainChanges, Changes, Restart};
#[cfg(feature = "lua")]
pub use record::{ReplayStep, Replayer};
pub use report::{ExitReason, LogLine, ScriptError, TraceEvent};
pub use save::{Difference, Tickets, write_atomically};
#[cfg(feature = "lua")]
pub use script::{Finding, Scene, Scripts, TestOutcome, Tool};
pub use source::{Folder, MemorySource, Source};
pub use space::Sightline;
pub use state::Snapshot;
pub use trace::Why;
pub use value::{Agent, ParseAgentError, Table, Type, Value, Vector};
pub use walk::HostCall;
pub use workers::Workers;
pub use world::World;

/// The version of this library, as in `1.2.3`.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What inspectors and editors need besides the calls on [`Brain`] and [`World`]. A game needs none of it.
pub mod inspect {
    pub use crate::report::{Message, Notice};
    pub use crate::space::Cone;
    pub use crate::trace::{Behaviour, Consideration, Dial, Factor, Score, Setting};
    pub use crate::walk::{BehaviourProfile, BrainProfile};
    pub use crate::world::{Input, Sound};
}

/// Breakpoints and stepping for Lua functions. `gumption-inspector` builds its debug adapter on this.
#[cfg(feature = "lua")]
pub mod debug {
    pub use crate::script::debug::{Contents, Debugger, Frame, FrameKind, Resume, Stop, StopReason, Variable};
}

#[cfg(all(doctest, feature = "lua"))]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;
