//! `gumption dap`, driven as an editor would.

mod attach;
mod client;

use serde_json::json;

use self::client::Client;
use crate::project::Project;

const GUARD: &str = r#"local BONUS = { small = 2, 10, 20 }
local function heal(self, amount)
  local healed = self.health + amount
  return healed
end
return ai.brain { name = "guard", memory = { health = 10, seen = {} }, config = { range = 5 },
  run = ai.machine { initial = "rest", states = {
    rest = { data = { naps = 0 },
      on_enter = function(self) self.data.naps = 7 end,
      on_update = function(self, dt)
        local amount = BONUS.small
        table.insert(self.seen, "moon")
        self.health = heal(self, amount)
        print("health", self.health)
      end } } } }
"#;
const SCENE: &str = r#"local guard = require("./guard")
return ai.scene { name = "yard", brains = { guard },
  on_start = function(world) world:spawn(guard); world:spawn(guard, { health = 100 }) end }
"#;
const TEST: &str = r#"local guard = require("./guard")
test("heals", function(world)
  local agent = world:spawn(guard)
  world:tick(0.1, 3)
  expect(agent.health, 16)
end)
test("fails", function() expect(1, 2) end)
"#;

fn project() -> Project {
    Project::with(&[("guard.lua", GUARD), ("scene.lua", SCENE), ("guard_test.lua", TEST)])
}

