//! The world: agents, the tick, mail and waking, and the calls through which a game drives them.

mod access;
mod agents;
mod block;
mod claims;
mod host;
mod mail;
mod output;
mod population;
mod roster;
mod shared;
mod signals;
mod sleep;
mod state;
mod tick;
mod visit;
mod workers;

use std::sync::Arc;

pub(crate) use block::{Block, Counters, Extra, Pace, Stash};
pub(crate) use claims::Claims;
pub use host::HostCall;
pub(crate) use mail::{Letter, Mailbag};
pub(crate) use output::Output;
pub use output::{Command, CommandKind, LogLine, ScriptError, Ticket};
pub(crate) use population::{Breed, Population};
pub(crate) use roster::{Address, Roster, Seat};
pub(crate) use shared::Shared;
pub(crate) use sleep::{Evaluated, Sleep};
pub(crate) use state::State;
pub use workers::Workers;

use crate::limits::Limits;
use crate::save::{Call, Journal};
use crate::simd::Simd;

/// Deadlines are met within this many seconds, so that ten ticks of 0.1 make a second.
pub(crate) const SLACK: f64 = 1e-6;

#[inline(always)]
pub(crate) fn is_due(deadline: f64, now: f64) -> bool {
    deadline <= now + SLACK
}

/// The next number in 0..1 of a stream. A stream's whole state is how many it has given.
pub(crate) fn draw(seed: u64, stream: u64, draws: &mut u32) -> f64 {
    *draws = draws.wrapping_add(1);
    let position = (u128::from(stream) << 32) | u128::from(*draws);
    (xxhash_rust::xxh3::xxh3_64_with_seed(&position.to_le_bytes(), seed) >> 11) as f64 / (1u64 << 53) as f64
}

/// Agents and all their running state. The game writes inputs, calls [`World::tick`] and reads the commands.
pub struct World {
    pub(crate) state: State,
    pub(crate) out: Output,
    /// The script errors that the game has not drained, one for each place.
    pub(crate) errors: Vec<ScriptError>,
    pub(crate) workers: Option<Arc<dyn Workers>>,
    pub(crate) simd: Simd,
    pub(crate) sleeping: bool,
    pub(crate) ticking: bool,
    pub(crate) journal: Journal,
    /// Kept from tick to tick only so that a tick need not allocate.
    inbox: mail::Inbox,
    spare_outputs: Vec<Output>,
}

impl World {
    /// An empty world. The seed sets every agent's random stream.
    pub fn new(seed: u64) -> Self {
        Self {
            state: State::new(seed),
            out: Output::default(),
            errors: Vec::new(),
            workers: None,
            simd: Simd::best(),
            sleeping: true,
            ticking: false,
            journal: Journal::default(),
            inbox: mail::Inbox::default(),
            spare_outputs: Vec::new(),
        }
    }

    /// The seed that it was made with.
    pub fn seed(&self) -> u64 {
        self.state.seed
    }

    /// Seconds of game time so far.
    pub fn time(&self) -> f64 {
        self.state.time
    }

    /// Ticks so far.
    pub fn ticks(&self) -> u64 {
        self.state.ticks
    }

    /// The bounds on scripts and on searches.
    pub fn limits(&self) -> &Limits {
        &self.state.limits
    }

    /// Changes the bounds on scripts and on searches.
    pub fn set_limits(&mut self, limits: Limits) {
        self.state.limits = limits;
        self.note(self.journal.draft(|| Call::SetLimits(self.limits().clone().into()).alone()));
    }

    /// With `false`, every agent is walked on every tick and no vector code runs. That is slower and must give the
    /// same results, so it serves to rule the runtime out when hunting a fault. The default is `true`.
    pub fn set_sleeping(&mut self, sleeping: bool) {
        self.sleeping = sleeping;
        self.state.wake_all();
    }

    /// With `false`, vector code keeps to the instructions that every processor of the target has. The results are the
    /// same. The default is `true`: AVX2 or AVX-512 where the processor has it.
    pub fn set_wide_vectors(&mut self, wide: bool) {
        self.simd = if wide { Simd::best() } else { Simd::baseline() };
    }

    /// The next number in 0..1 of the world's own stream, which is saved with it.
    pub fn random(&mut self) -> f64 {
        self.note(self.journal.draft(|| Call::Random.alone()));
        draw(self.state.seed, 0, &mut self.state.draws)
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World")
            .field("ticks", &self.ticks())
            .field("agents", &self.agent_count())
            .finish_non_exhaustive()
    }
}
