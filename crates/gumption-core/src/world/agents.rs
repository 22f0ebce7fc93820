//! The game's calls for brains and agents.

use super::{Call, World};
use crate::base::error::{Error, Result};
use crate::base::simd::has_lane;
use crate::base::value::{Agent, Table};
use crate::format::SavedValue;
use crate::runtime::brain::Brain;
use crate::runtime::state::Pace;

impl World {
    /// Makes a brain known before any agent has it, so that its `world` keys exist and a save can refer to it.
    pub fn add_brain(&mut self, brain: &Brain) -> Result<()> {
        self.state.population_of(brain)?;
        self.note(self.journal.draft(|| Call::AddBrain.of(brain)));
        Ok(())
    }

    /// The brains that are known, in the order that they became so.
    pub fn brains(&self) -> impl Iterator<Item = &Brain> {
        self.state.known().map(|population| &population.instance.brain)
    }

    /// The known brain of this name.
    pub fn brain(&self, name: &str) -> Result<&Brain> {
        let found = self.brains().find(|brain| brain.name() == name);
        found.ok_or_else(|| Error::unknown("brain", name, self.brains().map(Brain::name)))
    }

    /// A new agent with the brain's default memory. It is entered at the next tick.
    pub fn spawn(&mut self, brain: &Brain) -> Result<Agent> {
        self.spawn_with(brain, &Table::new())
    }

    /// A new agent with some of its memory given.
    pub fn spawn_with(&mut self, brain: &Brain, memory: &Table) -> Result<Agent> {
        let agent = self.state.spawn(brain, memory)?;
        self.note(self.journal.draft(|| Call::Spawn { memory: SavedValue(memory.clone().into()) }.of(brain)));
        Ok(agent)
    }

    /// Has the agent exit its behaviours and vanish at the next tick. Until then it is still there.
    pub fn remove(&mut self, agent: Agent) -> Result<()> {
        self.state.mark_removed(agent)?;
        self.note(self.journal.draft(|| Call::Remove { agent }.alone()));
        Ok(())
    }

    /// Moves the agent to another brain at the top of the next tick, keeping what a reload would keep.
    pub fn set_brain(&mut self, agent: Agent, brain: &Brain) -> Result<()> {
        self.state.ask_to_become(agent, brain)?;
        self.note(self.journal.draft(|| Call::SetBrain { agent }.of(brain)));
        Ok(())
    }

    /// Whether the agent exists.
    pub fn contains(&self, agent: Agent) -> bool {
        self.state.agents.find(agent).is_some()
    }

    /// How many agents exist.
    pub fn agent_count(&self) -> usize {
        self.state.agents.len()
    }

    /// Every agent, brain by brain.
    pub fn agents(&self) -> impl Iterator<Item = Agent> {
        self.state.populations.iter().flat_map(|population| population.agents())
    }

    /// The agents of one brain, in the order of its columns. Spawns join at the end, and when an agent vanishes the
    /// last one takes its place.
    pub fn agents_of(&self, brain: &Brain) -> impl Iterator<Item = Agent> + use<'_> {
        self.state.find_population(brain).into_iter().flat_map(|index| self.state.populations[index].agents())
    }

    /// The agent's brain.
    pub fn brain_of(&self, agent: Agent) -> Result<&Brain> {
        Ok(&self.state.populations[self.state.locate(agent)?.population].instance.brain)
    }

    /// Updates this agent only every so many seconds, in place of its brain's `every`. With 0 it is updated on every tick.
    pub fn set_every(&mut self, agent: Agent, seconds: f64) -> Result<()> {
        if !(0.0..f64::INFINITY).contains(&seconds) {
            return Err(Error::invalid(format!("`every` is a finite number of seconds of at least 0, not {seconds}")));
        }
        let (at, now) = (self.state.locate(agent)?, self.state.time);
        let block = self.state.block_mut(at);
        let (old, mut new) = (block.pace(at.lane), Pace::starting(seconds, agent, now));
        if old.every != 0.0 && seconds != 0.0 && !has_lane(block.fresh, at.lane) {
            // A game that sets it on every frame must not push the update ahead of itself for ever.
            (new.next, new.last) = (new.next.min(old.next), old.last);
        }
        if old.every != seconds {
            block.set_pace(at.lane, new);
            self.note(self.journal.draft(|| Call::SetEvery { agent, seconds }.alone()));
        }
        Ok(())
    }

    /// The agent that has claimed this one.
    pub fn claimant(&self, agent: Agent) -> Option<Agent> {
        self.state.claims.holder(agent)
    }

    /// The agents that hold this one's slots of that name, in the order of the slots.
    pub fn slot_holders(&self, agent: Agent, slot: &str) -> Result<impl Iterator<Item = Agent> + use<'_>> {
        self.state.free_slots(agent, slot)?;
        Ok(self.state.claims.slots.group(agent, slot).into_iter().flat_map(|group| group.holders()))
    }
}
