//! The editor's side of the Debug Adapter Protocol.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use crate::project::Project;

pub struct Client<'a> {
    project: &'a Project,
    adapter: Child,
    messages: Receiver<Value>,
    /// Events that came while something else was awaited.
    events: Vec<Value>,
    sent: u64,
    received: u64,
}

fn read_message(input: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    input.read_line(&mut header).and_then(|_| input.read_line(&mut header)).ok()?;
    let mut body = vec![0; header.strip_prefix("Content-Length: ")?.strip_suffix("\r\n\r\n")?.parse().ok()?];
    input.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

impl<'a> Client<'a> {
    /// Starts the adapter in the project's folder, and initializes it.
    pub fn start(project: &'a Project) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gumption"));
        command.arg("dap").current_dir(project.path(""));
        let mut adapter = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, messages)) = (BufReader::new(adapter.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut output)).for_each(|one| drop(sender.send(one)))
        });
        let mut client = Self { project, adapter, messages, events: Vec::new(), sent: 0, received: 0 };
        assert_eq!(
            client.ask("initialize", json!({ "adapterID": "gumption" }))["supportsConditionalBreakpoints"],
            true
        );
        client.event("initialized");
        client
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.adapter.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    fn receive(&mut self) -> Value {
        let message =
            self.messages.recv_timeout(Duration::from_secs(60)).unwrap_or_else(|_| panic!("{:?}", self.events));
        self.received += 1;
        assert_eq!(message["seq"], self.received);
        message
    }

    pub fn request(&mut self, command: &str, arguments: Value) -> Result<Value, String> {
        self.sent += 1;
        let body =
            json!({ "seq": self.sent, "type": "request", "command": command, "arguments": arguments }).to_string();
        self.write(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
        loop {
            let message = self.receive();
            if message["type"] == "response" {
                assert_eq!((&message["request_seq"], &message["command"]), (&json!(self.sent), &json!(command)));
                let refusal = || message["message"].as_str().unwrap().to_owned();
                return if message["success"] == true { Ok(message["body"].clone()) } else { Err(refusal()) };
            }
            self.events.push(message);
        }
    }

    #[track_caller]
    pub fn ask(&mut self, command: &str, arguments: Value) -> Value {
        self.request(command, arguments).unwrap()
    }

    /// Waits for an event, and gives its body.
    pub fn event(&mut self, name: &str) -> Value {
        loop {
            if let Some(at) = self.events.iter().position(|event| event["event"] == name) {
                return self.events.remove(at)["body"].take();
            }
            let message = self.receive();
            assert!(message["event"] != "terminated" || name == "terminated", "no {name} in {:?}", self.events);
            self.events.push(message);
        }
    }

    pub fn break_at(&mut self, file: &str, breakpoints: Value) -> Value {
        let source = json!({ "path": self.project.path(file) });
        self.ask("setBreakpoints", json!({ "source": source, "breakpoints": breakpoints }))["breakpoints"].take()
    }

    pub fn launch(&mut self, arguments: Value) {
        self.ask("launch", arguments);
        self.ask("configurationDone", json!({}));
    }

    /// Waits for a stop, and gives its line.
    #[track_caller]
    pub fn stopped(&mut self, reason: &str) -> u64 {
        assert_eq!(self.event("stopped")["reason"], reason);
        self.ask("stackTrace", json!({ "threadId": 1 }))["stackFrames"][0]["line"].as_u64().unwrap()
    }

    #[cfg(unix)]
    pub fn stopped_file(&mut self) -> std::path::PathBuf {
        self.ask("stackTrace", json!({ "threadId": 1 }))["stackFrames"][0]["source"]["path"].as_str().unwrap().into()
    }

    pub fn step(&mut self, command: &str) -> u64 {
        self.ask(command, json!({ "threadId": 1 }));
        self.stopped("step")
    }

    /// Each frame as `name:line`.
    pub fn stack(&mut self) -> Vec<String> {
        let frames = self.ask("stackTrace", json!({ "threadId": 1 }))["stackFrames"].take();
        frames
            .as_array()
            .unwrap()
            .iter()
            .map(|frame| format!("{}:{}", frame["name"].as_str().unwrap(), frame["line"]))
            .collect()
    }

    /// Opens a scope and then each named variable in the one before.
    fn open(&mut self, frame: u64, path: &[&str]) -> Vec<Value> {
        let mut listed = self.ask("scopes", json!({ "frameId": frame }))["scopes"].take();
        for name in path {
            let found = listed.as_array().unwrap().iter().find(|one| one["name"] == *name);
            let reference = &found.unwrap_or_else(|| panic!("no {name} in {listed}"))["variablesReference"];
            listed = self.ask("variables", json!({ "variablesReference": reference }))["variables"].take();
        }
        listed.as_array().unwrap().clone()
    }

    pub fn names(&mut self, frame: u64, path: &[&str]) -> Vec<Value> {
        self.open(frame, path).iter().map(|variable| variable["name"].clone()).collect()
    }

    pub fn value(&mut self, frame: u64, path: &[&str]) -> Value {
        let (name, path) = path.split_last().unwrap();
        self.open(frame, path).iter().find(|variable| variable["name"] == *name).unwrap()["value"].clone()
    }

    pub fn evaluate(&mut self, frame: u64, expression: &str) -> Result<String, String> {
        let body = self.request("evaluate", json!({ "frameId": frame, "expression": expression }))?;
        Ok(body["result"].as_str().unwrap().into())
    }

    /// Waits for the program's end, and gives its exit status and its output.
    pub fn finish(mut self) -> (u64, String) {
        let status = self.event("exited")["exitCode"].as_u64().unwrap();
        self.event("terminated");
        let output = self.events.iter().filter_map(|event| event["body"]["output"].as_str()).collect();
        self.disconnect();
        (status, output)
    }

    pub fn disconnect(mut self) {
        self.ask("disconnect", json!({}));
        assert_eq!(self.close(), (0, String::new()));
    }

    /// Closes the adapter's input, and gives its exit status and its error output.
    pub fn close(mut self) -> (i32, String) {
        let (status, mut complaint) = (self.adapter.wait().unwrap(), String::new());
        self.adapter.stderr.take().unwrap().read_to_string(&mut complaint).unwrap();
        (status.code().unwrap(), complaint)
    }
}
