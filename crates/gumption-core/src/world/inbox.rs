//! The messages of one tick, and who gets each. A broadcast is held once, however many hear it.

use crate::base::simd::{LANES, has_lane};
use crate::base::value::Agent;
use crate::runtime::state::{Address, MessageQueue, QueuedMessage, Recipients, State};

const END: u32 = u32::MAX;
const ALWAYS_KEPT: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Inbox {
    /// In the order of delivery.
    messages: Vec<QueuedMessage>,
    /// The indices of the broadcasts, and of those that the population whose turn it is listens to.
    broadcasts: Vec<u32>,
    heard: Vec<u32>,
    /// By population and block, as far as any has had mail.
    blocks: Vec<Vec<BlockMail>>,
    /// Each agent's list of the messages that are addressed to it.
    links: Vec<MailLink>,
}

#[derive(Clone)]
struct BlockMail {
    /// The lanes that have a list, and the first link of each.
    lanes: u64,
    first: [u32; LANES],
}

#[derive(Clone, Copy)]
struct MailLink {
    message: u32,
    next: u32,
}

impl Inbox {
    /// Takes the due messages. Whatever is sent after this waits for the next tick.
    pub fn collect(&mut self, mail: &mut MessageQueue, now: f64) {
        mail.take_due(now, &mut self.messages);
    }

    /// Finds the recipients' rows, once no more rows will move in this tick.
    pub fn route(&mut self, state: &State) {
        if !self.links.is_empty() {
            self.blocks.iter_mut().flatten().for_each(|block| block.lanes = 0);
        }
        // The room that a burst took is given back.
        self.links.shrink_to((4 * self.links.len()).max(ALWAYS_KEPT));
        self.links.clear();
        self.broadcasts.clear();
        let messages = std::mem::take(&mut self.messages);
        // Backwards, since a list grows at its front.
        for (index, message) in messages.iter().enumerate().rev() {
            if message.to == Recipients::All {
                self.broadcasts.push(index as u32);
            }
            for at in message.to.named().iter().filter_map(|to| state.agents.find(*to)) {
                if state.populations[at.population].listens(&message.name) {
                    self.link(at, index as u32);
                }
            }
        }
        self.messages = messages;
    }

    #[inline]
    fn link(&mut self, at: Address, message: u32) {
        if self.block((at.population, at.block)).is_none() {
            self.blocks.resize(self.blocks.len().max(at.population + 1), Vec::new());
            self.blocks[at.population].resize(at.block + 1, BlockMail { lanes: 0, first: [END; LANES] });
        }
        let block = &mut self.blocks[at.population][at.block];
        let next = if has_lane(block.lanes, at.lane) { block.first[at.lane] } else { END };
        (block.lanes, block.first[at.lane]) = (block.lanes | 1 << at.lane, self.links.len() as u32);
        self.links.push(MailLink { message, next });
    }

    /// Picks out the broadcasts for the population whose turn comes next.
    pub fn begin_turn(&mut self, state: &State, population: usize) {
        let listens = |index: &&u32| state.populations[population].listens(&self.messages[**index as usize].name);
        self.heard.clear();
        self.heard.extend(self.broadcasts.iter().rev().filter(listens));
    }

    #[inline]
    fn block(&self, (population, block): (usize, usize)) -> Option<&BlockMail> {
        self.blocks.get(population)?.get(block)
    }

    /// The lanes that have mail, in a block of these agents.
    #[inline]
    pub fn lanes(&self, home: (usize, usize), agents: &[Agent]) -> u64 {
        let addressed = self.block(home).map_or(0, |block| block.lanes);
        if self.heard.is_empty() {
            return addressed;
        }
        let hears = |agent: Agent| self.heard.iter().any(|index| self.messages[*index as usize].sender != Some(agent));
        agents.iter().enumerate().fold(addressed, |lanes, (lane, agent)| lanes | u64::from(hears(*agent)) << lane)
    }

    /// The messages for one agent, in order.
    #[inline]
    pub fn for_agent(&self, home: (usize, usize), lane: usize, agent: Agent) -> impl Iterator<Item = &QueuedMessage> {
        let mut link = self.block(home).filter(|block| has_lane(block.lanes, lane)).map_or(END, |all| all.first[lane]);
        let is_others = move |index: &u32| self.messages[*index as usize].sender != Some(agent);
        let mut broadcasts = self.heard.iter().copied().filter(is_others).peekable();
        std::iter::from_fn(move || {
            let addressed = self.links.get(link as usize);
            let index = broadcasts.next_if(|index| addressed.is_none_or(|own| *index < own.message)).or_else(|| {
                link = addressed?.next;
                Some(addressed?.message)
            });
            Some(&self.messages[index? as usize])
        })
    }
}
