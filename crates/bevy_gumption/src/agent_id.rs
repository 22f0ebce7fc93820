//! The component that names an entity's agent, and how each agent comes by one.

use std::ops::Deref;

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use gumption::Agent;

use crate::events::AgentAdded;
use crate::resource::Gumption;

/// The agent that an entity is. The plugin inserts it; removing it winds the agent down.
#[derive(Component, Debug, PartialEq, Eq)]
#[component(immutable, on_remove = released)]
pub struct AgentId(Agent);

impl Deref for AgentId {
    type Target = Agent;

    fn deref(&self) -> &Agent {
        &self.0
    }
}

fn released(mut world: DeferredWorld<'_>, context: HookContext) {
    if let Some(mut gumption) = world.get_resource_mut::<Gumption>() {
        gumption.release(context.entity);
    }
}

/// Gives an entity to each agent that has none.
pub(crate) fn track_agents(world: &mut World) {
    let Gumption { world: agents, links, tracker, .. } = world.resource_mut::<Gumption>().into_inner();
    let changes = tracker.count(agents, links);
    for (agent, entity) in changes.changed_brain {
        // A changed `AgentId` has the components written to the keys that only the new brain has.
        if world.get::<AgentId>(entity).is_some_and(|id| **id == agent) {
            world.entity_mut(entity).insert(AgentId(agent));
        }
    }
    let mut added = Vec::new();
    for agent in changes.unlinked {
        let entity = world.spawn_empty().id();
        world.resource_mut::<Gumption>().join(agent, entity, true);
        added.push((agent, entity));
    }
    added.into_iter().for_each(|(agent, entity)| introduce(world, agent, entity));
}

/// Tells the game of an entity that has just been linked.
pub(crate) fn introduce(world: &mut World, agent: Agent, entity: Entity) {
    let Ok(mut target) = world.get_entity_mut(entity) else {
        return world.resource_mut::<Gumption>().release(entity);
    };
    target.insert(AgentId(agent));
    let Ok(brain) = world.resource::<Gumption>().brain_of(agent).cloned() else { return };
    world.trigger(AgentAdded { entity, agent, brain });
    world.flush();
}
