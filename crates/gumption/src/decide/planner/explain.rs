//! Why a goal or a task is not running.

use super::Planner;
use super::notes::Notes;
use crate::brain::NodeId;
use crate::decide::ballot::Pick;
use crate::plan::{Failure, MOST_STEPS, Search, Start};
use crate::walk::{Because, Body, Walk};

/// Finding the cause means searching again, which a tool may ask for on every frame.
const MOST_EXPANSIONS_TO_EXPLAIN: u32 = 2_000;

impl Planner {
    pub(super) fn why_not_goal(&self, walk: &mut Walk<'_>, id: NodeId, index: usize) -> Option<Because> {
        let (node, current) = (self.ballot.options[index], self.current(walk, id));
        let place = &walk.brain.node(node).place;
        if current.is_some_and(|goal| goal.index == index) {
            let steps = self.plan(walk, id)?.into_iter().filter(|step| *step != node);
            let steps: Vec<String> = steps.map(|step| format!("`{}`", walk.label(step))).collect();
            return Some(Because::new(
                format!("it is the goal, and its plan comes first: {}", steps.join(", ")),
                place,
            ));
        }
        if let Some((_, spent)) = Notes::of(self, walk, id).search().filter(|(goal, _)| goal.index == index) {
            return Some(Because::new(
                format!("the planner is searching for its plan, {spent} expansions so far"),
                place,
            ));
        }
        if let Some((goal, _)) = self.ballot.score(walk, index) {
            if self.is_met(walk, goal) {
                return Some(Because::new("it is met already and has nothing to do", place));
            }
            let unplanned = |walk: &mut Walk<'_>| {
                let (failure, until) = walk.lacks_plan(node, goal.target)?;
                walk.why_closed(node).or_else(|| {
                    let (cause, wait) = (self.why_unplanned(walk, goal, failure), walk.seconds_until(until));
                    Some(Because::new(format!("{cause}; it is passed over for another {wait}"), place))
                })
            };
            if let Some(because) = self.ballot.with_target(walk, goal, unplanned) {
                return Some(because);
            }
        }
        self.ballot.why_not(walk, index, current).or_else(|| {
            let goal = self.ballot.options[current?.index];
            walk.why_committed(id).or_else(|| Some(walk.about(goal, "is the goal until the scores are next taken")))
        })
    }

    fn why_unplanned(&self, walk: &mut Walk<'_>, goal: Pick, failure: Failure) -> String {
        match failure {
            Failure::TooManyExpansions => {
                format!("the search gave up after {} expansions, the planner's `limit`", self.limit)
            }
            Failure::TooLong => format!("the search gave up at {MOST_STEPS} steps, or at a recursion that has no end"),
            Failure::TooManyStates => "the search gave up, having filled the memory that one search may use".into(),
            Failure::NoPlan => {
                let (task, mut start) = (self.goal_task(goal), Start::default());
                self.read_start(walk, task, &mut start);
                let obstacle = Search::explain(&self.domain, task, start, walk, MOST_EXPANSIONS_TO_EXPLAIN);
                let brain = walk.brain;
                let name = |task: usize| brain.node(self.node(task)).label().to_owned();
                let cause = obstacle.map(|obstacle| obstacle.describe(&self.domain, name, walk));
                walk.complaint = None;
                let closed =
                    obstacle.and_then(|obstacle| walk.why_ineligible(self.node(obstacle.closed_task()?), None));
                match (cause, closed) {
                    (Some(cause), Some(closed)) => format!("no plan exists: {cause} ({})", closed.text),
                    (Some(cause), None) => format!("no plan exists: {cause}"),
                    (None, _) => "no plan exists from the memory that it last searched from".into(),
                }
            }
        }
    }

    pub(super) fn why_not_task(&self, walk: &mut Walk<'_>, id: NodeId, task: usize) -> Because {
        let node = self.node(task);
        let place = &walk.brain.node(node).place;
        let is_planned = Notes::of(self, walk, id).steps().flatten().any(|step| step.task == task);
        if let Some(running) = walk.running_child(id).filter(|_| is_planned) {
            let is_later = !self.domain.tasks[task].is_compound();
            let part = if is_later { "comes later in the plan" } else { "is in the plan as the steps of a method" };
            return Because::new(format!("it {part}, and `{}` is running", walk.label(running)), place);
        }
        walk.why_ineligible(node, None).unwrap_or_else(|| {
            let Some(goal) = self.current(walk, id) else { return Because::new("the planner has no plan", place) };
            let (goal, label) = (self.goal_task(goal), walk.label(self.ballot.options[goal.index]));
            let text = match self.domain.tasks_for(goal).contains(&task) {
                true => format!("the plan for `{label}` does without it, or is past it"),
                false => format!("no plan for the goal `{label}` can use it"),
            };
            let pre = self.domain.tasks[task].pre.as_ref();
            let unmet = pre.filter(|pre| !pre.expr.truth(walk)).map(|pre| format!("; and {}", pre.explain(walk)));
            walk.complaint = None;
            Because::new(text + &unmet.unwrap_or_default(), place)
        })
    }
}
