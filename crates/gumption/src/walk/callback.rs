//! How a behaviour calls a script without knowing its language.

use super::Walk;
use crate::diagnostic::{Diagnostic, Place};
use crate::error::Result;
use crate::function::Function;
use crate::report::ExitReason;
use crate::value::{Agent, Value};

/// A function written in a script. It gets `self`, the walking agent, before the other arguments.
pub(crate) trait Script: Send + Sync {
    fn call(&self, walk: &mut Walk<'_>, arguments: Arguments<'_>) -> Result<Reply, Diagnostic>;
}

impl Function {
    pub fn of_script(script: impl Script + 'static, place: Option<Place>) -> Self {
        Self::new(Box::new(script) as Box<dyn Script>, place)
    }

    #[inline]
    pub(super) fn call(&self, walk: &mut Walk<'_>, arguments: Arguments<'_>) -> Result<Reply, Diagnostic> {
        self.code::<Box<dyn Script>>().expect("only `of_script` makes functions").call(walk, arguments)
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Arguments<'a> {
    None,
    Seconds(f64),
    Reason(ExitReason),
    Message { data: &'a Value, sender: Option<Agent> },
}

/// A function's first result.
pub(crate) enum Reply {
    Value(Value),
    /// `ai.RUNNING`
    Running,
    /// `ai.PASS`
    Pass,
}
