//! The console: the latest log lines, errors and reloads.

use std::collections::VecDeque;

use gumption::{Agent, Diagnostic, ScriptError, Severity};
use serde::Serialize;

use crate::request::AgentText;
use crate::values::{Excerpt, shortened};

/// Of log lines and of the rest, so that a chatty script cannot push an error out.
pub(crate) const MOST_OF_A_KIND: usize = 150;

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ConsoleLine {
    serial: u64,
    level: &'static str,
    time: f64,
    text: String,
    agent: Option<AgentText>,
    count: u64,
    place: Option<Excerpt>,
    /// An error of code that has been reloaded since.
    is_outdated: bool,
}

#[derive(Default)]
pub(crate) struct Console {
    /// The world's time, which new notes get.
    pub time: f64,
    /// Why the last reload failed.
    pub broken: Vec<ConsoleLine>,
    logs: VecDeque<ConsoleLine>,
    others: VecDeque<ConsoleLine>,
    serial: u64,
}

impl Console {
    fn note(&mut self, level: &'static str, text: &str) -> ConsoleLine {
        self.serial += 1;
        ConsoleLine {
            serial: self.serial,
            level,
            time: self.time,
            text: shortened(text, 4000),
            agent: None,
            count: 1,
            place: None,
            is_outdated: false,
        }
    }

    fn diagnosed(&mut self, diagnostic: &Diagnostic) -> ConsoleLine {
        let level = if diagnostic.severity() == Severity::Error { "error" } else { "warning" };
        ConsoleLine { place: diagnostic.place().cloned().map(Excerpt), ..self.note(level, diagnostic.message()) }
    }

    fn add(&mut self, note: ConsoleLine) {
        let kind = if note.level == "log" { &mut self.logs } else { &mut self.others };
        if kind.len() == MOST_OF_A_KIND {
            kind.pop_front();
        }
        kind.push_back(note);
    }

    pub fn log(&mut self, text: &str, agent: Option<Agent>) {
        let note = self.note("log", text);
        self.add(ConsoleLine { agent: agent.map(AgentText), ..note });
    }

    pub fn warn(&mut self, text: &str) {
        let note = self.note("warning", text);
        self.add(note);
    }

    /// Errors at one place share a note, which moves to the end with a higher count.
    pub fn error(&mut self, error: &ScriptError, is_outdated: bool) {
        let mut note = self.diagnosed(&error.diagnostic);
        let line = |note: &ConsoleLine| note.place.as_ref().map(|place| (place.0.file().to_owned(), place.0.line()));
        let is_same = |other: &ConsoleLine| {
            other.level == note.level && line(other) == line(&note) && (note.place.is_some() || other.text == note.text)
        };
        let earlier = self.others.iter().rposition(is_same).and_then(|at| self.others.remove(at));
        note.count = error.count + earlier.map_or(0, |earlier| earlier.count);
        self.add(ConsoleLine { agent: error.agent.map(AgentText), is_outdated, ..note });
    }

    pub fn reloaded(&mut self, outcome: Result<String, &gumption::Error>) {
        self.broken.clear();
        match outcome {
            Ok(summary) => {
                let note = self.note("reload", &format!("Reloaded: {summary}"));
                self.add(note);
            }
            Err(error) => self.broken = error.diagnostics().iter().map(|each| self.diagnosed(each)).collect(),
        }
    }

    pub fn after(&self, serial: u64) -> Vec<ConsoleLine> {
        let mut notes: Vec<ConsoleLine> =
            self.logs.iter().chain(&self.others).filter(|note| note.serial > serial).cloned().collect();
        notes.sort_by_key(|note| note.serial);
        notes
    }
}
