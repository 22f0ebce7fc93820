//! Hands the game what a tick has left for it.

use std::mem::take;
use std::ops::Deref;

use bevy_ecs::prelude::*;
use gumption::{Agent, Brain, Command, ScriptError};
use tracing::{error, info};

use crate::links::{Link, Links};
use crate::mind::{AgentId, Mind};
use crate::resource::Gumption;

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

/// Triggered when an entity has become an agent: by its [`Mind`], by a restored save, or because the plugin spawned it
/// for an agent that a script made.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct AgentAdded {
    /// The entity, which now has an [`AgentId`].
    pub entity: Entity,
    /// The agent.
    pub agent: Agent,
    /// The agent's brain.
    pub brain: Brain,
}

/// Triggered when an agent is gone, after its last commands.
///
/// The entity has lost its [`Mind`] and [`AgentId`]. If the plugin spawned it, it is despawned after the observers run.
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

/// The errors that have been logged since the last edit.
#[derive(Default)]
pub(crate) struct Logged {
    errors: Vec<ScriptError>,
    edits: u64,
}

pub(crate) fn report(
    mut gumption: ResMut<Gumption>,
    mut failed: MessageWriter<ScriptFailed>,
    mut logged: Local<Logged>,
) {
    let Gumption { world, links, library, .. } = &mut *gumption;
    for line in world.drain_logs() {
        match line.agent.and_then(|agent| links.entity(agent)) {
            Some(entity) => info!("{entity}: {}", line.text),
            None => info!("{}", line.text),
        }
    }
    if logged.edits != library.edits {
        *logged = Logged { errors: Vec::new(), edits: library.edits };
    }
    for error in world.drain_errors() {
        let entity = error.agent.and_then(|agent| links.entity(agent));
        if error.clone().merge_into(&mut logged.errors) {
            let who = entity.map_or_else(|| "a script".into(), |entity| format!("the script of {entity}"));
            error!("{who} failed:\n{}", error.render());
        }
        failed.write(ScriptFailed { entity, error });
    }
}

pub(crate) fn deliver(world: &mut World, mut buffer: Local<Vec<AgentCommand>>) {
    let Gumption { world: agents, links, census, .. } = world.resource_mut::<Gumption>().into_inner();
    buffer.extend(agents.drain_commands().filter_map(|command| address(command, links)));
    let gone = take(&mut census.gone);
    buffer.drain(..).for_each(|command| announce(world, command));
    for agent in gone {
        let mut gumption = world.resource_mut::<Gumption>();
        if !gumption.contains(agent)
            && let Some((link, is_held)) = gumption.links.forget(agent)
        {
            dismiss(world, agent, link, is_held);
        }
    }
}

pub(crate) fn address(command: Command, links: &Links) -> Option<AgentCommand> {
    Some(AgentCommand { entity: links.entity(command.agent)?, command })
}

pub(crate) fn announce(world: &mut World, command: AgentCommand) {
    world.write_message(command.clone());
    world.trigger(command);
    // What an observer does for a cancel must be done before it hears of the next start.
    world.flush();
}

/// Tells the game that an agent is gone. Its link must have been forgotten.
pub(crate) fn dismiss(world: &mut World, agent: Agent, link: Link, is_held: bool) {
    let entity = link.entity;
    if is_held && let Ok(mut target) = world.get_entity_mut(entity) {
        target.remove::<(Mind, AgentId)>();
    }
    world.trigger(AgentRemoved { entity, agent });
    world.flush();
    if link.is_owned
        && is_held
        && let Ok(target) = world.get_entity_mut(entity)
        && !target.contains::<Mind>()
    {
        target.despawn();
    }
}
