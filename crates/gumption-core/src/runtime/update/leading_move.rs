//! A behaviour that begins with a move or a seek interrupts nothing while that has nowhere to go.

use super::{AgentContext, Asking, Because};
use crate::runtime::brain::NodeId;

impl AgentContext<'_> {
    #[inline]
    fn leading_lack(&mut self, id: NodeId, asking: Asking) -> Option<(NodeId, &'static str)> {
        let leaf = self.brain.node(id).leading_move?.leaf;
        Some((leaf, self.logic(leaf).lack(self, leaf, asking)?))
    }

    /// Whether it has been found to have nowhere to go. The agent will wake when that changes.
    #[inline]
    pub fn waits_to_move(&mut self, id: NodeId) -> bool {
        self.leading_lack(id, Asking::WhetherWaiting).is_some()
    }

    /// The last thing to ask before interrupting for this behaviour. If it may not, it waits.
    #[inline]
    pub fn may_take_over(&mut self, id: NodeId) -> bool {
        self.leading_lack(id, Asking::ToTakeOverOrWait).is_none()
    }

    /// The opposite, for a chooser that will ask again by itself.
    pub fn has_nowhere_to_go(&mut self, id: NodeId) -> bool {
        self.leading_lack(id, Asking::ToTakeOver).is_some()
    }

    pub fn why_waiting_to_move(&mut self, id: NodeId) -> Option<Because> {
        self.leading_lack(id, Asking::WhetherWaiting).map(|(leaf, lack)| self.about(leaf, lack))
    }
}
