//! All that a tick depends on, as plain data.

mod agent_table;
mod aliases;
mod block;
mod claims;
mod clock;
mod constants;
mod mail;
mod observed;
mod population;
mod random;
mod shared;
mod sleep;
mod slots;
mod snapshot;
mod table_changes;

use std::sync::Arc;

pub use agent_table::Address;
pub use agent_table::AgentEntry;
pub use agent_table::AgentTable;
pub use block::Backoff;
pub use block::Block;
pub use block::Counters;
pub use block::Extra;
pub use block::Incident;
pub use block::Pace;
pub use block::Ranking;
pub use block::Stash;
pub use claims::{AgentClaim, Claims};
pub(crate) use clock::{SLACK, is_due};
pub use mail::MessageQueue;
pub use mail::QueuedMessage;
pub use mail::Recipients;
pub use observed::{Observed, Read};
pub use population::BrainInstance;
pub use population::Population;
pub(crate) use random::draw;
pub use shared::Shared;
pub use sleep::Evaluated;
pub use sleep::RecentSwitches;
pub use sleep::Sleep;
pub use slots::{SlotGroup, SlotPlace, Slots};
pub use snapshot::Snapshot;
pub use table_changes::{TableChange, TableChanges};

use crate::base::error::{Error, Result};
use crate::base::limits::Limits;
use crate::base::simd::{LANES, has_lane, set_lane};
use crate::base::value::{Agent, Table, Text, Value};
use crate::runtime::brain::Brain;
use crate::runtime::spatial::Space;
use aliases::Aliases;
pub use aliases::{TablePath, TableRoot};

#[derive(Clone)]
pub struct State {
    pub seed: u64,
    pub time: f64,
    pub ticks: u64,
    /// How many numbers the world's own stream has given.
    pub draws: u32,
    pub limits: Limits,
    /// In the order that their brains were first used.
    pub populations: Vec<Population>,
    /// Brains that were known before a load, and that the loaded world has not used yet. They have no agents.
    pub dormant: Vec<Population>,
    pub agents: AgentTable,
    pub shared: Shared,
    pub mail: MessageQueue,
    pub claims: Claims,
    pub space: Space,
    pub aliases: Aliases,
    pub table_changes: TableChanges,
    /// The name of the scene that has prepared the world, if one has.
    pub scene: Option<Text>,
    /// The digest of the grid as the scene gave it, or 0, so that a reload can tell whether that was edited.
    pub scene_grid: u64,
    /// Agents that vanish at the next tick, in the order that they were removed.
    pub leaving: Vec<Agent>,
    /// Agents that change to the brain of a population at the next tick.
    pub becoming: Vec<(Agent, usize)>,
    /// Agents that other agents have spawned in this tick. Empty between ticks.
    pub newborn: Vec<Agent>,
    /// How many plan searches were left unfinished by the last tick.
    pub searching: u32,
    /// How many agents have a planner; counted anew by each tick.
    pub planners: u32,
    /// When the oldest of the picks that the last tick left unfinished began.
    pub oldest_pick: Option<f64>,
    /// Counts the changes to the tables of agents other than the one that runs.
    pub table_writes: u64,
}

