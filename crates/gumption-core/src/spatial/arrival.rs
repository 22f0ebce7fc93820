//! Where a goal is, and how a body learns that its move has ended.

use crate::base::diagnostic::Diagnostic;
use crate::base::value::{Agent, Value, Vector};
use crate::runtime::spatial::{Destination, PathFailure, PathFollower, Stage, is_finite};
use crate::runtime::state::{Recipients, State};
use crate::runtime::update::TickContext;

impl Destination {
    pub fn position(self, state: &State) -> Option<Vector> {
        match self {
            Self::Position(position) => Some(position),
            Self::Agent(agent) => state.position_of(agent).filter(|at| is_finite(*at)),
        }
    }

    /// As the index has it, which any thread may read. It has no agent without a body.
    pub(super) fn indexed_position(self, state: &State) -> Option<Vector> {
        match self {
            Self::Position(position) => Some(position),
            Self::Agent(agent) => state.agents.find(agent).and_then(|_| state.space.index.position(agent)),
        }
    }
}

impl PathFollower {
    /// Ends the move and tells its agent.
    pub fn finish(&mut self, world: &mut TickContext<'_>, agent: Agent, stage: Stage) {
        self.stage = stage;
        self.drop_path();
        announce(world, agent, stage, self.thing());
    }
}

/// Wakes the agent, and sends it `arrived` or `stuck` if it listens.
pub(super) fn announce(world: &mut TickContext<'_>, agent: Agent, stage: Stage, thing: Option<Agent>) {
    let Some((at, position)) = world.state.find_body(agent) else { return };
    world.state.block_mut(at).wake(at.lane);
    let (name, reason) = match stage {
        Stage::Done => ("arrived", None),
        Stage::Failed(PathFailure::Unreachable) => ("stuck", Some("unreachable")),
        Stage::Failed(PathFailure::Gone) => ("stuck", Some("gone")),
        Stage::Failed(PathFailure::Blocked) => ("stuck", Some("blocked")),
        Stage::Failed(PathFailure::Refused) | Stage::Going | Stage::AtLink => return,
    };
    let brain = world.state.populations[at.population].compiled();
    let Some(name) = brain.listens.get(name).cloned().or_else(|| brain.traits.hears_all.then(|| name.into())) else {
        return;
    };
    let data = reason.map_or(position.into(), Value::from);
    let sender = thing.filter(|thing| world.state.agents.find(*thing).is_some());
    if let Err(error) = world.state.post(Recipients::One(agent), sender, name, data, 0.0) {
        world.out.record_error(Diagnostic::error(error.to_string(), None));
    }
}
