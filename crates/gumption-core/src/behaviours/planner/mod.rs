//! `ai.planner`: chooses a goal by its score, finds a plan for it, and runs the plan's steps.

mod choose;
mod compile;
mod explain;
mod notes;

use std::sync::Arc;

pub(crate) use self::compile::KINDS;
use super::option_picker::{OptionPicker, Pick};
use crate::base::diagnostic::{Diagnostic, Place};
use crate::expr::Assignment;
use crate::plan::{Domain, MOST_ENTRIES, PlanStep, StepKind};
use crate::runtime::brain::{NodeId, Reading};
use crate::runtime::update::{AgentContext, Because, NodeLogic, Status};
use notes::Notes;

pub(super) struct Planner {
    domain: Arc<Domain>,
    /// In the order of the domain's tasks, which ends with the goals.
    members: Vec<Member>,
    /// Each member's tag and index, sorted.
    by_tag: Vec<(u64, usize)>,
    pub picker: OptionPicker,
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
    /// There is a new plan. It counts as checked while memory is as the search saw it.
    Adopted {
        is_checked: bool,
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
    fn current(&self, cx: &AgentContext<'_>, id: NodeId) -> Option<Pick> {
        let last = Notes::of(self, cx, id).steps().next_back()??;
        Some(self.picker.adopted(cx, last.task.checked_sub(self.domain.first_goal)?))
    }

    fn next_step(&self, cx: &AgentContext<'_>, id: NodeId) -> Option<PlanStep> {
        Notes::of(self, cx, id).steps().next()?
    }

    fn drop_plan(&self, cx: &mut AgentContext<'_>, id: NodeId) {
        if let Some(running) = cx.running_child(id) {
            cx.interrupt(running);
        }
        notes::keep_steps(cx, id, 0);
    }

    /// The compound tasks whose methods are under way, innermost first.
    fn wrappers<'a>(&'a self, cx: &'a AgentContext<'_>, id: NodeId) -> impl Iterator<Item = NodeId> + 'a {
        let mut unopened = 0_usize;
        let steps = Notes::of(self, cx, id).steps().flatten().take_while(|_| self.has_wrappers);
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
    fn has_lapsed(cx: &mut AgentContext<'_>, guard: NodeId) -> bool {
        let node = cx.brain.node(guard);
        let Some(when) = node.when.as_ref().filter(|when| !cx.holds(when)) else { return false };
        cx.because(|cx| cx.describe(&format!("the `when` of `{}` lapsed: ", node.label()), when));
        cx.note_lapse(guard);
        true
    }

    fn is_goal_over(&self, cx: &mut AgentContext<'_>, goal: Pick) -> bool {
        let node = self.picker.options[goal.index];
        if self.picker.has_lost_target(cx, goal) {
            cx.because(|cx| cx.about(node, "lost its target"));
            cx.note_lapse(node);
            return true;
        }
        Self::has_lapsed(cx, node)
    }

    fn has_wrapper_lapsed(&self, cx: &mut AgentContext<'_>, id: NodeId) -> bool {
        self.has_wrappers && {
            let wrappers: smallvec::SmallVec<[NodeId; 8]> = self.wrappers(cx, id).collect();
            wrappers.into_iter().any(|wrapper| Self::has_lapsed(cx, wrapper))
        }
    }

    /// Whether a `commit` keeps the plan from being replaced.
    fn is_held(&self, cx: &AgentContext<'_>, id: NodeId, running: Option<NodeId>) -> bool {
        running.is_some_and(|node| cx.is_committed(node))
            || (!cx.brain.commits.is_empty() && self.committed_child(cx, id).is_some())
    }

    /// Records the type error that the task's expressions have just met, if any.
    fn report_complaint(&self, cx: &mut AgentContext<'_>, task: usize) {
        if let Some(message) = cx.complaint.take() {
            cx.report(self.node(task), Diagnostic::error(message, None));
        }
    }

    fn still_works(&self, cx: &mut AgentContext<'_>, steps: &[PlanStep]) -> bool {
        let broken = self.domain.first_broken(steps, cx);
        self.report_complaint(cx, broken.or(steps.last()).map_or(0, |step| step.task));
        broken.is_none()
    }

    /// Skips what has become needless, and says whether the rest of the plan would work.
    fn revise(&self, cx: &mut AgentContext<'_>, id: NodeId) -> bool {
        let steps: Option<smallvec::SmallVec<[PlanStep; 16]>> = Notes::of(self, cx, id).steps().collect();
        // Only a damaged save can hold a longer plan.
        let Some(steps) = steps.filter(|steps| steps.len() <= MOST_ENTRIES) else { return false };
        let has_methods = steps.iter().any(|step| self.domain.tasks[step.task].is_compound());
        if steps.len() > 1 && !has_methods && self.still_works(cx, &steps[steps.len() - 1..]) {
            notes::keep_steps(cx, id, 1);
            return true;
        }
        self.still_works(cx, &steps)
    }

