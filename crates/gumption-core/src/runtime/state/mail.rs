//! Messages on their way.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::{Population, State, is_due};
use crate::base::error::{Error, Result};
use crate::base::limits::Limits;
use crate::base::value::{Agent, Text, Value};

/// A broadcast is held once, and counts as one waiting message for every so many listeners.
const LISTENERS_A_MESSAGE: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub enum Recipients {
    One(Agent),
    /// Those that were near when it was sent.
    Several(Arc<[Agent]>),
    /// All that listen, bar the sender.
    All,
}

impl Recipients {
    /// Those that are known before it is delivered.
    #[inline]
    pub fn named(&self) -> &[Agent] {
        match self {
            Self::One(agent) => std::slice::from_ref(agent),
            Self::Several(agents) => agents,
            Self::All => &[],
        }
    }
}

#[derive(Clone, Debug)]
pub struct QueuedMessage {
    pub due: f64,
    /// Its place among all messages ever sent.
    pub order: u64,
    pub to: Recipients,
    pub sender: Option<Agent>,
    pub name: Text,
    pub data: Value,
    /// What it counts towards `Limits::waiting_messages`.
    pub weight: usize,
}

/// The order of delivery.
impl Ord for QueuedMessage {
    fn cmp(&self, other: &Self) -> Ordering {
        self.due.total_cmp(&other.due).then(self.order.cmp(&other.order))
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
    /// Those sent without a delay since the last tick began, which are in order as they come.
    prompt: Vec<QueuedMessage>,
    timed: BinaryHeap<Reverse<QueuedMessage>>,
    pub sent: u64,
    /// The sum of the messages' weights.
    weight: usize,
}

impl MessageQueue {
    /// Gives the message its `order`, and adds it.
    pub fn post(&mut self, message: QueuedMessage) {
        self.sent += 1;
        self.restore(QueuedMessage { order: self.sent, ..message });
    }

    /// Adds a message that has its `order`.
    pub fn restore(&mut self, message: QueuedMessage) {
        self.weight += message.weight;
        self.timed.push(Reverse(message));
    }

    /// All that wait, in no fixed order.
    pub fn iter(&self) -> impl Iterator<Item = &QueuedMessage> {
        self.prompt.iter().chain(self.timed.iter().map(|timed| &timed.0))
    }

    /// Replaces the contents of `due` with the messages whose time has come, in the order of delivery.
    pub fn take_due(&mut self, now: f64, due: &mut Vec<QueuedMessage>) {
        due.clear();
        let next_timed = |timed: &mut BinaryHeap<Reverse<QueuedMessage>>| {
            timed.peek().is_some_and(|next| is_due(next.0.due, now)).then(|| timed.pop())?.map(|next| next.0)
        };
        let mut timed = std::iter::from_fn(|| next_timed(&mut self.timed)).peekable();
        if timed.peek().is_none() {
            std::mem::swap(due, &mut self.prompt);
        } else {
            for prompt in self.prompt.drain(..) {
                due.extend(std::iter::from_fn(|| timed.next_if(|earlier| *earlier < prompt)));
                due.push(prompt);
            }
            due.extend(timed);
        }
        self.weight -= due.iter().map(|message| message.weight).sum::<usize>();
    }
}

impl State {
    /// Sends a message. Only one to all looks at any agent's row.
    #[inline]
    pub fn post(&mut self, to: Recipients, sender: Option<Agent>, name: Text, data: Value, delay: f64) -> Result<()> {
        if !(0.0..f64::INFINITY).contains(&delay) {
            return Err(Error::invalid(format!("a delay is a finite number of seconds of at least 0, not {delay}")));
        }
        if name.len() > self.limits.data_size {
            self.limits.admit(&name.clone().into())?;
        }
        self.limits.admit(&data)?;
        let listeners = match to {
            Recipients::All => self.populations.iter().filter(|all| all.listens(&name)).map(Population::len).sum(),
            _ => to.named().len(),
        };
        let (weight, most) = (listeners.div_ceil(LISTENERS_A_MESSAGE).max(1), self.limits.waiting_messages);
        if self.mail.weight + weight > most {
            return Err(Limits::reached("too many messages are waiting", most, "waiting_messages"));
        }
        let mail = &mut self.mail;
        (mail.sent, mail.weight) = (mail.sent + 1, mail.weight + weight);
        let message = QueuedMessage { due: self.time + delay, order: mail.sent, to, sender, name, data, weight };
        if delay == 0.0 {
            mail.prompt.push(message)
        } else {
            mail.timed.push(Reverse(message))
        }
        Ok(())
    }
}
