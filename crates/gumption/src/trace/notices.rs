//! What a tool may overhear without taking it from the game: messages, log lines and errors.

use std::sync::Arc;

use crate::decide::Walk;
use crate::error::Result;
use crate::value::{Agent, Value};
use crate::world::{LogLine, Output, ScriptError, World};

/// A message to one agent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Message {
    /// Who gets it.
    pub to: Agent,
    /// Who sent it, unless the game did.
    pub sender: Option<Agent>,
    /// Its name.
    pub name: Arc<str>,
    /// What it carries.
    pub data: Value,
    /// The world's time at which it is due or was handled, in seconds.
    pub time: f64,
}

/// Something that [`World::overhear`] has caught.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Notice {
    /// A watched agent was handed a message.
    Heard(Message),
    /// A copy of a log line.
    Logged(LogLine),
    /// A copy of a script error or of a warning.
    Failed(ScriptError),
}

impl Output {
    #[inline]
    pub(crate) fn notice(&mut self, notice: impl FnOnce() -> Notice) {
        if self.is_overheard {
            self.notices.push(notice());
        }
    }
}

impl Walk<'_> {
    /// Other threads' outputs do not know whether anyone overhears, so this keeps the message regardless.
    #[cold]
    pub(crate) fn record_message(&mut self, name: &str, data: &Value, sender: Option<Agent>) {
        let message = Message { to: self.agent(), sender, name: name.into(), data: data.clone(), time: self.now };
        self.out.notices.push(Notice::Heard(message));
    }
}

impl World {
    /// Starts or stops keeping [`Notice`]s. The game still drains its log lines and errors as before.
    pub fn overhear(&mut self, overhears: bool) {
        self.out.is_overheard = overhears;
    }

    /// The notices since the last call. If over 100,000 wait, the oldest are dropped.
    pub fn drain_notices(&mut self) -> impl ExactSizeIterator<Item = Notice> + '_ {
        self.out.notices.drain(..)
    }

    /// The messages that are on their way to the agent, in the order that it will get them.
    pub fn mail(&self, agent: Agent) -> Result<Vec<Message>> {
        let population = &self.state.populations[self.state.locate(agent)?.population];
        let mut letters: Vec<_> = self.state.mail.letters.iter().collect();
        letters.retain(|letter| match letter.to {
            Some(to) => to == agent,
            None => letter.sender != Some(agent) && population.listens(&letter.name),
        });
        letters.sort_unstable_by(|a, b| b.cmp(a));
        let messages = letters.into_iter().cloned();
        Ok(messages
            .map(|letter| Message {
                to: agent,
                sender: letter.sender,
                name: letter.name,
                data: letter.data,
                time: letter.due,
            })
            .collect())
    }

    /// Each claimed agent, with the one that holds it.
    pub fn claims(&self) -> impl Iterator<Item = (Agent, Agent)> {
        self.state.claims.iter()
    }
}
