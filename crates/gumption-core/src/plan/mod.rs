//! Plan search over conditions and assignments. It knows nothing of behaviours.
//!
//! A [`Domain`] is compiled once. It splits every condition into facts, and works back from each goal to a
//! `Chain`: the tasks that can matter to it, over states packed into words. A [`PlanSearch`] takes methods apart depth
//! first and finds each chain by A*. It can stop after any expansion, and depends on nothing but its [`Start`].

mod bits;
mod chain;
mod change;
mod cheapest;
mod check;
mod domain;
mod estimate;
mod imagine;
mod obstacle;
mod search;
mod states;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use domain::Domain;
pub use imagine::Start;
pub use obstacle::Obstacle;
pub use search::PlanSearch;

use crate::expr::{Assignment, Expr, Formula};

/// The longest plan, not counting its goal.
pub(crate) const MOST_STEPS: usize = 256;
/// The most entries in a plan, counting those that only open, close or check.
pub(crate) const MOST_ENTRIES: usize = 32 * MOST_STEPS;

/// The open and closed lists of a half-done search, which can be rebuilt by doing it again.
pub struct PausedSearch {
    pub domain: Arc<Domain>,
    pub search: Box<PlanSearch>,
}

/// A task or a goal as its author wrote it.
pub struct Task {
    pub pre: Option<Formula>,
    /// Everything that is assumed once it has succeeded, in order.
    pub effects: Vec<Assignment>,
    pub cost: Expr,
    pub methods: Vec<Method>,
    /// Whether it has work of its own, which for a compound task follows that of its method.
    pub acts: bool,
}

pub struct Method {
    pub pre: Option<Formula>,
    pub parts: Vec<MethodPart>,
}

pub enum MethodPart {
    Task(usize),
    Achieve(Formula),
}

/// One entry of a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlanStep {
    pub task: usize,
    pub kind: StepKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    /// The task runs. For a compound task this closes what `Open` began.
    Run,
    /// A method begins: its condition and its task's must hold.
    Open { method: u32 },
    /// The chain for an `achieve` is over: its condition must hold.
    Reached { method: u32, part: u32 },
}

/// Why a search ended without a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlanFailure {
    /// It is proven that none exists.
    NoPlan,
    TooManyExpansions,
    TooLong,
    TooManyStates,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlanProgress {
    Searching,
    Found,
    Failed(PlanFailure),
}

impl Task {
    pub fn is_compound(&self) -> bool {
        !self.methods.is_empty()
    }
}
