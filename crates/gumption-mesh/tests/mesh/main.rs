//! Meshes through the crate's own API. How bodies walk on them is tested from Lua.

mod files;
mod levels;
