//! Where a goal is, and how a body learns that its journey has ended.

use crate::diagnostic::Diagnostic;
use crate::places::{Goal, Journey, Setback, Stage, is_finite};
use crate::state::State;
use crate::value::{Agent, Value, Vector};
use crate::walk::Theatre;

impl Goal {
    pub fn position(self, state: &State) -> Option<Vector> {
        match self {
            Self::Position(position) => Some(position),
            Self::Agent(agent) => state.position_of(agent).filter(|at| is_finite(*at)),
        }
    }
}

impl Journey {
    /// Ends the journey and tells its agent.
    pub fn finish(&mut self, world: &mut Theatre<'_>, agent: Agent, stage: Stage) {
        self.stage = stage;
        self.drop_path();
        announce(world, agent, stage, self.thing());
    }
}

/// Wakes the agent, and sends it `arrived` or `stuck` if it listens.
pub(super) fn announce(world: &mut Theatre<'_>, agent: Agent, stage: Stage, thing: Option<Agent>) {
    let Some((at, position)) = world.state.find_body(agent) else { return };
    world.state.block_mut(at).wake(at.lane);
    let (name, reason) = match stage {
        Stage::Done => ("arrived", None),
        Stage::Failed(Setback::Unreachable) => ("stuck", Some("unreachable")),
        Stage::Failed(Setback::Gone) => ("stuck", Some("gone")),
        Stage::Failed(Setback::Refused) | Stage::Going => return,
    };
    let Some(name) = world.state.populations[at.population].compiled().listens.get(name).cloned() else { return };
    let data = reason.map_or(position.into(), Value::from);
    let sender = thing.filter(|thing| world.state.roster.find(*thing).is_some());
    if let Err(error) = world.state.post(Some(agent), sender, name, data, 0.0) {
        world.out.record_error(Diagnostic::error(error.to_string(), None));
    }
}
