//! Messages on their way.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use crate::value::{Agent, Text, Value};

#[derive(Clone, Debug)]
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
