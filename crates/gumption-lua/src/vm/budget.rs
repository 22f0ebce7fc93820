//! What the limits allow one call, and what to say when it has used that up.

use std::time::Duration;

use gumption_core::base::error::Error;
use gumption_core::base::limits::Limits;
use gumption_core::runtime::update::Overrun;
use gumption_luau::{Budget, Limit};

use crate::store::Store;

/// One callback may hold this fraction of `lua_memory`. What else is in the heap depends on when the collector last
/// ran, so only a share of its own stops a runaway callback at the same point on every run.
const CALLBACK_SHARE: usize = 8;
/// Loading may allocate this many bytes for each step that it is allowed.
const BYTES_PER_LOAD_STEP: u64 = 16;
/// A call that holds up no tick gets this many times `milliseconds_per_call`, and more with each step, so that a long
/// load is not stopped for running on a slow machine.
const PATIENCE: u32 = 10;
const TIME_PER_PATIENT_STEP: Duration = Duration::from_micros(1);

#[derive(Clone, Copy, Default)]
pub(super) struct Bounds {
    /// The limit on steps, and what this call gets of it.
    full_steps: u64,
    steps: u64,
    depth: u32,
    milliseconds: u32,
    is_callback: bool,
    is_patient: bool,
    /// Whether the clock may stop it.
    is_timed: bool,
    /// The clock stopped it just after `steps` when it was recorded.
    was_stopped: bool,
}

impl Bounds {
    #[inline]
    pub fn of_callback(limits: &Limits, steps: u64) -> Self {
        Self { full_steps: limits.steps_per_callback, steps, is_callback: true, ..Self::of_scene(limits, true) }
    }

    #[inline]
    pub fn of_scene(limits: &Limits, is_in_tick: bool) -> Self {
        Self {
            full_steps: limits.steps_per_load,
            steps: limits.steps_per_load,
            depth: limits.call_depth,
            milliseconds: limits.milliseconds_per_call,
            is_callback: false,
            is_patient: !is_in_tick,
            is_timed: limits.milliseconds_per_call > 0,
            was_stopped: false,
        }
    }

    /// Also for a test or an exported function.
    pub fn of_load(limits: &Limits) -> Self {
        Self::of_scene(limits, false)
    }

    /// In a replay no clock runs, and the call stops at this step if it did so when it was recorded.
    #[inline]
    pub fn follow_recording(&mut self, stop: Option<u64>) {
        self.is_timed = false;
        if let Some(step) = stop.filter(|step| (1..=self.steps).contains(step)) {
            (self.steps, self.was_stopped) = (step - 1, true);
        }
    }

    #[inline]
    pub fn budget(self, store: &Store) -> Budget {
        let (Self { steps, depth, is_callback, is_patient, .. }, heap) = (self, store.limits.lua_memory);
        let allocation = if is_callback { 0 } else { self.full_steps.saturating_mul(BYTES_PER_LOAD_STEP) };
        let milliseconds = u64::from(self.milliseconds) * u64::from(if is_patient { PATIENCE } else { 1 });
        Budget {
            steps,
            depth,
            heap,
            share: is_callback.then_some(heap / CALLBACK_SHARE),
            allocation: allocation.max(heap as u64),
            time: (self.is_timed && !store.calls.is_debugged.get()).then(|| Duration::from_millis(milliseconds)),
            time_per_step: if is_patient { TIME_PER_PATIENT_STEP } else { Duration::ZERO },
        }
    }

    #[cold]
    pub fn overrun(self, limit: Limit) -> Overrun {
        match limit {
            Limit::Steps | Limit::Depth if !self.was_stopped => Overrun::Steps,
            Limit::Steps | Limit::Depth | Limit::Time => Overrun::Time,
            Limit::Heap | Limit::Share | Limit::Allocation => Overrun::Memory,
        }
    }

    #[cold]
    pub fn complaint(self, limit: Limit, store: &Store) -> Error {
        let memory = |what| Limits::reached(what, store.limits.lua_memory, "lua_memory");
        let field = if self.is_callback { "steps_per_callback" } else { "steps_per_load" };
        match limit {
            Limit::Steps if self.was_stopped => self.complaint(Limit::Time, store),
            Limit::Steps if self.steps < self.full_steps => {
                let problem = format!(
                    "the script ran too long: it got only {} steps, because earlier calls of this brain in the tick ran out",
                    self.steps
                );
                Limits::reached(&problem, self.full_steps, field)
            }
            Limit::Steps => Limits::reached("the script ran too long; is there an endless loop?", self.steps, field),
            Limit::Time => {
                Limits::reached("the script took too long by the clock", self.milliseconds, "milliseconds_per_call")
            }
            Limit::Depth => {
                Limits::reached("calls are nested too deeply; is there an endless recursion?", self.depth, "call_depth")
            }
            Limit::Heap => memory("the scripts are out of memory"),
            Limit::Share => memory("the function took more than an eighth of the scripts' memory"),
            Limit::Allocation if self.is_callback => {
                memory("the function allocated too much; to build a long string, use `table.concat`")
            }
            Limit::Allocation => Limits::reached("the script allocated too much", self.full_steps, field),
        }
    }
}
