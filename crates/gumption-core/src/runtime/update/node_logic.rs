//! What a chooser or a leaf provides to the life cycle.

use std::any::Any;

use super::{AgentContext, Tree};
use crate::base::diagnostic::Place;
use crate::base::report::ExitReason;
use crate::base::value::{Agent, Value};
use crate::runtime::brain::{LeadingMove, NodeId, Reading};

/// How an update went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Running,
    Success,
    Failure,
    /// Its gate was closed, or its `when` lapsed. The parent sees a failure, but starts no backoff.
    Closed,
}

impl Status {
    pub fn of(succeeded: bool) -> Self {
        if succeeded { Self::Success } else { Self::Failure }
    }
}

/// A sentence for people, and the line that it is about.
#[derive(Clone, Debug, Default)]
pub struct Because {
    pub text: String,
    pub place: Option<Place>,
}

impl Because {
    pub fn new(text: impl Into<String>, place: &Option<Place>) -> Self {
        Self { text: text.into(), place: place.clone() }
    }
}

/// What a behaviour does while it runs. It is shared by all agents: their state is in the update's slots and stashes.
///
/// An update that changes nothing must do the same again until a condition that it read changes or a time that it
/// asked for comes. That is what lets the agent sleep; anything else must call [`AgentContext::poll`].
///
/// It may be updated several times in a tick. What must not happen twice asks [`AgentContext::once_a_tick`].
pub trait NodeLogic: Any + Send + Sync {
    /// The body may also be updated without this, when it begins again.
    fn enter(&self, _cx: &mut AgentContext<'_>, _id: NodeId) {}

    fn update(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Status;

    /// Called before running children are interrupted. It may come twice, the second time with the slots cleared.
    fn leave(&self, _cx: &mut AgentContext<'_>, _id: NodeId, _reason: ExitReason) {}

    /// A message has climbed up to it.
    fn hear(&self, _cx: &mut AgentContext<'_>, _id: NodeId, _name: &str, _data: &Value, _sender: Option<Agent>) {}

    /// Whether it can go on from these words of a stash, which other code may have left.
    fn can_go_on(&self, _words: &[u64]) -> bool {
        true
    }

    /// What it waits for, as the rest of a sentence about it, if it is a wait that does not speak for itself.
    fn awaited(&self, _cx: &mut AgentContext<'_>, _id: NodeId) -> Option<Because> {
        None
    }

    /// The conditions, besides the gate, on which it takes over in a selector.
    fn trigger(&self, _tree: Tree<'_>, _parts: &mut Vec<TriggerPart>) {}

    /// The move or the seek that it begins with, and fails without.
    fn leading_move(&self, _tree: Tree<'_>, _id: NodeId) -> Option<LeadingMove> {
        None
    }

    /// Why this move or seek, which is not running, has nowhere to go, as the rest of a sentence about it.
    fn lack(&self, _cx: &mut AgentContext<'_>, _id: NodeId, _asking: Asking) -> Option<&'static str> {
        None
    }

    /// Whether it is nothing, a step, a check or a set, which an action list does not let block by default.
    fn is_instant(&self, _tree: Tree<'_>) -> bool {
        false
    }

    /// Promises that an update in which it enters or exits children leaves every watch and deadline that the next
    /// update would. Such a change then does not keep the agent awake, which halves its cost.
    fn is_steady(&self) -> bool {
        false
    }

    /// Whether it waits for a later stage of the tick, so that an update that leaves it running is the tick's last.
    fn waits_for_next_tick(&self) -> bool {
        false
    }

    /// Why this child is not running while the body is. `None` leaves it to the child's gate and backoff.
    fn why_not(&self, _cx: &mut AgentContext<'_>, _id: NodeId, _child: NodeId) -> Option<Because> {
        None
    }

    /// The steps left of its plan, the running one first, if it plans.
    fn plan(&self, _cx: &mut AgentContext<'_>, _id: NodeId) -> Option<Vec<NodeId>> {
        None
    }

    /// A child with `commit` that is under way without running itself, as a goal is during its plan.
    fn committed_child(&self, _cx: &AgentContext<'_>, _id: NodeId) -> Option<NodeId> {
        None
    }
}

/// One of the things that must all hold for a child to take over.
pub enum TriggerPart {
    Gate(NodeId),
    Check(Box<Reading>),
}

/// How much [`NodeLogic::lack`] finds out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Asking {
    /// Only what is known already. It changes nothing.
    WhetherWaiting,
    /// It looks, and if there is somewhere to go, the leaf must begin in this update.
    ToTakeOver,
    /// The same, and if there is not, the leaf waits until there is.
    ToTakeOverOrWait,
}

/// The body of a behaviour without `run`.
pub(crate) struct Nothing {
    pub stays: bool,
}

impl Nothing {
    /// Stands in for a body whose mistake has been reported, so that compiling can go on.
    pub fn after_mistake() -> Box<dyn NodeLogic> {
        Box::new(Self { stays: false })
    }
}

impl NodeLogic for Nothing {
    fn is_steady(&self) -> bool {
        true
    }

    fn update(&self, _: &mut AgentContext<'_>, _: NodeId) -> Status {
        if self.stays { Status::Running } else { Status::Success }
    }

    fn is_instant(&self, _: Tree<'_>) -> bool {
        true
    }
}
