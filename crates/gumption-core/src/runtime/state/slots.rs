//! Who holds each agent's `slots`, and who waits for one. The holders' claims are the record of the first, and this is
//! the only record of the queues.
//!
//! Each free slot is kept for one of the first in its queue, until that agent's next update has ended.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use crate::base::value::{Agent, Text, Vector};
use crate::runtime::brain::OfferedSlots;

#[derive(Clone, Default)]
pub struct Slots {
    groups: BTreeMap<Agent, Vec<SlotGroup>>,
    /// Each agent for which a slot is kept, with the slot's owner. Some may be out of date.
    kept: BTreeSet<(Agent, Agent)>,
    /// Those of them that have yet to be woken.
    pub to_wake: Vec<Agent>,
}

/// One agent's slots of one name.
#[derive(Clone)]
pub struct SlotGroup {
    pub name: Text,
    /// `None` if the agent's brain has no such slots, or has yet to be loaded.
    offer: Option<Arc<OfferedSlots>>,
    /// Sorted by number.
    holders: Vec<SlotHolder>,
    queue: VecDeque<Agent>,
    queued: BTreeSet<Agent>,
}

#[derive(Clone, Copy)]
struct SlotHolder {
    number: u64,
    agent: Agent,
    /// How many of its behaviours claim it.
    claims: u32,
}

/// The place of a slot, in its owner's frame.
#[derive(Clone, Copy)]
pub struct SlotPlace {
    pub offset: Vector,
    /// How many come before it.
    pub rank: usize,
}

impl SlotGroup {
    pub fn is_offered(&self) -> bool {
        self.offer.is_some()
    }

    pub fn free(&self) -> usize {
        self.offer.as_ref().map_or(0, |offer| offer.count.saturating_sub(self.holders.len()))
    }

    pub fn holders(&self) -> impl Iterator<Item = Agent> {
        self.holders.iter().map(|holder| holder.agent)
    }

    pub fn queue(&self) -> impl ExactSizeIterator<Item = Agent> {
        self.queue.iter().copied()
    }

    pub fn is_queued(&self, agent: Agent) -> bool {
        self.queued.contains(&agent)
    }

    fn is_kept_for(&self, agent: Agent) -> bool {
        self.is_queued(agent) && self.queue().take(self.free()).any(|first| first == agent)
    }

    /// Without an agent, whether it has room for a newcomer.
    pub fn has_room_for(&self, agent: Option<Agent>) -> bool {
        self.queue.len() < self.free()
            || agent.is_some_and(|agent| self.holders().any(|holder| holder == agent) || self.is_kept_for(agent))
    }

    /// Gives the number of the slot. With `number`, it is that one or none, whatever room there is.
    pub(super) fn take(&mut self, agent: Agent, number: Option<u64>) -> Option<u64> {
        if let Some(holder) = self.holders.iter_mut().find(|holder| holder.agent == agent) {
            holder.claims += 1;
            return Some(holder.number);
        }
        let lowest =
            || 1 + self.holders.iter().zip(1..).take_while(|(holder, next)| holder.number == *next).count() as u64;
        let number = number.or_else(|| self.has_room_for(Some(agent)).then(lowest))?;
        let at = self.holders.binary_search_by_key(&number, |holder| holder.number).err()?;
        self.holders.insert(at, SlotHolder { number, agent, claims: 1 });
        self.leave_queue(agent);
        Some(number)
    }

    pub(super) fn release(&mut self, agent: Agent) {
        self.holders.retain_mut(|holder| {
            holder.claims -= u32::from(holder.agent == agent);
            holder.claims > 0
        });
    }

    pub(super) fn join_queue(&mut self, agent: Agent) {
        if self.queued.insert(agent) {
            self.queue.push_back(agent);
        }
    }

    pub(super) fn leave_queue(&mut self, agent: Agent) -> bool {
        let at = self.queued.remove(&agent).then(|| self.queue().position(|queued| queued == agent)).flatten();
        at.and_then(|at| self.queue.remove(at)).is_some()
    }
}

