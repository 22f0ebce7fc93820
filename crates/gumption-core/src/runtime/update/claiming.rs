//! A claim in the life cycle: its gate, and how it ends its behaviour.

use super::{AgentContext, Because, Reach, Status};
use crate::base::memory::Column;
use crate::base::report::ExitReason;
use crate::base::value::{Agent, Value};
use crate::runtime::brain::{Claim, ClaimEnd, KeySource, NodeId};
use crate::runtime::state::{AgentClaim, Claims};

/// What closes a claim's gate.
pub(super) enum ClaimObstacle {
    Rival(Agent),
    Removed,
}

impl ClaimObstacle {
    pub fn describe(&self, claim: &Claim) -> Because {
        let key = &claim.key.formula;
        let text = match self {
            Self::Rival(holder) => format!("agent {holder} has claimed its `{}`", key.text),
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
        // Nothing announces that a claim was made or released.
        self.poll(id);
        match self.own(claim.column).as_agent() {
            Some(wanted) => {
                self.state().claims.holder(wanted).filter(|holder| *holder != self.agent()).map(ClaimObstacle::Rival)
            }
            None => self.with_claim(id, |one, _| one.has_source(KeySource::Removed))?.then_some(ClaimObstacle::Removed),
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
