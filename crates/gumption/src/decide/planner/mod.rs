//! `ai.planner`: chooses a goal by its score, finds a plan for it, and runs the plan's steps.

mod choose;
mod compile;
mod explain;
mod notes;
#[cfg(all(test, feature = "lua"))]
mod tests;

use std::any::Any;
use std::sync::Arc;

use super::ballot::{Ballot, Pick};
use crate::brain::{NodeId, Reading};
use crate::diagnostic::{Diagnostic, Place};
use crate::expr::Assignment;
use crate::plan::{Domain, MOST_ENTRIES, Step, StepKind};
use crate::walk::{Because, Body, Status, Walk};
pub(crate) use compile::compile;
use notes::Notes;

struct Planner {
    domain: Arc<Domain>,
    /// In the order of the domain's tasks, which ends with the goals.
    members: Vec<Member>,
    /// Each member's tag and index, sorted.
    by_tag: Vec<(u64, usize)>,
    ballot: Ballot,
    budget: u32,
    limit: u32,
    /// Whether any compound task has `when` or `commit`, which reach over its steps.
    has_wrappers: bool,
    /// Tells whether a half-done search was begun with the same goals and tasks.
    fingerprint: u64,
}

/// A task or a goal.
struct Member {
    node: NodeId,
    tag: u64,
    post: Vec<Assignment>,
    post_place: Option<Place>,
    /// For a goal with nothing to do, the condition on which it is passed over.
    met: Option<Reading>,
}

/// What came of looking at the goals.
enum Choice {
    /// The plan, or the lack of one, stays as it is.
    Keep,
    /// There is a new plan. It is fresh if memory has not changed since it was checked.
    Adopted {
        is_fresh: bool,
    },
    NoneLeft,
}

impl Planner {
    fn goal_task(&self, pick: Pick) -> usize {
        self.domain.first_goal + pick.index
    }

    fn node(&self, task: usize) -> NodeId {
        self.members[task].node
    }

    /// The goal of the current plan.
    fn current(&self, walk: &Walk<'_>, id: NodeId) -> Option<Pick> {
        let last = Notes::of(self, walk, id).steps().next_back()??;
        Some(self.ballot.adopted(walk, last.task.checked_sub(self.domain.first_goal)?))
    }

    fn next_step(&self, walk: &Walk<'_>, id: NodeId) -> Option<Step> {
        Notes::of(self, walk, id).steps().next()?
    }

    fn drop_plan(&self, walk: &mut Walk<'_>, id: NodeId) {
        if let Some(running) = walk.running_child(id) {
            walk.interrupt(running);
        }
        notes::keep_steps(walk, id, 0);
    }

    /// The compound tasks whose methods are under way, innermost first.
    fn wrappers<'a>(&'a self, walk: &'a Walk<'_>, id: NodeId) -> impl Iterator<Item = NodeId> + 'a {
        let mut unopened = 0_usize;
        let steps = Notes::of(self, walk, id).steps().flatten().take_while(|_| self.has_wrappers);
        steps.filter_map(move |step| {
            match step.kind {
                StepKind::Open { .. } => unopened += 1,
                StepKind::Run if self.domain.tasks[step.task].is_compound() => match unopened.checked_sub(1) {
                    Some(fewer) => unopened = fewer,
                    None => return Some(self.node(step.task)),
                },
                _ => {}
            }
            None
        })
    }

    /// Whether the `when` of a behaviour that stands over the running step has lapsed.
    fn has_lapsed(walk: &mut Walk<'_>, guard: NodeId) -> bool {
        let node = walk.brain.node(guard);
        let Some(when) = node.when.as_ref().filter(|when| !walk.holds(when)) else { return false };
        walk.because(|walk| walk.describe(&format!("the `when` of `{}` lapsed: ", node.label()), when));
        true
    }

    fn is_goal_over(&self, walk: &mut Walk<'_>, goal: Pick) -> bool {
        let node = self.ballot.options[goal.index];
        if self.ballot.has_lost_target(walk, goal) {
            walk.because(|walk| walk.about(node, "lost its target"));
            return true;
        }
        Self::has_lapsed(walk, node)
    }

    fn has_wrapper_lapsed(&self, walk: &mut Walk<'_>, id: NodeId) -> bool {
        self.has_wrappers && {
            let wrappers: smallvec::SmallVec<[NodeId; 8]> = self.wrappers(walk, id).collect();
            wrappers.into_iter().any(|wrapper| Self::has_lapsed(walk, wrapper))
        }
    }

    /// Whether a `commit` keeps the plan from being replaced.
    fn is_held(&self, walk: &Walk<'_>, id: NodeId, running: Option<NodeId>) -> bool {
        running.is_some_and(|node| walk.is_committed(node))
            || (!walk.brain.commits.is_empty() && self.committed_child(walk, id).is_some())
    }

    /// Records the type error that the task's expressions have just met, if any.
    fn report_complaint(&self, walk: &mut Walk<'_>, task: usize) {
        if let Some(message) = walk.complaint.take() {
            walk.report(self.node(task), Diagnostic::error(message, None));
        }
    }

    fn still_works(&self, walk: &mut Walk<'_>, steps: &[Step]) -> bool {
        let broken = self.domain.first_broken(steps, walk);
        self.report_complaint(walk, broken.or(steps.last()).map_or(0, |step| step.task));
        broken.is_none()
    }

    /// Skips what has become needless, and says whether the rest of the plan would work.
    fn revise(&self, walk: &mut Walk<'_>, id: NodeId) -> bool {
        let steps: Option<smallvec::SmallVec<[Step; 16]>> = Notes::of(self, walk, id).steps().collect();
        // Only a damaged save can hold a longer plan.
        let Some(steps) = steps.filter(|steps| steps.len() <= MOST_ENTRIES) else { return false };
        let has_methods = steps.iter().any(|step| self.domain.tasks[step.task].is_compound());
        if steps.len() > 1 && !has_methods && self.still_works(walk, &steps[steps.len() - 1..]) {
            notes::keep_steps(walk, id, 1);
            return true;
        }
        self.still_works(walk, &steps)
    }

    fn start_step(&self, walk: &mut Walk<'_>, step: Step) -> Status {
        let node = self.node(step.task);
        let is_goal = step.task >= self.domain.first_goal;
        // A goal passed its gate when it was chosen, and a compound task does when it opens. A claim is made on entry.
        let is_gated = match step.kind {
            StepKind::Run if is_goal || self.domain.tasks[step.task].is_compound() => {
                walk.brain.node(node).claim.is_some()
            }
            StepKind::Run | StepKind::Open { .. } => !is_goal,
            StepKind::Reached { .. } => false,
        };
        match step.kind {
            _ if is_gated && !walk.gate_is_open(node) => Status::Closed,
            StepKind::Run => walk.start(node),
            _ => Status::Success,
        }
    }

    /// Keeps the books for a step that has ended. Gives the planner's status if its update ends here.
    fn end_step(&self, walk: &mut Walk<'_>, id: NodeId, goal: Pick, step: Step, mut status: Status) -> Option<Status> {
        let (member, is_goal) = (&self.members[step.task], step.task >= self.domain.first_goal);
        if step.kind == StepKind::Run {
            if status == Status::Success && !walk.assign(member.node, &member.post, &member.post_place) {
                status = Status::Failure;
            }
            walk.note_ending(member.node, goal.target.filter(|_| is_goal), status, self.ballot.backoff);
            if status == Status::Success && (is_goal || self.is_listed(step)) {
                walk.count_run(member.node);
            }
        }
        walk.restless = true;
        let left = if status == Status::Success { Notes::of(self, walk, id).steps().len() - 1 } else { 0 };
        notes::keep_steps(walk, id, left);
        match status {
            Status::Success => (left == 0).then_some(Status::Success),
            _ => Some(Status::Running),
        }
    }

    /// Whether people would call it a step.
    fn is_listed(&self, step: Step) -> bool {
        let task = &self.domain.tasks[step.task];
        step.kind == StepKind::Run && (task.acts || !task.is_compound())
    }
}

