//! The parts of a world that are needed to update any agent out of turn.

use std::mem::take;

use super::{AgentContext, Output, Reach};
use crate::base::workers::Workers;
use crate::runtime::state::{Address, State};

/// What the stages of a tick work on: a world without the game's side of it.
pub struct TickContext<'a> {
    pub state: &'a mut State,
    pub out: &'a mut Output,
    pub workers: Option<&'a dyn Workers>,
}

impl TickContext<'_> {
    /// Updates one agent outside its turn. It is woken, since the update knows nothing of what it was waiting for.
    pub fn update_agent<R>(&mut self, at: Address, action: impl FnOnce(&mut AgentContext<'_>) -> R) -> R {
        let instance = self.state.populations[at.population].instance.clone();
        let mut block = take(self.state.block_mut(at));
        self.out.evaluated.clear(0);
        let mut cx =
            AgentContext::new(&instance, &mut block, (at.population, at.block), Reach::Whole(self.state), self.out);
        cx.begin(at.lane, 0.0);
        let result = action(&mut cx);
        cx.stays_awake = true;
        cx.end();
        *self.state.block_mut(at) = block;
        result
    }
}
