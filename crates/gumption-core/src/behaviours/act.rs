//! `ai.act`: an action that the game carries out.

use crate::base::digest::of_saved_value;
use crate::base::value::{Table, Text, Value};
use crate::compile::schema::{FieldType as T, Kind, field};
use crate::compile::{Builder, Spec};
use crate::expr::{Expr, Use};
use crate::runtime::brain::{NodeId, PendingCommand, Reading};
use crate::runtime::update::{AgentContext, NodeLogic, Nothing, Status};

pub(super) const KINDS: &[Kind] = &[
    Kind::new(
        "act",
        "Gives the game a command, and runs until the game has finished it.",
        r#"ai.act("work")"#,
        &[
            field("name", T::Text, "The command's name."),
            field("args", T::Map(&T::Any), "Its arguments. One may be `ai.value(expression)`."),
        ],
    )
    .positional()
    .compiled_by(compile),
    Kind::new(
        "value",
        "An argument of `ai.act` that is computed when the command starts.",
        r#"ai.value("0")"#,
        &[field("expression", T::Expression, "What to pass.")],
    )
    .positional(),
];

impl PendingCommand {
    /// Gives the current behaviour a pending command. With `computed`, `args` is what its arguments begin as.
    pub fn declare(builder: &mut Builder, name: Text, args: Table, computed: bool) -> Self {
        let computed_args = computed.then(|| builder.hidden("args", args.clone()));
        let (slot, constant_args) = (builder.slot("ticket"), args.into());
        let pending = Self {
            name,
            computed_name: None,
            slot,
            signature: of_saved_value(&constant_args),
            constant_args,
            computed_args,
        };
        builder.node().pending = Some(pending.clone());
        pending
    }
}

struct Act {
    pending: PendingCommand,
    computed: Vec<(Value, Reading)>,
}

impl NodeLogic for Act {
    fn is_steady(&self) -> bool {
        true
    }

    fn update(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Status {
        if let Some(status) = self.pending.status(cx) {
            return if status == Status::Failure { cx.fail(id, "failed in the game") } else { status };
        }
        for (key, reading) in &self.computed {
            let Some(value) = cx.evaluate(reading, false, Expr::value) else { return cx.note_error(id) };
            self.pending.set_argument(cx, key, value);
        }
        // From here on it only waits for the game, which wakes the agent.
        let stays_awake = cx.stays_awake;
        self.pending.start(cx);
        cx.stays_awake = stays_awake;
        Status::Running
    }
}

pub fn compile(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    let [name, args] = builder.arguments(spec);
    if name.is_none() {
        builder.error(spec.place(), "`ai.act` needs the name of an action, not nil");
    }
    let Some(name) = name.and_then(|name| builder.as_text(&name, "the action's name")) else {
        return Nothing::after_mistake();
    };
    let written = args.and_then(|args| builder.as_table(&args, "the action's arguments")).unwrap_or_default();
    let items = written.items.iter().enumerate().map(|(at, item)| (Value::Number((at + 1) as f64), item));
    let (mut constants, mut computed) = (Table::new(), Vec::new());
    for (key, entry) in items.chain(written.fields.iter().map(|(key, field)| (key.clone().into(), field))) {
        let Some(value) = entry.of_kind("value") else {
            constants.insert(key, builder.as_value(entry));
            continue;
        };
        if let Some(expression) = builder.argument(&mut Spec::new(value.clone()), "an expression") {
            computed.push((key, builder.reading(&expression, "the value", Use::Anything)));
        }
    }
    let mut pending = PendingCommand::declare(builder, name, constants, !computed.is_empty());
    pending.signature = computed.iter().fold(pending.signature, |all, (key, _)| all ^ of_saved_value(key));
    builder.node().pending = Some(pending.clone());
    Box::new(Act { pending, computed })
}
