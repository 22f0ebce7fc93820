//! Attaching to a game, which here is the test itself.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use gumption::{Folder, Limits, Scripts, World};
use gumption_inspector::dap::{DebugOptions, DebugServer};
use serde_json::json;

use super::client::Client;
use super::project;
use crate::project::Project;

/// Runs the guard for three ticks, with few steps to spare.
fn play(scripts: &Scripts) -> World {
    let (mut world, mut limits) = (World::new(0), Limits::default());
    limits.steps_per_callback = 100;
    world.set_limits(limits);
    world.spawn(&scripts.brain("guard.lua").unwrap()).unwrap();
    (0..3).for_each(|_| world.tick(0.1).unwrap());
    assert_eq!(world.drain_errors().count(), 0);
    world
}

fn health(world: &World) -> f64 {
    world.value(world.agents().next().unwrap(), "health").unwrap().as_number().unwrap()
}

fn game(project: &Project) -> (DebugServer, Scripts) {
    let server = DebugServer::start(project.path(""), DebugOptions::new().port(0)).unwrap();
    let scripts = Scripts::new(Folder::new(project.path("")));
    scripts.set_debugger(server.debugger());
    (server, scripts)
}

fn attach<'a>(project: &'a Project, server: &DebugServer) -> Client<'a> {
    let mut client = Client::start(project);
    client.break_at("guard.lua", json!([{ "line": 4 }]));
    client.ask("attach", json!({ "port": server.port(), "token": server.token() }));
    client.ask("configurationDone", json!({}));
    client
}

#[test]
fn a_game_stops_for_an_editor_and_goes_on_when_it_leaves() {
    let project = project();
    let (server, scripts) = game(&project);
    let undisturbed = play(&Scripts::new(Folder::new(project.path(""))));
    assert_eq!((health(&undisturbed), play(&scripts).hash()), (16.0, undisturbed.hash()));
    // The second editor comes after a reload, and vanishes without a word.
    for (scripts, is_polite) in [(scripts.clone(), true), (scripts.afresh(), false)] {
        let mut client = attach(&project, &server);
        let game = std::thread::spawn(move || play(&scripts));
        assert_eq!(client.stopped("breakpoint"), 4);
        assert_eq!(client.value(1, &["Locals", "healed"]), "12");
        // Far more steps than the callback may take.
        assert_eq!(client.evaluate(1, "local n = 0; for i = 1, 5000 do n += 1 end; return n"), Ok("5000".into()));
        assert_eq!(client.step("stepOut"), 14);
        if is_polite {
            client.disconnect()
        } else {
            drop(client.close())
        }
        assert_eq!(game.join().unwrap().hash(), undisturbed.hash());
    }
}

#[test]
fn a_game_admits_one_editor_with_its_token_and_nobody_else() {
    let project = project();
    let (server, _) = game(&project);
    let mut first = attach(&project, &server);
    let mut second = Client::start(&project);
    let mut refusal =
        |token: &str| second.request("attach", json!({ "port": server.port(), "token": token })).unwrap_err();
    assert!(refusal("not the token").contains("`token`"));
    assert!(refusal(server.token()).contains("another debugger"));
    second.disconnect();

    let early = r#"{"seq":1,"type":"request","command":"pause"}"#;
    let early = format!("Content-Length: {}\r\n\r\n{early}", early.len());
    for (sent, answer) in [("GET / HTTP/1.1\r\n\r\n", ""), (&early, "token first")] {
        let (mut stranger, mut said) = (TcpStream::connect(("127.0.0.1", server.port())).unwrap(), String::new());
        stranger.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stranger.write_all(sent.as_bytes()).unwrap();
        stranger.read_to_string(&mut said).unwrap();
        assert!(said.contains(answer) && said.is_empty() == answer.is_empty(), "{said}");
    }
    let refusal = |options| DebugServer::start(project.path(""), options).unwrap_err().to_string();
    assert!(refusal(DebugOptions::new().port(server.port())).contains("cannot listen"));
    assert!(refusal(DebugOptions::new().port(0).token("short")).contains("at least 16"));

    assert!(first.request("launch", json!({ "program": "scene.lua" })).is_err());
    drop(server);
    first.event("terminated");
    first.disconnect();
}
