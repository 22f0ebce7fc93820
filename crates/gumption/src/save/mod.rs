//! Snapshots, save files and reloads.

mod cells;
mod digest;

use crate::world::World;

/// Moves the agents that asked for it to their new brains.
pub(crate) fn change_brains(world: &mut World) {
    world.state.becoming.clear();
}
