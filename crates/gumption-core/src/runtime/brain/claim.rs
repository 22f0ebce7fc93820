//! A behaviour's `claim`, a brain's `slots`, and the `reserve` of a pick.

use super::{NodeId, Reading, Slot};
use crate::base::memory::Column;
use crate::base::value::{Text, Vector};

pub struct Claim {
    pub key: Reading,
    pub column: Column,
    /// The agent that is held.
    pub held: Slot,
    /// A [`ClaimEnd`], once the behaviour has to end.
    pub end: Slot,
    /// Without this it holds the whole agent.
    pub slot: Option<SlotClaim>,
    /// A [`KeySource`], which outlasts the behaviour.
    pub source: Column,
    /// The seeks inside it that write the key. With any, what the key held before says nothing of what will be found.
    pub seeks: Vec<NodeId>,
}

impl Claim {
    pub fn slot_name(&self) -> Option<&Text> {
        self.slot.as_ref().map(|slot| &slot.name)
    }
}

pub struct SlotClaim {
    pub name: Text,
    /// Which of those of its name is held, from 1.
    pub number: Slot,
    /// The agent in whose queue it last stood, and the condition that the key still names that one.
    pub awaited: Column,
    pub is_awaited: Reading,
}

/// The slots of one name.
pub struct OfferedSlots {
    pub name: Text,
    pub count: usize,
    /// One for each, or none.
    pub offsets: Vec<Vector>,
}

/// What a pick has reserved.
#[derive(Clone, Copy)]
pub struct Reservation {
    /// A position or an agent.
    pub place: Column,
    /// 0 while nothing is reserved.
    pub radius: Column,
    /// The behaviour whose exit ends it.
    pub holder: NodeId,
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