impl Slots {
    pub fn of(&self, owner: Agent) -> &[SlotGroup] {
        self.groups.get(&owner).map_or(&[], Vec::as_slice)
    }

    pub fn group(&self, owner: Agent, name: &str) -> Option<&SlotGroup> {
        self.of(owner).iter().find(|group| *group.name == *name)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Agent, &SlotGroup)> {
        self.groups.iter().flat_map(|(owner, groups)| groups.iter().map(|group| (*owner, group)))
    }

    /// Where the holder belongs, if it has a slot of this owner's with an offset. With `closes_up`, none is left empty
    /// before it.
    #[inline]
    pub fn place(&self, owner: Agent, holder: Agent, closes_up: bool) -> Option<SlotPlace> {
        self.of(owner).iter().find_map(|group| {
            let offsets = &group.offer.as_ref().filter(|offer| !offer.offsets.is_empty())?.offsets;
            let rank = group.holders().position(|agent| agent == holder)?;
            let index = if closes_up { rank } else { group.holders[rank].number as usize - 1 };
            Some(SlotPlace { offset: *offsets.get(index)?, rank })
        })
    }

    /// Changes a group, which is made if there is none.
    pub(super) fn change<R>(&mut self, owner: Agent, name: &Text, change: impl FnOnce(&mut SlotGroup) -> R) -> R {
        let groups = self.groups.entry(owner).or_default();
        let at = groups.binary_search_by(|group| group.name.cmp(name)).unwrap_or_else(|at| {
            let (holders, queue, queued) = Default::default();
            groups.insert(at, SlotGroup { name: name.clone(), offer: None, holders, queue, queued });
            at
        });
        let result = change(&mut groups[at]);
        let first = groups[at].queue().take(groups[at].free());
        self.to_wake.extend(first.filter(|agent| self.kept.insert((*agent, owner))));
        result
    }

    /// The agent has got a brain with these slots.
    pub(super) fn offer(&mut self, owner: Agent, offers: &[Arc<OfferedSlots>]) {
        for group in self.groups.get_mut(&owner).into_iter().flatten() {
            group.offer = None;
            self.to_wake.extend(group.queue());
        }
        offers.iter().for_each(|offer| self.change(owner, &offer.name, |group| group.offer = Some(offer.clone())));
    }

    /// The slots that are kept for the agent, each as its owner and its name. They are then taken to be its business.
    pub fn take_kept(&mut self, agent: Agent) -> Vec<(Agent, Text)> {
        let mut kept = Vec::new();
        while let Some(&(_, owner)) = self.kept.range((agent, Agent::new(0, 0))..).next().filter(|pair| pair.0 == agent)
        {
            self.kept.remove(&(agent, owner));
            let groups = self.of(owner).iter().filter(|group| group.is_kept_for(agent));
            kept.extend(groups.map(|group| (owner, group.name.clone())));
        }
        kept
    }

    pub fn keeps_any(&self) -> bool {
        !self.kept.is_empty()
    }

    /// Drops the slots of agents that are gone, and their places in queues.
    pub(super) fn forget(&mut self, is_gone: impl Fn(Agent) -> bool) {
        for (_, groups) in self.groups.extract_if(.., |owner, _| is_gone(*owner)) {
            self.to_wake.extend(groups.iter().flat_map(SlotGroup::queue));
        }
        self.kept.retain(|(agent, _)| !is_gone(*agent));
        let stale = self.iter().filter(|(_, group)| group.queue().any(&is_gone));
        for (owner, name) in stale.map(|(owner, group)| (owner, group.name.clone())).collect::<Vec<_>>() {
            self.change(owner, &name, |group| {
                group.queue.retain(|agent| !is_gone(*agent));
                group.queued.retain(|agent| !is_gone(*agent));
            });
        }
    }
}
