//! Carries out the changes that a game makes to the space.

use std::sync::Arc;

use gumption_grid::{Cell, Grid, GridError};
use gumption_mesh::{NavMesh, Up};

use super::changes::MOST_CHANGES;
use super::trigger;
use crate::base::error::{Error, Result};
use crate::format::Edit;
use crate::runtime::spatial::{Ground, Index, Job, Map, Space};
use crate::runtime::state::State;

pub(crate) fn apply_edit(state: &mut State, edit: Edit) -> Result<()> {
    let is_heeded = !state.space.facts.followers.is_empty() || state.widest_radius().is_some();
    state.space.edits += u64::from(!matches!(edit, Edit::Noise { .. } | Edit::Broadcast { .. }));
    match edit {
        Edit::Grid(grid) => replace_ground(state, grid.map(Map::Grid), state.space.facts.up),
        Edit::Mesh(mesh) => replace_ground(state, Some(Map::Mesh(mesh)), state.space.facts.up),
        Edit::Up(up) if up == state.space.up() => state.space.facts.up = up,
        Edit::Up(_) if state.space.map.as_ref().and_then(Map::mesh).is_some() => {
            return Err(Error::invalid("the world's mesh has the other axis up; make the mesh with this `up` instead"));
        }
        Edit::Up(up) => replace_ground(state, state.space.map.clone(), up),
        Edit::Area { name, is_open, cost } => {
            state.space.expect_mesh()?;
            if let Some(Map::Mesh(map)) = &mut state.space.map
                && Arc::make_mut(map).set_area(&name, is_open, cost).map_err(refused)?
            {
                if is_heeded && state.space.facts.edits.is_empty() {
                    state.space.facts.edits.push(Default::default());
                }
                trigger::release_all(state);
            }
        }
        Edit::Wall { cell, is_wall: wall } if state.space.grid_with(cell)?.is_wall(cell) != wall => {
            state.space.edit_cell(cell, (!wall, is_heeded), |grid| grid.set_wall(cell, wall))?;
            trigger::release_all(state);
        }
        Edit::Cost { cell, cost } if state.space.grid_with(cell)?.cost(cell) != cost => {
            let is_easier = cost < state.space.grid_with(cell)?.cost(cell);
            state.space.edit_cell(cell, (is_easier, is_heeded), |grid| grid.set_cost(cell, cost))?;
        }
        Edit::GameMoves(game_moves) if state.space.facts.game_moves != game_moves => {
            state.space.facts.game_moves = game_moves;
            set_off_again(state);
        }
        Edit::Wall { .. } | Edit::Cost { .. } | Edit::GameMoves(_) => {}
        Edit::GameSees(game_sees) => state.space.facts.game_sees = game_sees,
        Edit::Noise { position, loudness, name } => state.make_noise(None, position, loudness, name)?,
        Edit::Broadcast { around, radius, name, data } => {
            state.broadcast_within((around, radius), None, &name, &data.0)?
        }
    }
    Ok(())
}

fn replace_ground(state: &mut State, map: Option<Map>, up: Up) {
    let before = state.space.up();
    (state.space.map, state.space.facts.up) = (map, up);
    if state.space.up() != before {
        state.space.index = Index::default();
    }
    state.prepare_ground();
    set_off_again(state);
}

/// A leaf that finds its move gone asks for it again.
fn set_off_again(state: &mut State) {
    let facts = &mut state.space.facts;
    facts.followers.clear();
    facts.facings.clear();
    facts.queue.clear();
    facts.edits.clear();
    facts.jobs.iter_mut().for_each(Job::clear);
    trigger::release_all(state);
    state.disturb_all();
    state.wake_all();
}

fn refused(error: impl ToString) -> Error {
    Error::invalid(error.to_string())
}

impl Space {
    /// The ground, or an error that says how to get some.
    pub fn expect_ground(&self) -> Result<Ground<'_>> {
        self.ground()
            .ok_or_else(|| Error::invalid("the world has no grid; give the scene a `grid`, or call `set_grid`"))
    }

    fn expect_mesh(&self) -> Result<&NavMesh> {
        self.map
            .as_ref()
            .and_then(Map::mesh)
            .ok_or_else(|| Error::invalid("only a mesh has areas, and the world has none"))
    }

    fn grid_with(&self, cell: Cell) -> Result<&Grid> {
        self.expect_ground()?;
        let grid = self
            .grid()
            .ok_or_else(|| Error::invalid("a mesh has no cells to edit; give it an area, and call `set_area`"))?;
        grid.check(cell).map(|_| grid).map_err(refused)
    }

    fn edit_cell(
        &mut self,
        cell: Cell,
        (is_easier, is_heeded): (bool, bool),
        edit: impl FnOnce(&mut Grid) -> Result<bool, GridError>,
    ) -> Result<()> {
        let Some(Map::Grid(map)) = &mut self.map else { return Ok(()) };
        Arc::make_mut(map).edit(cell, edit).map_err(refused)?;
        if self.facts.edits.len() <= MOST_CHANGES && is_heeded {
            self.facts.edits.push((cell, is_easier));
        }
        Ok(())
    }
}
