//! Holds the search to exhaustive ones on random small domains.

use std::collections::HashMap;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;
use crate::base::memory::Column;
use crate::base::value::{Type, Value};
use crate::expr::{Env, Mistake, Op, Scope, Target, Use, parse_assignments, parse_expression};

const KEYS: [&str; 8] = ["a", "b", "c", "d", "x", "y", "at", "fixed"];
/// Both numbers are meters, which keeps every domain finite.
const RANGE: (f64, f64) = (-2.0, 4.0);

/// An agent's memory, in the order of `KEYS`.
#[derive(Clone, Debug)]
struct TestMemory(Vec<Value>);

struct TestKeys;

impl Scope for TestKeys {
    fn memory(&mut self, key: &str) -> Result<Expr, Mistake> {
        let index = KEYS.iter().position(|known| *known == key).ok_or(key)?;
        let ty = match key {
            "x" | "y" | "fixed" => Type::Number,
            "at" => Type::String,
            _ => Type::Boolean,
        };
        Ok(Expr::own(Column { ty, index: index as u16 }))
    }

    fn member(&mut self, _: &str, _: &str) -> Result<Expr, Mistake> {
        Ok(Expr::new(Op::Config(0), Type::Number))
    }

    fn held_for(&mut self, _: Expr, _: &str) -> Expr {
        Expr::constant(0)
    }

    fn about_behaviour(&mut self, _: &str, _: &str) -> Expr {
        Expr::constant(0)
    }
}

impl Env for TestMemory {
    fn own(&self, column: Column) -> Value {
        self.0[usize::from(column.index)].clone()
    }

    fn config(&self, _: usize) -> Value {
        2.into()
    }
}

impl TestMemory {
    fn blank() -> Self {
        let flags = [false; 4].map(Value::from);
        Self(flags.into_iter().chain([0.into(), 0.into(), "home".into(), 1.into()]).collect())
    }

    fn meets(&mut self, condition: &Option<Formula>) -> bool {
        condition.as_ref().is_none_or(|condition| condition.expr.truth(self))
    }

    fn after(&self, task: &Task) -> Self {
        let mut after = self.clone();
        for Assignment { target, value } in &task.effects {
            let Target::Own(column) = target else { unreachable!() };
            after.0[usize::from(column.index)] = match value.value(&mut after) {
                // Adding 0 makes one value of 0 and -0.
                Value::Number(number) => (number.clamp(RANGE.0, RANGE.1) + 0.0).into(),
                other => other,
            };
        }
        after
    }
}

fn condition(text: &str) -> Option<Formula> {
    let parse = || parse_expression(text, Use::Condition, &mut TestKeys).unwrap();
    (!text.is_empty()).then(|| Formula { expr: parse(), text: text.into(), place: None })
}

fn task(pre: &str, post: &str, cost: &str) -> Task {
    let (effects, cost) = (parse_assignments(post, &mut TestKeys), parse_expression(cost, Use::Input, &mut TestKeys));
    Task { pre: condition(pre), effects: effects.unwrap(), cost: cost.unwrap(), methods: Vec::new(), acts: true }
}

fn compound(methods: &[(String, Vec<usize>)]) -> Task {
    let method = |(pre, parts): &(String, Vec<usize>)| Method {
        pre: condition(pre),
        parts: parts.iter().copied().map(MethodPart::Task).collect(),
    };
    Task { methods: methods.iter().map(method).collect(), acts: false, ..task("", "", "1") }
}

/// The last task is the goal.
fn domain(tasks: Vec<Task>, range: Option<(f64, f64)>) -> Domain {
    let goal = tasks.len() - 1;
    Domain::new(tasks, goal, |column| range.filter(|_| column.ty == Type::Number))
}

/// With `redo`, each slice starts from nothing but what a save would hold.
fn solve(domain: &Domain, memory: &TestMemory, slice: u32, redo: bool) -> (Result<Vec<PlanStep>, PlanFailure>, u32) {
    let (mut search, live) = (PlanSearch::default(), &mut memory.clone());
    search.start.read(domain, domain.first_goal, live, |_, _| ());
    assert!(search.begin(domain, domain.first_goal));
    loop {
        match search.advance(domain, live, slice, 100_000) {
            PlanProgress::Found => return (Ok(search.plan().to_vec()), search.spent()),
            PlanProgress::Failed(failure) => return (Err(failure), search.spent()),
            PlanProgress::Searching if redo => {
                let (mut saved, spent) = (Vec::new(), search.spent());
                search.start.to_values(&mut saved);
                search = PlanSearch::default();
                search.start = Start::from_values(&saved).unwrap();
                search.begin(domain, domain.first_goal);
                assert_eq!(search.advance(domain, live, spent, 100_000), PlanProgress::Searching);
            }
            PlanProgress::Searching => {}
        }
    }
}

