//! The life cycle: gates, entry, update and exit.

use super::{AgentContext, Arguments, Because, Reply, Status};
use crate::base::report::ExitReason;
use crate::base::value::{Agent, Value};
use crate::runtime::brain::{Node, NodeId};

/// What a state's `outcome` slot holds once its body has ended.
const STATE_SUCCEEDED: u64 = 1;
const STATE_FAILED: u64 = 2;
pub(crate) const STATE_FAULTED: u64 = 3;

impl AgentContext<'_> {
    /// Updates the behaviour, entering it first if it is not running and its gate is open.
    #[inline]
    pub fn run(&mut self, id: NodeId) -> Status {
        if self.is_running(id) {
            self.resume(id)
        } else if self.gate_is_open(id) {
            self.start(id)
        } else {
            Status::Closed
        }
    }

    /// Updates a running behaviour.
    #[inline]
    pub fn resume(&mut self, id: NodeId) -> Status {
        self.review(id).unwrap_or_else(|| self.proceed(id))
    }

    /// Enters and updates a behaviour that has been chosen, without another look at its gate.
    pub fn start(&mut self, id: NodeId) -> Status {
        if self.is_frozen(id) {
            return Status::Running;
        }
        if !self.may_work(id, 1) {
            return Status::Failure;
        }
        if !self.enter(id) {
            self.exit(id, ExitReason::Failure);
            return Status::Failure;
        }
        if self.is_frozen(id) {
            return Status::Running;
        }
        if self.is_done(id) {
            self.exit(id, ExitReason::Success);
            return Status::Success;
        }
        self.proceed(id)
    }

    #[inline]
    pub fn gate_is_open(&mut self, id: NodeId) -> bool {
        let node = self.brain.node(id);
        !node.has_gate
            || (node
                .cooldown
                .as_ref()
                .is_none_or(|(_, until)| self.reached(self.block.memory.numbers(*until)[self.lane]))
                && node.start.as_ref().is_none_or(|start| self.holds(start))
                && node.when.as_ref().is_none_or(|when| self.holds(when))
                && (node.claim.is_none() || self.rival_claimant(id).is_none()))
    }

    /// Why the gate is closed, if it is.
    pub fn why_closed(&mut self, id: NodeId) -> Option<Because> {
        let node = self.brain.node(id);
        if let Some((cooldown, until)) = &node.cooldown {
            let until = self.block.memory.numbers(*until)[self.lane];
            if !self.reached(until) {
                let text = format!("it is cooling down for another {}", self.seconds_until(until));
                return Some(Because::new(text, &cooldown.formula.place));
            }
        }
        for (field, condition) in [("start", &node.start), ("when", &node.when)] {
            if let Some(condition) = condition.as_ref().filter(|condition| !self.holds(condition)) {
                return Some(self.describe(&format!("its `{field}` does not hold: "), condition));
            }
        }
        let (key, _) = node.claim.as_ref()?;
        let holder = self.rival_claimant(id)?;
        Some(Because::new(format!("agent {holder} has claimed its `{}`", key.formula.text), &key.formula.place))
    }

    pub fn seconds_until(&self, time: f64) -> String {
        format!("{} s", crate::expr::brief(&(time - self.now).into()))
    }

    /// The other agent that holds what this behaviour would claim.
    fn rival_claimant(&mut self, id: NodeId) -> Option<Agent> {
        // The key is a constant nil if a seek inside the behaviour chooses what to claim.
        let (key, _) =
            self.brain.node(id).claim.as_ref().filter(|(key, _)| key.formula.expr.as_constant().is_none())?;
        // Nothing announces that a claim was made or released.
        self.poll(id);
        let wanted = self.value(key).as_agent()?;
        self.state().claims.holder(wanted).filter(|holder| *holder != self.agent())
    }

    /// Looks at `when`, `done` and `timeout` of a running behaviour, and ends it if one of them says so.
    #[inline]
    pub fn review(&mut self, id: NodeId) -> Option<Status> {
        let node = self.brain.node(id);
        if self.is_frozen(id) {
            return Some(Status::Running);
        }
        if !node.has_review {
            return None;
        }
        let (reason, status) = if let Some(when) = node.when.as_ref().filter(|when| !self.holds(when)) {
            self.because(|cx| cx.describe(&format!("the `when` of `{}` lapsed: ", node.label()), when));
            self.note_switch(id);
            (ExitReason::Interrupted, Status::Closed)
        } else if self.is_done(id) {
            (ExitReason::Success, Status::Success)
        } else if node.timeout.is_some() && self.has_timed_out(id) {
            self.because(|cx| cx.about(id, "timed out"));
            (ExitReason::Interrupted, Status::Failure)
        } else {
            return None;
        };
        self.exit(id, reason);
        Some(status)
    }

    #[inline]
    fn is_done(&mut self, id: NodeId) -> bool {
        let node = self.brain.node(id);
        let Some(done) = node.done.as_ref().filter(|done| self.holds(done)) else { return false };
        self.because(|cx| cx.describe(&format!("`{}` is done: ", node.label()), done));
        true
    }

    fn has_timed_out(&mut self, id: NodeId) -> bool {
        let Some((timeout, slot)) = &self.brain.node(id).timeout else { return false };
        let deadline = self.deadline(*slot, timeout);
        deadline.is_none_or(|deadline| self.reached(deadline))
    }

    /// Updates the body of a running behaviour that has been reviewed, and exits it if that ends.
    #[inline]
    pub fn proceed(&mut self, id: NodeId) -> Status {
        let status = self.update_body(id);
        if status != Status::Running {
            self.exit(id, if status == Status::Success { ExitReason::Success } else { ExitReason::Failure });
        }
        status
    }

    /// Gives `Running`, `Success` or `Failure`.
    #[inline]
    fn update_body(&mut self, id: NodeId) -> Status {
        let node = self.brain.node(id);
        let plain = node.on_update.is_none() && self.out.profiler.is_none();
        match if plain { self.logic(id).update(self, id) } else { self.update_with_hooks(id, node) } {
            Status::Running => Status::Running,
            ended => self.body_ended(id, node, ended == Status::Success),
        }
    }

    fn update_with_hooks(&mut self, id: NodeId, node: &Node) -> Status {
        let outer = self.out.profiler.as_mut().map(|profiler| profiler.enter(id));
        let hook = node.on_update.as_ref().map(|function| self.call(id, function, Arguments::Seconds(self.dt)));
        let status = match hook {
            Some(None) => Status::Failure,
            _ if self.is_frozen(id) => Status::Running,
            Some(Some(Reply::Value(Value::Boolean(succeeded)))) => Status::of(succeeded),
            _ => self.logic(id).update(self, id),
        };
        if let (Some(profiler), Some(outer)) = (&mut self.out.profiler, outer) {
            profiler.leave(outer);
        }
        status
    }

    fn body_ended(&mut self, id: NodeId, node: &Node, succeeded: bool) -> Status {
        if self.is_frozen(id) {
            return Status::Running;
        }
        if succeeded {
            self.because(|cx| cx.about(id, "succeeded"));
        }
        if node.repeats || (succeeded && node.done.is_some()) {
            self.reset_body(id, if succeeded { ExitReason::Success } else { ExitReason::Failure });
            return Status::Running;
        }
        Status::of(succeeded)
    }

    /// Winds the body down so that it begins again at its next update.
    pub fn reset_body(&mut self, id: NodeId, reason: ExitReason) {
        let node = self.brain.node(id);
        self.end_body(id, node, reason);
        node.slots.iter().filter(|named| named.of_body).for_each(|named| self.set_slot(named.slot, 0));
        self.stays_awake = true;
    }

    #[inline]
    fn end_body(&mut self, id: NodeId, node: &Node, reason: ExitReason) {
        self.logic(id).leave(self, id, reason);
        self.interrupt_from(id.index() + 1, node.end);
        if let Some(pending) = &node.pending {
            pending.cancel(self);
        }
        self.block.drop_stash(self.lane, id);
    }

    /// Interrupts the running siblings in this range of indices, last to first.
    #[inline]
    pub fn interrupt_from(&mut self, from: usize, end: usize) {
        let Some(first) = self.first_running(from, end) else { return };
        let after = self.brain.node(first).end;
        if self.first_running(after, end).is_some() {
            self.interrupt_many(after, end);
        }
        self.exit(first, ExitReason::Interrupted);
    }

    #[cold]
    fn interrupt_many(&mut self, from: usize, end: usize) {
        let next = |from: usize| self.first_running(from, end);
        let siblings = std::iter::successors(next(from), |id| next(self.brain.node(*id).end));
        let siblings: smallvec::SmallVec<[NodeId; 16]> = siblings.collect();
        siblings.into_iter().rev().for_each(|id| self.exit(id, ExitReason::Interrupted));
    }

    /// Ends a behaviour in favour of another.
    #[inline]
    pub fn interrupt(&mut self, id: NodeId) {
        self.note_switch(id);
        self.exit(id, ExitReason::Interrupted);
    }

    /// Marks the behaviour as running and calls `on_enter`. Gives false if that failed, leaving it to be exited.
    pub fn enter(&mut self, id: NodeId) -> bool {
        let node = self.brain.node(id);
        self.set_running(id, true);
        node.slots.iter().for_each(|named| self.set_slot_quietly(named.slot, 0));
        if self.traced {
            self.record(id, None);
        }
        if node.has_hooks && !self.enter_with_hooks(id, node) {
            return false;
        }
        if let Some((timeout, slot)) = &node.timeout {
            let Some(deadline) = self.deadline(*slot, timeout) else { return false };
            self.stays_awake |= self.reached(deadline);
        }
        self.logic(id).enter(self, id);
        true
    }

    fn enter_with_hooks(&mut self, id: NodeId, node: &Node) -> bool {
        self.reset_data(node);
        if let Some((key, slot)) = &node.claim
            && let (Some(wanted), me) = (self.value(key).as_agent(), self.agent())
            && self.state_mut().is_some_and(|state| state.claims.take(wanted, me))
        {
            self.set_slot(*slot, wanted.to_bits());
        }
        node.on_enter.as_ref().is_none_or(|function| self.call(id, function, Arguments::None).is_some())
    }

    /// Also done on exit, so that a gate that reads `data` sees what the behaviour would begin with.
    fn reset_data(&mut self, node: &Node) {
        node.data.iter().for_each(|(_, field)| self.store(field.column, field.declared.default.clone()));
    }

    pub fn exit(&mut self, id: NodeId, reason: ExitReason) {
        let node = self.brain.node(id);
        let reason =
            self.state_result(id).map_or(reason, |won| if won { ExitReason::Success } else { ExitReason::Failure });
        self.end_body(id, node, reason);
        if self.traced {
            self.record(id, Some(reason));
        }
        if node.has_hooks {
            self.exit_with_hooks(id, node, reason);
        }
        self.set_running(id, false);
    }

    fn exit_with_hooks(&mut self, id: NodeId, node: &Node, reason: ExitReason) {
        if let Some(function) = &node.on_exit {
            self.exiting = true;
            self.call(id, function, Arguments::Reason(reason));
            self.exiting = false;
        }
        if let Some((cooldown, until)) = &node.cooldown {
            let seconds = self.amount(cooldown).unwrap_or(0.0);
            self.store(*until, self.now + seconds);
        }
        if let Some(held) = node.claim.as_ref().and_then(|(_, slot)| Agent::from_bits(self.slot(*slot)))
            && let Some(state) = self.state_mut()
        {
            state.claims.release(held);
        }
        node.exit_stamps.iter().for_each(|stamp| self.store(*stamp, self.now));
        if reason == ExitReason::Success {
            self.stamp_run(id);
        }
        self.reset_data(node);
    }

    /// Counts the success of an option or a plan step, which has just exited, for `runs_since`.
    pub fn count_run(&mut self, id: NodeId) {
        let Some(runs) = self.brain.runs else { return };
        self.store(runs, self.block.memory.numbers(runs)[self.lane] + 1.0);
        self.stamp_run(id);
    }

    fn stamp_run(&mut self, id: NodeId) {
        let Some(runs) = self.brain.runs else { return };
        self.brain.node(id).run_stamps.iter().for_each(|stamp| self.store(*stamp, self.own(runs)));
    }

    /// Whether the body of a running state has succeeded, or `None` while it has not ended.
    #[inline]
    pub fn state_result(&self, id: NodeId) -> Option<bool> {
        let outcome = self.slot(self.brain.node(id).outcome?);
        (outcome != 0).then_some(outcome == STATE_SUCCEEDED)
    }

    /// A state goes on running when its body fails, in `on_enter` too.
    pub fn enter_state(&mut self, id: NodeId) {
        if !self.enter(id) {
            self.rest(id, STATE_FAULTED);
        }
    }

    /// Updates a state's body, unless that has ended.
    pub fn update_state(&mut self, id: NodeId) {
        if self.state_result(id).is_some() {
            return;
        }
        let faults = self.faults;
        match if self.is_done(id) { Status::Success } else { self.update_body(id) } {
            Status::Running => {}
            Status::Success => self.rest(id, STATE_SUCCEEDED),
            _ => self.rest(id, if self.faults == faults { STATE_FAILED } else { STATE_FAULTED }),
        }
    }

    fn rest(&mut self, id: NodeId, outcome: u64) {
        self.reset_body(id, if outcome == STATE_SUCCEEDED { ExitReason::Success } else { ExitReason::Failure });
        if let Some(slot) = self.brain.node(id).outcome {
            self.set_slot(slot, outcome);
        }
    }
}
