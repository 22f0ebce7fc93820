//! Grids, bodies and senses, as scripts see them.

use super::access::Methods;
use super::vm::{Lua, Slot};
use crate::error::Result;
use crate::world::World;

/// Functions under `ai`.
pub(super) const FUNCTIONS: Methods = &[];
pub(super) const AGENT_METHODS: Methods = &[];
pub(super) const WORLD_METHODS: Methods = &[];

/// What a scene keeps of its `grid`.
pub(super) enum SceneGrid {}

/// Reads a scene's `grid`.
pub(super) fn scene_grid(lua: Lua<'_>, slot: Slot) -> Result<SceneGrid> {
    Err(lua.mismatch(slot, "`grid`", "made by `ai.grid`"))
}

/// Gives a world the grid that its scene starts with.
pub(super) fn install(_world: &mut World, grid: &SceneGrid) -> Result<()> {
    match *grid {}
}
