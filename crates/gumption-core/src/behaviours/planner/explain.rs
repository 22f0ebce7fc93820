//! Why a goal or a task is not running.

use super::Planner;
use super::notes::Notes;
use crate::behaviours::option_picker::Pick;
use crate::plan::{MOST_STEPS, PlanFailure, PlanSearch, Start};
use crate::runtime::brain::NodeId;
use crate::runtime::update::{AgentContext, Because, NodeLogic};

/// Finding the cause means searching again, which a tool may ask for on every frame.
const MOST_EXPANSIONS_TO_EXPLAIN: u32 = 2_000;

impl Planner {
    pub(super) fn why_not_goal(&self, cx: &mut AgentContext<'_>, id: NodeId, index: usize) -> Option<Because> {
        let (node, current) = (self.picker.options[index], self.current(cx, id));
        let place = &cx.brain.node(node).place;
        if current.is_some_and(|goal| goal.index == index) {
            let steps = self.plan(cx, id)?.into_iter().filter(|step| *step != node);
            let steps: Vec<String> = steps.map(|step| format!("`{}`", cx.label(step))).collect();
            return Some(Because::new(
                format!("it is the goal, and its plan comes first: {}", steps.join(", ")),
                place,
            ));
        }
        if let Some((_, spent)) = Notes::of(self, cx, id).search().filter(|(goal, _)| goal.index == index) {
            return Some(Because::new(
                format!("the planner is searching for its plan, {spent} expansions so far"),
                place,
            ));
        }
        if let Some((goal, _)) = self.picker.score(cx, index) {
            if self.is_met(cx, goal) {
                return Some(Because::new("it is met already and has nothing to do", place));
            }
            let unplanned = |cx: &mut AgentContext<'_>| {
                let (failure, until) = cx.lacks_plan(node, goal.target)?;
                cx.why_closed(node).or_else(|| {
                    let (cause, wait) = (self.why_unplanned(cx, goal, failure), cx.seconds_until(until));
                    Some(Because::new(format!("{cause}; it is passed over for another {wait}"), place))
                })
            };
            if let Some(because) = self.picker.with_target(cx, goal, unplanned) {
                return Some(because);
            }
        }
        self.picker.why_not(cx, index, current).or_else(|| {
            let goal = self.picker.options[current?.index];
            cx.why_committed(id).or_else(|| Some(cx.about(goal, "is the goal until the scores are next taken")))
        })
    }

    fn why_unplanned(&self, cx: &mut AgentContext<'_>, goal: Pick, failure: PlanFailure) -> String {
        match failure {
            PlanFailure::TooManyExpansions => {
                format!("the search gave up after {} expansions, the planner's `limit`", self.limit)
            }
            PlanFailure::TooLong => {
                format!("the search gave up at {MOST_STEPS} steps, or at a recursion that has no end")
            }
            PlanFailure::TooManyStates => "the search gave up, having filled the memory that one search may use".into(),
            PlanFailure::NoPlan => {
                let (task, mut start) = (self.goal_task(goal), Start::default());
                self.read_start(cx, task, &mut start);
                let obstacle = PlanSearch::explain(&self.domain, task, start, cx, MOST_EXPANSIONS_TO_EXPLAIN);
                let brain = cx.brain;
                let name = |task: usize| brain.node(self.node(task)).label().to_owned();
                let cause = obstacle.map(|obstacle| obstacle.describe(&self.domain, name, cx));
                cx.complaint = None;
                let closed = obstacle.and_then(|obstacle| cx.why_ineligible(self.node(obstacle.closed_task()?), None));
                match (cause, closed) {
                    (Some(cause), Some(closed)) => format!("no plan exists: {cause} ({})", closed.text),
                    (Some(cause), None) => format!("no plan exists: {cause}"),
                    (None, _) => "no plan exists from the memory that it last searched from".into(),
                }
            }
        }
    }

    pub(super) fn why_not_task(&self, cx: &mut AgentContext<'_>, id: NodeId, task: usize) -> Because {
        let node = self.node(task);
        let place = &cx.brain.node(node).place;
        let is_planned = Notes::of(self, cx, id).steps().flatten().any(|step| step.task == task);
        if let Some(running) = cx.running_child(id).filter(|_| is_planned) {
            let is_later = !self.domain.tasks[task].is_compound();
            let part = if is_later { "comes later in the plan" } else { "is in the plan as the steps of a method" };
            return Because::new(format!("it {part}, and `{}` is running", cx.label(running)), place);
        }
        cx.why_ineligible(node, None).unwrap_or_else(|| {
            let Some(goal) = self.current(cx, id) else { return Because::new("the planner has no plan", place) };
            let (goal, label) = (self.goal_task(goal), cx.label(self.picker.options[goal.index]));
            let text = match self.domain.tasks_for(goal).contains(&task) {
                true => format!("the plan for `{label}` does without it, or is past it"),
                false => format!("no plan for the goal `{label}` can use it"),
            };
            let pre = self.domain.tasks[task].pre.as_ref();
            let unmet = pre.filter(|pre| !pre.expr.truth(cx)).map(|pre| format!("; and {}", pre.explain(cx)));
            cx.complaint = None;
            Because::new(text + &unmet.unwrap_or_default(), place)
        })
    }
}
