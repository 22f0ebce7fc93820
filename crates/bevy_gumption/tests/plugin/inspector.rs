//! The inspector, spoken to as its page does.

use std::io::{Read, Write};
use std::net::TcpStream;

use bevy_gumption::{GumptionInspector, GumptionInspectorPlugin, InspectorOptions};

use crate::game::*;

/// Keeps the game running until it has answered.
fn ask(app: &mut App, request: &str) -> String {
    let url = app.world().resource::<GumptionInspector>().url();
    let (host, query) = url.strip_prefix("http://").and_then(|rest| rest.split_once('/')).unwrap();
    let mut stream = TcpStream::connect(host).unwrap();
    let headers = format!("Host: {host}\r\nConnection: close\r\nContent-Length: {}", request.len());
    write!(stream, "POST /api{query} HTTP/1.1\r\n{headers}\r\n\r\n{request}").unwrap();
    let reader = std::thread::spawn(move || {
        let mut answer = String::new();
        stream.read_to_string(&mut answer).map(|_| answer)
    });
    app.until("the inspector answers", |_| reader.is_finished());
    let answer = reader.join().unwrap().unwrap();
    assert!(answer.starts_with("HTTP/1.1 200"), "{answer}");
    answer
}

#[test]
fn the_page_sees_the_agents_and_pauses_them() {
    let mut app = game();
    app.add_plugins(GumptionInspectorPlugin::new(InspectorOptions::new().port(0)));
    let brain = app.brain("watchman", "run = ai.act('watch')");
    app.spawn(Mind::new(brain));
    assert!(ask(&mut app, r#"{"ask":"catalog"}"#).contains("watchman"));

    for (paused, ticks) in [(true, 0), (false, 3)] {
        ask(&mut app, &format!(r#"{{"ask":"pause","paused":{paused}}}"#));
        let before = app.gumption().ticks();
        (0..3).for_each(|_| app.update());
        let is_paused = app.world().resource::<GumptionInspector>().is_paused();
        assert_eq!((is_paused, app.gumption().ticks() - before), (paused, ticks));
    }

    ask(&mut app, r#"{"ask":"pause","paused":true}"#);
    GumptionInspector::stop(app.world_mut());
    let before = app.gumption().ticks();
    app.update();
    assert_eq!(app.gumption().ticks(), before + 1);
}