/// Relaxes every state that can be reached until no cost falls.
fn least_cost(domain: &Domain, start: &TestMemory) -> Option<f64> {
    let (goal, tasks) = domain.tasks.split_last().unwrap();
    let mut costs = HashMap::from([(format!("{start:?}"), 0.0)]);
    let mut pending = std::collections::VecDeque::from([(start.clone(), 0.0)]);
    let mut least = None::<f64>;
    while let Some((mut memory, cost)) = pending.pop_front() {
        if memory.meets(&goal.pre) {
            least = Some(least.map_or(cost, |least| least.min(cost)));
        }
        for task in tasks.iter().filter(|task| memory.clone().meets(&task.pre)) {
            let (after, cost) = (memory.after(task), cost + task.cost.number(&mut memory.clone()));
            let known = costs.entry(format!("{after:?}")).or_insert(f64::INFINITY);
            if cost < *known {
                *known = cost;
                pending.push_back((after, cost));
            }
        }
    }
    least
}

/// The first way to take the agenda apart, by plain recursion.
fn first_decomposition(tasks: &[Task], mut memory: TestMemory, agenda: &[usize]) -> Option<Vec<usize>> {
    let Some((&first, rest)) = agenda.split_first() else { return Some(Vec::new()) };
    let task = &tasks[first];
    if !task.is_compound() {
        let rest = memory.meets(&task.pre).then(|| first_decomposition(tasks, memory.after(task), rest))??;
        return Some([vec![first], rest].concat());
    }
    task.methods.iter().filter(|method| memory.clone().meets(&method.pre)).find_map(|method| {
        let parts =
            method.parts.iter().map(|part| if let MethodPart::Task(task) = part { *task } else { unreachable!() });
        first_decomposition(tasks, memory.clone(), &parts.chain(rest.iter().copied()).collect::<Vec<_>>())
    })
}

fn joined(options: &'static str, count: std::ops::Range<usize>, glue: &'static str) -> impl Strategy<Value = String> {
    let options: Vec<&str> = options.split('|').map(str::trim).collect();
    prop::collection::vec(select(options), count).prop_map(move |parts| parts.join(glue))
}

fn conditions(count: std::ops::Range<usize>) -> impl Strategy<Value = String> {
    let options = "a | b | c | d | a | b | c | d | not a | not b | (a or c) | not (b and d) | a == b | x >= 2 | x > 1
        | x >= config.n | y < 0 | y <= -2 | y >= 3 | x == 3 | x > y | x + y >= 4 | x - y < 0 | x * y > 1 | 2 <= y
        | at == 'shop' | at == 'mine' | at ~= 'home' | (at == 'shop' or x > 2) | fixed > 0 | fixed < config.n";
    joined(options, count, " and ")
}

