//! The parts of a world that are needed to walk any agent out of turn.

use std::mem::take;

use super::{Output, Reach, Walk};
use crate::state::{Address, State};
use crate::workers::Workers;

/// What the stages of a tick work on: a world without the game's side of it.
pub(crate) struct Theatre<'a> {
    pub state: &'a mut State,
    pub out: &'a mut Output,
    pub workers: Option<&'a dyn Workers>,
}

impl Theatre<'_> {
    /// Walks one agent outside its turn. It is woken, since the walk knows nothing of what it was waiting for.
    pub fn walk<R>(&mut self, at: Address, action: impl FnOnce(&mut Walk<'_>) -> R) -> R {
        let breed = self.state.populations[at.population].breed.clone();
        let mut block = take(self.state.block_mut(at));
        self.out.evaluated.clear(0);
        let mut walk = Walk::new(&breed, &mut block, (at.population, at.block), Reach::Whole(self.state), self.out);
        walk.begin(at.lane, 0.0);
        let result = action(&mut walk);
        walk.restless = true;
        walk.end();
        *self.state.block_mut(at) = block;
        result
    }
}
