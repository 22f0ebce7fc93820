//! What agents ask of the game.

use std::sync::Arc;

use crate::base::value::{Agent, Value};

/// Names one `start` command until the game finishes it or is told to cancel it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticket(u64);

impl Ticket {
    const INDEX_BITS: u32 = 24;
    /// With the entry, a serial number fills the 53 bits that a Lua number holds exactly.
    pub(crate) const SERIALS: u32 = 1 << 29;

    #[doc(hidden)]
    pub fn new(agent: Agent, serial: u32) -> Self {
        Self((u64::from(serial) << Self::INDEX_BITS) | (u64::from(agent.index()) + 1))
    }

    pub(crate) fn index(self) -> u32 {
        ((self.0 % (1 << Self::INDEX_BITS)) as u32).wrapping_sub(1)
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
