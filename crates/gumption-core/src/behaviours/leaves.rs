//! Bodies that choose nothing: plain behaviours, steps, checks and sets.

use crate::base::diagnostic::Place;
use crate::base::value::Value;
use crate::compile::CHILD;
use crate::compile::schema::{FieldType as T, Kind, field};
use crate::compile::{Builder, Spec};
use crate::expr::Assignment;
use crate::runtime::brain::{Def, LeadingMove, NodeId, Reading};
use crate::runtime::update::Function;
use crate::runtime::update::{AgentContext, Arguments, Mark, NodeLogic, Nothing, Reply, Status, Tree, TriggerPart};

const FUNCTION: T = T::Function("fun(self: gumption.Agent, dt: number): any");
const PLAIN: Kind = Kind::new(
    "behaviour",
    "A name, conditions and functions around one child.",
    "{ run = $ }",
    &[field("run", CHILD, "What it does.")],
);
const STEP: Kind =
    Kind::new("step", "A function. It succeeds unless it returns `false` or `ai.RUNNING`.", "function(self)\nend", &[]);

pub(super) const KINDS: &[Kind] = &[
    Kind { form: None, ..PLAIN }.compiled_by(plain),
    Kind { form: None, ..STEP }.with_items(&FUNCTION).compiled_by(step),
    Kind::new(
        "check",
        "Succeeds or fails at once.",
        "ai.check(true)",
        &[field("condition", T::Condition, "Must hold.")],
    )
    .positional()
    .compiled_by(check),
    Kind::new(
        "set",
        "Writes keys.",
        r#"ai.set("")"#,
        &[field("assignments", T::Either(&[T::Assignments, FUNCTION]), "Such as `a = 1; b += 2`.")],
    )
    .positional()
    .compiled_by(set),
];

struct Run(NodeId);

impl NodeLogic for Run {
    fn is_steady(&self) -> bool {
        true
    }

    fn update(&self, cx: &mut AgentContext<'_>, _: NodeId) -> Status {
        cx.run(self.0)
    }

    fn trigger(&self, tree: Tree<'_>, parts: &mut Vec<TriggerPart>) {
        tree.trigger(self.0, parts);
    }

    fn leading_move(&self, tree: Tree<'_>, _: NodeId) -> Option<LeadingMove> {
        tree.nodes[self.0.index()].leading_move
    }

    fn is_instant(&self, tree: Tree<'_>) -> bool {
        tree.is_instant(self.0)
    }
}

pub(crate) fn plain(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    if let Some(run) = spec.get("run").and_then(|run| builder.plain_child(&run)) {
        return Box::new(Run(run));
    }
    let role = builder.role();
    let is_final = role.state.is_some() && spec.table.get("final").is_some();
    let node = builder.node();
    Box::new(Nothing { stays: (role.stays && !is_final) || node.done.is_some() || node.on_update.is_some() })
}

struct FunctionStep(Function);

impl NodeLogic for FunctionStep {
    fn update(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Status {
        if !cx.once_a_tick(id, Mark::Updated) {
            return Status::Running;
        }
        match cx.call(id, &self.0, Arguments::Seconds(cx.dt)) {
            Some(Reply::Running) => Status::Running,
            Some(Reply::Value(Value::Boolean(false))) => cx.fail(id, "returned false"),
            Some(_) => Status::Success,
            None => cx.note_error(id),
        }
    }

    fn is_instant(&self, _: Tree<'_>) -> bool {
        true
    }
}

pub(crate) fn step(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    match builder.argument(spec, "a function").and_then(|entry| builder.as_function(&entry, "a step")) {
        Some(function) => Box::new(FunctionStep(function)),
        None => Nothing::after_mistake(),
    }
}

pub(super) struct Check(pub Reading);

impl NodeLogic for Check {
    fn is_steady(&self) -> bool {
        true
    }

    fn update(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Status {
        let holds = cx.holds(&self.0);
        if !holds {
            cx.because(|cx| cx.describe("a check failed: ", &self.0));
            cx.unmet = Some((id, "did not hold"));
        }
        Status::of(holds)
    }

    fn is_instant(&self, _: Tree<'_>) -> bool {
        true
    }
}

pub fn check(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    match builder.argument(spec, "a condition") {
        Some(entry) => Box::new(Check(builder.as_condition(&entry, "the condition"))),
        None => Nothing::after_mistake(),
    }
}

struct Set {
    assignments: Vec<Assignment>,
    place: Option<Place>,
}

impl NodeLogic for Set {
    fn update(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Status {
        match cx.assign(id, &self.assignments, &self.place) {
            true => Status::Success,
            false => cx.note_failure(id, "could not make its assignments"),
        }
    }

    fn is_instant(&self, _: Tree<'_>) -> bool {
        true
    }
}

pub(crate) fn set(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    let Some(entry) = builder.argument(spec, "assignments") else { return Nothing::after_mistake() };
    if let Def::Function(_) = entry.value {
        return step(builder, spec);
    }
    Box::new(Set { assignments: builder.assignments(&entry, "the assignments"), place: entry.place })
}
