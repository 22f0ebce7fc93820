//! What agents tell the game and its tools: log lines, errors, entries and exits, and messages.

use std::fmt;
use std::sync::Arc;

use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::value::{Agent, Text, Value, Vector};

/// One call of `self:log` or `world:log`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LogLine {
    /// Who wrote it, unless a scene or a test did.
    pub agent: Option<Agent>,
    /// The world's time, in seconds.
    pub time: f64,
    /// What was written.
    pub text: Arc<str>,
}

impl LogLine {
    #[doc(hidden)]
    pub fn new(agent: Option<Agent>, time: f64, text: Arc<str>) -> Self {
        Self { agent, time, text }
    }
}

/// The errors that scripts have raised at one place. All but the count describe the first.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScriptError {
    /// The message and the place.
    pub diagnostic: Diagnostic,
    /// The agent, unless a scene raised it.
    pub agent: Option<Agent>,
    /// The nearest named behaviour, which may be the brain.
    pub behaviour: Option<Arc<str>>,
    /// How many times.
    pub count: u64,
}

impl ScriptError {
    #[doc(hidden)]
    pub fn new(diagnostic: Diagnostic, agent: Option<Agent>, behaviour: Option<Text>) -> Self {
        Self { diagnostic, agent, behaviour, count: 1 }
    }

    /// Adds this to a list that has one entry for each place. Gives true if the place is new.
    pub fn merge_into(self, errors: &mut Vec<Self>) -> bool {
        let same = |other: &&mut Self| match (self.diagnostic.place(), other.diagnostic.place()) {
            (Some(a), Some(b)) => a.line() == b.line() && a.file() == b.file(),
            _ => self.diagnostic == other.diagnostic,
        };
        if let Some(earlier) = errors.iter_mut().find(same) {
            earlier.count += self.count;
            return false;
        }
        errors.push(self);
        true
    }

    /// The message with an excerpt, then who raised it and how often.
    pub fn render(&self) -> String {
        format!("{}\n  {}", self.diagnostic.render(), self.circumstances())
    }

    fn circumstances(&self) -> String {
        let parts = [
            self.agent.map(|agent| format!("agent {agent}")),
            self.behaviour.as_ref().map(|name| format!("in `{name}`")),
            Some(if self.count == 1 { "raised once".into() } else { format!("raised {} times", self.count) }),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for ScriptError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.diagnostic, self.circumstances())
    }
}

/// Why a behaviour exited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExitReason {
    /// It succeeded.
    Success,
    /// It failed.
    Failure,
    /// Something else ended it.
    Interrupted,
}

impl ExitReason {
    /// The word that `on_exit` gets.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Success => "success",
            Self::Failure => "failure",
            Self::Interrupted => "interrupted",
        }
    }
}

/// A behaviour of a watched agent entered or exited.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TraceEvent {
    /// Whose behaviour.
    pub agent: Agent,
    /// The number of the tick.
    pub tick: u64,
    /// The world's time, in seconds.
    pub time: f64,
    /// The behaviour's path: the names from below the brain down to it, joined by `/`. The brain's own is empty.
    pub path: Arc<str>,
    /// Why it exited, or `None` for an entry.
    pub exit: Option<ExitReason>,
    /// What led to it, in words that may change between releases.
    pub cause: String,
    /// The line that the cause is about.
    pub place: Option<Place>,
}

/// A message to one agent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Message {
    /// Who gets it.
    pub to: Agent,
    /// Who sent it, unless the game did.
    pub sender: Option<Agent>,
    /// Its name.
    pub name: Arc<str>,
    /// What it carries.
    pub data: Value,
    /// The world's time at which it is due or was handled, in seconds.
    pub time: f64,
}

/// Something that [`Inspection::keep_notices`](crate::inspect::Inspection::keep_notices) has kept.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Notice {
    /// A watched agent was handed a message.
    Heard(Message),
    /// A copy of a log line.
    Logged(LogLine),
    /// A copy of a script error or of a warning.
    Failed(ScriptError),
    /// Brains were reloaded, so the notices before this one are of older code.
    Reloaded,
}

/// All the candidates of one query of an `ai.pick`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Survey {
    /// The pick's [`Behaviour::index`](crate::inspect::Behaviour::index).
    pub behaviour: usize,
    /// When the agent made it. `None` if it was made for the tool, from how things stand now.
    pub time: Option<f64>,
    /// At most 4,096.
    pub candidates: Vec<Candidate>,
}

/// One place or agent that a pick looked at.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// What `place` stood for.
    pub place: Value,
    /// Where that is, if it is anywhere.
    pub position: Option<Vector>,
    /// Its score, unless it was ruled out.
    pub score: Option<f64>,
    /// Whether it won.
    pub is_chosen: bool,
    /// Why it won or lost, in words that may change between releases.
    pub verdict: String,
    /// Each consideration's input, unless it was ruled out.
    pub inputs: Vec<f64>,
}
