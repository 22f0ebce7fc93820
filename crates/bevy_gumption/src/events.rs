//! What the plugin tells the game.

use std::ops::Deref;

use bevy_ecs::prelude::*;
use gumption::{Agent, Brain, Command, ScriptError};

/// An agent's request to start or cancel an action, or an event that it emitted. It dereferences to the [`Command`].
///
/// Each is both triggered for observers and written as a message, in the order that the agents gave them. The last
/// commands of a despawned entity reach global observers and message readers, but not that entity's own observers.
#[derive(EntityEvent, Message, Clone, Debug)]
#[non_exhaustive]
pub struct AgentCommand {
    /// Who asks. It may have been despawned.
    pub entity: Entity,
    /// What is asked.
    pub command: Command,
}

impl Deref for AgentCommand {
    type Target = Command;

    fn deref(&self) -> &Command {
        &self.command
    }
}

/// Triggered when an entity has become an agent: by its [`Mind`](crate::Mind), by a restored save, or because the
/// plugin spawned it for an agent that a script made.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct AgentAdded {
    /// The entity, which now has an [`AgentId`](crate::AgentId).
    pub entity: Entity,
    /// The agent.
    pub agent: Agent,
    /// The agent's brain.
    pub brain: Brain,
}

/// Triggered when an agent is gone, after its last commands.
///
/// The entity has lost its [`Mind`](crate::Mind) and [`AgentId`](crate::AgentId). If the plugin spawned it, it is
/// despawned after the observers run.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct AgentRemoved {
    /// The entity. It may have been despawned.
    pub entity: Entity,
    /// The agent.
    pub agent: Agent,
}

/// Written for each place at which scripts failed in a tick. The first failure at each place is also logged.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct ScriptFailed {
    /// The first agent that failed there.
    pub entity: Option<Entity>,
    /// The cause, the place and a count.
    pub error: ScriptError,
}
