//! A game-AI runtime: Lua brains from state machines, behaviour trees, utility and planning.

// Without a script language nothing makes definitions, so the compiler for them goes unused.
#![cfg_attr(not(feature = "lua"), allow(dead_code, unused_imports))]

mod brain;
mod decide;
mod diagnostic;
mod error;
mod expr;
mod limits;
mod memory;
mod plan;
mod save;
#[cfg(feature = "lua")]
mod script;
mod simd;
mod source;
mod space;
mod trace;
mod value;
mod world;

pub use brain::Brain;
pub use decide::Reason;
pub use diagnostic::{Diagnostic, Place, Severity};
pub use error::{Error, ErrorKind, Result};
/// Grid maps, level files and path search.
pub use gumption_grid as grid;
pub use limits::Limits;
pub use memory::{Key, KeyType};
pub use save::{BrainChanges, Changes, Difference, Input, Restart, Snapshot, Tickets, write_atomically};
#[cfg(feature = "lua")]
pub use save::{Replayer, Step};
#[cfg(feature = "lua")]
pub use script::{Finding, Scene, Scripts, TestOutcome, Tool};
pub use source::{Folder, MemorySource, Source};
pub use space::{Cone, Sightline, Sound};
pub use trace::{BehaviourProfile, BrainProfile, TraceEvent, Why};
pub use value::{Agent, Table, Type, Value, Vector};
pub use world::{Command, CommandKind, HostCall, LogLine, ScriptError, Ticket, Workers, World};

/// What inspectors and editors need besides the calls on [`Brain`] and [`World`]. A game needs none of it.
pub mod inspect {
    pub use crate::trace::{Behaviour, Consideration, Dial, Message, Notice, Score, Setting};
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