#[test]
fn it_stops_at_a_breakpoint_and_shows_locals_upvalues_self_and_behaviours() {
    let project = project();
    let mut client = Client::start(&project);
    assert_eq!(client.break_at("guard.lua", json!([{ "line": 4 }]))[0]["verified"], true);
    client.launch(json!({ "program": "scene.lua", "ticks": 1 }));
    assert_eq!(client.stopped("breakpoint"), 4);
    assert_eq!(client.ask("threads", json!({}))["threads"][0]["id"], 1);
    let stack = client.stack();
    assert_eq!(stack[..4], ["heal:4", "on_update:13", "rest (state):8", "(machine):7"]);
    assert!(stack[4].starts_with("guard (brain of ") && stack[5].starts_with("the game"), "{stack:?}");
    let top = &client.ask("stackTrace", json!({ "threadId": 1, "levels": 1 }))["stackFrames"][0];
    assert_eq!(top["source"]["path"], json!(project.path("guard.lua")));

    assert_eq!(client.names(1, &["Locals"]), ["self", "amount", "healed"]);
    assert_eq!(client.value(1, &["Locals", "healed"]), "12");
    assert_eq!(client.value(1, &["Locals", "self", "health"]), "10");
    assert_eq!(client.value(1, &["Agent", "seen"]), r#"{ "moon" }"#);
    assert_eq!(client.value(1, &["Agent", "config", "range"]), "5");
    assert_eq!(client.value(1, &["Agent", "(running)", "[2]"]), r#""machine#1/rest""#);
    assert_eq!(client.value(2, &["Upvalues", "BONUS"]), "{ 10, 20, small = 2 }");
    assert_eq!(client.value(3, &["Data", "naps"]), "7");

    assert_eq!(client.evaluate(1, "healed * 2 + self.config.range"), Ok("29".into()));
    assert_eq!(client.evaluate(2, "heal(self, BONUS[2])"), Ok("30".into()));
    client.break_at("guard.lua", json!([]));
    client.ask("continue", json!({ "threadId": 1 }));
    assert_eq!(client.finish(), (0, "health 12\nhealth 102\n".into()));
}

#[test]
fn what_is_typed_while_stopped_can_write_memory_and_cannot_harm_the_script() {
    let project = project();
    let mut client = Client::start(&project);
    client.break_at("guard.lua", json!([{ "line": 13, "hitCondition": "1" }]));
    client.launch(json!({ "program": ".", "ticks": 1 }));
    client.stopped("breakpoint");
    let deep = "(".repeat(50_000);
    for (text, complaint) in [
        ("self.helth", "did you mean `health`"),
        ("1 +", "syntax error"),
        ("amount = 3", "cannot be changed"),
        ("while true do end", "ran too long"),
        ("string.rep('x', 1e9)", "ran too long"),
        (&deep, "syntax error"),
    ] {
        let refusal = client.evaluate(1, text).unwrap_err();
        assert!(refusal.contains(complaint), "{refusal}");
    }
    client.evaluate(1, "self.health = 50").unwrap();
    client.ask("continue", json!({ "threadId": 1 }));
    assert_eq!(client.finish(), (0, "health 52\nhealth 102\n".into()));
}

#[test]
fn steps_follow_calls_and_then_the_same_agent() {
    let project = project();
    let mut client = Client::start(&project);
    assert_eq!(client.break_at("guard.lua", json!([{ "line": 10 }, { "line": 99 }]))[0]["line"], 11);
    client.launch(json!({ "program": "scene.lua", "ticks": 3 }));
    assert_eq!(client.stopped("breakpoint"), 11);
    client.break_at("guard.lua", json!([]));
    let steps = ["next", "next", "stepIn", "next", "stepOut", "next", "next", "next", "next", "next", "next"];
    assert_eq!(steps.map(|step| client.step(step)), [12, 13, 3, 4, 14, 15, 11, 12, 13, 14, 15]);
    assert_eq!(client.evaluate(1, "self.health"), Ok("14".into()));
    client.disconnect();
}

#[test]
fn conditions_hit_counts_and_log_messages_choose_where_to_stop() {
    let project = project();
    let mut client = Client::start(&project);
    let breakpoints = json!([
        { "line": 9 },
        { "line": 4, "condition": "healed > 100", "hitCondition": ">= 3" },
        { "line": 14, "condition": "self.health < 14", "logMessage": "now {({ self.health })[1]} of {nope}" },
        { "line": 3, "hitCondition": "often" },
    ]);
    assert_eq!(client.break_at("guard.lua", breakpoints)[3]["verified"], false);
    client.launch(json!({ "program": "scene.lua", "ticks": 3 }));
    // A line that holds a whole callback stops in the callback, not while the file loads.
    for health in ["10", "100"] {
        assert_eq!((client.stopped("breakpoint"), client.evaluate(1, "self.health")), (9, Ok(health.into())));
        client.ask("continue", json!({ "threadId": 1 }));
    }
    assert_eq!((client.stopped("breakpoint"), client.evaluate(1, "healed")), (4, Ok("106".into())));
    client.ask("continue", json!({ "threadId": 1 }));
    let (_, output) = client.finish();
    assert!(output.starts_with("now 12 of <unknown global `nope`") && output.matches("now 1").count() == 1, "{output}");
}

#[test]
fn a_test_can_be_stepped_into_its_world_and_back() {
    let project = project();
    let mut client = Client::start(&project);
    client.launch(json!({ "program": "guard_test.lua", "stopOnEntry": true }));
    assert_eq!(client.stopped("entry"), 1);
    client.break_at("guard_test.lua", json!([{ "line": 4 }]));
    client.ask("continue", json!({ "threadId": 1 }));
    client.stopped("breakpoint");
    assert_eq!(client.value(1, &["Locals", "agent", "health"]), "10");
    assert_eq!(client.step("stepIn"), 9);
    let stack = client.stack();
    assert_eq!(stack[4..6], ["world:tick:0", "function:4"], "{stack:?}");
    assert_eq!(client.evaluate(6, "agent == self"), Ok("true".into()));
    assert_eq!(client.step("stepOut"), 5);
    client.ask("continue", json!({ "threadId": 1 }));
    let (status, output) = client.finish();
    assert!(status == 1 && output.contains("FAILED fails") && output.ends_with("1 passed, 1 failed\n"), "{output}");
}

/// A second name for one file stands in for other letter case, which few file systems on Linux ignore.
#[cfg(unix)]
#[test]
fn files_are_matched_by_identity_and_named_as_the_editor_names_them() {
    use std::os::unix::fs::symlink;
    for (required, opened) in [
        ("link", "game/link.lua"),
        ("link", "game/guard.lua"),
        ("guard", "game/link.lua"),
        ("Second", "game/guard.lua"),
        ("guard", "shortcut/guard.lua"),
    ] {
        let scene = SCENE.replace("./guard", &format!("./{required}"));
        let project = Project::with(&[("game/guard.lua", GUARD), ("game/scene.lua", &scene)]);
        symlink("guard.lua", project.path("game/link.lua")).unwrap();
        symlink("game", project.path("shortcut")).unwrap();
        std::fs::hard_link(project.path("game/guard.lua"), project.path("game/Second.lua")).unwrap();
        let mut client = Client::start(&project);
        assert_eq!(client.break_at(opened, json!([{ "line": 4 }]))[0]["verified"], true);
        client.launch(json!({ "program": project.path("shortcut/scene.lua"), "ticks": 1 }));
        assert_eq!((client.stopped("breakpoint"), client.stopped_file()), (4, project.path(opened)));
        client.break_at(opened, json!([]));
        client.ask("continue", json!({ "threadId": 1 }));
        assert_eq!(client.finish().0, 0);
    }
}

#[cfg(unix)]
#[test]
fn a_file_without_breakpoints_is_named_through_the_editors_folder() {
    let project = Project::with(&[("game/guard.lua", GUARD), ("game/scene.lua", SCENE)]);
    std::os::unix::fs::symlink("game", project.path("shortcut")).unwrap();
    let mut client = Client::start(&project);
    client.launch(json!({ "program": project.path("shortcut"), "stopOnEntry": true }));
    assert_eq!((client.stopped("entry"), client.stopped_file()), (1, project.path("shortcut/scene.lua")));
    assert_eq!((client.step("stepIn"), client.stopped_file()), (1, project.path("shortcut/guard.lua")));
    client.disconnect();
}

#[test]
fn an_early_breakpoint_outside_the_project_does_not_stay_verified() {
    let project = Project::with(&[("game/guard.lua", GUARD), ("game/scene.lua", SCENE), ("other.lua", GUARD)]);
    let mut client = Client::start(&project);
    let id = client.break_at("other.lua", json!([{ "line": 4 }]))[0]["id"].take();
    client.launch(json!({ "program": "game", "ticks": 1 }));
    let changed = client.event("breakpoint")["breakpoint"].take();
    assert_eq!((&changed["id"], &changed["verified"]), (&id, &json!(false)));
    assert_eq!(client.finish().0, 0);
}

#[test]
fn a_script_in_utf_16_takes_breakpoints() {
    let project = project();
    project
        .write("guard.lua", format!("\u{FEFF}{GUARD}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let mut client = Client::start(&project);
    client.break_at("guard.lua", json!([{ "line": 4 }]));
    client.launch(json!({ "program": "scene.lua", "ticks": 1 }));
    assert_eq!(client.stopped("breakpoint"), 4);
    client.disconnect();
}

#[test]
fn a_running_scene_can_be_paused() {
    let project = project();
    let mut client = Client::start(&project);
    client.launch(json!({ "program": "scene.lua" }));
    client.event("output");
    assert!(client.request("stackTrace", json!({ "threadId": 1 })).unwrap_err().contains("running"));
    client.ask("pause", json!({ "threadId": 1 }));
    client.stopped("pause");
    assert!(client.evaluate(1, "self.health").is_ok());
    client.disconnect();
}

#[test]
fn wrong_requests_and_files_are_refused_with_reasons() {
    let project = project();
    project.write("bad.lua", "return ai.scene { nmae = 'x' }");
    let mut client = Client::start(&project);
    client.write(b"Content-Length: 5\r\n\r\n{nope");
    assert!(client.event("output")["output"].as_str().unwrap().contains("no request"));
    for (command, arguments, complaint) in [
        ("dance", json!({}), "not supported"),
        ("launch", json!({}), "missing field `program`"),
        ("launch", json!({ "program": "none.lua" }), "no such file"),
        ("launch", json!({ "program": "scene.lua", "dt": -1 }), "`dt`"),
        ("setBreakpoints", json!({ "source": 3 }), "arguments"),
        ("variables", json!({ "variablesReference": 1 }), "running"),
    ] {
        let refusal = client.request(command, arguments).unwrap_err();
        assert!(refusal.contains(complaint), "{refusal}");
    }
    client.launch(json!({ "program": "bad.lua" }));
    let (status, output) = client.finish();
    assert!(status == 1 && output.contains("bad.lua:1") && output.contains("`name`"), "{output}");
}

#[test]
fn input_that_is_not_the_protocol_ends_the_adapter_with_a_message() {
    let (project, endless) = (project(), "x".repeat(5000));
    for input in ["hello\n", "Content-Length: 99999999999\r\n\r\n", "Content-Length: 9\r\n\r\n{}", "\r\n", &endless] {
        let mut client = Client::start(&project);
        client.write(input.as_bytes());
        let (status, complaint) = client.close();
        assert!(status == 2 && complaint.contains("not a debug protocol message"), "{input}: {complaint}");
    }
}
