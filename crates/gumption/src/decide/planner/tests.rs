//! A half-done search is plain data: a copy of the state, which has no cache, goes on exactly as the original does.

use crate::{MemorySource, Scripts, Table, World};

const BRAINS: &str = r#"return {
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
    let brains = Scripts::new(MemorySource::new().with("brains.lua", BRAINS)).brains("brains.lua").unwrap();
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
                world.state = world.state.clone();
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
        Scripts::new(MemorySource::new()).brain_from_text("b.lua", &text).unwrap().compiled.warnings.len()
    };
    assert_eq!(["day", "coins < 0", "coins > 5", "day and coins > 5", "true"].map(warnings), [1, 1, 0, 0, 0]);
}
