//! Notices the agents that scripts have spawned, removed or given another brain.

use bevy_ecs::entity::Entity;
use gumption::{Agent, World};

use crate::links::Links;

#[derive(Default)]
pub(crate) struct AgentTracker {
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
pub(crate) struct AgentChanges {
    pub unlinked: Vec<Agent>,
    pub changed_brain: Vec<(Agent, Entity)>,
}

impl AgentTracker {
    pub fn expect(&mut self, agent: Agent) {
        self.doubtful.push(agent);
    }

    pub fn note_leaving(&mut self, agent: Agent, ticks: u64) {
        self.leaving.push((agent, ticks));
    }

    pub fn leaving(&self) -> impl Iterator<Item = Agent> {
        self.leaving.iter().map(|(agent, _)| *agent)
    }

    pub fn count(&mut self, world: &World, links: &mut Links) -> AgentChanges {
        let mut changes = AgentChanges::default();
        let brains = world.brains().count();
        self.doubtful.extend(self.rows.drain(brains.min(self.rows.len())..).flatten());
        self.rows.resize_with(brains, Vec::new);
        for (index, (brain, rows)) in world.brains().zip(&mut self.rows).enumerate() {
            let mut length = 0;
            world.agents_of(brain).for_each(|agent| {
                let row = length;
                length += 1;
                match rows.get_mut(row) {
                    Some(old) if *old == agent => return,
                    Some(old) => self.doubtful.push(std::mem::replace(old, agent)),
                    None => rows.push(agent),
                }
                match links.link_mut(agent) {
                    Some(link) if link.brain.is_some_and(|old| old != index) => {
                        link.brain = Some(index);
                        changes.changed_brain.push((agent, link.entity));
                    }
                    Some(link) => link.brain = Some(index),
                    None if self.leaving.iter().any(|(leaving, _)| *leaving == agent) => {}
                    None => changes.unlinked.push(agent),
                }
            });
            self.doubtful.extend(rows.drain(length..));
        }
        self.gone.extend(self.doubtful.drain(..).filter(|agent| !world.contains(*agent)));
        // One that outlives a tick was brought back by a rewind, and needs an entity again.
        let overdue = self.leaving.extract_if(.., |(_, ticks)| *ticks != world.ticks()).map(|(agent, _)| agent);
        changes.unlinked.extend(overdue.filter(|agent| world.contains(*agent)));
        changes
    }
}
