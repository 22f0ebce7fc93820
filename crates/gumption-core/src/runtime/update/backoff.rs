//! Passing over a child that has failed, for longer after each failure in a row.

use super::{AgentContext, Because, Status, Timer};
use crate::base::value::Agent;
use crate::expr::Env;
use crate::plan::PlanFailure;
use crate::runtime::brain::NodeId;
use crate::runtime::state::Backoff;

/// The wait doubles this many times.
const MOST_DOUBLINGS: u8 = 4;

impl AgentContext<'_> {
    #[inline]
    fn backoff(&self, id: NodeId, target: Option<Agent>) -> Option<Backoff> {
        self.extra()?.backoffs.iter().find(|backoff| backoff.node == id && backoff.target == target).copied()
    }

    #[inline]
    pub fn is_backed_off(&mut self, id: NodeId, target: Option<Agent>) -> bool {
        self.backoff(id, target).is_some_and(|backoff| !self.reached(backoff.until))
    }

    /// Says that a lapsed condition is ending this behaviour, which is no failure of those around it.
    #[inline]
    pub fn note_lapse(&mut self, id: NodeId) {
        self.lapsed.push(id);
    }

    /// Passes over a child that has failed, unless a lapse inside it led to that. `seconds` is its chooser's `backoff`.
    pub fn back_off(&mut self, id: NodeId, target: Option<Agent>, seconds: f64) {
        if self.lapsed.iter().any(|lapsed| self.brain.is_within(*lapsed, id)) {
            self.stays_awake = true;
        } else {
            self.note_unmet_within(id);
            self.back_off_because(id, target, seconds, None);
        }
    }

    pub fn back_off_because(
        &mut self,
        id: NodeId,
        target: Option<Agent>,
        seconds: f64,
        unplanned: Option<PlanFailure>,
    ) {
        let doublings = self.backoff(id, target).map_or(0, |last| (last.doublings + 1).min(MOST_DOUBLINGS));
        let seconds = self.brain.node(id).backoff.unwrap_or(seconds) * f64::from(1 << doublings);
        let until = self.schedule(Timer::Backoff(id), seconds);
        let backoff = Backoff { node: id, target, until, doublings, unplanned };
        let mut backoffs = std::mem::take(&mut self.block.extra_mut(self.lane).backoffs);
        backoffs
            .retain(|old| (old.node, old.target) != (id, target) && old.target.is_none_or(|old| self.is_alive(old)));
        backoffs.push(backoff);
        self.block.extra_mut(self.lane).backoffs = backoffs;
        self.stays_awake = true;
    }

    /// Why the goal had no plan, and until when it is passed over for that, if it still is.
    pub fn lacks_plan(&mut self, id: NodeId, target: Option<Agent>) -> Option<(PlanFailure, f64)> {
        let backoff = self.backoff(id, target).filter(|backoff| !self.reached(backoff.until))?;
        Some((backoff.unplanned?, backoff.until))
    }

    #[inline]
    pub fn clear_backoff(&mut self, id: NodeId, target: Option<Agent>) {
        if self.backoff(id, target).is_some() {
            self.block.extra_mut(self.lane).backoffs.retain(|backoff| (backoff.node, backoff.target) != (id, target));
        }
    }

    /// Keeps the books for a child that has just ended in this way.
    #[inline]
    pub fn note_ending(&mut self, id: NodeId, target: Option<Agent>, status: Status, seconds: f64) {
        match status {
            Status::Success => self.clear_backoff(id, target),
            Status::Failure => self.back_off(id, target, seconds),
            Status::Running | Status::Closed => {}
        }
    }

    /// Whether a chooser may start this child now.
    #[inline]
    pub fn is_eligible(&mut self, id: NodeId, target: Option<Agent>) -> bool {
        !self.is_backed_off(id, target) && self.gate_is_open(id) && !self.waits_to_move(id)
    }

    /// Whether it is held back by a timer or the lack of a way, which end without a change in any key.
    pub fn must_wait(&mut self, id: NodeId, target: Option<Agent>) -> bool {
        let cooldown = self.brain.node(id).cooldown.as_ref().map(|(_, until)| self.own_number(*until));
        self.is_backed_off(id, target) || cooldown.is_some_and(|until| !self.reached(until)) || self.waits_to_move(id)
    }

    /// Why a chooser may not start this child now, if it may not.
    pub fn why_ineligible(&mut self, id: NodeId, target: Option<Agent>) -> Option<Because> {
        self.why_closed(id).or_else(|| self.why_waiting_to_move(id)).or_else(|| {
            let until = self.backoff(id, target).map(|backoff| backoff.until).filter(|until| !self.reached(*until))?;
            let text = format!("it failed, and is passed over for another {}", self.seconds_until(until));
            Some(Because::new(text, &self.brain.node(id).place))
        })
    }

    /// Says which committed behaviour keeps `running` from being replaced, if one does.
    pub fn why_committed(&self, running: NodeId) -> Option<Because> {
        Some(self.about(self.committed_within(running)?, "is committed and must end first"))
    }
}
