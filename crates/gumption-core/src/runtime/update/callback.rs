//! How a behaviour calls a script without knowing its language.

use std::sync::Arc;

use super::AgentContext;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::error::Result;
use crate::base::limits::Limits;
use crate::base::memory::Column;
use crate::base::report::ExitReason;
use crate::base::value::{Agent, Table, Text, Value};
use crate::expr::{FunctionSource, Lowered};
use crate::runtime::brain::Program;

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

    /// Itself, if it is the function of an `ai.script`.
    fn as_resumable(&self) -> Option<&dyn Resumable> {
        None
    }
}

/// The function of an `ai.script`, with all that it may run.
pub trait Resumable {
    fn program(&self) -> &Program;

    /// Goes on from the frames in the stash of `cx.node`, or begins if there are none, and leaves the new frames there.
    /// `results` are those of the wait that has ended, and `tables` is the column for the locals that are tables.
    fn resume(&self, cx: &mut AgentContext<'_>, tables: Column, results: &[Value]) -> Result<WaitRequest, Diagnostic>;
}

/// What a script asks for when it stops.
pub enum WaitRequest {
    End {
        succeeded: bool,
    },
    Time(Option<f64>),
    /// Its condition is the literal of its site.
    Condition {
        timeout: Option<f64>,
    },
    /// Its condition is a function, which has just been called. A resumption without results calls it again.
    Function {
        holds: bool,
        timeout: Option<f64>,
    },
    Message {
        name: Text,
        timeout: Option<f64>,
    },
    Act {
        name: Text,
        arguments: Table,
    },
    /// One of [`WaitKind::LEAVES`](crate::runtime::brain::WaitKind::LEAVES).
    Leaf {
        kind: &'static str,
        place: Value,
        options: Table,
    },
    /// The child with this key.
    Behaviour(Text),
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

    #[inline]
    pub(crate) fn as_resumable(&self) -> Option<&dyn Resumable> {
        self.script.code.as_resumable()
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
    Candidate(&'a Value),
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
