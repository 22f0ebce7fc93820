//! Messages on their way.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use crate::base::value::{Agent, Text, Value};

#[derive(Clone, Debug)]
pub struct QueuedMessage {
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
impl Ord for QueuedMessage {
    fn cmp(&self, other: &Self) -> Ordering {
        other.due.total_cmp(&self.due).then(other.order.cmp(&self.order))
    }
}

impl PartialOrd for QueuedMessage {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for QueuedMessage {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for QueuedMessage {}

#[derive(Clone, Default)]
pub struct MessageQueue {
    pub letters: BinaryHeap<QueuedMessage>,
    pub sent: u64,
    /// The sum of the letters' weights.
    pub weight: usize,
}

impl MessageQueue {
    pub fn post(&mut self, letter: QueuedMessage) {
        self.sent += 1;
        self.weight += letter.weight;
        self.letters.push(QueuedMessage { order: self.sent, ..letter });
    }
}
