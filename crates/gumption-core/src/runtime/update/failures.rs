//! Keeps what has gone wrong, so that `why` can tell of it afterwards.

use std::borrow::Cow;

use super::{AgentContext, Because, Status};
use crate::runtime::brain::NodeId;
use crate::runtime::state::Incident;

impl AgentContext<'_> {
    /// Fails for this reason, which follows the behaviour's name in a sentence.
    pub fn fail(&mut self, id: NodeId, what: &'static str) -> Status {
        self.because(|cx| cx.about(id, what));
        self.note_failure(id, what)
    }

    /// As [`AgentContext::fail`], when the trace has been told already.
    #[cold]
    pub fn note_failure(&mut self, id: NodeId, what: &'static str) -> Status {
        self.note_incident(id, None, what);
        Status::Failure
    }

    pub fn note_error(&mut self, id: NodeId) -> Status {
        self.note_failure(id, "raised a script error")
    }

    /// Keeps the false check or closed gate that has just failed this child. They are too common to be kept otherwise.
    pub fn note_unmet_within(&mut self, child: NodeId) {
        if let Some((id, what)) = self.unmet.take_if(|(id, _)| self.brain.is_within(*id, child)) {
            self.note_failure(id, what);
        }
    }

    pub fn note_incident(&mut self, node: NodeId, transition: Option<usize>, what: impl Into<Cow<'static, str>>) {
        let incidents = &mut self.block.extra_mut(self.lane).incidents;
        incidents.retain(|old| (old.node, old.transition) != (node, transition));
        incidents.push(Incident { node, transition, what: what.into(), time: self.moment });
    }

    /// The latest incident that passes the test.
    pub fn last_incident(&self, test: impl Fn(&Incident) -> bool) -> Option<&Incident> {
        self.extra()?.incidents.iter().rfind(|incident| test(incident))
    }

    /// The latest failure of the behaviour or of one inside it, unless that has succeeded since.
    pub fn last_failure(&self, id: NodeId) -> Option<Because> {
        let last = self.last_incident(|one| one.transition.is_none() && self.brain.is_within(one.node, id))?;
        let node = self.brain.node(last.node);
        let condition = node.table.items.first().filter(|_| node.kind == "check" && node.name.is_none());
        let label = condition.and_then(|condition| condition.plain()?.as_str()).unwrap_or(node.label());
        let text = format!("the last failure was {}: `{label}` {}", self.seconds_ago(last.time), last.what);
        Some(Because::new(text, &node.place))
    }

    pub fn seconds_ago(&self, time: f64) -> String {
        if time < self.now {
            format!("{} s ago", crate::expr::brief(&(self.now - time).into()))
        } else {
            "just now".into()
        }
    }
}
