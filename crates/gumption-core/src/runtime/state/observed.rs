//! Tells the agents that have read beyond their own memory whether any of that has changed. None of it is saved.

use super::{Block, State};
use crate::base::digest::{mix, of_agent, of_value, then};
use crate::base::memory::Column;
use crate::base::value::Type;

/// A population, and one of its columns or else only who is in it.
pub type Read = (usize, Option<Column>);

/// What the agents of one population have read of other populations.
#[derive(Clone, Default)]
pub struct Observed {
    reads: Vec<Read>,
    /// Of all that, when the population's turn began. Only tables can change during it.
    pub digest: u64,
}

fn digest_of(block: &Block, column: Option<Column>) -> u64 {
    // A sum has no chain from lane to lane, which makes it several times as quick as `of_words`.
    fn sum(words: impl Iterator<Item = u64>) -> u64 {
        words.zip(0..).map(|(word, lane)| mix(then(lane, word))).fold(0, u64::wrapping_add)
    }
    let (memory, lanes) = (&block.memory, 0..block.len());
    match column {
        None => sum(block.agents.iter().map(|agent| agent.to_bits())) ^ block.leaving,
        Some(column) if column.ty == Type::Number => sum(memory.numbers(column).iter().map(|number| number.to_bits())),
        Some(column) if column.ty == Type::Boolean => memory.flags(column),
        Some(column) if column.ty == Type::Agent => sum(lanes.map(|lane| of_agent(memory.agent(column, lane)))),
        Some(column) => sum(lanes.map(|lane| of_value(&memory.get(column, lane)))),
    }
}

impl State {
    fn digest_read(&self, (population, column): Read) -> u64 {
        let blocks = self.populations[population].blocks.iter();
        mix(blocks.map(|block| digest_of(block, column)).fold(population as u64, then))
    }

    /// Called when the population's turn begins.
    pub fn refresh_observed(&mut self, population: usize) {
        let reads = self.populations[population].observed.reads.iter();
        self.populations[population].observed.digest = reads.map(|read| self.digest_read(*read)).fold(0, then);
    }

    /// Adds to what the population has read. It must not be of its own agents, whose rows change during its turn.
    pub fn observe(&mut self, population: usize, (other, column): Read) {
        for read in [(other, None), (other, column)] {
            if !self.populations[population].observed.reads.contains(&read) {
                let digest = self.digest_read(read);
                let observed = &mut self.populations[population].observed;
                observed.reads.push(read);
                observed.digest = then(observed.digest, digest);
            }
        }
    }

    /// Changes whenever anything does that one of the population's agents may have read outside its own memory.
    #[inline]
    pub fn outside_stamp(&self, population: usize) -> u64 {
        let counts =
            [self.shared.version, self.claims.version, self.agents.changes, self.table_writes, self.space.edits];
        counts.into_iter().fold(self.populations[population].observed.digest, u64::wrapping_add)
    }
}
