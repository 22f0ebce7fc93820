//! How a behaviour calls a script without knowing its language.

use std::sync::Arc;

use super::AgentContext;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::error::Result;
use crate::base::limits::Limits;
use crate::base::report::ExitReason;
use crate::base::value::{Agent, Value};
use crate::expr::{FunctionSource, Lowered};

/// Limits below these could stop even a function that is simple enough to be lowered.
const LEAST_STEPS: u64 = 10_000;
const LEAST_CALL_DEPTH: u32 = 4;

/// A function written in a script. It gets `self`, the updating agent, before the other arguments.
pub trait Script: Send + Sync {
    fn call(&self, cx: &mut AgentContext<'_>, arguments: Arguments<'_>) -> Result<Reply, Diagnostic>;

    /// What lowering needs, if the function may be simple enough.
    fn source(&self) -> Option<&FunctionSource>;

    /// Whether the source's outer values are still right and can no longer change, and no debugger is watching.
    fn matches_source(&self) -> bool;
}

/// A script's function, as definitions and behaviours hold it. Cloning one is cheap.
#[derive(Clone)]
pub struct Function {
    script: Arc<Located<dyn Script>>,
    /// For the keys of the one behaviour that holds this copy.
    lowered: Option<Arc<Lowered>>,
}

struct Located<Code: ?Sized> {
    place: Option<Place>,
    code: Code,
}

impl Function {
    pub fn of_script(code: impl Script + 'static, place: Option<Place>) -> Self {
        Self { script: Arc::new(Located { place, code }), lowered: None }
    }

    /// Where it is defined, unless it is built in.
    pub fn place(&self) -> Option<Place> {
        self.script.place.clone()
    }

    pub(crate) fn source(&self) -> Option<&FunctionSource> {
        self.script.code.source()
    }

    pub(crate) fn with_lowered(&self, lowered: Option<Lowered>) -> Self {
        Self { script: self.script.clone(), lowered: lowered.map(Arc::new) }
    }

    /// The lowered form, if it can stand for the script now.
    #[inline]
    pub(crate) fn lowered(&self, limits: &Limits) -> Option<&Lowered> {
        let has_room = || limits.steps_per_callback >= LEAST_STEPS && limits.call_depth >= LEAST_CALL_DEPTH;
        self.lowered.as_deref().filter(|_| has_room() && self.script.code.matches_source())
    }

    /// Whether it was lowered, but must run in the script after all. Watching its expression would then be wrong.
    pub(crate) fn has_stale_lowering(&self, limits: &Limits) -> bool {
        self.lowered.is_some() && self.lowered(limits).is_none()
    }

    #[inline]
    pub(super) fn call(&self, cx: &mut AgentContext<'_>, arguments: Arguments<'_>) -> Result<Reply, Diagnostic> {
        self.script.code.call(cx, arguments)
    }
}

#[derive(Clone, Copy)]
pub enum Arguments<'a> {
    None,
    Seconds(f64),
    Reason(ExitReason),
    Message { data: &'a Value, sender: Option<Agent> },
}

/// A function's first result.
pub enum Reply {
    Value(Value),
    /// `ai.RUNNING`
    Running,
    /// `ai.PASS`
    Pass,
}
