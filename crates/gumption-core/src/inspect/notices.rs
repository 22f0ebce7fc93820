//! What a tool may read without taking it from the game: messages, log lines and errors.

use super::Inspection;
use crate::base::error::Result;
use crate::base::report::{Message, Notice};
use crate::base::value::Agent;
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

    /// Each claimed agent, with the one that holds it.
    pub fn claims(self) -> impl Iterator<Item = (Agent, Agent)> {
        self.world.state.claims.iter()
    }
}
