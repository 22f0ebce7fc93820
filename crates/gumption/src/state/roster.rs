//! From a handle to the row that holds its agent.

use serde::{Deserialize, Serialize};

use crate::simd::LANES;
use crate::value::Agent;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Address {
    pub population: usize,
    pub block: usize,
    pub lane: usize,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Seat {
    pub generation: u32,
    /// [`Seat::EMPTY`] while nobody has the seat.
    pub population: u32,
    /// While the seat is empty, its last ticket's serial number, so that the next agent in it repeats none.
    pub row: u32,
}

impl Seat {
    pub const EMPTY: u32 = u32::MAX;
}

#[derive(Clone, Default)]
pub(crate) struct Roster {
    pub seats: Vec<Seat>,
    /// The empty seats; the last is taken first.
    pub free: Vec<u32>,
    /// The serial number that tickets go on from in a new seat, which a load may have taken away before.
    pub first_serial: u32,
}

impl Roster {
    /// A seat's number must fit the 24 bits that a ticket has for it.
    pub const MOST_SEATS: u32 = 16_000_000;

    pub fn len(&self) -> usize {
        self.seats.len() - self.free.len()
    }

    #[inline]
    pub fn find(&self, agent: Agent) -> Option<Address> {
        let (occupant, address) = self.occupant(agent.seat())?;
        (occupant == agent).then_some(address)
    }

    #[inline]
    pub fn occupant(&self, number: u32) -> Option<(Agent, Address)> {
        let seat = self.seats.get(number as usize).filter(|seat| seat.population != Seat::EMPTY)?;
        let row = seat.row as usize;
        let address = Address { population: seat.population as usize, block: row / LANES, lane: row % LANES };
        Some((Agent::new(number, seat.generation), address))
    }

    /// A new handle, which must be placed next, and the serial number that its tickets go on from.
    pub fn admit(&mut self) -> (Agent, u32) {
        let number = self.free.pop().unwrap_or_else(|| {
            self.seats.push(Seat { generation: 0, population: Seat::EMPTY, row: self.first_serial });
            self.seats.len() as u32 - 1
        });
        let seat = self.seats[number as usize];
        (Agent::new(number, seat.generation), seat.row)
    }

    pub fn place(&mut self, agent: Agent, population: usize, row: usize) {
        self.seats[agent.seat() as usize] =
            Seat { generation: agent.generation(), population: population as u32, row: row as u32 };
    }

    pub fn dismiss(&mut self, agent: Agent, serial: u32) {
        let generation = agent.generation().wrapping_add(1);
        self.seats[agent.seat() as usize] = Seat { generation, population: Seat::EMPTY, row: serial };
        self.free.push(agent.seat());
    }
}
