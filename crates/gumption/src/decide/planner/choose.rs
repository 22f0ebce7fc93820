//! Takes the goals from the best score down, until one has a plan.

use std::sync::Arc;

use smallvec::SmallVec;

use super::notes::Notes;
use super::{Choice, Planner, notes};
use crate::brain::NodeId;
use crate::decide::ballot::Pick;
use crate::diagnostic::Diagnostic;
use crate::expr::Env;
use crate::plan::{Progress, Search, Start};
use crate::walk::Walk;

impl Planner {
    pub(super) fn choose(&self, walk: &mut Walk<'_>, id: NodeId, current: Option<Pick>) -> Choice {
        let searched = Notes::of(self, walk, id).search().map(|(goal, _)| goal);
        let mut carried_on = None;
        if (current.is_some() || searched.is_some()) && !self.ballot.is_due(walk) {
            let Some(goal) = searched else { return Choice::Keep };
            carried_on = Some(goal).filter(|goal| self.is_still_open(walk, *goal));
        }
        let (mut tried, mut spent) = (SmallVec::<[Pick; 4]>::new(), 0);
        while let Some(goal) = carried_on.take().or_else(|| self.ballot.best(walk, current, &tried)) {
            if Some(goal) == current {
                notes::take_search(walk, id);
                return Choice::Keep;
            }
            if !self.is_met(walk, goal)
                && let Some(choice) = self.search_for(walk, id, goal, &mut spent)
            {
                return choice;
            }
            tried.push(goal);
        }
        if let Some(vetoed) = current {
            walk.because(|walk| walk.about(self.ballot.options[vetoed.index], "scores 0, and no other goal is left"));
        }
        Choice::NoneLeft
    }

    fn is_still_open(&self, walk: &mut Walk<'_>, goal: Pick) -> bool {
        goal.target.is_none_or(|target| walk.is_alive(target))
            && self.ballot.with_target(walk, goal, |walk| walk.gate_is_open(self.ballot.options[goal.index]))
    }

    /// Whether the goal has nothing to do and is met already. The agent will wake when that changes.
    pub(super) fn is_met(&self, walk: &mut Walk<'_>, goal: Pick) -> bool {
        let met = self.members[self.goal_task(goal)].met.as_ref();
        met.is_some_and(|met| self.ballot.with_target(walk, goal, |walk| walk.holds(met)))
    }

    /// Whether some goal is met and none is left wanting.
    pub(super) fn is_content(&self, walk: &mut Walk<'_>) -> bool {
        let mut is_any_met = false;
        for index in 0..self.ballot.options.len() {
            let Some((goal, score)) = self.ballot.score(walk, index) else { continue };
            if self.is_met(walk, goal) {
                is_any_met = true;
            } else if score > 0.0 && self.is_still_open(walk, goal) {
                return false;
            }
        }
        is_any_met
    }

    /// Reads what a search for the goal starts from.
    pub(super) fn read_start(&self, walk: &mut Walk<'_>, goal: usize, start: &mut Start) {
        start.read(&self.domain, goal, walk, |walk, task| self.report_complaint(walk, task));
        for &task in self.domain.tasks_for(goal) {
            if !walk.is_eligible(self.node(task), None) {
                start.close(task);
            }
        }
    }

    /// Begins or goes on with the search, adding to the update's `spent`. Gives `None` if it ends without a plan.
    fn search_for(&self, walk: &mut Walk<'_>, id: NodeId, goal: Pick, spent: &mut u32) -> Option<Choice> {
        let task = self.goal_task(goal);
        if !walk.may_work(id, 1) {
            return Some(Choice::NoneLeft);
        }
        let resumed = self.resume_search(walk, id, goal);
        let begins = resumed.is_none();
        let mut search = resumed.or_else(|| walk.out.search.take()).unwrap_or_default();
        if begins {
            self.ballot.with_target(walk, goal, |walk| self.read_start(walk, task, &mut search.start));
            search.begin(&self.domain, task);
        }
        let (allowance, before) = (self.budget.min(walk.plan_allowance(begins)).saturating_sub(*spent), search.spent());
        let progress = search.advance(&self.domain, walk, allowance, self.limit);
        *spent += search.spent() - before;
        walk.may_work(id, (search.spent() - before) as usize);
        self.report_complaint(walk, task);

        let choice = match progress {
            Progress::Searching => {
                notes::write_search(self, walk, id, goal, search);
                walk.keep_searching(id);
                return Some(Choice::Keep);
            }
            // Memory has moved on since the search began. The next update begins another.
            Progress::Found
                if !begins && !self.ballot.with_target(walk, goal, |walk| self.still_works(walk, search.plan())) =>
            {
                walk.poll(id);
                Some(Choice::Keep)
            }
            Progress::Found => {
                walk.because(|walk| self.ballot.winning(walk, goal));
                let is_fresh = begins && walk.running_child(id).is_none();
                self.drop_plan(walk, id);
                self.ballot.adopt(walk, goal);
                notes::write_plan(self, walk, id, search.plan());
                walk.restless = true;
                Some(Choice::Adopted { is_fresh })
            }
            Progress::Failed(failure) => {
                walk.back_off_because(self.node(task), goal.target, self.ballot.backoff, Some(failure));
                None
            }
        };
        // Reported only now, so that a search that is done again after a load does not report it twice.
        if let Some(fault) = search.fault.take() {
            walk.report(self.node(fault.task), Diagnostic::error(fault.message, None));
        }
        walk.out.search = Some(search).filter(|search| !search.is_large());
        choice
    }

    /// The half-done search, if it is for this goal. Either way the stash no longer holds one.
    fn resume_search(&self, walk: &mut Walk<'_>, id: NodeId, goal: Pick) -> Option<Box<Search>> {
        let noted = Notes::of(self, walk, id).search().filter(|noted| noted.0 == goal);
        let cache = walk.stash(id).and_then(|stash| stash.cache.as_ref()?.downcast_ref::<notes::Cache>());
        let is_cached = cache.is_some_and(|cache| Arc::ptr_eq(&cache.domain, &self.domain));
        let start = noted.filter(|_| !is_cached).and_then(|_| Notes::of(self, walk, id).start());
        let cache = notes::take_search(walk, id);
        let (_, spent) = noted?;
        if is_cached {
            return cache.map(|cache| cache.search);
        }
        let mut search = Box::<Search>::default();
        search.start = start?;
        let is_rebuilt = search.begin(&self.domain, self.goal_task(goal))
            && search.advance(&self.domain, walk, spent, self.limit) == Progress::Searching;
        is_rebuilt.then_some(search)
    }
}
