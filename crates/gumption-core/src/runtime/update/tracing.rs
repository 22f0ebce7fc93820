//! What a watched agent tells of its entries, exits and messages.

use super::{AgentContext, Because};
use crate::base::report::{ExitReason, Message, Notice, TraceEvent};
use crate::base::value::{Agent, Value};
use crate::runtime::brain::NodeId;

impl<'a> AgentContext<'a> {
    /// Says why the entries and exits that follow happen, if anyone is watching.
    #[inline]
    pub fn because(&mut self, explain: impl FnOnce(&mut Self) -> Because) {
        if self.traced {
            self.explain(explain);
        }
    }

    #[cold]
    fn explain(&mut self, explain: impl FnOnce(&mut Self) -> Because) {
        self.cause = Some(Box::new(self.unnoticed(explain)));
    }

    /// Evaluates for a tool's sake, which must not report errors again, or count as the agent's calls or work.
    pub fn unnoticed<R>(&mut self, look: impl FnOnce(&mut Self) -> R) -> R {
        let counts = (self.out.usage.clone(), std::mem::take(&mut self.out.watchdog));
        let (errors, faults) = (self.out.errors.len(), self.faults);
        let work_left = std::mem::replace(&mut self.work_left, i64::MAX);
        let result = look(self);
        self.out.errors.truncate(errors);
        (self.faults, self.work_left) = (faults, work_left);
        (self.out.usage, self.out.watchdog) = counts;
        result
    }

    pub fn label(&self, id: NodeId) -> &'a str {
        self.brain.node(id).label()
    }

    /// A sentence that begins with the behaviour's name and points at its line.
    pub fn about(&self, id: NodeId, rest: &str) -> Because {
        Because::new(format!("`{}` {rest}", self.label(id)), &self.brain.node(id).place)
    }

    #[cold]
    pub fn record(&mut self, id: NodeId, exit: Option<ExitReason>) {
        let because = self.cause.as_deref().cloned().unwrap_or_default();
        self.out.trace.push(TraceEvent {
            agent: self.agent(),
            tick: self.state().ticks,
            time: self.now,
            path: self.brain.node(id).path.clone(),
            exit,
            cause: because.text,
            place: because.place,
        });
    }

    /// Other threads' outputs do not know whether anyone overhears, so this keeps the message regardless.
    #[cold]
    pub fn record_message(&mut self, name: &str, data: &Value, sender: Option<Agent>) {
        let message = Message { to: self.agent(), sender, name: name.into(), data: data.clone(), time: self.now };
        self.out.notices.push(Notice::Heard(message));
    }
}
