//! The life cycle that all behaviours share, and one module for each way to choose.

mod actions;
mod backoff;
mod callback;
mod contest;
mod curve;
mod errand;
mod flicker;
mod layers;
mod leaves;
mod life;
mod machine;
mod messages;
mod methods;
mod planner;
mod reading;
mod selector;
mod tally;
mod tree;
mod utility;
mod walk;

use std::any::Any;

pub(crate) use backoff::Backoff;
pub(crate) use callback::{Arguments, Function, Reply, Script};
pub(crate) use contest::Contest;
pub(crate) use curve::CURVES;
pub(crate) use errand::Errand;
pub(crate) use flicker::Churn;
pub(crate) use leaves::Nothing;
pub(crate) use life::STATE_FAULTED;
pub(crate) use utility::Ballot;
pub(crate) use walk::{Reach, Walk};

use crate::brain::{Builder, Compiled, Form, Node, NodeId, Role, Spec};
use crate::diagnostic::Place;
use crate::space;

/// How an update went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Running,
    Success,
    Failure,
    /// Its gate was closed, or its `when` lapsed. The parent sees a failure, but holds no grudge.
    Closed,
}

impl Status {
    pub fn of(succeeded: bool) -> Self {
        if succeeded { Self::Success } else { Self::Failure }
    }
}

/// Why a behaviour exited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// It succeeded.
    Success,
    /// It failed.
    Failure,
    /// Something else ended it.
    Interrupted,
}

impl Reason {
    /// The word that `on_exit` gets.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Success => "success",
            Self::Failure => "failure",
            Self::Interrupted => "interrupted",
        }
    }
}

/// A sentence for people, and the line that it is about.
#[derive(Clone, Debug, Default)]
pub(crate) struct Because {
    pub text: String,
    pub place: Option<Place>,
}

impl Because {
    pub fn new(text: impl Into<String>, place: &Option<Place>) -> Self {
        Self { text: text.into(), place: place.clone() }
    }
}

/// What a behaviour does while it runs. It is shared by all agents: their state is in the walk's slots and stashes.
///
/// An update that changes nothing must do the same again until a condition that it read changes or a time that it
/// asked for comes. That is what lets the agent sleep; anything else must call [`Walk::poll`].
pub(crate) trait Body: Any + Send + Sync {
    /// The body may also be updated without this, when it begins again.
    fn enter(&self, _walk: &mut Walk<'_>, _id: NodeId) {}

    fn update(&self, walk: &mut Walk<'_>, id: NodeId) -> Status;

    /// Called before running children are interrupted. It may come twice, the second time with the slots cleared.
    fn leave(&self, _walk: &mut Walk<'_>, _id: NodeId, _reason: Reason) {}

    /// The conditions, besides the gate, on which it takes over in a selector.
    fn trigger(&self, _nodes: &[Node], _parts: &mut Vec<selector::TriggerPart>) {}

    /// Whether it is nothing, a step, a check or a set, which an action list does not let block by default.
    fn is_instant(&self, _nodes: &[Node]) -> bool {
        false
    }

    /// Promises that an update in which it enters or exits children leaves every watch and deadline that the next
    /// update would. Such a change then does not keep the agent awake, which halves its cost.
    fn is_steady(&self) -> bool {
        false
    }

    /// Why this child is not running while the body is. `None` leaves it to the child's gate and backoff.
    fn why_not(&self, _walk: &mut Walk<'_>, _id: NodeId, _child: NodeId) -> Option<Because> {
        None
    }

    /// The scores by which it chooses, if it does.
    fn ballot(&self) -> Option<&Ballot> {
        None
    }

    /// The steps left of its plan, the running one first, if it plans.
    fn plan(&self, _walk: &mut Walk<'_>, _id: NodeId) -> Option<Vec<NodeId>> {
        None
    }

    /// A child with `commit` that is under way without running itself, as a goal is during its plan.
    fn committed_child(&self, _walk: &Walk<'_>, _id: NodeId) -> Option<NodeId> {
        None
    }
}

impl Compiled {
    /// The node's body, if it is of this kind.
    pub fn body_as<T: Body>(&self, id: NodeId) -> Option<&T> {
        (&*self.node(id).body as &dyn Any).downcast_ref()
    }
}

/// One of `ai`'s choosers or leaves.
pub(crate) struct Kind {
    pub name: &'static str,
    pub form: Form,
    compile: fn(&mut Builder, &mut Spec) -> Box<dyn Body>,
}

const fn kind(name: &'static str, form: Form, compile: fn(&mut Builder, &mut Spec) -> Box<dyn Body>) -> Kind {
    Kind { name, form, compile }
}

pub(crate) const KINDS: &[Kind] = &[
    kind("actions", Form::Table, actions::compile),
    kind("layers", Form::Table, layers::compile),
    kind("machine", Form::Table, machine::compile),
    kind("planner", Form::Table, planner::compile),
    kind("selector", Form::Table, selector::compile),
    kind("utility", Form::Table, utility::compile),
    kind("sequence", Form::Table, tree::sequence),
    kind("parallel", Form::Table, tree::parallel),
    kind("loop", Form::Table, tree::repeat),
    kind("retry", Form::Table, tree::retry),
    kind("random", Form::Table, tree::random),
    kind("round_robin", Form::Table, tree::round_robin),
    kind("invert", Form::Arguments, tree::invert),
    kind("optional", Form::Arguments, tree::optional),
    kind("check", Form::Arguments, leaves::check),
    kind("set", Form::Arguments, leaves::set),
    kind("wait", Form::Arguments, leaves::wait),
    kind("act", Form::Arguments, errand::act),
    kind("move_to", Form::Arguments, space::move_to),
    kind("look_at", Form::Arguments, space::look_at),
    kind("seek", Form::Table, space::seek),
    kind("use_up", Form::Arguments, space::use_up),
];

/// The kind of a table that this constructor made, if that is a behaviour.
pub(crate) fn kind_named(constructor: Option<&str>) -> Option<&'static str> {
    match constructor {
        None => Some("behaviour"),
        Some("step") => Some("step"),
        Some(name) => KINDS.iter().map(|kind| kind.name).find(|known| *known == name),
    }
}

pub(crate) fn compile_body(builder: &mut Builder, spec: &mut Spec, role: &Role) -> Box<dyn Body> {
    let name = builder.node().kind;
    match KINDS.iter().find(|kind| kind.name == name) {
        Some(kind) => (kind.compile)(builder, spec),
        None if name == "step" => leaves::step(builder, spec),
        None => leaves::plain(builder, spec, role),
    }
}

/// Where a field that only some choosers read belongs, for the message when it is written elsewhere.
pub(crate) fn chooser_of_field(field: &str) -> Option<&'static str> {
    Some(match field {
        "transitions" | "final" => "a state of `ai.machine`",
        "urgency" => "a layer of `ai.layers`",
        "blocking" => "an item of `ai.actions`",
        "considerations" | "each" => "an option of `ai.utility` or a goal of `ai.planner`",
        "pre" | "post" | "expect" | "methods" => "a task or a goal of `ai.planner`",
        "cost" => "a task of `ai.planner`",
        _ => return None,
    })
}
