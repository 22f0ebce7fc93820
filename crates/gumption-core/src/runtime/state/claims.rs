//! Who holds whom. The holders' `claim` slots are the record, and this is their index.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Address, Block, Population, SlotGroup, Slots, State};
use crate::base::memory::Column;
use crate::base::simd::lanes_of;
use crate::base::value::{Agent, Text};
use crate::runtime::brain::{Claim, ClaimEnd, Compiled, KeySource, NodeId, OfferedSlots, Slot};

/// For each claimed agent, its holder and how many of the holder's behaviours claim it.
#[derive(Clone, Default)]
pub struct Claims {
    held: BTreeMap<Agent, (Agent, u32)>,
    /// Counts releases, so that those who wait can tell whether there has been one.
    pub releases: u64,
    /// Counts all changes.
    pub version: u64,
    pub slots: Slots,
}

/// Each call takes the name of a slot, or `None` for the whole agent.
impl Claims {
    pub fn holder(&self, wanted: Agent) -> Option<Agent> {
        self.held.get(&wanted).map(|claim| claim.0)
    }

    /// Without `by`, for one who neither holds it nor waits for it.
    pub fn is_free(&self, wanted: Agent, slot: Option<&Text>, by: Option<Agent>) -> bool {
        match slot {
            Some(name) => self.slots.group(wanted, name).is_some_and(|group| group.has_room_for(by)),
            None => self.holder(wanted).is_none_or(|holder| Some(holder) == by),
        }
    }

    pub fn is_held_by(&self, held: Agent, slot: Option<&Text>, by: Agent) -> bool {
        match slot {
            Some(name) => self.slots.group(held, name).is_some_and(|group| group.holders().any(|holder| holder == by)),
            None => self.holder(held) == Some(by),
        }
    }

    /// Whether anybody holds it or one of its slots.
    pub fn is_claimed(&self, agent: Agent) -> bool {
        self.held.contains_key(&agent) || self.slots.of(agent).iter().any(|group| group.holders().next().is_some())
    }

    /// Gives the slot's number, or `None` if others have it. `number` is the one that the claim had before a load.
    pub fn take(&mut self, wanted: Agent, slot: Option<&Text>, by: Agent, number: Option<u64>) -> Option<u64> {
        self.version += 1;
        if let Some(name) = slot {
            return self.slots.change(wanted, name, |group| group.take(by, number));
        }
        let (holder, count) = self.held.entry(wanted).or_insert((by, 0));
        *count += u32::from(*holder == by);
        (*holder == by).then_some(0)
    }

    pub fn release(&mut self, held: Agent, slot: Option<&Text>, by: Agent) {
        self.note_release();
        if let Some(name) = slot {
            self.slots.change(held, name, |group| group.release(by));
        } else if let Some((holder, count @ 2..)) = self.held.remove(&held) {
            self.held.insert(held, (holder, count - 1));
        }
    }

    fn note_release(&mut self) {
        (self.releases, self.version) = (self.releases + 1, self.version + 1);
    }

    pub fn join_queue(&mut self, owner: Agent, name: &Text, agent: Agent) {
        self.version += 1;
        self.slots.change(owner, name, |group| group.join_queue(agent));
    }

    /// Says whether it was in the queue.
    pub fn leave_queue(&mut self, owner: Agent, name: &Text, agent: Agent) -> bool {
        let was_queued = self.slots.change(owner, name, |group| group.leave_queue(agent));
        if was_queued {
            self.note_release();
        }
        was_queued
    }

    pub(super) fn offer(&mut self, owner: Agent, offers: &[Arc<OfferedSlots>]) {
        if !offers.is_empty() || !self.slots.of(owner).is_empty() {
            self.note_release();
            self.slots.offer(owner, offers);
        }
    }

    /// Each claimed agent with its holder, and then each owner of slots with each of theirs.
    pub fn iter(&self) -> impl Iterator<Item = (Agent, Agent)> {
        let of_slots = self.slots.iter().flat_map(|(owner, group)| group.holders().map(move |holder| (owner, holder)));
        self.held.iter().map(|(held, claim)| (*held, claim.0)).chain(of_slots)
    }

    /// The agents that some seek must pass over, in no fixed order and perhaps more than once.
    pub fn taken(&self) -> impl Iterator<Item = Agent> {
        let is_full = |group: &SlotGroup| group.is_offered() && !group.has_room_for(None);
        self.held
            .keys()
            .copied()
            .chain(self.slots.iter().filter(move |(_, group)| is_full(group)).map(|(owner, _)| owner))
    }
}

/// One agent's claim, with all that it takes to keep that in step with its key.
pub struct AgentClaim<'a> {
    pub brain: &'a Compiled,
    pub block: &'a mut Block,
    pub lane: usize,
    pub id: NodeId,
    pub claim: &'a Claim,
}

impl<'a> AgentClaim<'a> {
    fn word(&mut self, slot: Slot) -> &mut u64 {
        &mut self.block.words_of_mut(self.brain, self.lane)[slot.0 as usize]
    }

    fn is_running(&self, id: NodeId) -> bool {
        self.block.is_running(self.brain, self.lane, id)
    }

    fn wanted(&self) -> Option<Agent> {
        self.block.memory.agent(self.claim.column, self.lane)
    }

