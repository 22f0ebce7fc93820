//! Notices an agent that keeps switching between two behaviours.

use super::AgentContext;
use crate::base::diagnostic::Diagnostic;
use crate::base::report::{Notice, ScriptError};
use crate::runtime::brain::NodeId;
use crate::runtime::state::RecentSwitches;

/// This many switches in a row, none more than so many seconds after the last, are a flicker.
const SWITCHES: u8 = 10;
const LONGEST_GAP: f32 = 0.25;

impl AgentContext<'_> {
    /// Notes that a changed condition or score is ending this behaviour.
    #[inline]
    pub fn note_switch(&mut self, id: NodeId) {
        let (now, switches) = (self.now as f32, self.block.sleep.switches(self.lane));
        let goes_on = now > switches.time && now - switches.time <= LONGEST_GAP && switches.left.contains(&id);
        let other = switches.left[usize::from(switches.left[0] == id && goes_on)];
        *switches =
            RecentSwitches { time: now, left: [id, other], in_a_row: if goes_on { switches.in_a_row + 1 } else { 1 } };
        if switches.in_a_row == SWITCHES {
            switches.in_a_row = 0;
            self.warn_of_flicker(id, other);
        }
    }

    #[cold]
    fn warn_of_flicker(&mut self, id: NodeId, other: NodeId) {
        // The pair is put in order, so that one flicker is always reported at one place.
        let pair = if self.brain.node(id).parent == self.brain.node(other).parent {
            [id.min(other), id.max(other)]
        } else {
            [id; 2]
        };
        let what = match pair.map(|id| self.label(id)) {
            [one, _] if pair[0] == pair[1] => format!("in and out of `{one}`"),
            [one, other] => format!("between `{one}` and `{other}`"),
        };
        let advice =
            "set the thresholds for starting and stopping apart, or add `inertia`, `margin`, `cooldown` or `commit`";
        let warning =
            Diagnostic::warning(format!("an agent flickers {what}; {advice}"), self.brain.node(pair[0]).place.clone());
        let warning = ScriptError::new(warning, Some(self.agent()), None);
        self.out.notices.push(Notice::Failed(warning.clone()));
        warning.merge_into(&mut self.out.warnings);
    }
}
