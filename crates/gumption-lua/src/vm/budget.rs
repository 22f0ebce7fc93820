//! What the limits allow one call, and what to say when it has used that up.

use gumption_core::base::error::Error;
use gumption_core::base::limits::Limits;
use gumption_luau::{Budget, Limit};

use crate::store::Store;

/// One callback may hold this fraction of `lua_memory`. What else is in the heap depends on when the collector last
/// ran, so only a share of its own stops a runaway callback at the same point on every run.
const CALLBACK_SHARE: usize = 8;
/// Loading may allocate this many bytes for each step that it is allowed.
const BYTES_PER_LOAD_STEP: u64 = 16;

#[derive(Clone, Copy, Default)]
pub(super) struct Bounds {
    steps: u64,
    depth: u32,
    is_callback: bool,
}

impl Bounds {
    #[inline]
    pub fn of_callback(limits: &Limits) -> Self {
        Self { steps: limits.steps_per_callback, depth: limits.call_depth, is_callback: true }
    }

    /// Also for a test, a scene's function or an exported one.
    pub fn of_load(limits: &Limits) -> Self {
        Self { steps: limits.steps_per_load, depth: limits.call_depth, is_callback: false }
    }

    #[inline]
    pub fn budget(self, store: &Store) -> Budget {
        let (Self { steps, depth, is_callback }, heap) = (self, store.limits.lua_memory);
        let allocation = if is_callback { 0 } else { steps.saturating_mul(BYTES_PER_LOAD_STEP) }.max(heap as u64);
        Budget {
            steps,
            depth,
            heap,
            share: is_callback.then_some(heap / CALLBACK_SHARE),
            allocation,
            ..Budget::UNLIMITED
        }
    }

    #[cold]
    pub fn complaint(self, limit: Limit, store: &Store) -> Error {
        let memory = |what| Limits::reached(what, store.limits.lua_memory, "lua_memory");
        let field = if self.is_callback { "steps_per_callback" } else { "steps_per_load" };
        match limit {
            Limit::Steps | Limit::Time => {
                Limits::reached("the script ran too long; is there an endless loop?", self.steps, field)
            }
            Limit::Depth => {
                Limits::reached("calls are nested too deeply; is there an endless recursion?", self.depth, "call_depth")
            }
            Limit::Heap => memory("the scripts are out of memory"),
            Limit::Share => memory("the function took more than an eighth of the scripts' memory"),
            Limit::Allocation if self.is_callback => {
                memory("the function allocated too much; to build a long string, use `table.concat`")
            }
            Limit::Allocation => Limits::reached("the script allocated too much", self.steps, field),
        }
    }
}