    pub fn has_source(&self, source: KeySource) -> bool {
        self.block.memory.numbers(self.claim.source)[self.lane] == f64::from(source as u8)
    }

    pub fn set_source(&mut self, source: KeySource) {
        self.block.memory.numbers_mut(self.claim.source)[self.lane] = f64::from(source as u8);
    }

    fn end(&mut self, end: ClaimEnd) {
        *self.word(self.claim.end) = end as u64;
        self.block.wake(self.lane);
    }

    /// Holds this agent in place of the last. Gives false, holding nothing, if another has it.
    pub fn hold(&mut self, wanted: Option<Agent>, claims: &mut Claims) -> bool {
        let held = Agent::from_bits(*self.word(self.claim.held));
        if held == wanted {
            return true;
        }
        let (agent, claim) = (self.block.agents[self.lane], self.claim);
        held.inspect(|held| claims.release(*held, claim.slot_name(), agent));
        let number = wanted.and_then(|wanted| claims.take(wanted, claim.slot_name(), agent, None));
        let taken = number.and(wanted);
        claim.slot.iter().for_each(|slot| *self.word(slot.number) = number.unwrap_or(0));
        *self.word(self.claim.held) = taken.map_or(0, Agent::to_bits);
        taken == wanted
    }

    /// Follows a write to the key. Gives false if that has ended the behaviour.
    pub fn follow(&mut self, claims: &mut Claims) -> bool {
        let wanted = self.wanted();
        if wanted.is_some() && self.has_source(KeySource::Removed) {
            self.set_source(KeySource::Given);
        }
        let is_refused = self.is_running(self.id) && *self.word(self.claim.end) == 0 && !self.hold(wanted, claims);
        if is_refused {
            self.end(ClaimEnd::Refused);
        }
        !is_refused
    }

    fn lose_removed(&mut self, removed: &[Agent], claims: &mut Claims) {
        let is_removed = |agent: Option<Agent>| agent.is_some_and(|agent| removed.binary_search(&agent).is_ok());
        if is_removed(self.wanted()) && self.claim.seeks.is_empty() && self.has_source(KeySource::Given) {
            self.set_source(KeySource::Removed);
        }
        if self.is_running(self.id) && is_removed(Agent::from_bits(*self.word(self.claim.held))) {
            self.hold(None, claims);
            // A seek that is still under way chooses again.
            if !self.claim.seeks.iter().any(|seek| self.is_running(*seek)) {
                self.end(ClaimEnd::Removed);
            }
        }
    }
}

impl Block {
    fn visit_claims(&mut self, brain: &Compiled, lanes: u64, mut see: impl FnMut(AgentClaim<'_>)) {
        for lane in lanes_of(lanes & self.present()) {
            for (id, claim) in brain.claims() {
                see(AgentClaim { brain, block: self, lane, id, claim });
            }
        }
    }
}

impl State {
    /// Follows a write by the game.
    pub fn follow_key(&mut self, at: Address, column: Column) {
        let Population { instance, blocks, .. } = &mut self.populations[at.population];
        blocks[at.block].visit_claims(&instance.brain.compiled, 1 << at.lane, |mut one| {
            if one.claim.column == column {
                one.follow(&mut self.claims);
            }
        });
    }

    /// Follows the writes that nothing announces, such as those of senses and reloads.
    pub fn follow_keys(&mut self) {
        self.visit_claims(
            |block| std::mem::take(&mut block.memory.agents_written),
            |mut one, claims| {
                if one.claim.seeks.is_empty() || *one.word(one.claim.held) != 0 {
                    one.follow(claims);
                }
            },
        );
    }

    /// Ends the claims on these agents, which are sorted and have been removed. The keys must still name them.
    pub fn lose_claims(&mut self, removed: &[Agent]) {
        if !removed.is_empty() {
            self.visit_claims(|_| u64::MAX, |mut one, claims| one.lose_removed(removed, claims));
        }
        if self.claims.slots.iter().any(|(_, group)| group.queue().len() > 0) {
            self.claims.note_release();
        }
        self.claims.slots.forget(|agent| self.agents.find(agent).is_none());
    }

    /// Wakes those for whom a slot has come free. `taken_out` is the block that is not in its place, if one is not.
    pub fn wake_queued(&mut self, mut taken_out: Option<((usize, usize), &mut Block)>) {
        while let Some(agent) = self.claims.slots.to_wake.pop() {
            let Some(at) = self.agents.find(agent) else { continue };
            let block = match &mut taken_out {
                Some((home, block)) if *home == (at.population, at.block) => block,
                _ => self.block_mut(at),
            };
            block.wake(at.lane);
            block.sleep.dirty = true;
        }
    }

    fn visit_claims(&mut self, lanes: impl Fn(&mut Block) -> u64, mut see: impl FnMut(AgentClaim<'_>, &mut Claims)) {
        for Population { instance, blocks, .. } in &mut self.populations {
            let brain = &*instance.brain.compiled;
            for block in blocks.iter_mut().take_while(|_| !brain.claimers.is_empty()) {
                let lanes = lanes(block);
                block.visit_claims(brain, lanes, |one| see(one, &mut self.claims));
            }
        }
    }
}