impl Body for Planner {
    fn update(&self, walk: &mut Walk<'_>, id: NodeId) -> Status {
        let (mut may_choose, mut is_fresh) = (true, false);
        // Each pass ends a step, drops the plan or makes the update's one choice, so the loop is finite.
        loop {
            let running = walk.running_child(id);
            let plan = self.current(walk, id).zip(self.next_step(walk, id));
            // Only a reload can part a plan from its running step.
            let plan = plan.filter(|(_, step)| running.is_none_or(|node| node == self.node(step.task)));
            let plan = plan.filter(|&(goal, _)| !self.is_goal_over(walk, goal));
            if plan.is_none() {
                self.drop_plan(walk, id);
            } else if self.has_wrapper_lapsed(walk, id) {
                self.drop_plan(walk, id);
                return Status::Running;
            }
            let running = running.filter(|_| plan.is_some());
            let reviewed = running.and_then(|node| walk.review(node));

            if reviewed.is_none() && may_choose && !self.is_held(walk, id, running) {
                may_choose = false;
                match self.choose(walk, id, plan.map(|(goal, _)| goal)) {
                    Choice::Keep => {}
                    Choice::Adopted { is_fresh: fresh } => {
                        is_fresh = fresh;
                        continue;
                    }
                    Choice::NoneLeft => {
                        self.drop_plan(walk, id);
                        return Status::of(self.is_content(walk));
                    }
                }
            }

            let Some((goal, mut step)) = plan else { return Status::Running };
            if running.is_none() && !std::mem::take(&mut is_fresh) {
                let Some(next) = self.revise(walk, id).then(|| self.next_step(walk, id)).flatten() else {
                    self.drop_plan(walk, id);
                    return Status::Running;
                };
                step = next;
            }
            let status = match (reviewed, running) {
                (Some(status), _) => status,
                (None, Some(node)) => walk.proceed(node),
                (None, None) => self.start_step(walk, step),
            };
            if status == Status::Running {
                return status;
            }
            if let Some(ending) = self.end_step(walk, id, goal, step, status) {
                return ending;
            }
        }
    }

    fn why_not(&self, walk: &mut Walk<'_>, id: NodeId, child: NodeId) -> Option<Because> {
        let task = self.members.iter().position(|member| member.node == child)?;
        match task.checked_sub(self.domain.first_goal) {
            Some(index) => self.why_not_goal(walk, id, index),
            None => Some(self.why_not_task(walk, id, task)),
        }
    }

    fn ballot(&self) -> Option<&dyn Any> {
        Some(&self.ballot)
    }

    fn plan(&self, walk: &mut Walk<'_>, id: NodeId) -> Option<Vec<NodeId>> {
        let steps = Notes::of(self, walk, id).steps().flatten();
        Some(steps.filter(|step| self.is_listed(*step)).map(|step| self.node(step.task)).collect())
    }

    fn committed_child(&self, walk: &Walk<'_>, id: NodeId) -> Option<NodeId> {
        let goal = self.current(walk, id).map(|goal| self.ballot.options[goal.index]);
        goal.into_iter().chain(self.wrappers(walk, id)).find(|node| walk.brain.node(*node).commit)
    }
}
