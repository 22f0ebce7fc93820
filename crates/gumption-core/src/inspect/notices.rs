//! What a tool may read without taking it from the game: messages, log lines and errors.

use super::{Behaviour, Inspection};
use crate::base::diagnostic::nearest;
use crate::base::error::{Error, Result};
use crate::base::report::{Message, Notice};
use crate::base::value::{Agent, Value};
use crate::runtime::brain::{Def, Entry};
use crate::runtime::state::Recipients;
use crate::world::World;

impl<'a> Inspection<&'a mut World> {
    /// Starts or stops keeping [`Notice`]s. The game still drains its log lines and errors as before.
    pub fn keep_notices(self, keep: bool) {
        self.world.out.keeps_notices = keep;
    }

    /// The notices since the last call. If over 100,000 wait, the oldest are dropped.
    pub fn drain_notices(self) -> impl ExactSizeIterator<Item = Notice> + 'a {
        self.world.out.notices.drain(..)
    }
}

impl Inspection<&World> {
    /// The messages that are on their way to the agent, in the order that it will get them.
    pub fn mail(self, agent: Agent) -> Result<Vec<Message>> {
        let population = &self.world.state.populations[self.world.state.locate(agent)?.population];
        let mut letters: Vec<_> = self.world.state.mail.iter().collect();
        letters.retain(|letter| match &letter.to {
            Recipients::All => letter.sender != Some(agent) && population.listens(&letter.name),
            to => to.named().contains(&agent),
        });
        letters.sort_unstable();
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

    /// Whether a behaviour that runs now names this message. It fails if the whole brain has none that does.
    pub fn awaits(self, agent: Agent, message: &str) -> Result<bool> {
        let brain = &self.world.brain_of(agent)?.compiled;
        if !(brain.traits.hears_all || brain.listens.contains(message)) {
            let hint = nearest(message, brain.listens.iter().map(|name| &**name));
            let hint = hint.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
            return Err(Error::invalid(format!("nothing in `{}` handles the message `{message}`{hint}", brain.name)));
        }
        let is_it = |entry: &Entry| entry.plain().and_then(Value::as_str) == Some(message);
        let is_on_it = |entry: &Entry| matches!(&entry.value, Def::Table(one) if one.get("on").is_some_and(is_it));
        let has_transition =
            |entry: &Entry| matches!(&entry.value, Def::Table(list) if list.items.iter().any(is_on_it));
        Ok(self.running(agent)?.map(Behaviour::node).any(|node| {
            node.handlers.iter().any(|(name, _)| **name == *message)
                || ["transitions", "any"].iter().filter_map(|field| node.table.get(field)).any(has_transition)
                || (node.kind == "wait_for" && node.table.items.iter().any(is_it))
                || node.kind == "script"
        }))
    }

    /// Each claimed agent, with the one that holds it.
    pub fn claims(self) -> impl Iterator<Item = (Agent, Agent)> {
        self.world.state.claims.iter()
    }
}
