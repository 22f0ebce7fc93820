//! Loops of few steps that are each a lot of work. Every loop here ends, so only a count of that work can stop it.

use gumption::{Limits, MemorySource, Scripts, Value, World};

const STEPS: u64 = 100_000;

fn brain(at_load: &str, in_callback: &str, passes: u32, body: &str) -> String {
    format!(
        "{at_load}
        return ai.brain {{ name = 'a', memory = {{ n = 0, a = '', b = '' }}, on_update = function(self)
          {in_callback}
          local function run() for i = 1, {passes} do self.n = i; {body} end end
          run()
        end }}"
    )
}

/// The passes that were begun, and the error.
fn run_in(scripts: &Scripts, text: &str) -> (Value, Option<String>) {
    let (mut world, mut limits) = (World::new(0), Limits::default());
    limits.steps_per_callback = STEPS;
    world.set_limits(limits);
    let agent = world.spawn(&scripts.brain_from_text("a.lua", text).unwrap()).unwrap();
    for key in ["a", "b"] {
        world.set_value(agent, key, "x".repeat(200_000) + key).unwrap();
    }
    world.tick(0.1).unwrap();
    (world.value(agent, "n").unwrap(), world.drain_errors().next().map(|error| error.to_string()))
}

/// It stops in the loop, and at the same pass when the state has been used before.
#[track_caller]
fn assert_stopped(at_load: &str, in_callback: &str, body: &str) {
    let (scripts, text) = (Scripts::new(MemorySource::new()), brain(at_load, in_callback, 10_000, body));
    let (passes, error) = run_in(&scripts, &text);
    let shown = &body[..body.len().min(80)];
    assert!(error.as_ref().is_some_and(|error| error.contains("steps_per_callback")), "{shown}: {error:?}");
    assert!((1.0..10_000.0).contains(&passes.as_number().unwrap()), "{shown}: {passes}");
    assert_eq!(run_in(&scripts, &text).0, passes, "{shown}");
}

#[track_caller]
fn assert_allowed(at_load: &str, passes: u32, body: &str) {
    let outcome = run_in(&Scripts::new(MemorySource::new()), &brain(at_load, "", passes, body));
    assert_eq!(outcome, (passes.into(), None), "{body}");
}

#[test]
fn each_attempt_at_a_costly_pattern_is_counted() {
    let subjects = "local open, same, long = ('('):rep(2e4), ('a'):rep(2e4), ('a'):rep(1e4) .. 'b.'";
    let bodies = [
        "open:find('%b()')",
        "open:gmatch('%b()')()",
        "same:match('^(a*)%1b')",
        "('a'):rep(99):gsub('', ('%0'):rep(2e4))",
    ];
    for body in bodies.into_iter().chain(["same:match(long)"]) {
        let (_, error) = run_in(&Scripts::new(MemorySource::new()), &brain(subjects, "", 1, body));
        assert!(error.is_some_and(|error| error.contains("steps_per_callback")), "{body}");
    }
    assert_allowed(
        "",
        1,
        "local found = '' for part in ('(a)'):rep(400):gmatch('%b()') do found = part end assert(found == '(a)')",
    );
}

#[test]
fn other_scans_in_the_libraries_are_counted() {
    let text = "local tail, spaces = 'a' .. ('\\x80'):rep(2e5), (' '):rep(2e5)";
    for body in ["utf8.codes('')(tail, 1)", "string.pack(spaces)", "math.fmod(1e308, 1e-308)"] {
        assert_stopped(text, "", body);
    }
    assert_stopped("local t = {} for i = 1, 1e4 do t[-i] = '' end", "", "table.concat(t, '', -1e4, -1)");
}

#[test]
fn large_data_costs_nothing_while_each_step_is_small() {
    let data = "local map = ('0101'):rep(65536) local list, by_name, by_cell = {}, {}, {}
      for i = 1, 5e4 do list[i] = i by_name['key' .. i] = i by_cell[vector.create(i % 200, i // 200, 0)] = i end";
    assert_allowed(data, 30_000, "local _ = map:sub(i, i) < '1' and map:byte(i)");
    assert_allowed(data, 90_000, "local _ = list[i], by_name['key' .. i], #list, map == 'x', map < 'x'");
    assert_allowed(data, 45_000, "assert(by_cell[vector.create(i % 200, i // 200, 0)] == i)");
    assert_allowed(data, 1, "local sum = 0 for _, value in by_name do sum += value end");
    assert_allowed(data, 1, "local own = {} for i = 1, 3e4 do own[i], own[-i] = i, i end");
}
