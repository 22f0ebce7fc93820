//! A claim in the life cycle: its gate, and how it ends its behaviour.

use super::{AgentContext, Because, Reach, Status};
use crate::base::diagnostic::Diagnostic;
use crate::base::memory::Column;
use crate::base::report::ExitReason;
use crate::base::value::{Agent, Text, Value};
use crate::runtime::brain::{Claim, ClaimEnd, KeySource, NodeId, SlotClaim};
use crate::runtime::state::{AgentClaim, Claims};

const MOST_NAMED: usize = 8;

/// What closes a claim's gate.
pub(super) enum ClaimObstacle {
    Rival(Agent),
    Removed,
    /// Who holds the slots, and how many wait before this agent. They are filled in only for a tool.
    Full(Vec<Agent>, usize),
    NoSuchSlot(Agent),
}

impl ClaimObstacle {
    pub fn describe(&self, claim: &Claim) -> Because {
        let (key, slot) = (&claim.key.formula, claim.slot_name().map_or("", |name| name));
        let text = match self {
            Self::Rival(holder) => format!("agent {holder} has claimed its `{}`", key.text),
            Self::Full(holders, ahead) => {
                let names: Vec<String> = holders.iter().take(MOST_NAMED).map(Agent::to_string).collect();
                let held = match (&names[..], holders.len() - names.len()) {
                    ([], _) => "nobody holds one".into(),
                    ([one], _) => format!("agent {one} holds one"),
                    (_, 0) => format!("agents {} hold them", names.join(", ")),
                    (_, more) => format!("agents {} and {more} more hold them", names.join(", ")),
                };
                let queue = if *ahead == 0 { "it is next".into() } else { format!("it waits behind {ahead} more") };
                format!("its `{}` has no `{slot}` slot free for it: {held}, and {queue}", key.text)
            }
            Self::NoSuchSlot(owner) => {
                format!("its `{}`, agent {owner}, has no slot `{slot}`; give that brain `slots`", key.text)
            }
            Self::Removed => format!("its `{}` was removed, and it waits for that key to name another agent", key.text),
        };
        Because::new(text, &key.place)
    }
}