    fn start_step(&self, cx: &mut AgentContext<'_>, step: PlanStep) -> Status {
        let node = self.node(step.task);
        let is_goal = step.task >= self.domain.first_goal;
        // A goal passed its gate when it was chosen, and a compound task does when it opens. A claim is made on entry.
        let is_gated = match step.kind {
            StepKind::Run if is_goal || self.domain.tasks[step.task].is_compound() => {
                cx.brain.node(node).claim.is_some()
            }
            StepKind::Run | StepKind::Open { .. } => !is_goal,
            StepKind::Reached { .. } => false,
        };
        match step.kind {
            _ if is_gated && !cx.gate_is_open(node) => Status::Closed,
            StepKind::Run => cx.start(node),
            _ => Status::Success,
        }
    }

    /// Keeps the books for a step that has ended. Gives the planner's status if its update ends here.
    fn end_step(
        &self,
        cx: &mut AgentContext<'_>,
        id: NodeId,
        goal: Pick,
        step: PlanStep,
        mut status: Status,
    ) -> Option<Status> {
        let (member, is_goal) = (&self.members[step.task], step.task >= self.domain.first_goal);
        if step.kind == StepKind::Run {
            if status == Status::Success && !cx.assign(member.node, &member.post, &member.post_place) {
                status = Status::Failure;
            }
            cx.note_ending(member.node, goal.target.filter(|_| is_goal), status, self.picker.backoff);
            if status == Status::Success && (is_goal || self.is_listed(step)) {
                cx.count_run(member.node);
            }
        }
        cx.stays_awake = true;
        let left = if status == Status::Success { Notes::of(self, cx, id).steps().len() - 1 } else { 0 };
        notes::keep_steps(cx, id, left);
        match status {
            Status::Success => (left == 0).then_some(Status::Success),
            _ => Some(Status::Running),
        }
    }

    /// Whether people would call it a step.
    fn is_listed(&self, step: PlanStep) -> bool {
        let task = &self.domain.tasks[step.task];
        step.kind == StepKind::Run && (task.acts || !task.is_compound())
    }
}

impl NodeLogic for Planner {
    fn update(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Status {
        let (mut may_choose, mut is_checked) = (true, false);
        // Each pass ends a step, drops the plan or makes the update's one choice, so the loop is finite.
        loop {
            let running = cx.running_child(id);
            let plan = self.current(cx, id).zip(self.next_step(cx, id));
            // Only a reload can part a plan from its running step.
            let plan = plan.filter(|(_, step)| running.is_none_or(|node| node == self.node(step.task)));
            let plan = plan.filter(|&(goal, _)| !self.is_goal_over(cx, goal));
            if plan.is_none() {
                self.drop_plan(cx, id);
            } else if self.has_wrapper_lapsed(cx, id) {
                self.drop_plan(cx, id);
                cx.end_pass(running.is_some());
                return Status::Running;
            }
            let running = running.filter(|_| plan.is_some());
            let reviewed = running.and_then(|node| cx.review(node));

            if reviewed.is_none() && may_choose && !self.is_held(cx, id, running) {
                may_choose = false;
                match self.choose(cx, id, plan.map(|(goal, _)| goal)) {
                    Choice::Keep => {}
                    Choice::Adopted { is_checked: checked } => {
                        is_checked = checked;
                        continue;
                    }
                    Choice::NoneLeft => {
                        self.drop_plan(cx, id);
                        return Status::of(self.is_content(cx));
                    }
                }
            }

            let Some((goal, mut step)) = plan else { return Status::Running };
            if running.is_none() && !std::mem::take(&mut is_checked) {
                let Some(next) = self.revise(cx, id).then(|| self.next_step(cx, id)).flatten() else {
                    self.drop_plan(cx, id);
                    return Status::Running;
                };
                step = next;
            }
            let status = match (reviewed, running) {
                (Some(status), _) => status,
                (None, Some(node)) => cx.proceed(node),
                (None, None) => self.start_step(cx, step),
            };
            if status == Status::Running {
                return status;
            }
            cx.end_pass(running.is_some());
            if let Some(ending) = self.end_step(cx, id, goal, step, status) {
                return ending;
            }
        }
    }

    fn why_not(&self, cx: &mut AgentContext<'_>, id: NodeId, child: NodeId) -> Option<Because> {
        let task = self.members.iter().position(|member| member.node == child)?;
        match task.checked_sub(self.domain.first_goal) {
            Some(index) => self.why_not_goal(cx, id, index),
            None => Some(self.why_not_task(cx, id, task)),
        }
    }

    fn plan(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Option<Vec<NodeId>> {
        let steps = Notes::of(self, cx, id).steps().flatten();
        Some(steps.filter(|step| self.is_listed(*step)).map(|step| self.node(step.task)).collect())
    }

    fn committed_child(&self, cx: &AgentContext<'_>, id: NodeId) -> Option<NodeId> {
        let goal = self.current(cx, id).map(|goal| self.picker.options[goal.index]);
        goal.into_iter().chain(self.wrappers(cx, id)).find(|node| cx.brain.node(*node).commit)
    }
}
