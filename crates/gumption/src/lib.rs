//! A game-AI runtime: Lua brains from state machines, behaviour trees, utility and planning.
//!
//! The game loads a [`Brain`] from [`Scripts`], spawns agents in a [`World`], writes their memory, ticks, and carries
//! out their [`Command`]s.
//!
//! ```
//! use gumption::{MemorySource, Scripts, World};
//!
//! let text = r#"return ai.brain { name = "guard", memory = { health = 100 },
//!   run = { when = "health < 20", run = ai.act("flee") } }"#;
//! let guard = Scripts::new(MemorySource::new().with("guard.lua", text)).brain("guard.lua")?;
//!
//! let mut world = World::new(7);
//! let agent = world.spawn(&guard)?;
//! world.set_value(agent, "health", 10)?;
//! world.tick(1.0 / 60.0)?;
//! assert_eq!(&*world.drain_commands().next().unwrap().name, "flee");
//! # Ok::<(), gumption::Error>(())
//! ```

mod replayer;

#[doc(inline)]
pub use gumption_core::{
    Agent, Brain, BrainChanges, Changes, Command, CommandKind, Diagnostic, Difference, Error, ErrorKind, ExitReason,
    Folder, HostCall, Key, KeyType, Limits, LogLine, MemorySource, ParseAgentError, Place, Restart, Result,
    ScriptError, Severity, Sightline, Snapshot, Source, Table, Ticket, Tickets, TraceEvent, Type, Value, Vector, Why,
    Workers, World, inspect, write_atomically,
};
/// Grid maps, level files and path search.
pub use gumption_grid as grid;
#[doc(hidden)]
pub use gumption_lua::with_ast;
#[doc(inline)]
pub use gumption_lua::{Finding, Scene, Scripts, TestOutcome, Tool, debug};
pub use gumption_mesh::Up;
pub use replayer::{ReplayStep, Replayer};

/// Navigation meshes: baking, geometry files and path search.
pub mod mesh {
    #[doc(inline)]
    pub use gumption_mesh::{Area, Geometry, Link, MeshError, MeshOptions, MeshSearch, NavMesh};
}

/// The version of this library, as in `1.2.3`.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/rust.md")]
#[doc = include_str!("../../../docs/saves.md")]
struct Manual;