impl State {
    pub const MOST_BRAINS: usize = 10_000;

    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            time: 0.0,
            ticks: 0,
            draws: 0,
            limits: Limits::default(),
            populations: Vec::new(),
            dormant: Vec::new(),
            agents: AgentTable::default(),
            shared: Shared::default(),
            mail: MessageQueue::default(),
            claims: Claims::default(),
            space: Space::default(),
            aliases: Aliases::default(),
            table_changes: TableChanges::default(),
            scene: None,
            scene_grid: 0,
            leaving: Vec::new(),
            becoming: Vec::new(),
            newborn: Vec::new(),
            searching: 0,
            planners: 0,
            oldest_pick: None,
            table_writes: 0,
        }
    }

    #[inline]
    pub fn locate(&self, agent: Agent) -> Result<Address> {
        self.agents.find(agent).ok_or_else(|| Error::gone(agent))
    }

    #[inline]
    pub fn block(&self, at: Address) -> &Block {
        &self.populations[at.population].blocks[at.block]
    }

    #[inline]
    pub fn block_mut(&mut self, at: Address) -> &mut Block {
        &mut self.populations[at.population].blocks[at.block]
    }

    /// Every brain that is known, in use or not.
    pub fn known(&self) -> impl Iterator<Item = &Population> + Clone {
        self.populations.iter().chain(&self.dormant)
    }

    /// The population that runs this brain, or a reload of it.
    pub fn find_population(&self, brain: &Brain) -> Option<usize> {
        let current = self.populations.iter().position(|population| population.instance.brain == *brain);
        current.or_else(|| self.populations.iter().position(|population| population.once_ran(brain)))
    }

    /// The population of this brain, which is made if it is new.
    pub fn population_of(&mut self, brain: &Brain) -> Result<usize> {
        if let Some(found) = self.find_population(brain) {
            return Ok(found);
        }
        if self.populations.len() >= Self::MOST_BRAINS {
            return Err(Error::invalid(format!(
                "a world holds at most {} brains; make each once and reuse it",
                Self::MOST_BRAINS
            )));
        }
        let dormant = self.dormant.iter().position(|known| known.instance.brain == *brain || known.once_ran(brain));
        let instance =
            BrainInstance::new(dormant.map_or(brain, |at| &self.dormant[at].instance.brain), &mut self.shared)?;
        let formerly = dormant.map(|at| self.dormant.remove(at).formerly).unwrap_or_default();
        self.populations.push(Population { formerly, ..Population::new(Arc::new(instance)) });
        self.prepare_ground();
        Ok(self.populations.len() - 1)
    }

    /// Works out the ground for each width of body that walks, which can take longer than a tick may.
    pub fn prepare_ground(&self) {
        let bodies = self.populations.iter().filter_map(|one| one.compiled().body.as_ref()).filter(|body| body.moves);
        if let Some(map) = &self.space.map {
            bodies.for_each(|body| _ = map.ground(self.space.facts.up, Some(body)));
        }
    }

    /// The value as memory keeps it: within the limits, and nil in place of an agent that is gone.
    #[inline]
    pub fn admit(&self, value: Value) -> Result<Value> {
        match value {
            Value::Agent(agent) if self.agents.find(agent).is_none() => Ok(Value::Nil),
            Value::String(_) | Value::Table(_) => self.limits.admit(&value).map(|()| value.without_aliases()),
            _ => Ok(value),
        }
    }

    pub fn set_shared(&mut self, index: usize, value: Value) -> Result<()> {
        let value = self.admit(value)?;
        self.shared.set(index, value)
    }

    /// Refuses one more agent if there is no room for it.
    pub fn expect_room(&self) -> Result<()> {
        let most = self.limits.agents.min(AgentTable::MOST_ENTRIES);
        if self.agents.len() >= most as usize {
            return Err(Limits::reached("there are too many agents", most, "agents"));
        }
        Ok(())
    }

    pub fn spawn(&mut self, brain: &Brain, memory: &Table) -> Result<Agent> {
        self.expect_room()?;
        let population = self.population_of(brain)?;
        let instance = self.populations[population].instance.clone();
        if !memory.items().is_empty() {
            return Err(Error::invalid("an agent's first memory is written as `key = value`, not as a list"));
        }
        let check = |(key, value): (&Value, &Value)| {
            let name = key.as_str().ok_or_else(|| Error::invalid(format!("a key is a string, not {}", key.noun())))?;
            let field = instance.brain.compiled.layout.field(name)?;
            Ok((field.column, self.admit(field.declared.accept(value.clone())?)?))
        };
        let values = memory.fields().map(check).collect::<Result<smallvec::SmallVec<[_; 8]>>>()?;

        let (agent, serial) = self.agents.admit();
        let at = self.add_row(population, agent);
        let block = self.block_mut(at);
        block.counters[at.lane].serial = serial;
        values.into_iter().for_each(|(column, value)| block.write(column, at.lane, value));
        Ok(agent)
    }

    /// A spawn in the middle of the agents' turns. The newborn sits the rest of the tick out.
    pub fn spawn_from_brain(&mut self, brain: &Brain, memory: &Table) -> Result<Agent> {
        if self.newborn.len() >= self.limits.spawns_per_tick as usize {
            return Err(Limits::reached("too many spawns in one tick", self.limits.spawns_per_tick, "spawns_per_tick"));
        }
        let agent = self.spawn(brain, memory)?;
        let at = self.locate(agent)?;
        set_lane(&mut self.block_mut(at).newborn, at.lane, true);
        self.newborn.push(agent);
        self.index_block(at.population, at.block);
        Ok(agent)
    }

    /// Gives an agent that has a entry a fresh row at the end of the population.
    pub fn add_row(&mut self, population: usize, agent: Agent) -> Address {
        let row = self.populations[population].push(agent);
        self.agents.place(agent, population, row);
        self.claims.offer(agent, &self.populations[population].compiled().slots);
        Address { population, block: row / LANES, lane: row % LANES }
    }

    /// Drops a row, moving the population's last one into its place. The entry of the agent in it is left as it is.
    pub fn remove_row(&mut self, at: Address) {
        self.space.index.forget(self.block(at).agents[at.lane]);
        if let Some(moved) = self.populations[at.population].swap_remove(at.block, at.lane) {
            self.agents.place(moved, at.population, at.block * LANES + at.lane);
        }
    }

    /// Brings the spatial index up to date with the positions that have been written in one block.
    #[inline]
    pub fn index_block(&mut self, population: usize, block: usize) {
        let Population { instance, blocks, .. } = &mut self.populations[population];
        if let Some(body) = &instance.brain.compiled.body {
            self.space.index.update(self.space.up(), population, body, &mut blocks[block]);
        }
    }

    pub fn mark_removed(&mut self, agent: Agent) -> Result<()> {
        let at = self.locate(agent)?;
        if !has_lane(self.block(at).leaving, at.lane) {
            set_lane(&mut self.block_mut(at).leaving, at.lane, true);
            self.leaving.push(agent);
            self.space.index.forget(agent);
        }
        Ok(())
    }

    pub fn ask_to_become(&mut self, agent: Agent, brain: &Brain) -> Result<()> {
        self.locate(agent)?;
        let population = self.population_of(brain)?;
        // An agent's requests in one update are adjacent, and only its last counts.
        self.becoming.pop_if(|(asker, _)| *asker == agent);
        self.becoming.push((agent, population));
        Ok(())
    }

    /// Has every agent updated at its next update, after a change that no watch would notice.
    pub fn wake_all(&mut self) {
        self.populations.iter_mut().flat_map(|population| &mut population.blocks).for_each(Block::wake_all);
    }
}
