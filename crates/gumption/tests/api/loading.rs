//! Large files, and what a state keeps.

use gumption::{Limits, MemorySource, ReplayStep, Replayer, Scripts, Value, World};

fn counter(step: usize) -> String {
    format!(
        "local STEPS = {{ {step}, ('x'):rep(20000) .. {step} }}
        return ai.brain {{ name = 'a', memory = {{ n = 0 }}, on_update = function(self) self.n += #STEPS * STEPS[1] end }}"
    )
}

fn small_scripts() -> Scripts {
    let mut limits = Limits::default();
    limits.lua_memory = 4 << 20;
    Scripts::with_limits(MemorySource::new(), limits)
}

#[test]
fn brains_that_nobody_holds_are_freed_and_the_others_go_on() {
    let (scripts, mut world) = (small_scripts(), World::new(0));
    let agent = world.spawn(&scripts.brain_from_text("a.lua", &counter(1)).unwrap()).unwrap();
    for step in 2..400 {
        scripts.brain_from_text("a.lua", &counter(step)).unwrap();
    }
    world.tick(0.1).unwrap();
    assert_eq!(world.value(agent, "n"), Ok(Value::Number(2.0)));
    let held: Result<Vec<_>, _> = (2..400).map(|step| scripts.brain_from_text("a.lua", &counter(step))).collect();
    assert!(held.unwrap_err().to_string().contains("lua_memory"));
}

#[test]
fn a_recording_finds_a_brain_after_its_namesakes_were_freed() {
    let (scripts, mut world) = (small_scripts(), World::new(0));
    let brain = (1..9).map(|step| scripts.brain_from_text("a.lua", &counter(step)).unwrap()).fold(None, |_, b| Some(b));
    world.start_recording();
    world.spawn(&brain.unwrap()).unwrap();
    world.tick(0.1).unwrap();
    let mut replayer = Replayer::new(&world.recording().unwrap()).unwrap();
    assert_eq!(replayer.step(&mut World::new(0)).unwrap(), ReplayStep::Matched);
}

#[test]
fn a_class_that_memory_holds_outlasts_its_brain() {
    let (scripts, mut world) = (small_scripts(), World::new(0));
    let old = "local Gun = { __index = { damage = function() return 7 end } }
        return ai.brain { name = 'a', memory = { n = 0, gun = {} },
          on_update = function(self) self.gun = setmetatable({}, Gun) end }";
    let new = "return ai.brain { name = 'a', memory = { n = 0, gun = {} },
          on_update = function(self) self.n = self.gun.damage() end }";
    let agent = world.spawn(&scripts.brain_from_text("a.lua", old).unwrap()).unwrap();
    world.tick(0.1).unwrap();
    world.reload(&scripts.brain_from_text("a.lua", new).unwrap()).unwrap();
    (1..300).for_each(|step| drop(scripts.brain_from_text("b.lua", &counter(step)).unwrap()));
    world.tick(0.1).unwrap();
    assert_eq!(world.value(agent, "n"), Ok(Value::Number(7.0)));
}

#[test]
fn a_file_of_megabytes_follows_the_same_rules() {
    let text = format!(
        "local MAP = {{ {} }}\nlocal seen = 0\n@[native] function MAP.note() seen += #MAP end
        return ai.brain {{ name = 'a', on_update = function(self) MAP.note() end }}",
        "{ 1, 'é' }, ".repeat(100_000)
    );
    let mut world = World::new(0);
    world.spawn(&Scripts::new(MemorySource::new()).brain_from_text("a.lua", &text).unwrap()).unwrap();
    world.tick(0.1).unwrap();
    let error = world.drain_errors().next().unwrap().to_string();
    assert!(error.starts_with("a.lua:3") && error.contains("`seen`"), "{error}");
}

#[test]
fn a_file_with_too_much_code_is_refused() {
    let text = format!("local n = 0\n{}", "n=n ".repeat(400_000));
    let error = Scripts::new(MemorySource::new()).brain_from_text("a.lua", &text).unwrap_err().to_string();
    assert!(error.contains("a.lua:2") && error.contains("split the file"), "{error}");
}

#[test]
fn expressions_within_expressions_load() {
    let choices = "if self.n < 0 then 0 else ".repeat(60) + "1";
    let texts = format!("tonumber({}1{})", "`{ ".repeat(60), " }`".repeat(60));
    for one in [choices, texts] {
        let body = format!("local n = {one} self.list[{one}] = n self.n += {one}");
        let text = format!(
            "return ai.brain {{ name = 'a', memory = {{ n = 0, list = {{}} }}, on_enter = function(self) {body} end,
              run = ai.script(function(self) self:wait({one}) {body} self:wait() end) }}"
        );
        let brain = Scripts::new(MemorySource::new()).brain_from_text("a.lua", &text).unwrap();
        let mut world = World::new(0);
        let agent = world.spawn(&brain).unwrap();
        (0..4).for_each(|_| world.tick(0.5).unwrap());
        assert_eq!(world.value(agent, "n").unwrap(), Value::from(2.0));
    }
}
