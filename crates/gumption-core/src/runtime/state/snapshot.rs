//! A copy of the state.

use std::fmt;
use std::sync::Arc;

use super::{AgentEntry, Counters, Population, QueuedMessage, State};
use crate::base::command::Command;
use crate::base::simd::LANES;
use crate::base::value::{Agent, Type, Value, Vector};

/// The whole world at one moment, in memory. Cloning one is cheap. It keeps the brains of that moment alive.
#[derive(Clone)]
pub struct Snapshot {
    pub(crate) state: Arc<State>,
    pub(crate) commands: Arc<[Command]>,
}

impl Snapshot {
    /// The world's ticks at that moment.
    pub fn ticks(&self) -> u64 {
        self.state.ticks
    }

    /// The world's time at that moment, in seconds.
    pub fn time(&self) -> f64 {
        self.state.time
    }

    /// Roughly how many bytes it takes, without the strings, tables and grid that it shares with the world.
    pub fn size(&self) -> usize {
        let population = |population: &Population| {
            let brain = population.compiled();
            let sizes = [
                (Type::Number, 8),
                (Type::Agent, 8),
                (Type::Vector, size_of::<Vector>()),
                (Type::Table, size_of::<Value>()),
            ];
            let memory: usize = sizes.iter().map(|(ty, size)| brain.layout.width(*ty) * size).sum();
            population.blocks.len() * LANES * (memory + 8 * brain.stride + size_of::<(Agent, Counters, u64)>())
        };
        size_of::<State>()
            + self.state.populations.iter().map(population).sum::<usize>()
            + self.state.agents.entries.len() * size_of::<AgentEntry>()
            + self.state.mail.iter().count() * size_of::<QueuedMessage>()
            + self.commands.len() * size_of::<Command>()
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("ticks", &self.ticks()).finish_non_exhaustive()
    }
}
