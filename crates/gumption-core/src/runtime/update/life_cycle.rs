//! The life cycle: gates, entry, update and exit.

use super::{AgentContext, Arguments, Because, Function, Mark, Reply, Status, Timer};
use crate::base::report::ExitReason;
use crate::base::value::Value;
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
                && node.premise.as_ref().is_none_or(|premise| self.holds(premise))
                && node.start.as_ref().is_none_or(|start| self.holds(start))
                && node.when.as_ref().is_none_or(|when| self.holds(when))
                && (node.claim.is_none() || self.claim_obstacle(id).is_none()))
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
        if let Some(premise) = node.premise.as_ref().filter(|premise| !self.holds(premise)) {
            return Some(Because::new(&*premise.formula.text, &premise.formula.place));
        }
        for (field, condition) in [("start", &node.start), ("when", &node.when)] {
            if let Some(condition) = condition.as_ref().filter(|condition| !self.holds(condition)) {
                return Some(self.describe(&format!("its `{field}` does not hold: "), condition));
            }
        }
        Some(self.claim_obstacle(id)?.describe(node.claim.as_ref()?))
    }

    pub fn seconds_until(&self, time: f64) -> String {
        format!("{} s", crate::expr::brief(&(time - self.now).into()))
    }

    /// Looks at `when`, `done`, `claim` and `timeout` of a running behaviour, and ends it if one of them says so.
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
            self.note_lapse(id);
            (ExitReason::Interrupted, Status::Closed)
        } else if node.restart_on.is_some() && self.exit_to_restart(id) && !self.enter(id) {
            (ExitReason::Failure, Status::Failure)
        } else if node.restart_on.is_some() && self.is_frozen(id) {
            return Some(Status::Running);
        } else if self.is_done(id) {
            (ExitReason::Success, Status::Success)
        } else if let Some(ending) = node.claim.as_ref().and_then(|_| self.review_claim(id)) {
            ending
        } else if node.timeout.is_some() && self.has_timed_out(id) {
            (ExitReason::Interrupted, self.fail(id, "timed out"))
        } else {
            return None;
        };
        self.exit(id, reason);
        Some(status)
    }

    /// Interrupts the behaviour if the key of its `restart_on` has changed. The caller must then enter it again.
    #[inline]
    pub fn exit_to_restart(&mut self, id: NodeId) -> bool {
        let restart_on = self.brain.node(id).restart_on.as_ref();
        let Some(changed) = restart_on.filter(|restart_on| !self.holds(&restart_on.is_same)) else { return false };
        self.because(|cx| cx.about(id, &format!("restarts, since `{}` changed", changed.key.formula.text)));
        self.exit(id, ExitReason::Interrupted);
        true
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
        if node.has_update_hooks || self.out.profiler.is_some() {
            return self.update_with_hooks(id, node);
        }
        match self.logic(id).update(self, id) {
            Status::Running => Status::Running,
            ended => self.body_ended(id, node, ended == Status::Success, false),
        }
    }

    fn update_with_hooks(&mut self, id: NodeId, node: &Node) -> Status {
        if !self.is_first_walk && (self.has_mark(id, Mark::Updated) || self.has_mark(id, Mark::Finished)) {
            self.stays_awake = true;
            return Status::Running;
        }
        let took_time = self.running_child(id).is_some();
        let outer = self.out.profiler.as_mut().map(|profiler| profiler.enter(id));
        let decided = node.on_update.as_ref().and_then(|function| self.call_on_update(id, function));
        let status = decided.unwrap_or_else(|| self.logic(id).update(self, id));
        if let (Some(profiler), Some(outer)) = (&mut self.out.profiler, outer) {
            profiler.leave(outer);
        }
        if decided.is_some() || (status == Status::Running && node.waits_for_next_tick) {
            self.mark(id, Mark::Updated);
        }
        match status {
            _ if node.claim.is_some() && self.review_claim(id).is_some() => Status::Failure,
            Status::Running => Status::Running,
            ended => self.body_ended(id, node, ended == Status::Success, took_time),
        }
    }

    /// Gives `None` to go on into `run`.
    fn call_on_update(&mut self, id: NodeId, function: &Function) -> Option<Status> {
        if !self.once_a_tick(id, Mark::Called) {
            return None;
        }
        match self.call(id, function, Arguments::Seconds(self.dt)) {
            None => Some(self.note_error(id)),
            _ if self.is_frozen(id) || self.refused == Some(id) => Some(Status::Running),
            Some(Reply::Value(Value::Boolean(true))) => Some(Status::Success),
            Some(Reply::Value(Value::Boolean(false))) => Some(self.fail(id, "returned false from `on_update`")),
            _ => None,
        }
    }

    fn body_ended(&mut self, id: NodeId, node: &Node, succeeded: bool, took_time: bool) -> Status {
        if self.is_frozen(id) {
            return Status::Running;
        }
        if succeeded {
            self.because(|cx| cx.about(id, "succeeded"));
            self.block.drop_incidents(self.lane, id);
        }
        if node.repeats || (succeeded && node.done.is_some()) {
            self.reset_body(id, if succeeded { ExitReason::Success } else { ExitReason::Failure });
            let goes_on = took_time && !self.has_mark(id, Mark::Restarted);
            self.mark(id, if goes_on { Mark::Restarted } else { Mark::Finished });
            self.end_pass(goes_on);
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
        node.running_flags.iter().for_each(|flag| self.store(*flag, true));
        let has_entered = self.claim_and_call(id, node);
        if let Some(restart_on) = &node.restart_on {
            let value = self.value(&restart_on.key);
            restart_on.had_agent.inspect(|flag| self.store(*flag, value != Value::Nil));
            self.store(restart_on.seen, value);
        }
        has_entered
    }

    fn claim_and_call(&mut self, id: NodeId, node: &Node) -> bool {
        self.take_claim(id);
        if self.review_claim(id).is_some() {
            return false;
        }
        if node.on_enter.as_ref().is_some_and(|function| self.call(id, function, Arguments::None).is_none()) {
            self.note_error(id);
            return false;
        }
        self.review_claim(id).is_none()
    }

    /// Also done on exit, so that a gate that reads `data` sees what the behaviour would begin with.
    fn reset_data(&mut self, node: &Node) {
        node.data.iter().for_each(|(_, field)| self.store(field.column, field.declared.default.clone()));
        node.reserves.iter().for_each(|radius| self.store(*radius, 0.0));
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
            self.store(*until, self.schedule(Timer::Cooldown(id), seconds));
        }
        node.running_flags.iter().for_each(|flag| self.store(*flag, false));
        node.exit_stamps.iter().for_each(|stamp| self.store(*stamp, self.moment));
        if reason == ExitReason::Success {
            self.stamp_run(id);
        }
        self.reset_data(node);
        self.release_claim(id);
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
        let faults = self.faults;
        if !self.enter(id) {
            self.rest(id, if self.faults == faults { STATE_FAILED } else { STATE_FAULTED });
        }
    }

    /// Updates a state's body, unless that has ended.
    pub fn update_state(&mut self, id: NodeId) {
        if self.state_result(id).is_some() {
            return;
        }
        let (faults, took_time) = (self.faults, self.running_child(id).is_some());
        let status = if self.is_done(id) {
            Status::Success
        } else if self.brain.node(id).claim.is_some() && self.review_claim(id).is_some() {
            Status::Failure
        } else {
            self.update_body(id)
        };
        match status {
            Status::Running => return,
            Status::Success => self.rest(id, STATE_SUCCEEDED),
            _ => self.rest(id, if self.faults == faults { STATE_FAILED } else { STATE_FAULTED }),
        }
        self.end_pass(took_time);
    }

    fn rest(&mut self, id: NodeId, outcome: u64) {
        self.reset_body(id, if outcome == STATE_SUCCEEDED { ExitReason::Success } else { ExitReason::Failure });
        if let Some(slot) = self.brain.node(id).outcome {
            self.set_slot(slot, outcome);
        }
    }
}
