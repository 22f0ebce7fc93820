//! Takes the goals from the best score down, until one has a plan.

use std::sync::Arc;

use smallvec::SmallVec;

use super::notes::Notes;
use super::{Choice, Planner, notes};
use crate::base::diagnostic::Diagnostic;
use crate::behaviours::option_picker::Pick;
use crate::expr::Env;
use crate::plan::{PlanProgress, PlanSearch, PlanStep, Start, StepKind};
use crate::runtime::brain::NodeId;
use crate::runtime::update::AgentContext;

impl Planner {
    pub(super) fn choose(&self, cx: &mut AgentContext<'_>, id: NodeId, current: Option<Pick>) -> Choice {
        let searched = Notes::of(self, cx, id).search().map(|(goal, _)| goal);
        let mut carried_on = None;
        if (current.is_some() || searched.is_some()) && !self.picker.is_due(cx) {
            let Some(goal) = searched else { return Choice::Keep };
            carried_on = Some(goal).filter(|goal| self.is_still_open(cx, *goal));
        }
        let (mut tried, mut spent) = (SmallVec::<[Pick; 4]>::new(), 0);
        while let Some(goal) = carried_on.take().or_else(|| self.picker.best(cx, current, &tried)) {
            if Some(goal) == current {
                notes::take_search(cx, id);
                return Choice::Keep;
            }
            if !self.is_met(cx, goal)
                && let Some(choice) = self.search_for(cx, id, goal, &mut spent)
            {
                return choice;
            }
            tried.push(goal);
        }
        if let Some(vetoed) = current {
            cx.because(|cx| cx.about(self.picker.options[vetoed.index], "scores 0, and no other goal is left"));
        }
        Choice::NoneLeft
    }

    fn is_still_open(&self, cx: &mut AgentContext<'_>, goal: Pick) -> bool {
        goal.target.is_none_or(|target| cx.is_alive(target))
            && self.picker.with_target(cx, goal, |cx| cx.gate_is_open(self.picker.options[goal.index]))
    }

    /// Whether the goal has nothing to do and is met already. The agent will wake when that changes.
    pub(super) fn is_met(&self, cx: &mut AgentContext<'_>, goal: Pick) -> bool {
        let met = self.members[self.goal_task(goal)].met.as_ref();
        met.is_some_and(|met| self.picker.with_target(cx, goal, |cx| cx.holds(met)))
    }

    /// Whether some goal is met and none is left wanting.
    pub(super) fn is_content(&self, cx: &mut AgentContext<'_>) -> bool {
        let mut is_any_met = false;
        for index in 0..self.picker.options.len() {
            let Some((goal, score)) = self.picker.score(cx, index) else { continue };
            if self.is_met(cx, goal) {
                is_any_met = true;
            } else if score > 0.0 && self.is_still_open(cx, goal) {
                return false;
            }
        }
        is_any_met
    }

    /// Reads what a search for the goal starts from.
    pub(super) fn read_start(&self, cx: &mut AgentContext<'_>, goal: usize, start: &mut Start) {
        start.read(&self.domain, goal, cx, |cx, task| self.report_complaint(cx, task));
        for &task in self.domain.tasks_for(goal) {
            if !cx.is_eligible(self.node(task), None) {
                start.close(task);
            }
        }
    }

    /// Begins or goes on with the search, adding to the update's `spent`. Gives `None` if it ends without a plan.
    fn search_for(&self, cx: &mut AgentContext<'_>, id: NodeId, goal: Pick, spent: &mut u32) -> Option<Choice> {
        let task = self.goal_task(goal);
        if !cx.may_work(id, 1) {
            return Some(Choice::NoneLeft);
        }
        if !cx.may_enter(self.node(task)) {
            return Some(Choice::Keep);
        }
        let resumed = self.resume_search(cx, id, goal);
        let begins = resumed.is_none();
        let mut search = resumed.or_else(|| cx.out.search.take()).unwrap_or_default();
        if begins {
            self.picker.with_target(cx, goal, |cx| self.read_start(cx, task, &mut search.start));
            search.begin(&self.domain, task);
            search.began = None;
        }
        let began = *search.began.get_or_insert(cx.now);
        let (allowance, before) = (self.budget.min(cx.plan_allowance(begins)).saturating_sub(*spent), search.spent());
        let progress = search.advance(&self.domain, cx, allowance, self.limit);
        *spent += search.spent() - before;
        cx.may_work(id, (search.spent() - before) as usize);
        self.report_complaint(cx, task);

        let choice = match progress {
            PlanProgress::Searching => {
                notes::write_search(self, cx, id, goal, search);
                cx.keep_searching(id, began, self.budget);
                return Some(Choice::Keep);
            }
            // Memory has moved on since the search began. The next update begins another.
            PlanProgress::Found
                if !begins && !self.picker.with_target(cx, goal, |cx| self.still_works(cx, search.plan())) =>
            {
                cx.poll(id);
                Some(Choice::Keep)
            }
            PlanProgress::Found if cx.running_child(id).is_some() && self.fails_at_once(cx, goal, search.plan()) => {
                None
            }
            PlanProgress::Found => {
                cx.because(|cx| self.picker.winning(cx, goal));
                let is_checked = begins && cx.running_child(id).is_none();
                self.drop_plan(cx, id);
                self.picker.adopt(cx, goal);
                notes::write_plan(self, cx, id, search.plan());
                cx.stays_awake = true;
                Some(Choice::Adopted { is_checked })
            }
            PlanProgress::Failed(failure) => {
                cx.back_off_because(self.node(task), goal.target, self.picker.backoff, Some(failure));
                None
            }
        };
        // Reported only now, so that a search that is done again after a load does not report it twice.
        if let Some(fault) = search.fault.take() {
            cx.report(self.node(fault.task), Diagnostic::error(fault.message, None));
        }
        cx.out.search = Some(search).filter(|search| !search.is_large());
        choice
    }

    /// Whether the plan's first action has nowhere to go. It then backs off as if it had been tried. It does not wait,
    /// since another plan may clear the way for it.
    fn fails_at_once(&self, cx: &mut AgentContext<'_>, goal: Pick, plan: &[PlanStep]) -> bool {
        let Some(first) = plan.iter().find(|step| step.kind == StepKind::Run) else { return false };
        let (node, is_goal) = (self.node(first.task), first.task >= self.domain.first_goal);
        let fails = self.picker.with_target(cx, goal, |cx| cx.has_nowhere_to_go(node));
        if fails {
            cx.back_off(node, goal.target.filter(|_| is_goal), self.picker.backoff);
        }
        fails
    }

    /// The half-done search, if it is for this goal. Either way the stash no longer holds one.
    fn resume_search(&self, cx: &mut AgentContext<'_>, id: NodeId, goal: Pick) -> Option<Box<PlanSearch>> {
        let noted = Notes::of(self, cx, id).search().filter(|noted| noted.0 == goal);
        let cache = cx.stash(id).and_then(|stash| stash.cache.as_ref());
        let is_cached = cache.is_some_and(|cache| Arc::ptr_eq(&cache.domain, &self.domain));
        let start = noted.filter(|_| !is_cached).and_then(|_| Notes::of(self, cx, id).start());
        let cache = notes::take_search(cx, id);
        let (_, spent) = noted?;
        if is_cached {
            return cache.map(|cache| cache.search);
        }
        let mut search = Box::<PlanSearch>::default();
        search.start = start?;
        let is_rebuilt = search.begin(&self.domain, self.goal_task(goal))
            && search.advance(&self.domain, cx, spent, self.limit) == PlanProgress::Searching;
        is_rebuilt.then_some(search)
    }
}
