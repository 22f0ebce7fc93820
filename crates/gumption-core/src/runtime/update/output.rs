//! What updates leave for the game and for the rest of the tick.

use super::host::Host;
use super::marks::Marks;
use super::{Overdue, PickBudget, Profiler, TickUsage, Watchdog};
use crate::base::command::Command;
use crate::base::diagnostic::Diagnostic;
use crate::base::report::{LogLine, Notice, ScriptError, TraceEvent};
use crate::base::value::{Agent, Text, Value};
use crate::runtime::spatial::{PathLengths, Requests, ThingScans};
use crate::runtime::state::{Evaluated, Read};

/// What updates write to, and their scratch space. Each thread has its own, and they are joined in agent order.
#[derive(Default)]
pub struct Output {
    pub commands: Vec<Command>,
    /// The most commands that have waited since the last look at their buffer's size.
    busiest: usize,
    pub logs: Vec<LogLine>,
    /// One entry for each error, until the tick ends and merges them.
    pub errors: Vec<ScriptError>,
    /// These two have one entry for each place, until the game drains them.
    pub merged_errors: Vec<ScriptError>,
    pub warnings: Vec<ScriptError>,
    /// The budgets that this tick has found to be behind, and those that have been warned of.
    pub overdue: Vec<Overdue>,
    pub warned_of: Vec<Overdue>,
    pub trace: Vec<TraceEvent>,
    pub notices: Vec<Notice>,
    pub keeps_notices: bool,
    /// How many plan searches this tick has left unfinished.
    pub searching: u32,
    pub picks: PickBudget,
    /// The messages that behaviours have for their own agents.
    pub own_mail: Vec<(Agent, Text, Value)>,
    /// What has been read of other agents, while that is being noted.
    pub reads: Option<Vec<Read>>,
    pub lengths: PathLengths,
    pub space: Requests,
    pub thing_scans: ThingScans,
    pub evaluated: Evaluated,
    pub(super) marks: Marks,
    /// The buffers of the last plan search, for the next.
    pub search: Option<Box<crate::plan::PlanSearch>>,
    /// Only the calling thread's output has the rest.
    pub host: Host,
    pub usage: TickUsage,
    pub watchdog: Watchdog,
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
        later.overdue.drain(..).for_each(|overdue| self.note_overdue(overdue));
        self.trace.append(&mut later.trace);
        self.notices.append(&mut later.notices);
        self.own_mail.append(&mut later.own_mail);
        self.space.append(&mut later.space);
        later.thing_scans.clear();
        self.searching += std::mem::take(&mut later.searching);
    }

    #[inline]
    pub fn notice(&mut self, notice: impl FnOnce() -> Notice) {
        if self.keeps_notices {
            self.notices.push(notice());
        }
    }

    pub fn log(&mut self, line: LogLine) {
        self.notice(|| Notice::Logged(line.clone()));
        self.logs.push(line);
    }

    /// Records an error that belongs to no agent.
    pub fn record_error(&mut self, diagnostic: Diagnostic) {
        self.merge_error(ScriptError::new(diagnostic, None, None));
    }

    pub fn merge_errors(&mut self) {
        let mut errors = std::mem::take(&mut self.errors);
        errors.drain(..).for_each(|error| self.merge_error(error));
        self.errors = errors;
    }

    /// Broadcasts can have handlers fail millions of times in one tick. Only the calling thread's output may do this.
    #[inline]
    pub fn bound_reports(&mut self) {
        if self.errors.len().max(self.logs.len()) > Self::MOST_KEPT {
            self.merge_errors();
            self.trim();
        }
    }

    fn merge_error(&mut self, error: ScriptError) {
        self.notice(|| Notice::Failed(error.clone()));
        error.merge_into(&mut self.merged_errors);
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
        if self.keeps_notices { keep_newest(&mut self.notices) } else { self.notices.clear() }
    }
}