fn tasks(count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<[String; 3]>> {
    let effects = "a = true | b = true | c = true | d = true | a = true | b = true | c = true | d = true | a = false
        | b = false | d = false | c = not c | d = x > 0 | x += 1 | x += 2 | x -= 1 | y += 1 | y -= 1 | y += 1.5 | x = 0
        | y = x | x *= -1 | y += fixed | at = 'shop' | at = 'mine' | at = 'home' | at = a and 'shop' or 'mine'";
    let costs = "0 | 1 | 1 | 1 | 2 | 5 | 0.25 | config.n | math.abs(x) | a and 0 or 3 | at == 'shop' and 1 or 4";
    let task = (conditions(0..3), joined(effects, 1..4, "; "), joined(costs, 1..2, ""));
    prop::collection::vec(task.prop_map(|(pre, post, cost)| [pre, post, cost]), count)
}

fn memories() -> impl Strategy<Value = TestMemory> {
    (prop::array::uniform4(prop::bool::weighted(0.3)), -2..3_i32, -1..2_i32, 0..3_i32).prop_map(
        |(flags, x, y, fixed)| {
            TestMemory(
                flags.map(Value::from).into_iter().chain([x.into(), y.into(), "home".into(), fixed.into()]).collect(),
            )
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn plans_cost_what_exhaustive_search_finds(
        texts in tasks(1..11), goal in conditions(1..4), memory in memories(), slice in 1..9_u32,
    ) {
        let all = texts.iter().map(|[pre, post, cost]| task(pre, post, cost)).chain([task(&goal, "", "0")]);
        let domain = domain(all.collect(), Some(RANGE));
        let whole = solve(&domain, &memory, u32::MAX, false);
        prop_assert_eq!(&solve(&domain, &memory, slice, false), &whole);
        prop_assert_eq!(&solve(&domain, &memory, slice + whole.1 / 8, true), &whole);
        let (mut now, mut cost) = (memory.clone(), 0.0);
        for step in whole.0.iter().flatten() {
            let task = &domain.tasks[step.task];
            prop_assert!(now.meets(&task.pre));
            cost += task.cost.number(&mut now);
            now = now.after(task);
        }
        prop_assert_eq!(domain.first_broken(whole.0.as_deref().unwrap_or(&[]), &mut memory.clone()), None);
        prop_assert_eq!(whole.0.map(|_| cost), least_cost(&domain, &memory).ok_or(PlanFailure::NoPlan));
    }

    #[test]
    fn methods_give_the_first_decomposition_that_works(
        texts in tasks(4..5),
        layers in prop::collection::vec(
            prop::collection::vec((conditions(0..2), prop::collection::vec(0..60_usize, 0..4)), 1..4), 1..4),
        memory in memories(),
    ) {
        let mut all: Vec<Task> = texts.iter().map(|[pre, post, cost]| task(pre, post, cost)).collect();
        for mut methods in layers {
            methods.iter_mut().flat_map(|method| &mut method.1).for_each(|part| *part %= all.len());
            all.push(compound(&methods));
        }
        let domain = domain(all, Some(RANGE));
        let whole = solve(&domain, &memory, u32::MAX, false);
        prop_assert_eq!(&solve(&domain, &memory, 1 + whole.1 / 8, true), &whole);
        prop_assert_eq!(domain.first_broken(whole.0.as_deref().unwrap_or(&[]), &mut memory.clone()), None);
        let primitives = whole.0.map(|plan| plan.iter().map(|step| step.task).filter(|&task| task < 4).collect());
        prop_assert_eq!(primitives, first_decomposition(&domain.tasks, memory, &[domain.first_goal]).ok_or(PlanFailure::NoPlan));
    }
}

#[test]
fn separate_counts_are_planned_without_trying_their_every_order() {
    let tasks = vec![task("", "x += 1", "0.1"), task("", "y -= 2", "0.3"), task("x >= 90 and y < -100", "", "0")];
    let (plan, spent) = solve(&domain(tasks, None), &TestMemory::blank(), u32::MAX, false);
    assert_eq!((plan.unwrap().len(), spent), (90 + 51 + 1, 90 + 51));
}

#[test]
fn unrelated_tasks_and_unreachable_goals_take_no_expansions() {
    let tasks =
        |goal| vec![task("", "x += 1", "0"), task("b", "a = true", "1"), task("", "c = true; y += 1", "1"), goal];
    let spent = |goal| solve(&domain(tasks(task(goal, "", "0")), None), &TestMemory::blank(), u32::MAX, false);
    assert_eq!(spent("c").1, 1);
    assert_eq!(spent("a and x > 5"), (Err(PlanFailure::NoPlan), 0));
    assert_eq!(spent("x < 0"), (Err(PlanFailure::NoPlan), 0));
}

#[test]
fn the_longest_plan_has_256_steps_before_its_goal() {
    let length = |goal| {
        let domain = domain(vec![task("", "x += 1", "1"), task(goal, "", "0")], None);
        solve(&domain, &TestMemory::blank(), 1000, false).0.map(|plan| plan.len())
    };
    assert_eq!([length("x >= 256"), length("x >= 257")], [Ok(257), Err(PlanFailure::TooLong)]);
}

#[test]
fn recursion_that_comes_full_circle_is_left_and_one_that_grows_is_given_up() {
    let outcome = |first: Vec<usize>| {
        let methods = [(String::new(), first), ("b".into(), vec![])];
        let tasks = vec![task("", "a = not a", "1"), compound(&methods), compound(&[(String::new(), vec![1])])];
        solve(&domain(tasks, None), &TestMemory::blank(), 1000, false).0
    };
    assert_eq!([outcome(vec![0, 1]), outcome(vec![1, 0])], [Err(PlanFailure::NoPlan), Err(PlanFailure::TooLong)]);
}
