//! The one warning that a budget has fallen behind. It changes no result, so nothing here is saved.

use super::Output;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::report::{Notice, ScriptError};
use crate::base::value::Agent;
use crate::runtime::state::is_due;

/// Seconds.
const LONGEST_WAIT: f64 = 1.0;

/// A budget that is too small.
#[derive(Clone, PartialEq)]
pub struct Overdue {
    /// What has gone wrong.
    pub problem: &'static str,
    pub limit: &'static str,
    pub value: u32,
    /// The behaviour whose field it is, unless it is one of `Limits`.
    pub place: Option<Place>,
}

impl Overdue {
    /// Whether what has waited for so many seconds is worth a warning.
    pub fn is_after(seconds: f64) -> bool {
        is_due(LONGEST_WAIT, seconds)
    }
}

impl Output {
    pub fn note_overdue(&mut self, overdue: Overdue) {
        if !self.overdue.contains(&overdue) {
            self.overdue.push(overdue);
        }
    }

    /// Warns of each limit once for each value that it is given.
    pub fn warn_of_overdue(&mut self) {
        for overdue in self.overdue.drain(..) {
            let Overdue { problem, limit, value, place } = &overdue;
            if !self.warned_of.iter().any(|old| (old.limit, old.value, &old.place) == (limit, *value, place)) {
                let whose = if place.is_some() { "this planner's" } else { "the limit" };
                let message = format!("{problem}; raise {whose} `{limit}`, which is {value}");
                let warning = ScriptError::new(Diagnostic::warning(message, place.clone()), None, None);
                self.notices.push(Notice::Failed(warning.clone()));
                self.warnings.push(warning);
                self.warned_of.push(overdue);
            }
        }
    }
}

/// How long each piece of work has been left over at the ends of ticks.
#[derive(Default)]
pub struct Backlog {
    /// Sorted. The number tells an agent's pieces apart.
    waits: Vec<((Agent, usize), f64)>,
    earlier: Vec<((Agent, usize), f64)>,
}

impl Backlog {
    /// Takes note of what this tick has left, and says whether any of it is overdue.
    pub fn update(&mut self, left: impl Iterator<Item = (Agent, usize)>, dt: f64) -> bool {
        std::mem::swap(&mut self.waits, &mut self.earlier);
        self.waits.clear();
        self.waits.extend(left.map(|piece| (piece, 0.0)));
        self.waits.sort_unstable_by_key(|(piece, _)| *piece);
        let mut earlier = self.earlier.iter().peekable();
        for (piece, waited) in &mut self.waits {
            while earlier.next_if(|(other, _)| other < piece).is_some() {}
            *waited = earlier.next_if(|(other, _)| other == piece).map_or(0.0, |(_, before)| before + dt);
        }
        self.waits.iter().any(|(_, waited)| Overdue::is_after(*waited))
    }
}
