//! Starts and ends a profile.

use crate::runtime::update::{BrainProfile, Profiler};
use crate::world::World;

impl World {
    /// Starts a profile, with a clock that gives seconds. Meanwhile agents run on one thread, and slower.
    pub fn start_profile(&mut self, clock: impl Fn() -> f64 + Send + Sync + 'static) {
        self.out.profiler = Some(Box::new(Profiler::new(Box::new(clock))));
    }

    /// Ends the profile and gives it, brain by brain.
    pub fn finish_profile(&mut self) -> Vec<BrainProfile> {
        self.out.profiler.take().map_or_else(Vec::new, |profiler| profiler.brains)
    }
}
