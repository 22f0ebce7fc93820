//! `ai.send`: sends a message, and succeeds at once.

use crate::base::diagnostic::Diagnostic;
use crate::base::value::{Text, Type, Value};
use crate::compile::schema::{FieldType as T, Kind, field};
use crate::compile::{Builder, Spec};
use crate::expr::{Expr, Use};
use crate::runtime::brain::{NodeId, Reading};
use crate::runtime::update::{AgentContext, NodeLogic, Nothing, Status, Tree};

pub(super) const KINDS: &[Kind] = &[Kind::new(
    "send",
    "Sends a message to an agent. It fails if there is none.",
    r#"ai.send("self", "hello")"#,
    &[
        field("to", T::Expression, "The agent."),
        field("message", T::Text, "The message's name."),
        field("data", T::Expression, "What to send with it."),
    ],
)
.positional()
.compiled_by(compile)];

struct SendMessage {
    to: Reading,
    message: Text,
    data: Option<Reading>,
}

impl NodeLogic for SendMessage {
    fn update(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Status {
        let to = cx.evaluate(&self.to, true, Expr::value).and_then(|to| to.as_agent());
        let Some(to) = to.filter(|to| cx.state().agents.find(*to).is_some()) else {
            cx.note_failure(id, "had nobody to send to");
            return Status::Failure;
        };
        let data = self.data.as_ref().map_or(Some(Value::Nil), |data| cx.evaluate(data, true, Expr::value));
        let Some(data) = data else { return Status::Failure };
        let sent = cx.send(to, self.message.clone(), data.without_aliases(), 0.0);
        Status::of(sent.map_err(|error| cx.report(id, Diagnostic::error(error.to_string(), None))).is_ok())
    }

    fn is_instant(&self, _: Tree<'_>) -> bool {
        true
    }
}

fn compile(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    builder.traits.social = true;
    let [Some(to), Some(message), data] = builder.arguments(spec) else {
        builder.error(spec.place(), r#"`ai.send` needs an agent and a message, as in `ai.send("target", "hit")`"#);
        return Nothing::after_mistake();
    };
    let (to, data) = (
        builder.reading(&to, "the agent", Use::Anything),
        data.map(|data| builder.reading(&data, "the data", Use::Anything)),
    );
    if let Some(ty) = to.formula.expr.ty.filter(|ty| *ty != Type::Agent) {
        builder.error(
            to.formula.place.clone(),
            format!("a message goes to an agent, and `{}` is {}", to.formula.text, ty.noun()),
        );
    }
    builder
        .as_text(&message, "the message")
        .map_or_else(Nothing::after_mistake, |message| Box::new(SendMessage { to, message, data }))
}
