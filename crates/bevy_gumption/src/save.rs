//! Saves that remember which entity each agent was.

use std::mem::take;

use bevy_ecs::prelude::*;
use gumption::{Agent, Changes, CommandKind, Tickets};
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::agent_id::{introduce, track_agents};
use crate::deliver::{address, announce};
use crate::mind::dismiss;
use crate::resource::Gumption;
use crate::tracker::AgentTracker;

/// Every agent's running state and entity. Put it in the game's own save with serde.
///
/// Its serde form is private. It begins with a version, now 1: later releases read earlier ones, and a newer one fails
/// to deserialize.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GumptionSave {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    world: Vec<u8>,
    brains: Vec<String>,
    entities: Vec<SavedLink>,
    /// Agents that were winding down, and need no entity.
    leaving: Vec<u64>,
}

const VERSION: u32 = 1;

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        VERSION => Ok(VERSION),
        other => {
            Err(de::Error::custom(format!("the `GumptionSave` has version {other}, but this release reads {VERSION}")))
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedLink {
    agent: u64,
    entity: u64,
    is_owned: bool,
}

impl GumptionSave {
    /// The agents as they are now.
    pub fn new(gumption: &Gumption) -> Self {
        let held = gumption.links.sorted().into_iter().filter(|(_, _, is_held)| *is_held);
        let saved = held.map(|(agent, link, _)| SavedLink {
            agent: agent.to_bits(),
            entity: link.entity.to_bits(),
            is_owned: link.is_owned,
        });
        Self {
            version: VERSION,
            world: gumption.save(),
            brains: gumption.brains().map(|brain| brain.name().into()).collect(),
            entities: saved.collect(),
            leaving: gumption.tracker.leaving().map(Agent::to_bits).collect(),
        }
    }

    /// Replaces all agents with the saved ones. Their brains must have loaded; after an error the agents are as before.
    ///
    /// `entity_now` is given each entity as it was saved and names the one that stands for it now. Pass `Some` if they
    /// are the same. For `None`, or a despawned entity, the plugin spawns a new one. Entities that are left without an
    /// agent lose their [`Mind`](crate::Mind). Open actions are cancelled and the saved ones are started, at once.
    pub fn restore(
        &self,
        world: &mut World,
        mut entity_now: impl FnMut(Entity) -> Option<Entity>,
    ) -> gumption::Result<Changes> {
        let gumption = world.resource_mut::<Gumption>().into_inner();
        let undelivered: Vec<_> = gumption.world.drain_commands().collect();
        let loaded = self.load(gumption);
        let (mut cancels, starts): (Vec<_>, Vec<_>) =
            gumption.world.drain_commands().partition(|command| command.kind == CommandKind::Cancel);
        cancels.splice(..0, undelivered);
        let farewells: Vec<_> = cancels.into_iter().filter_map(|command| address(command, &gumption.links)).collect();
        if loaded.is_err() {
            farewells.into_iter().for_each(|command| announce(world, command));
            return loaded;
        }

        // Observers can do anything, so none runs until the links are those of the loaded agents.
        let before = take(&mut gumption.links).sorted();
        gumption.tracker = AgentTracker::default();
        for agent in self.leaving.iter().copied().filter_map(Agent::from_bits) {
            gumption.tracker.note_leaving(agent, gumption.world.ticks());
        }
        let mut joined = Vec::new();
        for saved in &self.entities {
            let Some(agent) = Agent::from_bits(saved.agent) else { continue };
            let entity = Entity::try_from_bits(saved.entity).and_then(&mut entity_now);
            let Some(entity) = entity.filter(|entity| world.get_entity(*entity).is_ok()) else { continue };
            let mut gumption = world.resource_mut::<Gumption>();
            if gumption.contains(agent) && gumption.agent(entity).is_none() {
                gumption.join(agent, entity, saved.is_owned);
                joined.push((agent, entity));
            }
        }

        farewells.into_iter().for_each(|command| announce(world, command));
        for (agent, link, is_held) in before {
            if world.resource::<Gumption>().agent(link.entity).is_none() {
                dismiss(world, agent, link, is_held);
            }
        }
        joined.into_iter().for_each(|(agent, entity)| introduce(world, agent, entity));
        track_agents(world);
        for command in starts {
            if let Some(command) = address(command, &world.resource::<Gumption>().links) {
                announce(world, command);
            }
        }
        loaded
    }

    fn load(&self, Gumption { world, library, .. }: &mut Gumption) -> gumption::Result<Changes> {
        for name in &self.brains {
            if world.brain(name).is_err()
                && let Some(brain) = library.brains().find(|brain| brain.name() == name)
            {
                world.add_brain(brain)?;
            }
        }
        world.load(&self.world, Tickets::Restart)
    }
}
