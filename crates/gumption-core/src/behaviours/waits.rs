//! The leaves that wait for a time, a message or a condition.

use crate::base::value::{Agent, Text, Value};
use crate::compile::schema::{FieldType as T, Kind, field};
use crate::compile::{Builder, Spec};
use crate::runtime::brain::{Holds, NodeId, Reading, Slot};
use crate::runtime::update::{AgentContext, Because, NodeLogic, Nothing, Status};

pub(super) const KINDS: &[Kind] = &[
    Kind::new(
        "wait",
        "Succeeds after a time.",
        "ai.wait(1)",
        &[field("seconds", T::Amount, "How long; by default for ever.")],
    )
    .positional()
    .compiled_by(wait),
    Kind::new(
        "wait_for",
        "Succeeds when a message comes.",
        r#"ai.wait_for("go")"#,
        &[field("message", T::Text, "Its name.")],
    )
    .positional()
    .compiled_by(wait_for),
    Kind::new(
        "wait_until",
        "Succeeds when a condition holds.",
        "ai.wait_until(true)",
        &[field("condition", T::Condition, "What to wait for.")],
    )
    .positional()
    .compiled_by(wait_until),
];

struct Wait(Option<(Reading, Slot)>);

impl NodeLogic for Wait {
    fn is_steady(&self) -> bool {
        true
    }

    fn update(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Status {
        let Some((seconds, slot)) = &self.0 else { return Status::Running };
        match cx.deadline(*slot, seconds) {
            Some(deadline) if !cx.reached(deadline) => Status::Running,
            Some(_) => Status::Success,
            None => cx.note_error(id),
        }
    }
}

pub(crate) fn wait(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    let [seconds] = builder.arguments(spec);
    // Nil means for ever, as no argument does, but in `ai.wait(times.rest)` it is more likely a misspelled name.
    let written = spec.table.items.first().and_then(|item| item.place.as_ref());
    if let Some(place) = written.filter(|place| seconds.is_none() && place.source()[place.span()].contains('.')) {
        builder.error(Some(place.clone()), "the time to wait is nil; write `ai.wait()` to wait for ever");
    }
    let timer = seconds.map(|entry| (builder.as_amount(&entry, "the time to wait"), builder.slot("until")));
    builder.slot_holds("until", Holds::Time);
    Box::new(Wait(timer))
}

struct WaitFor {
    message: Text,
    has_come: Slot,
}

impl NodeLogic for WaitFor {
    fn is_steady(&self) -> bool {
        true
    }

    fn hear(&self, cx: &mut AgentContext<'_>, _: NodeId, name: &str, _: &Value, _: Option<Agent>) {
        if *self.message == *name {
            cx.set_slot(self.has_come, 1);
        }
    }

    fn update(&self, cx: &mut AgentContext<'_>, _: NodeId) -> Status {
        if cx.slot(self.has_come) == 0 { Status::Running } else { Status::Success }
    }

    fn awaited(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Option<Because> {
        Some(Because::new(format!("waits for the message `{}`", self.message), &cx.brain.node(id).place))
    }
}

pub(crate) fn wait_for(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    let name = builder.argument(spec, "the name of a message");
    let Some(message) = name.and_then(|name| builder.as_text(&name, "the message's name")) else {
        return Nothing::after_mistake();
    };
    builder.listens.insert(message.clone());
    Box::new(WaitFor { message, has_come: builder.slot("has come") })
}

struct WaitUntil(Reading);

impl NodeLogic for WaitUntil {
    fn is_steady(&self) -> bool {
        true
    }

    fn update(&self, cx: &mut AgentContext<'_>, _: NodeId) -> Status {
        if cx.holds(&self.0) { Status::Success } else { Status::Running }
    }

    fn awaited(&self, cx: &mut AgentContext<'_>, _: NodeId) -> Option<Because> {
        Some(cx.describe("waits for its condition: ", &self.0))
    }
}

pub(crate) fn wait_until(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    match builder.argument(spec, "a condition") {
        Some(entry) => Box::new(WaitUntil(builder.as_condition(&entry, "the condition"))),
        None => Nothing::after_mistake(),
    }
}
