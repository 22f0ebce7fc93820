//! The editor's breakpoints, with their conditions, hit counts and log messages.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gumption::Place;
use gumption::debug::{Debugger, Stop};
use gumption::inspect::decode_script;
use serde::Deserialize;
use serde_json::{Value, json};

use super::log_message::fill_in;
use super::paths;
use super::wire::{EditorOutput, EditorRequest, Response};

const OUTSIDE: &str = "this file is outside the project";

#[derive(Deserialize)]
struct SetBreakpoints {
    source: SourcePath,
    #[serde(default)]
    breakpoints: Vec<SourceBreakpoint>,
}

#[derive(Deserialize)]
struct SourcePath {
    path: PathBuf,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SourceBreakpoint {
    line: u32,
    condition: Option<String>,
    hit_condition: Option<String>,
    log_message: Option<String>,
}

struct Breakpoint {
    id: u64,
    line: u32,
    condition: Option<String>,
    /// How often it was reached with its condition true, and which of those times count.
    hits: u64,
    counts: HitCondition,
    log_message: Option<String>,
}

#[derive(Clone, Copy)]
enum HitCondition {
    From(u64),
    Only(u64),
    Every(u64),
}

impl HitCondition {
    fn parse(text: &str) -> Response<Self> {
        let (operator, number) = text.split_at(text.find(|letter: char| letter.is_ascii_digit()).unwrap_or(0));
        match (operator.trim(), number.trim().parse::<u64>()) {
            ("" | "=" | "==", Ok(number)) => Ok(Self::Only(number)),
            (">=", Ok(number)) => Ok(Self::From(number)),
            (">", Ok(number)) => Ok(Self::From(number.saturating_add(1))),
            ("%", Ok(number @ 1..)) => Ok(Self::Every(number)),
            _ => Err("a hit count is written `5`, `>= 5`, `> 5` or `% 5`".into()),
        }
    }

    fn include(self, hit: u64) -> bool {
        match self {
            Self::From(first) => hit >= first,
            Self::Only(only) => hit == only,
            Self::Every(period) => hit.is_multiple_of(period),
        }
    }
}

/// Keyed by the path as the editor spells it, which may come before it says which project it means.
#[derive(Default)]
pub(super) struct Breakpoints {
    files: BTreeMap<PathBuf, Vec<Breakpoint>>,
    last_id: u64,
    root: Option<PathBuf>,
    /// What to subtract from a line for an editor that counts from 0.
    pub line_shift: u32,
    pub first_column: u32,
}

impl Breakpoints {
    /// Answers `setBreakpoints`.
    pub fn set(&mut self, request: &EditorRequest) -> Response {
        let SetBreakpoints { source, breakpoints } = request.arguments()?;
        let file = std::path::absolute(&source.path).unwrap_or(source.path);
        let text = match &self.root {
            _ if !file.is_file() => Err("there is no such file".to_owned()),
            Some(root) if !paths::is_inside(&file, root) => Err(OUTSIDE.into()),
            _ => text_of(&file),
        };
        let (mut placed, mut answers) = (Vec::new(), Vec::new());
        for wanted in breakpoints {
            self.last_id += 1;
            answers.push(match text.as_ref().map_err(String::clone).and_then(|text| self.place(wanted, text)) {
                Ok(breakpoint) => {
                    let line = breakpoint.line - self.line_shift;
                    placed.push(breakpoint);
                    json!({ "id": self.last_id, "verified": true, "line": line })
                }
                Err(why) => json!({ "id": self.last_id, "verified": false, "reason": "failed", "message": why }),
            });
        }
        self.files.insert(file, placed);
        Ok(json!({ "breakpoints": answers }))
    }

    fn place(&self, wanted: SourceBreakpoint, text: &str) -> Response<Breakpoint> {
        let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        let line = Debugger::breakpoint_line(text, wanted.line.saturating_add(self.line_shift));
        Ok(Breakpoint {
            id: self.last_id,
            line: line.ok_or("no code follows this line, or the file has a syntax error")?,
            condition: given(wanted.condition),
            hits: 0,
            counts: given(wanted.hit_condition).map_or(Ok(HitCondition::From(0)), |text| HitCondition::parse(&text))?,
            log_message: given(wanted.log_message),
        })
    }

