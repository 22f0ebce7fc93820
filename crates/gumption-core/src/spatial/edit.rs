//! Carries out the changes that a game makes to the space.

use std::sync::Arc;

use gumption_grid::{Cell, Grid, GridError};

use super::changes::MOST_CHANGES;
use super::trigger;
use crate::base::error::{Error, Result};
use crate::format::Edit;
use crate::runtime::spatial::{Job, Space};
use crate::runtime::state::State;

pub(crate) fn apply_edit(state: &mut State, edit: Edit) -> Result<()> {
    let is_heeded = !state.space.facts.followers.is_empty() || state.widest_radius().is_some();
    match edit {
        Edit::Grid(map) => {
            state.space.map = map;
            set_off_again(state);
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

fn refused(error: GridError) -> Error {
    Error::invalid(error.to_string())
}

impl Space {
    /// The grid, or an error that says how to get one.
    pub fn expect_grid(&self) -> Result<&Grid> {
        self.grid().ok_or_else(|| Error::invalid("the world has no grid; give the scene a `grid`, or call `set_grid`"))
    }

    fn grid_with(&self, cell: Cell) -> Result<&Grid> {
        let grid = self.expect_grid()?;
        grid.check(cell).map(|_| grid).map_err(refused)
    }

    fn edit_cell(
        &mut self,
        cell: Cell,
        (is_easier, is_heeded): (bool, bool),
        edit: impl FnOnce(&mut Grid) -> Result<bool, GridError>,
    ) -> Result<()> {
        let Some(map) = self.map.as_mut().map(Arc::make_mut) else { return Ok(()) };
        map.edit(cell, edit).map_err(refused)?;
        if self.facts.edits.len() <= MOST_CHANGES && is_heeded {
            self.facts.edits.push((cell, is_easier));
        }
        Ok(())
    }
}
