//! The agents of one brain.

use std::sync::{Arc, Weak};

use super::{Block, Observed, Shared};
use crate::base::error::{Error, Result};
use crate::base::simd::LANES;
use crate::base::value::{Agent, Value};
use crate::runtime::brain::{Brain, Compiled};

/// A brain as one world runs it.
#[derive(Clone)]
pub struct BrainInstance {
    pub brain: Brain,
    /// The present value of each `config` key.
    pub config: Vec<Value>,
    /// Where each of its `world` keys is in the world's shared memory.
    pub shared: Vec<usize>,
}

impl BrainInstance {
    /// Declares the brain's `world` keys, or none of them if one disagrees in type.
    pub fn new(brain: &Brain, shared: &mut Shared) -> Result<Self> {
        let compiled = &brain.compiled;
        compiled.shared.iter().try_for_each(|declared| shared.check(declared))?;
        Ok(Self {
            brain: brain.clone(),
            config: compiled.config.iter().map(|declared| declared.default.clone()).collect(),
            shared: compiled.shared.iter().map(|declared| shared.declare(declared)).collect::<Result<_>>()?,
        })
    }

    pub fn config_index(&self, key: &str) -> Result<usize> {
        let config = &self.brain.compiled.config;
        config.position(key).ok_or_else(|| Error::unknown("`config` key", key, config.names()))
    }
}

#[derive(Clone)]
pub struct Population {
    pub instance: Arc<BrainInstance>,
    /// All but the last are full, and none is empty.
    pub blocks: Vec<Block>,
    /// The brains that reloads have replaced, so that spawning with one of them still finds this population.
    pub formerly: Vec<Weak<Compiled>>,
    pub observed: Observed,
}

impl Population {
    pub fn new(instance: Arc<BrainInstance>) -> Self {
        Self { instance, blocks: Vec::new(), formerly: Vec::new(), observed: Observed::default() }
    }

    /// The same brain without its agents.
    pub fn emptied(&self) -> Self {
        Self { formerly: self.formerly.clone(), ..Self::new(self.instance.clone()) }
    }

    #[inline]
    pub fn compiled(&self) -> &Compiled {
        &self.instance.brain.compiled
    }

    pub fn len(&self) -> usize {
        self.blocks.last().map_or(0, |last| (self.blocks.len() - 1) * LANES + last.len())
    }

    pub fn agents(&self) -> impl Iterator<Item = Agent> {
        self.blocks.iter().flat_map(|block| block.agents.iter().copied())
    }

    pub fn listens(&self, message: &str) -> bool {
        self.compiled().traits.hears_all || self.compiled().listens.contains(message)
    }

    pub fn once_ran(&self, brain: &Brain) -> bool {
        self.formerly.iter().any(|former| former.as_ptr() == Arc::as_ptr(&brain.compiled))
    }

    /// Adds a fresh row and gives its index.
    pub(super) fn push(&mut self, agent: Agent) -> usize {
        let (row, brain) = (self.len(), &self.instance.brain.compiled);
        if row.is_multiple_of(LANES) {
            self.blocks.push(Block::new(brain));
        }
        self.blocks[row / LANES].push(brain, agent);
        row
    }

    /// Drops a row and gives the agent that was moved into its place, if any.
    pub(super) fn swap_remove(&mut self, block: usize, lane: usize) -> Option<Agent> {
        let is_last = block * LANES + lane + 1 == self.len();
        let brain = &self.instance.brain.compiled;
        let last = self.blocks.last_mut()?.pop(brain)?;
        let moved = (!is_last).then_some(last.agent);
        if !is_last {
            self.blocks[block].overwrite(brain, lane, last);
        }
        self.blocks.pop_if(|last| last.len() == 0);
        moved
    }
}
