//! What a script's thread does while it is stopped: it answers the editor's questions.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};

use gumption::Scripts;
use gumption::debug::{Contents, Debugger, Frame, FrameKind, Resume, Stop, StopReason, Variable};
use serde::Deserialize;
use serde_json::{Value, json};

use super::breakpoints::Breakpoints;
use super::lock;
use super::wire::{EditorOutput, EditorRequest, Response};

/// All scripts are shown as one thread.
pub(super) const THREAD: u32 = 1;
const RUNNING: &str = "the script is running; pause it first";

/// Where stopped scripts find the editor, if one is there.
#[derive(Default)]
pub(super) struct EditorSlot {
    pub editor: Mutex<Option<Arc<Editor>>>,
    /// Worlds on several threads stop one at a time.
    turn: Mutex<()>,
}

/// What a session shares with the threads that run scripts.
pub(super) struct Editor {
    pub output: EditorOutput,
    pub breakpoints: Mutex<Breakpoints>,
    /// The way to the thread that is stopped, if one is.
    pub stopped: Mutex<Option<Sender<EditorRequest>>>,
    /// The next pause is the one that `stopOnEntry` asked for.
    pub is_entering: AtomicBool,
    /// Launched scripts, whose `print` goes to the editor. A game keeps its own.
    pub launched: Mutex<Option<Scripts>>,
}

impl EditorSlot {
    pub fn debugger(self: Arc<Self>) -> Debugger {
        Debugger::new(move |stop| {
            let _turn = lock(&self.turn);
            let editor = lock(&self.editor).clone();
            editor.map_or(Resume::Continue, |editor| editor.handle_stop(stop))
        })
    }
}

impl Editor {
    pub fn new(output: EditorOutput) -> Self {
        let (breakpoints, stopped, launched) = Default::default();
        Self { output, breakpoints, stopped, is_entering: AtomicBool::new(false), launched }
    }

    /// Passes on a request that only a stopped script can answer.
    pub fn ask_stopped(&self, request: &EditorRequest) {
        if lock(&self.stopped).as_ref().is_none_or(|stopped| stopped.send(request.clone()).is_err()) {
            self.output.respond(request, Err(RUNNING.into()));
        }
    }

    /// Lets a stopped script go, and keeps any other from waiting for this editor.
    pub fn leave(&self) {
        self.output.close();
        lock(&self.stopped).take();
    }

    /// Call it only on the thread that runs the scripts.
    pub fn show_printed(&self) {
        let scripts = lock(&self.launched).clone();
        scripts.iter().flat_map(Scripts::drain_printed).for_each(|line| self.output.print("stdout", line));
    }

    fn handle_stop(&self, stop: &mut Stop<'_>) -> Resume {
        self.show_printed();
        let hit = lock(&self.breakpoints).hit(stop, &self.output);
        let reason = match stop.reason() {
            StopReason::Breakpoint if hit.is_empty() => return Resume::Ignore,
            _ if self.is_entering.swap(false, Ordering::Relaxed) => "entry",
            StopReason::Breakpoint => "breakpoint",
            StopReason::Step => "step",
            _ => "pause",
        };
        let (sender, requests) = mpsc::channel();
        lock(&self.stopped).replace(sender);
        let body = json!({ "reason": reason, "threadId": THREAD, "allThreadsStopped": true, "hitBreakpointIds": hit });
        self.output.event("stopped", body);
        let mut view = StopView { editor: self, stop, contents: Vec::new() };
        let mut resume = Resume::Continue;
        while let Some(request) = self.output.is_open().then(|| requests.recv().ok()).flatten() {
            if let Some(asked) = resume_of(&request.command) {
                lock(&self.stopped).take();
                self.output.respond(&request, Ok(json!({ "allThreadsContinued": true })));
                resume = asked;
                break;
            }
            self.output.respond(&request, view.answer(&request));
        }
        lock(&self.stopped).take();
        requests.try_iter().for_each(|late| self.output.respond(&late, Err(RUNNING.into())));
        resume
    }
}

fn resume_of(command: &str) -> Option<Resume> {
    Some(match command {
        "continue" => Resume::Continue,
        "next" => Resume::StepOver,
        "stepIn" => Resume::StepIn,
        "stepOut" => Resume::StepOut,
        _ => return None,
    })
}

pub(super) fn needs_a_stop(command: &str) -> bool {
    resume_of(command).is_some() || matches!(command, "stackTrace" | "scopes" | "variables" | "evaluate")
}

/// The arguments of all the questions. Frames and references count from 1, and last until the script goes on.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct StopArguments {
    start_frame: usize,
    levels: usize,
    frame_id: Option<usize>,
    variables_reference: usize,
    expression: String,
}

struct StopView<'a, 's> {
    editor: &'a Editor,
    stop: &'a mut Stop<'s>,
    contents: Vec<Contents>,
}

impl StopView<'_, '_> {
    fn answer(&mut self, request: &EditorRequest) -> Response {
        let question: StopArguments = request.arguments()?;
        let frame = question.frame_id.unwrap_or(1).checked_sub(1).filter(|frame| *frame < self.stop.frames().len());
        let frame = frame.ok_or("there is no such frame")?;
        match &*request.command {
            "stackTrace" => {
                let (frames, most) =
                    (self.stop.frames(), if question.levels == 0 { usize::MAX } else { question.levels });
                let wanted = frames.iter().zip(1..).skip(question.start_frame).take(most);
                let shown: Vec<Value> = wanted.map(|(frame, id)| self.frame(frame, id)).collect();
                Ok(json!({ "stackFrames": shown, "totalFrames": frames.len() }))
            }
            "scopes" => {
                let scopes = self.stop.scopes(frame).into_iter().map(|scope| {
                    json!({ "name": scope.name, "variablesReference": self.reference(&scope), "expensive": false })
                });
                Ok(json!({ "scopes": scopes.collect::<Vec<_>>() }))
            }
            "variables" => {
                let contents = question.variables_reference.checked_sub(1).and_then(|at| self.contents.get(at));
                let found = self.stop.variables(*contents.ok_or("there is no such `variablesReference`")?);
                let variables = found.map_err(|error| error.to_string())?.into_iter().map(|one| {
                    let reference = self.reference(&one);
                    json!({ "name": one.name, "value": one.value, "type": one.type_name, "variablesReference": reference })
                });
                Ok(json!({ "variables": variables.collect::<Vec<_>>() }))
            }
            _ => {
                let result = self.stop.evaluate(frame, &question.expression);
                self.editor.show_printed();
                let result = result.map_err(|error| error.to_string())?;
                Ok(
                    json!({ "result": result.value, "type": result.type_name, "variablesReference": self.reference(&result) }),
                )
            }
        }
    }

    fn reference(&mut self, variable: &Variable) -> usize {
        self.contents.extend(variable.contents);
        if variable.contents.is_some() { self.contents.len() } else { 0 }
    }

    fn frame(&self, frame: &Frame, id: usize) -> Value {
        let hint = match frame.kind {
            FrameKind::Function => "normal",
            FrameKind::Behaviour => "subtle",
            _ => "label",
        };
        let mut shown = json!({ "id": id, "name": frame.name, "line": 0, "column": 0, "presentationHint": hint });
        if let Some(place) = &frame.place {
            let files = lock(&self.editor.breakpoints);
            shown["source"] = files.source(place);
            shown["line"] = json!(place.line().saturating_sub(files.line_shift));
            shown["column"] = json!(files.first_column);
        }
        shown
    }
}