impl AgentContext<'_> {
    /// A brain with a claim is social, so it always has the whole state.
    fn with_claim<R>(&mut self, id: NodeId, action: impl FnOnce(AgentClaim<'_>, &mut Claims) -> R) -> Option<R> {
        let (Reach::Whole(state), Some(claim)) = (&mut self.reach, &self.brain.node(id).claim) else { return None };
        Some(action(AgentClaim { brain: self.brain, block: self.block, lane: self.lane, id, claim }, &mut state.claims))
    }

    pub(super) fn claim_obstacle(&mut self, id: NodeId) -> Option<ClaimObstacle> {
        let claim = self.brain.node(id).claim.as_ref().filter(|claim| claim.seeks.is_empty())?;
        let wanted = self.own(claim.column).as_agent();
        if let (Some(slot), Some(owner)) = (&claim.slot, wanted) {
            return self.slot_obstacle(id, claim, slot, owner);
        }
        match wanted {
            Some(wanted) => {
                self.watch_outside();
                self.state().claims.holder(wanted).filter(|holder| *holder != self.agent()).map(ClaimObstacle::Rival)
            }
            None => {
                // It will wake when the key names someone.
                self.holds(&claim.key);
                self.with_claim(id, |one, _| one.has_source(KeySource::Removed))?.then_some(ClaimObstacle::Removed)
            }
        }
    }

    /// An agent that finds no room joins the queue, and sleeps until its turn.
    fn slot_obstacle(&mut self, id: NodeId, claim: &Claim, slot: &SlotClaim, owner: Agent) -> Option<ClaimObstacle> {
        let agent = self.agent();
        let Some(group) = self.state().claims.slots.group(owner, &slot.name).filter(|group| group.is_offered()) else {
            let Because { text, place } = ClaimObstacle::NoSuchSlot(owner).describe(claim);
            self.report(id, Diagnostic::error(text, place));
            return Some(ClaimObstacle::NoSuchSlot(owner));
        };
        let (has_room, is_queued) = (group.has_room_for(Some(agent)), group.is_queued(agent));
        if self.is_probe {
            let ahead = group.queue().take_while(|queued| *queued != agent).count();
            return (!has_room).then(|| ClaimObstacle::Full(group.holders().collect(), ahead));
        }
        if has_room || self.is_supposing {
            self.watch_outside();
        } else {
            if !is_queued {
                self.with_claim(id, |_, claims| claims.join_queue(owner, &slot.name, agent));
            }
            if self.own(slot.awaited) != owner.into() {
                self.store(slot.awaited, owner);
            }
            self.holds(&slot.is_awaited);
        }
        (!has_room).then(|| ClaimObstacle::Full(Vec::new(), 0))
    }

    /// The slots that are kept for the agent as its update begins.
    #[inline]
    pub fn take_kept_slots(&mut self) -> Vec<(Agent, Text)> {
        let agent = self.agent();
        let slots = self.state_mut().map(|state| &mut state.claims.slots).filter(|slots| slots.keeps_any());
        slots.map_or_else(Vec::new, |slots| slots.take_kept(agent))
    }

    /// Gives up its place in the queues for those of them that it has not taken, and wakes whoever is next anywhere.
    #[inline]
    pub fn pass_slots_on(&mut self, kept: Vec<(Agent, Text)>) {
        let agent = self.agent();
        let Reach::Whole(state) = &mut self.reach else { return };
        kept.iter().for_each(|(owner, name)| self.stays_awake |= state.claims.leave_queue(*owner, name, agent));
        if !state.claims.slots.to_wake.is_empty() {
            self.stays_awake |= state.claims.slots.to_wake.contains(&agent);
            state.wake_queued(Some((self.home, self.block)));
        }
    }

    /// Takes what the key names on entry.
    pub(super) fn take_claim(&mut self, id: NodeId) {
        self.with_claim(id, |mut one, claims| !one.claim.seeks.is_empty() || one.follow(claims));
    }

    pub(super) fn release_claim(&mut self, id: NodeId) {
        // A seek queues up behind the others anyway.
        let claim = self.brain.node(id).claim.as_ref().filter(|claim| claim.seeks.is_empty());
        self.has_released |= claim.is_some_and(|claim| self.slot(claim.held) != 0);
        self.with_claim(id, |mut one, claims| one.hold(None, claims));
        self.refused.take_if(|refused| *refused == id);
    }

    /// Has the claims on this key follow the agent's own write to it.
    #[cold]
    pub(super) fn follow_key(&mut self, column: Column) {
        let (brain, is_named, mut is_refused) = (self.brain, self.own(column) != Value::Nil, false);
        for (id, _) in brain.claims().filter(|(_, claim)| claim.column == column) {
            let is_inside = self.is_running(id) && brain.is_within(self.node, id);
            let is_kept = self.with_claim(id, |mut one, claims| {
                if is_inside && is_named {
                    one.set_source(KeySource::Chosen);
                }
                one.follow(claims)
            });
            if is_inside && is_kept == Some(false) {
                // The outermost comes first.
                self.refused.get_or_insert(id);
                is_refused = true;
            }
        }
        if is_refused {
            // Or the gate would stay closed for the sake of a choice that the behaviour could make again.
            self.block.memory.set(column, self.lane, Value::Nil);
        }
    }

    /// How the behaviour must end, if its claim says that it must.
    pub(super) fn review_claim(&mut self, id: NodeId) -> Option<(ExitReason, Status)> {
        let end = self.slot(self.brain.node(id).claim.as_ref()?.end);
        self.refused.take_if(|refused| *refused == id);
        if end == ClaimEnd::Removed as u64 {
            self.fail(id, "lost the agent that it had claimed, which was removed");
            self.note_lapse(id);
            return Some((ExitReason::Interrupted, Status::Closed));
        }
        (end != 0).then(|| (ExitReason::Failure, self.fail(id, "was to claim an agent that another holds")))
    }
}
