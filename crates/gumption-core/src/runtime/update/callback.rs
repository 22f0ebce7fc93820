//! How a behaviour calls a script without knowing its language.

use std::sync::Arc;

use super::AgentContext;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::error::Result;
use crate::base::report::ExitReason;
use crate::base::value::{Agent, Value};

/// A function written in a script. It gets `self`, the updating agent, before the other arguments.
pub trait Script: Send + Sync {
    fn call(&self, cx: &mut AgentContext<'_>, arguments: Arguments<'_>) -> Result<Reply, Diagnostic>;
}

/// A script's function, as definitions and behaviours hold it. Cloning one is cheap.
#[derive(Clone)]
pub struct Function(Arc<Located<dyn Script>>);

struct Located<Code: ?Sized> {
    place: Option<Place>,
    code: Code,
}

impl Function {
    pub fn of_script(code: impl Script + 'static, place: Option<Place>) -> Self {
        Self(Arc::new(Located { place, code }))
    }

    /// Where it is defined, unless it is built in.
    pub fn place(&self) -> Option<Place> {
        self.0.place.clone()
    }

    #[inline]
    pub(super) fn call(&self, cx: &mut AgentContext<'_>, arguments: Arguments<'_>) -> Result<Reply, Diagnostic> {
        self.0.code.call(cx, arguments)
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
