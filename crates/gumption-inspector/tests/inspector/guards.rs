use std::io::{Read, Write};
use std::net::TcpStream;

use gumption_inspector::{Inspector, Options};

use crate::support::Game;

const PAUSE: &str = r#"{ "ask": "pause", "paused": true }"#;

#[test]
fn only_the_page_itself_with_its_token_gets_through() {
    let mut game = Game::new();
    let (host, token) = game.host_and_token();
    assert!(host.starts_with("127.0.0.1:"));
    assert_ne!(token, Game::new().host_and_token().1);
    let own = game.api_head();
    for (head, status) in [
        (own.replace(&token, ""), 401),
        (own.replace(&token, &token[1..]), 401),
        (own.replace(&token, &"0".repeat(token.len())), 401),
        (own.replace(&host, "other.example"), 403),
        (format!("{own}\r\nOrigin: http://other.example"), 403),
        (format!("{own}\r\nOrigin: http://127.0.0.1:1"), 403),
        (format!("{own}\r\nOrigin: null"), 403),
        (own.replace("POST", "GET"), 405),
        ("GET / HTTP/1.1\r\nHost: other.example".into(), 403),
        (format!("GET /../Cargo.toml HTTP/1.1\r\nHost: {host}"), 404),
    ] {
        assert_eq!(game.exchange(&head, PAUSE).0, status, "{head}");
    }
    assert!(game.frame(), "none of those paused the game");

    let (status, page) = game.exchange(&format!("GET / HTTP/1.1\r\nHost: {host}"), "");
    assert!(status == 200 && page.contains("<title>") && !page.contains(&token));
    assert_eq!(game.exchange(&format!("{own}\r\nOrigin: http://{host}"), PAUSE).0, 200);
    assert!(!game.frame());
}

#[test]
fn malformed_oversized_and_senseless_requests_are_refused() {
    let mut game = Game::new();
    let (large, deep) = (" ".repeat(66_000), "[".repeat(60_000));
    for (body, status) in [
        ("", 400),
        ("{", 400),
        (r#"{ "ask": "nothing" }"#, 400),
        (r#"{ "ask": "frame", "agent": "12" }"#, 400),
        (&deep, 400),
        (&large, 413),
        (r##"{ "ask": "write", "agent": "#9", "key": "fear", "text": "1" }"##, 422),
        (r##"{ "ask": "write", "agent": "#1", "key": "fear", "text": "true" }"##, 422),
        (r#"{ "ask": "tool", "name": "wall", "x": 0, "y": 0 }"#, 422),
        (r#"{ "ask": "tune", "brain": "guard", "path": "utility#1/stand", "range": [1, 1] }"#, 422),
        (r#"{ "ask": "tune", "brain": "guard", "path": "utility#1/stand", "consideration": 7, "range": [0, 1] }"#, 422),
        (r#"{ "ask": "undo" }"#, 422),
        (r#"{ "ask": "restart" }"#, 422),
    ] {
        assert_eq!(game.exchange(&game.api_head(), body).0, status, "{body:.80}");
    }
    assert!(game.frame());
}

#[test]
fn browsers_that_never_read_or_never_finish_do_not_hold_the_game_up() {
    let mut game = Game::new();
    let stalled = (0..100).map(|number| {
        let mut stream = TcpStream::connect(game.host_and_token().0).unwrap();
        let length = if number % 2 == 0 { 17 } else { 1000 };
        write!(stream, "{}\r\nContent-Length: {length}\r\n\r\n{{\"ask\":\"catalog\"}}", game.api_head()).unwrap();
        stream
    });
    let _stalled: Vec<_> = stalled.collect();
    assert!((0..1000).all(|_| game.frame()));
    assert_eq!(game.ask(serde_json::json!({ "ask": "frame" })).unwrap()["tick"], 1000);
}

#[test]
fn past_64_connections_the_oldest_are_closed_and_the_page_still_gets_through() {
    let mut game = Game::new();
    let mut idle: Vec<_> = (0..100).map(|_| TcpStream::connect(game.host_and_token().0).unwrap()).collect();
    game.ask(serde_json::json!({ "ask": "frame" })).unwrap();
    // The page's own connection has made it 101.
    let (closed, open) = idle.split_at_mut(101 - 64);
    for stream in closed {
        stream.set_read_timeout(Some(std::time::Duration::from_secs(60))).unwrap();
        assert_eq!(stream.read(&mut [0]).unwrap(), 0);
    }
    for stream in open {
        stream.set_nonblocking(true).unwrap();
        assert_eq!(stream.read(&mut [0]).unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
    }
}

#[test]
fn a_busy_port_is_named_and_is_free_again_once_the_inspector_is_dropped() {
    let game = Game::new();
    let port: u16 = game.host_and_token().0.rsplit(':').next().unwrap().parse().unwrap();
    let refusal = Inspector::start(Options::new().port(port)).unwrap_err().to_string();
    assert!(refusal.starts_with(&format!("port {port} is in use")), "{refusal}");
    drop(game);
    Inspector::start(Options::new().port(port)).unwrap();
    assert!(Inspector::start(Options::new().port(0).token("short")).is_err());
}
