//! What a tick leaves for the game: commands, log lines and script errors.

use std::fmt;
use std::sync::Arc;

use super::Evaluated;
use super::host::Host;
use crate::diagnostic::Diagnostic;
use crate::trace::{Notice, Profiler, TraceEvent};
use crate::value::{Agent, Text, Value};

/// Names one `start` command until the game finishes it or is told to cancel it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticket(u64);

impl Ticket {
    const SEAT_BITS: u32 = 24;
    /// With the seat, a serial number fills the 53 bits that a Lua number holds exactly.
    pub(crate) const SERIALS: u32 = 1 << 29;

    pub(crate) fn new(agent: Agent, serial: u32) -> Self {
        Self((u64::from(serial) << Self::SEAT_BITS) | (u64::from(agent.seat()) + 1))
    }

    pub(crate) fn seat(self) -> u32 {
        ((self.0 % (1 << Self::SEAT_BITS)) as u32).wrapping_sub(1)
    }

    /// The ticket as a number that is never 0 and is below 2^53.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The ticket that [`Ticket::to_bits`] gave. Any other number is a stale ticket.
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

/// What a [`Command`] asks of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CommandKind {
    /// Begin this action, and finish its ticket when it ends.
    Start,
    /// Stop the action with this ticket.
    Cancel,
    /// Something that an agent emitted. It has no ticket.
    Event,
}

impl CommandKind {
    /// The word that Lua sees.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Cancel => "cancel",
            Self::Event => "event",
        }
    }
}

/// A request from an agent to the game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Command {
    /// Start, cancel or event.
    pub kind: CommandKind,
    /// Who asks.
    pub agent: Agent,
    /// The name given to `ai.act` or `self:emit`.
    pub name: Arc<str>,
    /// A table for a start, nil for a cancel, and whatever was emitted for an event.
    pub args: Value,
    /// Absent for an event.
    pub ticket: Option<Ticket>,
}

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
    pub(crate) fn new(diagnostic: Diagnostic, agent: Option<Agent>, behaviour: Option<Text>) -> Self {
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

/// What walks write to, and their scratch space. Each thread has its own, and they are joined in agent order.
#[derive(Default)]
pub(crate) struct Output {
    pub commands: Vec<Command>,
    /// The most commands that have waited since the last look at their buffer's size.
    busiest: usize,
    pub logs: Vec<LogLine>,
    /// One entry for each error, until the tick ends and merges them.
    pub errors: Vec<ScriptError>,
    /// One entry for each place.
    pub warnings: Vec<ScriptError>,
    pub trace: Vec<TraceEvent>,
    pub notices: Vec<Notice>,
    pub is_overheard: bool,
    /// How many plan searches this tick has left unfinished.
    pub searching: u32,
    pub space: crate::space::Requests,
    pub evaluated: Evaluated,
    /// The buffers of the last plan search, for the next.
    pub search: Option<Box<crate::plan::Search>>,
    /// Only the calling thread's output has these two.
    pub host: Host,
    pub profiler: Option<Box<Profiler>>,
}

impl Output {
    /// Log lines and trace events that nobody drains are dropped past this many, oldest first.
    const MOST_KEPT: usize = 100_000;

    pub fn append(&mut self, later: &mut Self) {
        self.commands.append(&mut later.commands);
        self.errors.append(&mut later.errors);
        for warning in later.warnings.drain(..) {
            warning.merge_into(&mut self.warnings);
        }
        self.trace.append(&mut later.trace);
        self.notices.append(&mut later.notices);
        self.space.append(&mut later.space);
        self.searching += std::mem::take(&mut later.searching);
    }

    /// Gives back the room that a burst of commands took, such as every agent's first. A steady buffer is left alone.
    pub fn fit_commands(&mut self, ticks: u64) {
        const TICKS_A_LOOK: u64 = 128;
        const ALWAYS_KEPT: usize = 256;
        self.busiest = self.busiest.max(self.commands.len());
        if ticks.is_multiple_of(TICKS_A_LOOK) {
            let ample = (3 * std::mem::take(&mut self.busiest)).max(ALWAYS_KEPT);
            if self.commands.capacity() > 4 * ample {
                self.commands.shrink_to(ample);
            }
        }
    }

    pub fn trim(&mut self) {
        fn keep_newest<T>(all: &mut Vec<T>) {
            if all.len() > Output::MOST_KEPT {
                all.drain(..all.len() - Output::MOST_KEPT / 2);
            }
        }
        keep_newest(&mut self.logs);
        keep_newest(&mut self.trace);
        if self.is_overheard { keep_newest(&mut self.notices) } else { self.notices.clear() }
    }
}
