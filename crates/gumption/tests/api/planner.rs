//! The planner through the public API.

use std::path::PathBuf;

use gumption::{Agent, Brain, Folder, Limits, MemorySource, Scripts, Table, World};

fn brain(text: &str) -> Brain {
    Scripts::new(MemorySource::new()).brain_from_text("subject.lua", text).unwrap()
}

/// Needs 40 expansions for its plan.
const COUNTER: &str = r#"return ai.brain { name = "counter", memory = { n = 0 }, run = ai.planner {
  goals = { { name = "reach", pre = "n >= 40", run = ai.wait() } },
  tasks = { { name = "tally", post = "n += 1", run = ai.wait(10) } },
} }"#;

fn crowd(brain: &Brain, count: usize) -> (World, Vec<Agent>) {
    let mut world = World::new(0);
    let agents = (0..count).map(|_| world.spawn(brain).unwrap()).collect();
    (world, agents)
}

#[test]
#[ignore = "needs GUMPTION_TEST_DATA"]
fn public_problems_reach_their_optimal_cost() {
    let data = std::env::var_os("GUMPTION_TEST_DATA").expect("GUMPTION_TEST_DATA names the public data");
    let folder = PathBuf::from(data).join("plans");
    let files = std::fs::read_dir(&folder).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
    let mut problems: Vec<String> = files.filter(|name| name.ends_with("_test.lua")).collect();
    problems.sort();
    assert_eq!(problems.len(), 28);
    for problem in problems {
        let outcomes = Scripts::new(Folder::new(&folder)).run_tests(&problem);
        let failures: Vec<_> = outcomes.iter().map(|outcome| outcome.failure().map(ToString::to_string)).collect();
        assert_eq!(failures, [None], "{problem}");
    }
}

#[test]
fn an_agent_whose_step_waits_is_not_walked() {
    let (mut world, agents) = crowd(&brain(COUNTER), 3);
    (0..3).for_each(|_| world.tick(0.1).unwrap());
    world.start_profile(|| 0.0);
    (0..50).for_each(|_| world.tick(0.1).unwrap());
    assert_eq!(world.finish_profile()[0].walks, 0);
    world.tick(5.0).unwrap();
    assert_eq!(world.plan(agents[0]).unwrap().len(), 40);
}

#[test]
fn searches_share_the_budget_of_the_world_on_any_number_of_threads() {
    let ticks_to_plan = |count: usize, threads: usize| {
        let (mut world, agents) = crowd(&brain(COUNTER), count);
        let mut limits = Limits::default();
        limits.plan_work_per_tick = 4_000;
        world.set_limits(limits);
        world.set_threads(threads).unwrap();
        (1..10).find(|_| {
            world.tick(0.1).unwrap();
            agents.iter().all(|agent| world.plan(*agent).unwrap().len() == 41)
        })
    };
    assert_eq!([ticks_to_plan(100, 1), ticks_to_plan(200, 1), ticks_to_plan(200, 3)], [Some(1), Some(2), Some(2)]);
}

const SETTLER: &str = r#"return ai.brain {
  name = "settler",
  config = { store = 2 },
  memory = { hunger = 0, fear = 0, day = 1, luck = 1, wood = 0, fed = false },
  run = ai.planner {
    budget = 2, every = EVERY, backoff = 0.3,
    goals = {
      { name = "be_fed", pre = "fed", when = "fear < 0.9", considerations = { { input = "hunger" } } },
      { name = "hide", start = "fear > 0.5", weight = "fear", methods = { { pre = "day > 0.5", "run" }, { "dig" } } },
      { name = "stock", weight = 0.3, pre = "wood >= config.store + 2", post = "wood = 0; fed = false", run = ai.wait(0.4) },
    },
    tasks = {
      { name = "chop", when = "day > 0.2", post = "wood += 1", run = ai.wait(0.5) },
      { name = "cook", pre = "wood >= 2", post = "wood -= 2; fed = true", commit = true, run = ai.wait(0.7) },
      { name = "beg", cost = "luck * 4", post = "fed = true", run = ai.sequence { ai.wait(0.3), ai.check("luck > 0.4") } },
      { name = "run", cooldown = 1, run = ai.wait(0.6) },
      { name = "dig", when = "luck > 0.2", methods = { { ai.achieve("wood > 0"), "run" } } },
    },
  },
}"#;

