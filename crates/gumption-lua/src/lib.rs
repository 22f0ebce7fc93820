//! Loads Gumption's brains and scenes from Lua, and runs their functions. Games use it through the `gumption` crate.
//!
//! ```
//! use gumption_core::{MemorySource, World};
//!
//! let text = r#"return ai.brain { name = "clock", memory = { age = 0 }, on_update = function(self, dt) self.age += dt end }"#;
//! let clock = gumption_lua::Scripts::new(MemorySource::new().with("clock.lua", text)).brain("clock.lua")?;
//! let mut world = World::new(7);
//! let agent = world.spawn(&clock)?;
//! world.tick(0.5)?;
//! assert_eq!(world.value(agent, "age")?, 0.5.into());
//! # Ok::<(), gumption_core::Error>(())
//! ```
#![forbid(unsafe_code)]

mod bind;
mod check;
pub mod debug;
mod load;
mod lower;
mod provenance;
mod scene;
mod script;
mod scripts;
mod store;
mod vm;

pub use gumption_check::Finding;
#[doc(hidden)]
pub use load::syntax::with_ast;
pub use scene::Scene;
pub use scene::scene_script::Tool;
pub use scene::testing::TestOutcome;
pub use scripts::Scripts;
