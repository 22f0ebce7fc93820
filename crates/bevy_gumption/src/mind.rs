//! The component that makes an entity an agent.

use std::mem::take;

use bevy_asset::{Assets, Handle};
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use gumption::{Agent, Table, Value};
use tracing::error;

use crate::agent_id::{AgentId, introduce};
use crate::asset::BrainAsset;
use crate::events::AgentRemoved;
use crate::links::EntityLink;
use crate::resource::Gumption;

/// Makes its entity an agent, as soon as the brain has loaded.
///
/// Inserting another moves the agent to that brain, keeping what a reload would keep. Removing it, or despawning the
/// entity, winds the agent down at the next tick: its behaviours exit and its open actions are cancelled.
#[derive(Component, Clone, Debug)]
#[component(immutable, on_insert = inserted, on_remove = removed)]
pub struct Mind {
    brain: Handle<BrainAsset>,
    memory: Table,
}

impl Mind {
    /// A mind with the brain's default memory.
    pub fn new(brain: Handle<BrainAsset>) -> Self {
        Self { brain, memory: Table::new() }
    }

    /// Gives a key of memory its first value. This has no effect on an entity that already is an agent.
    #[must_use]
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.memory.insert(key, value);
        self
    }

    /// The brain that it was made with. The agent's script may since have used `self:become`.
    pub fn brain(&self) -> &Handle<BrainAsset> {
        &self.brain
    }
}

fn inserted(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    if world.get_resource::<Gumption>().is_none() {
        return error!("{entity} was given a `Mind`, but `GumptionPlugin` has not been added");
    }
    world.commands().queue(move |world: &mut World| {
        // The asset may have been added in this very frame.
        if world.get::<Mind>(entity).is_some_and(|mind| world.resource::<Gumption>().brain_from(&mind.brain).is_none())
        {
            take_assets(world);
        }
        attach(world, entity);
    });
}

fn removed(mut world: DeferredWorld<'_>, context: HookContext) {
    world.commands().entity(context.entity).try_remove::<AgentId>();
}

/// Compiles the assets that are new or edited, and makes agents of the entities that waited for them.
pub(crate) fn take_assets(world: &mut World) {
    let news = world.resource::<Gumption>().library.news(world.resource::<Assets<BrainAsset>>());
    if news.is_empty() {
        return;
    }
    let gumption = world.resource_mut::<Gumption>().into_inner();
    news.into_iter().for_each(|(id, asset)| gumption.library.take(id, asset, &mut gumption.world));
    take(&mut gumption.waiting).into_iter().for_each(|entity| attach(world, entity));
}

fn attach(world: &mut World, entity: Entity) {
    let Some(mind) = world.get::<Mind>(entity).cloned() else { return };
    let mut gumption = world.resource_mut::<Gumption>();
    let Some(brain) = gumption.brain_from(&mind.brain).cloned() else { return gumption.waiting.push(entity) };
    let outcome = match gumption.agent(entity) {
        Some(agent) => gumption.set_brain(agent, &brain),
        None => match gumption.spawn_with(&brain, &mind.memory) {
            Ok(agent) => {
                // After a rewind, a handle can be given out again.
                let former = gumption.links.forget(agent);
                gumption.join(agent, entity, false);
                if let Some((link, is_held)) = former.filter(|(link, _)| link.entity != entity) {
                    dismiss(world, agent, link, is_held);
                }
                return introduce(world, agent, entity);
            }
            Err(error) => Err(error),
        },
    };
    if let Err(error) = outcome {
        error!("{entity} cannot be given the brain `{}`: {error}", brain.name());
    }
}

/// Tells the game that an agent is gone. Its link must have been forgotten.
pub(crate) fn dismiss(world: &mut World, agent: Agent, link: EntityLink, is_held: bool) {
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