#[test]
fn sleeping_changes_no_plan() {
    for every in ["0", "0.45"] {
        let brain = brain(&SETTLER.replace("EVERY", every));
        let history = |sleeping: bool| {
            let (mut world, agents) = crowd(&brain, 12);
            world.set_sleeping(sleeping);
            let mut plans = Vec::new();
            for _ in 0..600 {
                let agent = agents[(world.random() * 12.0) as usize];
                let (key, value) = (["hunger", "fear", "day", "luck"][(world.random() * 4.0) as usize], world.random());
                world.set_value(agent, key, value).unwrap();
                world.tick(0.1).unwrap();
                // Asking for the plan would wake the agent.
                plans.extend(
                    agents.iter().map(|agent| (world.active(*agent).unwrap(), world.value(*agent, "wood").unwrap())),
                );
            }
            assert_eq!(world.drain_errors().len(), 0);
            plans
        };
        let awake = history(false);
        assert!(
            ["chop", "cook", "beg", "run", "stock"]
                .iter()
                .all(|name| awake.iter().any(|seen| seen.0 == [(*name).into()]))
        );
        assert_eq!(awake.iter().zip(history(true)).position(|(awake, asleep)| *awake != asleep), None);
    }
}

const MARKET: &str = r#"return {
  ai.brain { name = "stall", memory = { price = 2 } },
  ai.brain { name = "buyer", memory = { coins = 0, fed = false, at = ai.agent, stall = ai.agent }, run = ai.planner {
    budget = 2,
    goals = { { name = "dine", methods = { { ai.achieve("fed"), "rest" } } } },
    tasks = {
      { name = "work", post = "coins += 1", run = ai.wait(1) },
      { name = "beg", start = false, post = "coins += 9" },
      { name = "go", post = "at = stall", run = ai.wait(1) },
      { name = "buy", pre = "coins >= at.price * 3", post = "fed = true", run = ai.wait(1) },
      { name = "rest", run = ai.wait() },
    },
  } },
}"#;

#[test]
fn a_search_without_its_cache_goes_on_as_it_would_have() {
    let brains = Scripts::new(MemorySource::new().with("brains.lua", MARKET)).brains("brains.lua").unwrap();
    let plan_lengths = |loses_cache: bool| {
        let mut world = World::new(0);
        let stall = world.spawn(&brains[0]).unwrap();
        let buyer = world.spawn_with(&brains[1], &Table::new().with("stall", stall)).unwrap();
        let length_after = |tick: u32| {
            world.tick(0.01).unwrap();
            if tick == 2 {
                world.set_value(stall, "price", 1).unwrap();
            }
            if loses_cache {
                world.rewind(&world.snapshot());
            }
            world.plan(buyer).unwrap().len()
        };
        (0..20).map(length_after).collect::<Vec<_>>()
    };
    let kept = plan_lengths(false);
    // The plan is for the price that the search saw: six times work, go, buy and rest.
    assert_eq!((kept[3], kept[19]), (0, 9));
    assert_eq!(plan_lengths(true), kept);
}

#[test]
fn only_a_goal_that_no_task_brings_closer_is_warned_of() {
    let warnings = |pre: &str| {
        let text = format!(
            "return ai.brain {{ name = 'b', memory = {{ coins = 0, day = true }}, run = ai.planner {{
               goals = {{ {{ name = 'g', pre = '{pre}' }} }}, tasks = {{ {{ name = 'work', post = 'coins += 1' }} }} }} }}"
        );
        Scripts::new(MemorySource::new().with("b.lua", text)).check(&["b.lua"], &[]).len()
    };
    assert_eq!(["day", "coins < 0", "coins > 5", "day and coins > 5", "true"].map(warnings), [1, 1, 0, 0, 0]);
}
