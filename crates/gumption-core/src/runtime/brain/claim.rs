//! A behaviour's `claim`.

use super::{NodeId, Reading, Slot};
use crate::base::memory::Column;

pub struct Claim {
    pub key: Reading,
    pub column: Column,
    /// The agent that is held.
    pub held: Slot,
    /// A [`ClaimEnd`], once the behaviour has to end.
    pub end: Slot,
    /// A [`KeySource`], which outlasts the behaviour.
    pub source: Column,
    /// The seeks inside it that write the key. With any, what the key held before says nothing of what will be found.
    pub seeks: Vec<NodeId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ClaimEnd {
    /// The key came to name an agent that another holds.
    Refused = 1,
    /// The held agent was removed.
    Removed = 2,
}

/// Where the key's agents come from, which says whether the gate is open while the key is nil.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KeySource {
    Given = 0,
    /// The last that it was given was removed while somebody held it, so there is nothing to start on.
    Removed = 1,
    /// The behaviour has written the key itself, and can do so again.
    Chosen = 2,
}
