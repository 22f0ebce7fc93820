//! One editor's conversation, from `initialize` to `disconnect`.

use std::io::{self, BufRead, Write};
use std::path::PathBuf;
use std::sync::Arc;

use gumption::debug::Debugger;
use serde::Deserialize;
use serde_json::{Value, json};

use super::launch::Launch;
use super::lock;
use super::relay::Relay;
use super::stopped::{Editor, EditorSlot, THREAD, needs_a_stop};
use super::wire::{self, EditorOutput, EditorRequest, Response};
use crate::token::AccessToken;

pub(super) enum SessionKind {
    /// The editor started this process, and says what to launch or attach to.
    Adapter,
    /// This process is a game, which answers only whoever has its token.
    Game { root: PathBuf, token: AccessToken, on_admission: Box<dyn Fn() + Send> },
}

enum DebugTarget {
    Undecided,
    /// It starts once the editor has sent its breakpoints.
    Waiting(Box<Launch>),
    Here,
    Elsewhere(Relay),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Initialize {
    lines_start_at1: Option<bool>,
    columns_start_at1: Option<bool>,
}

pub(super) struct DebugSession {
    purpose: SessionKind,
    slot: Arc<EditorSlot>,
    debugger: Debugger,
    editor: Arc<Editor>,
    target: DebugTarget,
    is_configured: bool,
    is_over: bool,
    /// What was set up before the target was known, for a game that is attached to later.
    early: Vec<EditorRequest>,
}

impl DebugSession {
    pub fn new(
        purpose: SessionKind,
        slot: Arc<EditorSlot>,
        debugger: Debugger,
        output: impl Write + Send + 'static,
    ) -> Self {
        let (editor, target) = (Arc::new(Editor::new(EditorOutput::new(output))), DebugTarget::Undecided);
        Self { purpose, slot, debugger, editor, target, is_configured: false, is_over: false, early: Vec::new() }
    }

    pub fn run(mut self, input: &mut impl BufRead) -> io::Result<()> {
        while !self.is_over && self.editor.output.is_open() {
            let Some(body) = wire::read(input)? else { break };
            match serde_json::from_slice::<EditorRequest>(&body) {
                Ok(request) => self.handle(&request),
                Err(_) if self.is_unauthenticated() => break,
                Err(cause) => self.editor.output.print("stderr", format_args!("a message is no request: {cause}")),
            }
        }
        Ok(())
    }

    fn is_unauthenticated(&self) -> bool {
        matches!((&self.purpose, &self.target), (SessionKind::Game { .. }, DebugTarget::Undecided))
    }

    fn handle(&mut self, request: &EditorRequest) {
        let (command, is_undecided) = (&*request.command, matches!(self.target, DebugTarget::Undecided));
        let is_unauthenticated = self.is_unauthenticated();
        let answer = match (command, &mut self.target) {
            ("disconnect", _) => Ok(json!({})),
            ("launch" | "attach", _) if !is_undecided => Err("this session has its target already".into()),
            (_, DebugTarget::Elsewhere(relay)) => match relay.pass_on(request) {
                Ok(()) => return,
                Err(_) => Err("the game is gone".into()),
            },
            ("initialize", _) => self.initialize(request),
            ("attach", _) => self.attach(request),
            _ if is_unauthenticated => Err("attach with the game's token first".into()),
            ("launch", _) => self.launch(request),
            ("setBreakpoints", _) => self.set_breakpoints(request),
            ("threads", _) => Ok(json!({ "threads": [{ "id": THREAD, "name": "scripts" }] })),
            ("configurationDone" | "setExceptionBreakpoints" | "pause", _) => Ok(json!({})),
            _ if needs_a_stop(command) => return self.editor.ask_stopped(request),
            _ => Err(format!("`{command}` is not supported")),
        };
        let succeeded = answer.is_ok();
        self.editor.output.respond(request, answer);
        self.is_over = command == "disconnect" || (self.is_unauthenticated() && !(succeeded && self.early.is_empty()));
        if succeeded {
            self.follow_up(request);
        }
    }

    /// Does what the protocol wants to come after the response.
    fn follow_up(&mut self, request: &EditorRequest) {
        let is_game = matches!(self.purpose, SessionKind::Game { .. });
        match (&*request.command, &mut self.target) {
            ("initialize", _) if !is_game => self.editor.output.event("initialized", json!({})),
            ("attach", DebugTarget::Elsewhere(relay)) => relay.start(self.editor.clone()),
            ("attach", _) => self.editor.output.event("initialized", json!({})),
            ("configurationDone", _) => self.is_configured = true,
            ("pause", _) if lock(&self.editor.stopped).is_none() => self.debugger.pause(),
            _ => {}
        }
        if matches!(self.target, DebugTarget::Undecided) && matches!(&*request.command, "initialize" | "setBreakpoints")
        {
            self.early.push(request.clone());
        }
        if self.is_configured && matches!(self.target, DebugTarget::Waiting(_)) {
            let DebugTarget::Waiting(launch) = std::mem::replace(&mut self.target, DebugTarget::Here) else { return };
            launch.start(self.editor.clone(), &self.debugger);
        }
    }

    fn initialize(&mut self, request: &EditorRequest) -> Response {
        let Initialize { lines_start_at1, columns_start_at1 } = request.arguments()?;
        let mut breakpoints = lock(&self.editor.breakpoints);
        breakpoints.line_shift = u32::from(lines_start_at1 == Some(false));
        breakpoints.first_column = u32::from(columns_start_at1 != Some(false));
        Ok(json!({
            "supportsConfigurationDoneRequest": true,
            "supportsConditionalBreakpoints": true,
            "supportsHitConditionalBreakpoints": true,
            "supportsLogPoints": true,
            "supportsEvaluateForHovers": true,
        }))
    }

    fn set_breakpoints(&self, request: &EditorRequest) -> Response {
        let mut breakpoints = lock(&self.editor.breakpoints);
        breakpoints.set(request).inspect(|_| breakpoints.apply(&self.debugger))
    }

    fn launch(&mut self, request: &EditorRequest) -> Response {
        let launch = Launch::of(request)?;
        self.claim_slot(launch.root())?;
        lock(&self.editor.breakpoints).note_spelling(launch.program.clone());
        self.target = DebugTarget::Waiting(Box::new(launch));
        Ok(json!({}))
    }

    fn attach(&mut self, request: &EditorRequest) -> Response {
        self.target = match &self.purpose {
            SessionKind::Adapter => DebugTarget::Elsewhere(Relay::connect(request, &self.early)?),
            SessionKind::Game { root, token, on_admission } => {
                if !token.admits(request.arguments.get("token").and_then(Value::as_str).unwrap_or("")) {
                    return Err("the `token` is not this game's".into());
                }
                self.claim_slot(root.clone())?;
                on_admission();
                DebugTarget::Here
            }
        };
        Ok(json!({}))
    }

    fn claim_slot(&self, root: PathBuf) -> Response<()> {
        if !Arc::ptr_eq(lock(&self.slot.editor).get_or_insert_with(|| self.editor.clone()), &self.editor) {
            return Err("another debugger is attached to this game".into());
        }
        lock(&self.editor.breakpoints).set_root(root, &self.debugger, &self.editor.output);
        Ok(())
    }
}

/// However a session ends, the game goes on.
impl Drop for DebugSession {
    fn drop(&mut self) {
        lock(&self.slot.editor).take_if(|editor| {
            let is_own = Arc::ptr_eq(editor, &self.editor);
            is_own.then(|| self.debugger.clear()).is_some()
        });
        self.editor.leave();
    }
}
