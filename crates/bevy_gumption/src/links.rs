//! Which entity is which agent.

use std::collections::HashMap;

use bevy_ecs::entity::{Entity, EntityHashMap};
use gumption::Agent;

#[derive(Clone, Copy)]
pub(crate) struct EntityLink {
    pub entity: Entity,
    /// Whether the plugin spawned the entity, and so must despawn it.
    pub is_owned: bool,
    /// The position of the agent's brain among the world's when the agents were last tracked.
    pub brain: Option<usize>,
}

#[derive(Clone, Default)]
pub(crate) struct Links {
    agents: EntityHashMap<Agent>,
    /// An agent stays here while it winds down, so that its last commands still name its entity.
    links: HashMap<Agent, EntityLink>,
}

impl Links {
    pub fn agent(&self, entity: Entity) -> Option<Agent> {
        self.agents.get(&entity).copied()
    }

    pub fn entity(&self, agent: Agent) -> Option<Entity> {
        self.links.get(&agent).map(|link| link.entity)
    }

    pub fn link_mut(&mut self, agent: Agent) -> Option<&mut EntityLink> {
        self.links.get_mut(&agent)
    }

    /// Every link in the order of the agents, and whether its entity still holds the agent.
    pub fn sorted(&self) -> Vec<(Agent, EntityLink, bool)> {
        let is_held = |agent, link: &EntityLink| self.agent(link.entity) == Some(agent);
        let mut all: Vec<_> = self.links.iter().map(|(agent, link)| (*agent, *link, is_held(*agent, link))).collect();
        all.sort_unstable_by_key(|(agent, ..)| *agent);
        all
    }

    pub fn join(&mut self, agent: Agent, entity: Entity, is_owned: bool) {
        self.agents.insert(entity, agent);
        self.links.insert(agent, EntityLink { entity, is_owned, brain: None });
    }

    /// The entity lets go of its agent.
    pub fn release(&mut self, entity: Entity) -> Option<Agent> {
        self.agents.remove(&entity)
    }

    /// Forgets an agent that is gone. Gives its link, and whether its entity still held it.
    pub fn forget(&mut self, agent: Agent) -> Option<(EntityLink, bool)> {
        let link = self.links.remove(&agent)?;
        let is_held = self.agent(link.entity) == Some(agent);
        if is_held {
            self.agents.remove(&link.entity);
        }
        Some((link, is_held))
    }
}
