//! A live `gumption run`, while its files are edited.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::project::{Project, from_windows};

/// Generous, since a pass never waits for it.
const PATIENCE: Duration = Duration::from_secs(60);

const SCENE: &str = r#"local guard = require("./garde à vue")
local yard = ai.grid { file = "yard.tmx" }
return ai.scene { name = "yard", grid = yard, brains = { guard },
  on_start = function(world) world:spawn(guard, { position = yard.spawns[1].cell }) end,
}"#;
const GUARD: &str = r#"return ai.brain { name = "guard", body = {}, config = { pace = 1 },
  run = { name = "count", data = { steps = 0 }, on_update = function(self) self.data.steps += self.config.pace end },
}"#;
const LEVEL: &str = r#"<map orientation="orthogonal" width="4" height="1" tilewidth="16" tileheight="16">
  <layer name="Walls" width="4" height="1"><data encoding="csv">0,0,0,0</data></layer>
  <objectgroup name="Posts"><object id="1" x="8" y="8"><point/></object></objectgroup>
</map>"#;
const GUARD_FILE: &str = "garde à vue.lua";

struct Live {
    project: Project,
    child: Child,
    url: String,
    said: Receiver<String>,
}

impl Live {
    fn start(flags: &[&str]) -> Self {
        let project = Project::with(&[]);
        for (name, text) in [("scene.lua", SCENE), (GUARD_FILE, GUARD), ("yard.tmx", LEVEL)] {
            project.write(name, from_windows(text));
        }
        let mut command = project.command(&["run", ".", "--no-open", "--port", "0", "--paused"]);
        let mut child = command.args(flags).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let url = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (lines, (sender, said)) = (BufReader::new(child.stderr.take().unwrap()).lines(), mpsc::channel());
        std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { project, child, url, said }
    }

    #[track_caller]
    fn says(&self, wanted: &str) {
        let mut lines = Vec::new();
        while let Ok(line) = self.said.recv_timeout(PATIENCE) {
            if line.contains(wanted) {
                return;
            }
            lines.push(line);
        }
        panic!("no {wanted:?} in {lines:#?}");
    }

    #[track_caller]
    fn edit(&self, file: &str, text: &str, wanted: &str) {
        self.project.write(file, from_windows(text));
        self.says(wanted);
    }

    fn ask(&self, request: Json) -> Json {
        let (host, token) = self.url.strip_prefix("http://").unwrap().split_once("/?").unwrap();
        let (mut stream, body, mut response) = (TcpStream::connect(host).unwrap(), request.to_string(), String::new());
        let head = format!("POST /api?{token} HTTP/1.1\r\nHost: {host}\r\nConnection: close");
        write!(stream, "{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).expect(&response)
    }

    fn frame(&self) -> Json {
        self.ask(json!({ "ask": "frame", "agent": "#1" }))
    }

    /// Gives what the guard has counted after so many more ticks.
    fn step(&self, ticks: u64) -> Json {
        let wanted = self.frame()["tick"].as_u64().unwrap() + ticks;
        self.ask(json!({ "ask": "step", "ticks": ticks }));
        let frame = (0..10_000).map(|_| self.frame()).find(|frame| frame["tick"] == wanted).unwrap();
        frame["agent"]["data"]["1"][0]["number"].clone()
    }

    fn restart(&self, wanted: &str) {
        self.ask(json!({ "ask": "restart" }));
        self.says(wanted);
    }

    /// As Ctrl+C does.
    #[cfg(unix)]
    fn interrupt(&mut self) {
        std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", self.child.id())]).status().unwrap();
        assert!(self.child.wait().unwrap().success());
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        drop(self.child.kill().and_then(|()| self.child.wait()));
    }
}

#[test]
fn a_restart_is_advised_exactly_when_the_start_has_changed() {
    let live = Live::start(&[]);
    let advice = || live.frame()["restart"]["advice"].clone();
    assert_eq!(live.step(3), 3.0);
    live.edit(GUARD_FILE, &GUARD.replace("pace = 1", "pace = 10"), "kept 1 of 1 agent in place");
    assert_eq!((live.step(1), advice()), (13.0.into(), Json::Null));

    live.edit("yard.tmx", &LEVEL.replace("x=\"8\"", "x=\"40\""), "starts differently (key `position` of guard #1)");
    assert!(advice().is_string());
    live.edit("yard.tmx", LEVEL, "Reloaded");
    assert_eq!(advice(), Json::Null);
    live.edit("scene.lua", &SCENE.replace("[1].cell", "[1].cell + vector.create(3, 0)"), "starts differently");

    live.restart("Restarted");
    let frame = live.frame();
    assert_eq!((&frame["tick"], advice()), (&0.into(), Json::Null));
    assert_eq!(frame["agent"]["position"], json!([3.0, 0.0]));
    assert_eq!(live.step(2), 20.0);
    live.ask(json!({ "ask": "seek", "tick": 1 }));
    assert_eq!(live.frame()["agent"]["position"], json!([3.0, 0.0]), "the past is that of the new run");
}

#[test]
fn a_restart_keeps_unsaved_values_and_one_from_broken_files_loses_nothing() {
    let live = Live::start(&[]);
    live.ask(json!({ "ask": "config", "brain": "guard", "key": "pace", "text": "5" }));
    assert_eq!(live.step(2), 10.0);
    live.edit(GUARD_FILE, "return {", "The old code is still running");
    live.restart("The old code is still running");
    assert_eq!(live.step(1), 15.0);
    live.edit(GUARD_FILE, GUARD, "Reloaded");
    live.restart("Restarted");
    assert_eq!(live.step(1), 5.0);
}

#[test]
#[cfg(unix)]
fn a_renamed_brain_is_reported_and_the_run_with_its_edits_replays() {
    let mut live = Live::start(&["--record", "run.rec", "--save", "slot.sav"]);
    live.step(9);
    live.restart("Restarted");
    live.step(2);
    live.edit(GUARD_FILE, &GUARD.replace("pace = 1", "pace = 10"), "Reloaded");
    live.step(2);
    live.edit(GUARD_FILE, &GUARD.replace("\"guard\"", "\"sentry\""), "no brain `guard` now");
    assert_eq!(live.step(1), 32.0);
    live.interrupt();
    live.says("`slot.sav` will not open while there is no brain `guard`");
    live.project.run("replay run.rec").expect(0, &["14 ticks replayed as recorded"]);
}

#[test]
fn a_look_back_leaves_no_mark_in_the_recording_and_going_on_from_there_does() {
    let live = Live::start(&["--record", "run.rec"]);
    let seek = |tick: u64| live.ask(json!({ "ask": "seek", "tick": tick }));
    live.step(9);
    [3, 6, 9].into_iter().for_each(|tick| drop(seek(tick)));
    assert_eq!(live.step(1), 10.0);
    live.project.run("replay run.rec").expect(0, &["10 ticks replayed as recorded"]);
    let file = std::fs::read(live.project.path("run.rec")).unwrap();
    let (mut replayer, mut world) = (gumption::Replayer::new(&file).unwrap(), gumption::World::new(0));
    world.keep_inputs(true);
    (1..=10).for_each(|tick| assert_eq!(replayer.step(&mut world).map(|_| world.ticks()), Ok(tick)));
    assert_eq!(world.drain_inputs().filter(|input| input.is_tick()).count(), 10);

    seek(4);
    live.ask(json!({ "ask": "config", "brain": "guard", "key": "pace", "text": "5" }));
    assert_eq!(live.step(2), 14.0);
    live.project.run("replay run.rec").expect(0, &["12 ticks replayed as recorded"]);
}
