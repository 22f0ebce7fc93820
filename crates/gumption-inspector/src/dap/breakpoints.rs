//! The editor's breakpoints, with their conditions, hit counts and log messages.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gumption::debug::{Debugger, Stop};
use serde::Deserialize;
use serde_json::{Value, json};

use super::wire::{Answer, Output, Request};

#[derive(Deserialize)]
struct Arguments {
    source: Source,
    #[serde(default)]
    breakpoints: Vec<Wanted>,
}

#[derive(Deserialize)]
struct Source {
    path: PathBuf,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Wanted {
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
    counts: Counts,
    log_message: Option<String>,
}

#[derive(Clone, Copy)]
enum Counts {
    From(u64),
    Only(u64),
    Every(u64),
}

impl Counts {
    fn parse(text: &str) -> Answer<Self> {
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

/// Keyed by full path, since an editor may set them before it says which project it means.
#[derive(Default)]
pub(super) struct Breakpoints {
    files: BTreeMap<PathBuf, Vec<Breakpoint>>,
    last_id: u64,
    /// The project's folder, without symbolic links.
    pub root: Option<PathBuf>,
    /// What to subtract from a line for an editor that counts from 0.
    pub line_shift: u32,
    pub first_column: u32,
}

impl Breakpoints {
    /// Answers `setBreakpoints`.
    pub fn set(&mut self, request: &Request) -> Answer {
        let Arguments { source, breakpoints } = request.arguments()?;
        let file = source.path.canonicalize().unwrap_or(source.path);
        let text = match &self.root {
            Some(root) if !file.starts_with(root) => Err("this file is outside the project".to_owned()),
            _ if !file.is_file() => Err("there is no such file".into()),
            _ => std::fs::read_to_string(&file).map_err(|cause| format!("this file cannot be read: {cause}")),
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

    fn place(&self, wanted: Wanted, text: &str) -> Answer<Breakpoint> {
        let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        let line = Debugger::breakpoint_line(text, wanted.line.saturating_add(self.line_shift));
        Ok(Breakpoint {
            id: self.last_id,
            line: line.ok_or("no code follows this line, or the file has a syntax error")?,
            condition: given(wanted.condition),
            hits: 0,
            counts: given(wanted.hit_condition).map_or(Ok(Counts::From(0)), |text| Counts::parse(&text))?,
            log_message: given(wanted.log_message),
        })
    }

    /// Hands the project's breakpoints to the debugger.
    pub fn apply(&self, debugger: &Debugger) {
        for (file, breakpoints) in &self.files {
            let inside = self.root.as_ref().and_then(|root| file.strip_prefix(root).ok()).and_then(Path::to_str);
            let lines: Vec<u32> = breakpoints.iter().map(|breakpoint| breakpoint.line).collect();
            inside.inspect(|path| debugger.set_breakpoints(&path.replace('\\', "/"), &lines));
        }
    }

    /// The protocol's description of a file of the project.
    pub fn source(&self, path: &str) -> Value {
        let file = self.root.iter().map(|root| root.join(path).display().to_string()).next();
        json!({ "name": path, "path": file.as_ref().map(|file| file.trim_start_matches(r"\\?\")) })
    }

    /// The breakpoints on the stopped line that ask to stay stopped. Those with a message log it instead.
    pub fn hit(&mut self, stop: &mut Stop<'_>, output: &Output) -> Vec<u64> {
        let (file, line) = (self.root.as_ref().map(|root| root.join(stop.place().file())), stop.place().line());
        let here = file.and_then(|file| self.files.get_mut(&file)).into_iter().flatten().filter(|one| one.line == line);
        here.filter_map(|breakpoint| breakpoint.stops(stop, output).then_some(breakpoint.id)).collect()
    }
}

impl Breakpoint {
    fn stops(&mut self, stop: &mut Stop<'_>, output: &Output) -> bool {
        match self.condition.as_ref().map(|condition| stop.evaluate(0, condition)) {
            Some(Ok(value)) if !value.is_truthy() => return false,
            Some(Err(error)) => {
                output.print("stderr", format_args!("{}: the breakpoint's condition failed: {error}", stop.place()));
                return true;
            }
            _ => self.hits += 1,
        }
        let counts = self.counts.include(self.hits);
        self.log_message.as_ref().filter(|_| counts).inspect(|message| output.print("console", fill_in(message, stop)));
        counts && self.log_message.is_none()
    }
}

/// Replaces each `{expression}` by its value.
fn fill_in(mut message: &str, stop: &mut Stop<'_>) -> String {
    let mut line = String::new();
    while let Some((before, (expression, after))) =
        message.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
    {
        line += before;
        line += &stop.evaluate(0, expression).map_or_else(|error| format!("<{error}>"), |variable| variable.value);
        message = after;
    }
    line + message
}
