//! Plan search beside dogoap. Neither side keeps a plan from one search to the next.
//!
//! Gumption's time is a whole tick in which every agent enters its planner, scores the goal, searches and starts the
//! first step. The peer's is its search alone.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use dogoap::prelude::{Action, Compare, Datum, Goal, LocalState, Mutator, make_plan};
use gumption::{Brain, Key, MemorySource, Scripts, Table, Value, World};

use crate::Row;

type Outcome<T> = Result<T, Box<dyn Error>>;

const AGENTS: usize = 1_000;

pub fn plan_small(quick: bool) -> Result<Vec<Row>, String> {
    compare("plan_small", include_str!("../brains/plan_small.lua"), quick).map_err(|error| error.to_string())
}

pub fn plan_craft(quick: bool) -> Result<Vec<Row>, String> {
    compare("plan_craft", include_str!("../brains/plan_craft.lua"), quick).map_err(|error| error.to_string())
}

fn compare(workload: &str, text: &str, quick: bool) -> Outcome<Vec<Row>> {
    let source = MemorySource::new().with("plan_problem.lua", include_str!("../brains/plan_problem.lua"));
    let scripts = Scripts::new(source.with("workload.lua", text));
    let problem = scripts.call("workload.lua", "problem", &[])?;
    let peer = Peer::new(problem.as_table().ok_or("the problem is not a table")?).ok_or("the problem is malformed")?;
    let mut ours = Ours::new(scripts.brains("workload.lua")?.pop().ok_or("the workload has no brain")?)?;

    let least = peer.plan().ok_or("dogoap found no plan")?;
    ours.plan_once()?;
    for agent in ours.world.agents().collect::<Vec<_>>() {
        let cost: usize = ours.world.plan(agent)?.iter().map(|step| peer.cost_of(step)).sum();
        if cost != least {
            return Err(format!("Gumption's plan costs {cost} and dogoap's {least}").into());
        }
    }

    // The two take turns, so that a busy spell on the machine falls on both.
    let (rounds, span) = if quick { (1, Duration::from_millis(5)) } else { (9, Duration::from_millis(100)) };
    let (mut ours_ns, mut peer_ns) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..rounds {
        ours_ns = ours_ns.min(mean_ns(span, || ours.plan_once())? / AGENTS as f64);
        peer_ns = peer_ns.min(mean_ns(span, || {
            let began = Instant::now();
            black_box(black_box(&peer).plan());
            Ok(began.elapsed())
        })?);
    }
    Ok(vec![Row { workload: workload.into(), peer: "dogoap".into(), ours_ns, peer_ns }])
}

/// The mean of the times that `run` reports, over enough runs to fill the span.
fn mean_ns(span: Duration, mut run: impl FnMut() -> Outcome<Duration>) -> Outcome<f64> {
    let (mut total, mut runs) = (Duration::ZERO, 0.0);
    while total < span {
        total += run()?;
        runs += 1.0;
    }
    Ok(total.as_secs_f64() * 1e9 / runs)
}

struct Ours {
    world: World,
    brain: Brain,
    keen: Key<bool>,
}

impl Ours {
    fn new(brain: Brain) -> Outcome<Self> {
        let mut world = World::new(0);
        for _ in 0..AGENTS {
            world.spawn(&brain)?;
        }
        Ok(Self { world, keen: brain.key("keen")?, brain })
    }

    /// Makes every agent drop its plan, and times the tick in which each makes a new one.
    fn plan_once(&mut self) -> Outcome<Duration> {
        self.world.write_column(&self.brain, &self.keen, &[false; AGENTS])?;
        self.world.tick(0.01)?;
        let first = self.world.agents().next().ok_or("there are no agents")?;
        if !self.world.plan(first)?.is_empty() {
            return Err("a plan outlived its planner, so the next tick would not search".into());
        }
        self.world.write_column(&self.brain, &self.keen, &[true; AGENTS])?;
        let began = Instant::now();
        self.world.tick(0.01)?;
        Ok(began.elapsed())
    }
}

struct Peer {
    start: LocalState,
    actions: Vec<Action>,
    goal: Goal,
}

impl Peer {
    /// Reads a problem whose conditions are facts joined by `and`, and whose effects set facts.
    fn new(problem: &Table) -> Option<Self> {
        let mut start = LocalState::new();
        for (fact, holds) in problem.get("facts")?.as_table()?.fields() {
            start = start.with_datum(fact.as_str()?, Datum::Bool(holds.as_bool()?));
        }
        let actions = problem.get("tasks")?.as_table()?.items().iter().map(|task| action(task.as_table()?));
        let goal = Goal::from_reqs(&requirements(problem.get("goal")?.as_str()?));
        Some(Self { start, actions: actions.collect::<Option<_>>()?, goal })
    }

    /// The cost of the plan that it finds.
    fn plan(&self) -> Option<usize> {
        make_plan(&self.start, &self.actions, &self.goal).map(|(_, cost)| cost)
    }

    fn cost_of(&self, step: &str) -> usize {
        self.actions.iter().find(|action| action.key == step).map_or(0, |action| action.effects[0].cost)
    }
}

fn action(task: &Table) -> Option<Action> {
    let mut action = Action::new(task.get("name")?.as_str()?);
    action.preconditions = task.get("pre").and_then(Value::as_str).map(requirements).unwrap_or_default();
    for assignment in task.get("post")?.as_str()?.split("; ") {
        let (fact, value) = assignment.split_once(" = ")?;
        action = action.add_mutator(Mutator::Set(fact.into(), Datum::Bool(value.parse().ok()?)));
    }
    Some(action.set_cost(task.get("cost")?.as_number()? as usize))
}

fn requirements(condition: &str) -> Vec<(String, Compare)> {
    let requirement = |part: &str| {
        let negated = part.strip_prefix("not ");
        (negated.unwrap_or(part).to_owned(), Compare::Equals(Datum::Bool(negated.is_none())))
    };
    condition.split(" and ").map(requirement).collect()
}
