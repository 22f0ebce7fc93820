//! Handles to agents.

use std::fmt;
use std::num::NonZeroU64;

use serde::{Deserialize, Serialize};

/// A handle to an agent. It is safe to keep after the agent is gone: no later agent gets the same handle.
///
/// With serde it is the number that [`Agent::to_bits`] gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Agent(NonZeroU64);

impl Agent {
    #[doc(hidden)]
    pub const fn new(index: u32, generation: u32) -> Self {
        Self(NonZeroU64::MIN.saturating_add(((generation as u64) << 32) | index as u64))
    }

    /// The agent's index in the agent table.
    pub(crate) fn index(self) -> u32 {
        (self.0.get() as u32).wrapping_sub(1)
    }

    /// A number in 0..1 by which periodic work is spread over the ticks. Multiples of the golden ratio fall evenly
    /// however many there are.
    pub(crate) fn phase(self) -> f64 {
        // `fract` is a call into the C library on baseline x86-64.
        let turns = f64::from(self.index()) * 0.618_033_988_749_894_9;
        turns - turns as i64 as f64
    }

    pub(crate) fn generation(self) -> u32 {
        (self.0.get() >> 32) as u32
    }

    /// The handle as a number that is never 0.
    pub fn to_bits(self) -> u64 {
        self.0.get()
    }

    /// The handle that [`Agent::to_bits`] gave, or `None` for 0.
    pub fn from_bits(bits: u64) -> Option<Self> {
        NonZeroU64::new(bits).map(Self)
    }
}

impl fmt::Display for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.generation() {
            0 => write!(f, "#{}", self.0),
            generation => write!(f, "#{}v{generation}", self.0.get() as u32),
        }
    }
}

/// Reads what `Display` writes, such as `#12` or `#12v3`.
impl std::str::FromStr for Agent {
    type Err = ParseAgentError;

    fn from_str(text: &str) -> Result<Self, ParseAgentError> {
        let parts = text.strip_prefix('#').map(|rest| rest.split_once('v').unwrap_or((rest, "0")));
        let agent = parts.and_then(|(index, generation)| {
            Some(Self::new(index.parse::<u32>().ok()?.checked_sub(1)?, generation.parse().ok()?))
        });
        agent.ok_or_else(|| ParseAgentError(text.into()))
    }
}

/// The text is not a handle as [`Agent`]'s `Display` writes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseAgentError(String);

impl fmt::Display for ParseAgentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` is not an agent; one is written like `#12`", self.0)
    }
}

impl std::error::Error for ParseAgentError {}
