//! Carries an editor's requests to a game on this machine, and the answers back.

use std::io::{self, BufReader};
use std::net::{Ipv4Addr, Shutdown, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::DEFAULT_PORT;
use super::stopped::Editor;
use super::wire::{self, EditorRequest, Response};

const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Deserialize)]
struct AttachArguments {
    port: Option<u16>,
}

pub(super) struct Relay {
    game: TcpStream,
    answers: Option<BufReader<TcpStream>>,
    /// What the game said while it was being set up, which the editor is yet to hear.
    backlog: Vec<Value>,
}

impl Relay {
    /// Attaches, and repeats to the game what the editor has set up so far.
    pub fn connect(attach: &EditorRequest, early: &[EditorRequest]) -> Response<Self> {
        let port = attach.arguments::<AttachArguments>()?.port.unwrap_or(DEFAULT_PORT);
        let unreachable = |cause: io::Error| format!("no game's debug server answers on port {port}: {cause}");
        let game = TcpStream::connect_timeout(&(Ipv4Addr::LOCALHOST, port).into(), PATIENCE).map_err(unreachable)?;
        game.set_nodelay(true).and_then(|()| game.set_read_timeout(Some(PATIENCE))).map_err(unreachable)?;
        let mut answers = BufReader::new(game.try_clone().map_err(unreachable)?);
        let mut relay = Self { game, answers: None, backlog: Vec::new() };
        let (greeting, settings) =
            early.split_at(usize::from(early.first().is_some_and(|first| first.command == "initialize")));
        for request in greeting.iter().chain([attach]).chain(settings) {
            let response = relay.ask(request, &mut answers).map_err(unreachable)?;
            if response["success"] != true {
                return Err(response["message"].as_str().unwrap_or("the game refused").into());
            }
        }
        relay.game.set_read_timeout(None).map_err(unreachable)?;
        relay.answers = Some(answers);
        Ok(relay)
    }

    fn ask(&mut self, request: &EditorRequest, answers: &mut BufReader<TcpStream>) -> io::Result<Value> {
        self.pass_on(request)?;
        loop {
            match next(answers).ok_or(io::ErrorKind::UnexpectedEof)? {
                response if response["type"] == "response" => return Ok(response),
                event => self.backlog.push(event),
            }
        }
    }

    pub fn pass_on(&mut self, request: &EditorRequest) -> io::Result<()> {
        let EditorRequest { seq, command, arguments } = request;
        wire::write(
            &mut self.game,
            &json!({ "seq": seq, "type": "request", "command": command, "arguments": arguments }),
        )
    }

    /// From now on the editor hears all that the game says.
    pub fn start(&mut self, editor: Arc<Editor>) {
        let (Some(mut answers), backlog) = (self.answers.take(), std::mem::take(&mut self.backlog)) else { return };
        thread::spawn(move || {
            let said = backlog.into_iter().chain(std::iter::from_fn(|| next(&mut answers)));
            // The editor had its `initialized` from this process.
            said.filter(|message| message["event"] != "initialized").for_each(|message| editor.output.send(message));
            editor.output.event("terminated", json!({}));
        });
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        let _ = self.game.shutdown(Shutdown::Both);
    }
}

fn next(answers: &mut BufReader<TcpStream>) -> Option<Value> {
    serde_json::from_slice(&wire::read(answers).ok()??).ok().filter(Value::is_object)
}
