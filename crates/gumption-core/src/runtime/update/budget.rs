//! How much one update may do.

use super::{AgentContext, Overdue, Overrun, Reach};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits::Limits;
use crate::runtime::brain::NodeId;

/// What the picks of this tick have used. Half of the budget is kept for the oldest, so that none starves.
#[derive(Default)]
pub struct PickBudget {
    /// Of the half for the oldest, and of the half for all.
    spent: [u64; 2],
    /// When the oldest that is left unfinished began.
    pub oldest: Option<f64>,
}

impl AgentContext<'_> {
    /// Runs a slice of the pick that began at this time, if the tick has work left for it.
    pub fn pick_slice<R>(&mut self, began: f64, slice: impl FnOnce(&mut Self) -> R) -> Option<R> {
        let (limit, is_oldest) =
            (self.limits().pick_work_per_tick, self.state().oldest_pick.is_none_or(|oldest| began <= oldest));
        let Some(half) = (usize::from(!is_oldest)..2).find(|half| self.out.picks.spent[*half] <= (limit / 2).into())
        else {
            if Overdue::is_after(self.now - began) {
                let problem = "an agent has waited a second for a pick";
                self.out.note_overdue(Overdue { problem, limit: "pick_work_per_tick", value: limit, place: None });
            }
            self.out.picks.oldest = Some(self.out.picks.oldest.map_or(began, |oldest| oldest.min(began)));
            return None;
        };
        let before = self.work_left;
        let result = slice(self);
        self.out.picks.spent[half] += before.abs_diff(self.work_left);
        Some(result)
    }

    /// How many expansions a plan search may make in this update. Searches that begin share one budget among all agents
    /// that could begin one, and those that go on share another, so the allowance does not depend on who updates first.
    pub fn plan_allowance(&self, begins: bool) -> u32 {
        const LEAST: u32 = 16;
        let state = self.state();
        (state.limits.plan_work_per_tick / if begins { state.planners } else { state.searching }.max(1)).max(LEAST)
    }

    /// Keeps the agent awake for a plan search that this update has left unfinished. `budget` is its planner's own.
    pub fn keep_searching(&mut self, id: NodeId, began: f64, budget: u32) {
        if Overdue::is_after(self.now - began) {
            let (limit, value, place) = match budget <= self.plan_allowance(false) {
                true => ("budget", budget, self.brain.node(id).place.clone()),
                false => ("plan_work_per_tick", self.state().limits.plan_work_per_tick, None),
            };
            self.out.note_overdue(Overdue { problem: "an agent has waited a second for a plan", limit, value, place });
        }
        self.out.searching += 1;
        self.poll(id);
    }

    /// Counts a callback that has just ended towards its brain's total for the tick.
    #[inline]
    pub fn charge_call(&mut self, steps: u64, overrun: Option<Overrun>) {
        let limits = match &self.reach {
            Reach::Shared(state) => &state.limits,
            Reach::Whole(state) => &state.limits,
        };
        self.out.usage.charge(self.home.0, steps, overrun, limits);
    }

    /// Counts work, and says whether it is allowed. Planners and lists of targets inside one another multiply, so
    /// without this an update could take for ever.
    #[inline]
    pub fn may_work(&mut self, id: NodeId, work: usize) -> bool {
        let before = self.work_left;
        self.work_left -= work as i64;
        if self.work_left < 0 && before >= 0 {
            self.report_overwork(id);
        }
        self.work_left >= 0
    }

    #[cold]
    fn report_overwork(&mut self, id: NodeId) {
        let problem =
            "one update does too much; are planners or options with `each` nested too deeply, or paths too long?";
        let error = Limits::reached(problem, self.work_limit, "work_per_update");
        self.report(id, Diagnostic::error(error.to_string(), None));
    }
}
