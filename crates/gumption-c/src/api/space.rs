//! The grid, bodies and senses.

use std::ffi::c_char;

use gumption::grid::{Cell, Grid, Moves};
use gumption::{Agent, Vector};

use crate::handles::{self, GumptionAgent, GumptionWorld};
use crate::pointers::{Array, Out, OutList, bytes, text};
use crate::registry::with;
use crate::session::WorldData;
use crate::status::{CallError, GumptionStatus, Result};
use crate::value::{GumptionValue, GumptionVector};

/// The map that bodies walk on. A cell's centre is at its whole coordinates.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct GumptionGrid {
    /// Row by row: 0 for a wall, or else what entering the cell costs a path.
    pub cells: *const u8,
    /// In cells, each from 1 to 8192.
    pub width: u32,
    pub height: u32,
    /// 4 or 8.
    pub moves: u32,
}

unsafe fn place(pointer: *const GumptionVector, name: &str) -> Result<Vector> {
    Ok(unsafe { Array::new(pointer, 1, name) }?.get(0).into())
}

fn grid_of(width: u32, height: u32, moves: Moves, cells: &[u8]) -> Result<Grid> {
    let is_wall = |cell: Cell| cells.get(cell.y as usize * width as usize + cell.x as usize) == Some(&0);
    let mut grid = Grid::from_fn(width, height, moves, is_wall).map_err(CallError::invalid)?;
    for (cell, cost) in grid.cells().zip(cells).filter(|(_, cost)| **cost > 1) {
        grid.set_cost(cell, *cost).map_err(CallError::invalid)?;
    }
    Ok(grid)
}

/// Gives the world a grid, with `cells` as in GumptionGrid, or null for open ground. A size of 0 by 0 takes any grid
/// or mesh away.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_set_grid(
    world: GumptionWorld,
    width: u32,
    height: u32,
    moves: u32,
    cells: *const u8,
) -> GumptionStatus {
    with(world, |session| {
        let moves =
            Moves::from_count(moves).ok_or_else(|| CallError::invalid(format!("`moves` is 4 or 8, not {moves}")))?;
        // A size that `grid_of` will refuse says nothing about the caller's memory.
        let is_readable = !cells.is_null() && width.max(height) <= Grid::MAX_SIDE;
        let cells = unsafe { bytes(cells, if is_readable { (width * height) as usize } else { 0 }, "cells") }?;
        session.world.set_grid(((width, height) != (0, 0)).then(|| grid_of(width, height, moves, cells)).transpose()?);
        Ok(())
    })
}

/// Makes a cell a wall with 0, or else open at that cost. `0,0` is the top left.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_set_cell(world: GumptionWorld, x: i32, y: i32, cost: u8) -> GumptionStatus {
    with(world, |session| {
        if cost > 0 {
            session.world.set_cost(Cell::new(x, y), cost)?;
        }
        Ok(session.world.set_wall(Cell::new(x, y), cost == 0)?)
    })
}

/// Lends a copy of the grid, or null if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_grid(world: GumptionWorld, grid: *mut *const GumptionGrid) -> GumptionStatus {
    with(world, |WorldData { world, arenas, .. }| {
        let (out, arena) = (unsafe { Out::new(grid, "grid") }?, arenas.renew("grid"));
        out.put(world.grid().map_or(std::ptr::null(), |grid| {
            let (width, height, moves) = (grid.width(), grid.height(), grid.moves().count());
            let costs = grid.cells().map(|cell| if grid.is_wall(cell) { 0 } else { grid.cost(cell) });
            arena.one(GumptionGrid {
                cells: arena.counted((width * height) as usize, costs).as_ptr(),
                width,
                height,
                moves,
            })
        }));
        Ok(())
    })
}

/// With `by_game`, moves and turns reach the game as commands even if there is a grid. Without one they always do.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_set_game_movement(world: GumptionWorld, by_game: bool) -> GumptionStatus {
    with(world, |session| {
        session.world.set_game_movement(by_game);
        Ok(())
    })
}

/// Lends the points that the agent has still to walk to: the centres of a grid's cells, or the corners on a mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_path(
    world: GumptionWorld,
    agent: GumptionAgent,
    cells: *mut *const GumptionVector,
    count: *mut usize,
) -> GumptionStatus {
    with(world, |WorldData { world, arenas, .. }| {
        let (cells, agent) = (unsafe { OutList::new(cells, "cells", count, "count") }?, handles::agent(agent)?);
        world.brain_of(agent)?;
        let points: Vec<Vector> = world.waypoints(agent).collect();
        cells.put(arenas.renew("path").list(points.into_iter().map(GumptionVector::from)));
        Ok(())
    })
}

/// Lends the bodies within `radius` cells that have one of the tags, nearest first. With no tags, all bodies count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_nearby(
    world: GumptionWorld,
    position: *const GumptionVector,
    radius: f64,
    tags: *const *const c_char,
    tag_count: usize,
    agents: *mut *const GumptionAgent,
    count: *mut usize,
) -> GumptionStatus {
    with(world, |WorldData { world, arenas, .. }| {
        let (position, agents) =
            unsafe { (place(position, "position")?, OutList::new(agents, "agents", count, "count")?) };
        let tags: Result<Vec<&str>> =
            unsafe { Array::new(tags, tag_count, "tags")?.iter().map(|tag| text(tag, "tags")).collect() };
        let found: Vec<Agent> = world.nearby(position, radius, &tags?)?.collect();
        agents.put(arenas.renew("nearby").list(found.into_iter().map(Agent::to_bits)));
        Ok(())
    })
}

/// Sends a message to each body within `radius` cells whose brain listens.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_broadcast_within(
    world: GumptionWorld,
    position: *const GumptionVector,
    radius: f64,
    name: *const c_char,
    data: *const GumptionValue,
) -> GumptionStatus {
    with(world, |session| {
        let (position, name) = unsafe { (place(position, "position")?, text(name, "name")?) };
        let data = unsafe { session.reader().read(data, "data") }?;
        Ok(session.world.broadcast_within(position, radius, name, data)?)
    })
}

/// Makes a sound that carries `loudness` cells across open ground. Bodies hear it at the end of the next tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_noise(
    world: GumptionWorld,
    position: *const GumptionVector,
    loudness: f64,
    name: *const c_char,
) -> GumptionStatus {
    with(world, |session| {
        let (position, name) = unsafe { (place(position, "position")?, text(name, "name")?) };
        Ok(session.world.noise(position, loudness, name)?)
    })
}
