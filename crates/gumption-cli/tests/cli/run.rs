//! `gumption run`, headless.

use serde_json::json;

use crate::project::Project;

pub const DICE: &str = r#"
local player = ai.brain { name = "player", config = { sides = 6, title = "plain", cheats = false }, world = { total = 0 },
  on_update = function(self)
    if self.config.sides == 0 then error("a die needs sides") end
    self.world.total += math.random(self.config.sides)
    self.world.title = self.config.title
  end }
return ai.scene { name = "dice", brains = { player }, memory = { title = "" },
  on_start = function(world) world:spawn(player) end,
  report = function(world) return { total = world.memory.total, about = { title = world.memory.title } } end }
"#;

fn dice() -> Project {
    Project::with(&[("dice.lua", DICE)])
}

#[test]
fn the_same_seed_gives_the_same_run_and_another_seed_another() {
    let run = |seed: u64| dice().run(&format!("run dice.lua --ticks 50 --json --seed {seed}")).expect(0, &[]);
    assert!(run(1).out.starts_with(r#"{"ticks":50,"agents":1,"errors":0,"hash":""#));
    assert_eq!(run(1).out, run(1).out);
    assert_ne!(run(1).json()[0]["hash"], run(2).json()[0]["hash"]);
}

#[test]
fn set_changes_config_by_the_type_of_the_key() {
    let ran = dice().run("run dice.lua --ticks 7 --json --set player.sides=1 --set player.title=12").expect(0, &[]);
    assert_eq!(ran.json()[0]["report"], json!({ "total": 7, "about": { "title": "12" } }));
    dice().run("run dice.lua --ticks 1 --set player.sides=many").expect(2, &["holds a number"]);
    dice().run("run dice.lua --ticks 1 --set player.side=1").expect(2, &["did you mean `sides`"]);
    dice().run("run dice.lua --ticks 1 --set playr.sides=1").expect(2, &["did you mean `player`"]);
}

#[test]
fn a_script_error_is_reported_once_with_its_count() {
    let ran = dice().run("run dice.lua --ticks 30 --json --set player.sides=0").expect(1, &["dice.lua:4", "30 times"]);
    assert_eq!(ran.json()[0]["errors"], 30);
    assert_eq!(ran.err.matches("dice.lua:4").count(), 1);
}

#[test]
fn a_wrong_file_gets_its_line_an_excerpt_and_the_nearest_name() {
    let project =
        Project::with(&[("a.lua", "local x = 1\nlocal y = = 2\n"), ("b.lua", "return ai.scene {\n  nmae = 'b' }")]);
    project.run("run a.lua --ticks 1").expect(1, &["a.lua:2", "local y = = 2"]);
    project.run("run b.lua --ticks 1").expect(1, &["b.lua:2", "did you mean `name`"]);
    project.run("run c.lua --ticks 1").expect(1, &["no such file", "did you mean `a.lua`"]);
    project.run("run houshold --ticks 1").expect(1, &["did you mean `household`"]);
}

#[test]
fn a_wrong_call_exits_with_2() {
    for call in ["--dt 0", "--dt nan", "--dt 1/0", "--threads 0", "--set sides"] {
        dice().run(&format!("run dice.lua --ticks 1 {call}")).expect(2, &["invalid value"]);
    }
}

#[test]
fn a_save_replaces_a_save_but_no_other_file() {
    let project = dice();
    for flag in ["--save", "--record"] {
        project.run(&format!("run dice.lua --ticks 1 {flag} dice.lua")).expect(1, &["neither a save nor a recording"]);
        project.run(&format!("run dice.lua --ticks 1 {flag} out")).expect(0, &[]);
    }
}

#[test]
fn the_profile_names_what_keeps_agents_awake() {
    dice().run("run dice.lua --ticks 10 --profile").expect(0, &["player (×1)", "100.0%", "dice.lua:2"]);
}

#[test]
fn the_profile_lists_message_handlers() {
    let scene = "local echo = ai.brain { name = 'echo', on_update = function(self) self:send(self, 'ping') end,
      on = { ping = function() end } }
      return ai.scene { name = 'cave', brains = { echo }, on_start = function(world) world:spawn(echo) end }";
    Project::with(&[("cave.lua", scene)])
        .run("run cave.lua --ticks 10 --profile")
        .expect(0, &["on ping", "cave.lua:2"]);
}

#[test]
fn left_alone_for_ten_minutes_the_resident_keeps_every_need_under_100() {
    let run = || Project::with(&[]).run("run household --ticks 36000 --seed 7 --json").expect(0, &[]).json().remove(0);
    let first = run();
    assert_eq!(first["errors"], 0);
    assert!(first["report"]["peak_need"].as_f64().unwrap() < 100.0, "{first}");
    assert_eq!(first, run());
}

#[test]
fn completions_name_the_subcommands() {
    Project::with(&[]).run("completions bash").expect(0, &["sweep", "--no-open"]);
}
