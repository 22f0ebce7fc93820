//! Luau: the only module that knows Lua.
//!
//! - `vm` holds the state, its budgets and all raw calls. The rest is safe code over its `Lua`, and keeps what it needs
//!   in the `store`. Luau calls back, so these two know the modules that they serve.
//! - The globals: `library` gathers `guards`, `maths`, `show`, `ai` and the rest, with the help of `natives`.
//! - Loading: `modules` finds `files`, `compile` and `rewrite` make functions of them, `ai` and `define` turn their
//!   tables into definitions with the places that `origin` noted, and `freeze` seals what they hold.
//! - Running: `callback` enters a function. `access` leads from a handle to `methods`, or to `proxy`, `keys`, `home` and
//!   `lending` for memory. `shortcut` runs simple functions without Luau.
//! - The game's side: `scripts`, `scene`, `testing`, and `world_methods` with its extensions.
//! - Tools: `check`, `debug` and `provenance`.

mod access;
mod agent_methods;
mod ai;
mod arguments;
mod callback;
mod check;
mod compile;
mod data;
pub mod debug;
mod define;
mod expect;
mod files;
mod freeze;
mod guards;
mod handle;
mod home;
mod keys;
mod lending;
mod library;
mod maths;
mod methods;
mod modules;
mod natives;
mod origin;
mod provenance;
mod proxy;
mod rewrite;
mod scene;
mod scene_script;
mod scripts;
mod shortcut;
mod show;
mod site;
mod store;
mod syntax;
mod testing;
mod vm;
mod world_methods;
mod world_saves;
mod world_space;

pub use check::Finding;
pub use scene::Scene;
pub use scene_script::Tool;
pub use scripts::Scripts;
pub use testing::TestOutcome;
