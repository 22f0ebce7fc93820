//! The world: the tick, and the calls through which a game drives it.

mod access;
mod agents;
mod inbox;
mod input;
mod journal;
pub mod migrate;
mod parallel;
mod signals;
mod space;
mod tick;
mod visit;

use std::sync::Arc;

pub use input::Call;
pub use input::Input;
pub use input::SceneCall;
pub use input::SceneScript;
pub use journal::InputSink;
pub use space::Sound;

use crate::base::error::Result;
use crate::base::limits::Limits;
use crate::base::simd::Simd;
use crate::base::workers::{Workers, own_pool};
use crate::runtime::state::{State, draw};
use crate::runtime::update::Output;
use inbox::Inbox;
use journal::Journal;

/// Agents and all their running state. The game writes inputs, calls [`World::tick`] and reads the commands.
pub struct World {
    #[doc(hidden)]
    pub state: State,
    #[doc(hidden)]
    pub out: Output,
    pub(crate) workers: Option<Arc<dyn Workers>>,
    pub(crate) simd: Simd,
    pub(crate) sleeping: bool,
    pub(crate) ticking: bool,
    #[doc(hidden)]
    pub journal: Journal,
    /// Kept from tick to tick only so that a tick need not allocate.
    inbox: Inbox,
    spare_outputs: Vec<Output>,
}

impl World {
    /// An empty world. The seed sets every agent's random stream.
    pub fn new(seed: u64) -> Self {
        Self {
            state: State::new(seed),
            out: Output::default(),
            workers: None,
            simd: Simd::best(),
            sleeping: true,
            ticking: false,
            journal: Journal::default(),
            inbox: Inbox::default(),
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
        self.note(self.journal.draft(|| Call::SetLimits { limits: self.limits().by_name() }.alone()));
    }

    /// Uses this many threads, the caller's included, for brains that touch only their own memory and for searches.
    /// The results are the same with any number. The default is 1.
    pub fn set_threads(&mut self, threads: usize) -> Result<()> {
        self.workers = own_pool(threads)?;
        Ok(())
    }

    /// Uses the game's own pool in place of [`World::set_threads`].
    pub fn set_workers(&mut self, workers: Arc<dyn Workers>) {
        self.workers = Some(workers);
    }

    /// With `false`, every agent is updated on every tick and no vector code runs. That is slower and must give the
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
