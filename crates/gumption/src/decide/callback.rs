//! How a behaviour calls a script without knowing its language.

use std::sync::Arc;

use super::{Reason, Walk};
use crate::diagnostic::{Diagnostic, Place};
use crate::value::{Agent, Value};

pub(crate) type Function = Arc<dyn Script>;

/// A function written in a script. It gets `self`, the walking agent, before the other arguments.
pub(crate) trait Script: Send + Sync {
    fn call(&self, walk: &mut Walk<'_>, arguments: Arguments<'_>) -> Result<Reply, Diagnostic>;

    /// Where the function is defined.
    fn place(&self) -> Option<Place>;
}

#[derive(Clone, Copy)]
pub(crate) enum Arguments<'a> {
    None,
    Seconds(f64),
    Reason(Reason),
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