    /// Notes how the editor spells a file that it has set no breakpoints in.
    pub fn note_spelling(&mut self, file: PathBuf) {
        self.files.entry(file).or_default();
    }

    /// Says which project is meant, and takes back the breakpoints that turn out to be outside it.
    pub fn set_root(&mut self, root: PathBuf, debugger: &Debugger, output: &EditorOutput) {
        let outside = self.files.iter_mut().filter(|(file, _)| !paths::is_inside(file, &root));
        for Breakpoint { id, .. } in outside.flat_map(|(_, breakpoints)| breakpoints.drain(..)) {
            let breakpoint = json!({ "id": id, "verified": false, "reason": "failed", "message": OUTSIDE });
            output.event("breakpoint", json!({ "reason": "changed", "breakpoint": breakpoint }));
        }
        self.root = Some(root.clone());
        debugger.match_files(move |given, loaded| paths::is_same(given.as_ref(), &root.join(loaded)));
        self.apply(debugger);
    }

    /// Hands the project's breakpoints to the debugger.
    pub fn apply(&self, debugger: &Debugger) {
        for (file, breakpoints) in self.files.iter().filter(|_| self.root.is_some()) {
            let lines: Vec<u32> = breakpoints.iter().map(|breakpoint| breakpoint.line).collect();
            debugger.set_breakpoints(&file.to_string_lossy(), &lines);
        }
    }

    /// The protocol's description of the file of a place, spelled as the editor spells it or else its project.
    pub fn source(&self, place: &Place) -> Value {
        let Some(root) = &self.root else { return json!({ "name": place.file() }) };
        let loaded = root.join(place.file());
        let spellings = self.files.iter().filter(|(file, _)| paths::is_same(file, &loaded));
        let best = spellings.max_by_key(|(_, all)| (all.iter().any(|one| one.line == place.line()), all.len()));
        let file = best.map(|(file, _)| file.clone()).unwrap_or_else(|| {
            let root = self.files.keys().find_map(|file| paths::root_in(file, root)).unwrap_or(root);
            place.file().split('/').fold(root.into(), |folder: PathBuf, part| folder.join(part))
        });
        json!({ "name": place.file(), "path": file.to_string_lossy().trim_start_matches(r"\\?\") })
    }

    /// The breakpoints on the stopped line that ask to stay stopped. Those with a message log it instead.
    pub fn hit(&mut self, stop: &mut Stop<'_>, output: &EditorOutput) -> Vec<u64> {
        let Some(root) = &self.root else { return Vec::new() };
        let (loaded, line) = (root.join(stop.place().file()), stop.place().line());
        let all = self.files.iter_mut().flat_map(|(file, all)| all.iter_mut().map(move |one| (file, one)));
        let here = all.filter(|(file, one)| one.line == line && paths::is_same(file, &loaded));
        here.filter_map(|(_, breakpoint)| breakpoint.stops(stop, output).then_some(breakpoint.id)).collect()
    }
}

impl Breakpoint {
    fn stops(&mut self, stop: &mut Stop<'_>, output: &EditorOutput) -> bool {
        match self.condition.as_ref().map(|condition| stop.evaluate(0, condition)) {
            Some(Ok(value)) if !value.is_truthy() => return false,
            Some(Err(error)) => {
                output.print("stderr", format_args!("{}: the breakpoint's condition failed: {error}", stop.place()));
                return true;
            }
            _ => self.hits += 1,
        }
        let counts = self.counts.include(self.hits);
        if let Some(message) = self.log_message.as_ref().filter(|_| counts) {
            let value =
                |lua: &str| stop.evaluate(0, lua).map_or_else(|error| format!("<{error}>"), |found| found.value);
            output.print("console", fill_in(message, value));
        }
        counts && self.log_message.is_none()
    }
}

fn text_of(file: &Path) -> Response<String> {
    let bytes = std::fs::read(file).map_err(|cause| format!("this file cannot be read: {cause}"))?;
    decode_script(&file.to_string_lossy(), &bytes).map(String::from).map_err(|error| error.to_string())
}
