//! Luau: the only module that knows Lua.
//!
//! - `vm` holds the state, its budgets and all raw calls. The rest is safe code over its `Lua`.
//! - Loading: `modules` finds files, `files` and `rewrite` compile them, `ai` and `define` turn their tables into
//!   definitions with the places that `origin` noted, and `freeze` seals what they hold.
//! - Running: `callback` enters a function, `proxy`, `access`, `home` and `lending` serve memory, and `agent_methods`
//!   serves `self:...`. `shortcut` runs simple functions without Luau.
//! - The game's side: `world_methods` and its extensions, `scene` and `testing`.
//! - Tools: `check` and `debug`.

mod access;
mod agent_methods;
mod ai;
mod arguments;
mod callback;
mod check;
mod data;
pub mod debug;
mod define;
mod expect;
mod files;
mod freeze;
mod guards;
mod handle;
mod home;
mod lending;
mod library;
mod modules;
mod origin;
mod proxy;
mod rewrite;
mod scene;
mod scripts;
mod shortcut;
mod store;
mod testing;
mod vm;
mod world_methods;
mod world_saves;
mod world_space;

pub use check::Finding;
pub use scene::{Scene, Tool};
pub use scripts::Scripts;
pub use testing::TestOutcome;
