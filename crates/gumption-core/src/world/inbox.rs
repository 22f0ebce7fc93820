//! The messages of one tick, and who gets each.

use crate::base::simd::LANES;
use crate::runtime::state::{Address, MessageQueue, QueuedMessage, State, is_due};

/// The letters of this tick.
#[derive(Default)]
pub(super) struct Inbox {
    letters: Vec<QueuedMessage>,
    /// Each recipient with the index of its letter, sorted.
    deliveries: Vec<(Address, usize)>,
}

impl Inbox {
    /// Takes the due letters. Whatever is sent after this waits for the next tick.
    pub fn collect(&mut self, mail: &mut MessageQueue, now: f64) {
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
                let found = state.agents.find(to).filter(|at| state.populations[at.population].listens(&letter.name));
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
    pub fn for_block(&self, home: (usize, usize)) -> impl Iterator<Item = (usize, &QueuedMessage)> + Clone {
        let first = self.deliveries.partition_point(|(at, _)| (at.population, at.block) < home);
        let own = self.deliveries[first..].iter().take_while(move |(at, _)| (at.population, at.block) == home);
        own.map(|(at, index)| (at.lane, &self.letters[*index]))
    }
}
