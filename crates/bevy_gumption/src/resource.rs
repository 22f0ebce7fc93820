//! The resource that holds the world.

use std::fmt;
use std::ops::{Deref, DerefMut};

use bevy_asset::AssetId;
use bevy_asset::io::AssetSourceId;
use bevy_ecs::prelude::*;
use gumption::{Agent, Brain, Scripts};

use crate::asset::BrainAsset;
use crate::library::BrainCache;
use crate::links::Links;
use crate::tracker::AgentTracker;

/// All agents, and which entity each one is. It dereferences to [`gumption::World`].
///
/// The plugin ticks the world, and drains its commands, logs, warnings and errors.
#[derive(Resource)]
pub struct Gumption {
    pub(crate) world: gumption::World,
    pub(crate) library: BrainCache,
    pub(crate) links: Links,
    pub(crate) tracker: AgentTracker,
    /// Entities whose brain has not loaded yet, in the order that they got a `Mind`.
    pub(crate) waiting: Vec<Entity>,
}

impl Gumption {
    pub(crate) fn new(world: gumption::World) -> Self {
        Self {
            world,
            library: BrainCache::default(),
            links: Links::default(),
            tracker: AgentTracker::default(),
            waiting: Vec::new(),
        }
    }

    /// The agent that an entity is.
    pub fn agent(&self, entity: Entity) -> Option<Agent> {
        self.links.agent(entity)
    }

    /// The entity that an agent is. While the agent winds down, that entity may already be despawned.
    pub fn entity(&self, agent: Agent) -> Option<Entity> {
        self.links.entity(agent)
    }

    /// The latest brain compiled from an asset, once that has loaded.
    pub fn brain_from(&self, asset: impl Into<AssetId<BrainAsset>>) -> Option<&Brain> {
        self.library.brain(asset.into())
    }

    /// The Lua state that holds the brains of the default asset source, once one has loaded. An edit replaces it.
    pub fn scripts(&self) -> Option<&Scripts> {
        self.library.scripts(&AssetSourceId::Default)
    }

    pub(crate) fn join(&mut self, agent: Agent, entity: Entity, is_owned: bool) {
        self.links.join(agent, entity, is_owned);
        self.tracker.expect(agent);
    }

    /// Winds down the entity's agent, if it has one.
    pub(crate) fn release(&mut self, entity: Entity) {
        if let Some(agent) = self.links.release(entity)
            && self.world.remove(agent).is_ok()
        {
            self.tracker.note_leaving(agent, self.world.ticks());
        }
    }
}

impl fmt::Debug for Gumption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gumption").field("world", &self.world).finish_non_exhaustive()
    }
}

impl Deref for Gumption {
    type Target = gumption::World;

    fn deref(&self) -> &Self::Target {
        &self.world
    }
}

impl DerefMut for Gumption {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.world
    }
}
