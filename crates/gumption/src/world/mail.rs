//! Messages on their way.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use serde::{Deserialize, Serialize};

use super::{Address, State, is_due};
use crate::simd::LANES;
use crate::value::{Agent, Text, Value};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Letter {
    pub due: f64,
    /// Its place among all messages ever sent.
    pub order: u64,
    /// `None` for a broadcast.
    pub to: Option<Agent>,
    pub sender: Option<Agent>,
    pub name: Text,
    pub data: Value,
    /// What it counts towards `Limits::waiting_messages`.
    pub weight: usize,
}

/// The letter to deliver first is the greatest, as the heap needs.
impl Ord for Letter {
    fn cmp(&self, other: &Self) -> Ordering {
        other.due.total_cmp(&self.due).then(other.order.cmp(&self.order))
    }
}

impl PartialOrd for Letter {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Letter {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Letter {}

#[derive(Clone, Default)]
pub(crate) struct Mailbag {
    pub letters: BinaryHeap<Letter>,
    pub sent: u64,
    /// The sum of the letters' weights.
    pub weight: usize,
}

impl Mailbag {
    pub fn post(&mut self, letter: Letter) {
        self.sent += 1;
        self.weight += letter.weight;
        self.letters.push(Letter { order: self.sent, ..letter });
    }
}

/// The letters of this tick.
#[derive(Default)]
pub(super) struct Inbox {
    letters: Vec<Letter>,
    /// Each recipient with the index of its letter, sorted.
    deliveries: Vec<(Address, usize)>,
}

impl Inbox {
    /// Takes the due letters. Whatever is sent after this waits for the next tick.
    pub fn collect(&mut self, mail: &mut Mailbag, now: f64) {
        self.letters.clear();
        while mail.letters.peek().is_some_and(|letter| is_due(letter.due, now)) {
            self.letters.extend(mail.letters.pop());
        }
        mail.weight -= self.letters.iter().map(|letter| letter.weight).sum::<usize>();
    }

    /// Finds the recipients' rows, once no more rows will move in this tick.
    pub fn route(&mut self, state: &State) {
        self.deliveries.clear();
        for (index, letter) in self.letters.iter().enumerate() {
            if let Some(to) = letter.to {
                let found = state.roster.find(to).filter(|at| state.populations[at.population].listens(&letter.name));
                self.deliveries.extend(found.map(|at| (at, index)));
                continue;
            }
            for (population, listeners) in
                state.populations.iter().enumerate().filter(|(_, all)| all.listens(&letter.name))
            {
                let others = listeners.agents().enumerate().filter(|(_, agent)| Some(*agent) != letter.sender);
                let address = |row: usize| Address { population, block: row / LANES, lane: row % LANES };
                self.deliveries.extend(others.map(|(row, _)| (address(row), index)));
            }
        }
        self.deliveries.sort_unstable();
    }

    /// The letters for one block, by lane and then in order.
    #[inline]
    pub fn for_block(&self, home: (usize, usize)) -> impl Iterator<Item = (usize, &Letter)> + Clone {
        let first = self.deliveries.partition_point(|(at, _)| (at.population, at.block) < home);
        let own = self.deliveries[first..].iter().take_while(move |(at, _)| (at.population, at.block) == home);
        own.map(|(at, index)| (at.lane, &self.letters[*index]))
    }
}
