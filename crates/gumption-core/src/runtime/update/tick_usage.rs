//! What each brain's callbacks have used in this tick, and what that leaves for the next one.

use crate::base::error::Result;
use crate::base::limits::Limits;

/// Runaways never cut a callback's steps below this, so that the ordinary callbacks of their brain go on.
const LEAST_STEPS: u64 = 1_000;

/// What ended a call early.
#[derive(Clone, Copy)]
pub enum Overrun {
    Steps,
    Memory,
    Time,
}

/// It lasts for one tick, so no save holds it. Between ticks nothing is counted.
#[derive(Clone, Default)]
pub struct TickUsage {
    is_ticking: bool,
    /// By population.
    brains: Vec<BrainUsage>,
}

#[derive(Clone, Copy, Default)]
struct BrainUsage {
    steps: u64,
    overruns: u32,
}

impl TickUsage {
    pub(crate) fn set_ticking(&mut self, is_ticking: bool) {
        self.is_ticking = is_ticking;
        self.brains.clear();
    }

    pub fn is_ticking(&self) -> bool {
        self.is_ticking
    }

    /// The steps that the next callback of this population may take, unless it may not begin.
    #[inline]
    pub fn allowance(&self, population: usize, limits: &Limits) -> Result<u64> {
        let (used, full) = (self.brains.get(population).copied().unwrap_or_default(), limits.steps_per_callback);
        if used.steps > limits.steps_per_tick {
            let problem =
                "this brain's other calls in the tick ran too long, or out of memory, so this one was not made";
            return Err(Limits::reached(problem, limits.steps_per_tick, "steps_per_tick"));
        }
        Ok(full.unbounded_shr(used.overruns).max(full.min(LEAST_STEPS)))
    }

    #[inline]
    pub fn charge(&mut self, population: usize, steps: u64, overrun: Option<Overrun>, limits: &Limits) {
        if !self.is_ticking {
            return;
        }
        if population >= self.brains.len() {
            self.brains.resize(population + 1, BrainUsage::default());
        }
        // Fewer steps would not make such calls cheap, so only a few of them fit in a tick. Where a call runs out of
        // memory can depend on the collector, so its own steps are left out.
        let cost = match overrun {
            None | Some(Overrun::Steps) => steps,
            Some(Overrun::Memory) => limits.steps_per_tick / 4 + 1,
            Some(Overrun::Time) => limits.steps_per_tick / 2 + 1,
        };
        let used = &mut self.brains[population];
        used.steps = used.steps.saturating_add(cost);
        used.overruns = used.overruns.saturating_add(overrun.is_some().into());
    }
}
