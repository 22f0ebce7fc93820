//! Notices the agents that scripts have spawned, removed or given another brain.

use std::mem::take;

use bevy_ecs::prelude::*;
use gumption::Agent;

use crate::deliver::AgentAdded;
use crate::mind::AgentId;
use crate::resource::Gumption;

#[derive(Default)]
pub(crate) struct Census {
    /// The agents of each brain as they last were. Only where a row differs is anything looked up.
    rows: Vec<Vec<Agent>>,
    /// Agents that may be gone although no row says so.
    doubtful: Vec<Agent>,
    /// Agents whose entities have let go, with the tick count at that time.
    leaving: Vec<(Agent, u64)>,
    /// Agents that are gone, and whose entities have yet to be told.
    pub gone: Vec<Agent>,
}

#[derive(Default)]
struct Changes {
    unlinked: Vec<Agent>,
    changed_brain: Vec<(Agent, Entity)>,
}

impl Census {
    pub fn expect(&mut self, agent: Agent) {
        self.doubtful.push(agent);
    }

    pub fn see_off(&mut self, agent: Agent, ticks: u64) {
        self.leaving.push((agent, ticks));
    }

    pub fn leaving(&self) -> impl Iterator<Item = Agent> {
        self.leaving.iter().map(|(agent, _)| *agent)
    }
}

fn count(gumption: &mut Gumption) -> Changes {
    let Gumption { world, links, census, .. } = gumption;
    let mut changes = Changes::default();
    let brains = world.brains().count();
    census.doubtful.extend(census.rows.drain(brains.min(census.rows.len())..).flatten());
    census.rows.resize_with(brains, Vec::new);
    for (index, (brain, rows)) in world.brains().zip(&mut census.rows).enumerate() {
        let mut length = 0;
        world.agents_of(brain).for_each(|agent| {
            let row = length;
            length += 1;
            match rows.get_mut(row) {
                Some(old) if *old == agent => return,
                Some(old) => census.doubtful.push(std::mem::replace(old, agent)),
                None => rows.push(agent),
            }
            match links.link_mut(agent) {
                Some(link) if link.brain.is_some_and(|old| old != index) => {
                    link.brain = Some(index);
                    changes.changed_brain.push((agent, link.entity));
                }
                Some(link) => link.brain = Some(index),
                None if census.leaving.iter().any(|(leaving, _)| *leaving == agent) => {}
                None => changes.unlinked.push(agent),
            }
        });
        census.doubtful.extend(rows.drain(length..));
    }
    census.gone.extend(census.doubtful.drain(..).filter(|agent| !world.contains(*agent)));
    // One that outlives a tick was brought back by a rewind, and needs an entity again.
    let overdue = census.leaving.extract_if(.., |(_, ticks)| *ticks != world.ticks()).map(|(agent, _)| agent);
    changes.unlinked.extend(overdue.filter(|agent| world.contains(*agent)));
    changes
}

/// Gives an entity to each agent that has none.
pub(crate) fn take_census(world: &mut World) {
    let mut changes = count(&mut world.resource_mut::<Gumption>());
    for (agent, entity) in take(&mut changes.changed_brain) {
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
