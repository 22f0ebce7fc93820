//! From a handle to the row that holds its agent.

use crate::base::simd::LANES;
use crate::base::value::Agent;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    pub population: usize,
    pub block: usize,
    pub lane: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct AgentEntry {
    pub generation: u32,
    /// [`AgentEntry::EMPTY`] while nobody has the entry.
    pub population: u32,
    /// While the entry is empty, its last ticket's serial number, so that the next agent in it repeats none.
    pub row: u32,
}

impl AgentEntry {
    pub const EMPTY: u32 = u32::MAX;
}

#[derive(Clone, Default)]
pub struct AgentTable {
    pub entries: Vec<AgentEntry>,
    /// The empty seats; the last is taken first.
    pub free: Vec<u32>,
    /// The serial number that tickets go on from in a new entry, which a load may have taken away before.
    pub first_serial: u32,
    /// Counts the agents that have come, gone or moved to another row.
    pub changes: u64,
}

impl AgentTable {
    /// A entry's number must fit the 24 bits that a ticket has for it.
    pub const MOST_ENTRIES: u32 = 16_000_000;

    pub fn len(&self) -> usize {
        self.entries.len() - self.free.len()
    }

    #[inline]
    pub fn find(&self, agent: Agent) -> Option<Address> {
        let (occupant, address) = self.occupant(agent.index())?;
        (occupant == agent).then_some(address)
    }

    #[inline]
    pub fn occupant(&self, number: u32) -> Option<(Agent, Address)> {
        let entry = self.entries.get(number as usize).filter(|entry| entry.population != AgentEntry::EMPTY)?;
        let row = entry.row as usize;
        let address = Address { population: entry.population as usize, block: row / LANES, lane: row % LANES };
        Some((Agent::new(number, entry.generation), address))
    }

    /// A new handle, which must be placed next, and the serial number that its tickets go on from.
    pub fn admit(&mut self) -> (Agent, u32) {
        let number = self.free.pop().unwrap_or_else(|| {
            self.entries.push(AgentEntry { generation: 0, population: AgentEntry::EMPTY, row: self.first_serial });
            self.entries.len() as u32 - 1
        });
        let entry = self.entries[number as usize];
        (Agent::new(number, entry.generation), entry.row)
    }

    pub fn place(&mut self, agent: Agent, population: usize, row: usize) {
        self.changes += 1;
        self.entries[agent.index() as usize] =
            AgentEntry { generation: agent.generation(), population: population as u32, row: row as u32 };
    }

    pub fn dismiss(&mut self, agent: Agent, serial: u32) {
        let generation = agent.generation().wrapping_add(1);
        self.entries[agent.index() as usize] = AgentEntry { generation, population: AgentEntry::EMPTY, row: serial };
        self.free.push(agent.index());
        self.changes += 1;
    }
}
