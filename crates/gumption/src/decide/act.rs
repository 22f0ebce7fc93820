//! `ai.act`: an action that the game carries out.

use crate::brain::{Errand, NodeId, Reading};
use crate::compile::{Builder, Spec};
use crate::digest::of_value;
use crate::expr::{Expr, Use};
use crate::value::{Table, Text, Value};
use crate::walk::{Body, Nothing, Status, Walk};

impl Errand {
    /// Gives the current behaviour an errand. With `computed`, `args` is what its arguments begin as.
    pub fn declare(builder: &mut Builder, name: Text, args: Table, computed: bool) -> Self {
        let computed_args = computed.then(|| builder.hidden("args", args.clone()));
        let (slot, constant_args) = (builder.slot("ticket"), args.into());
        let errand = Self { name, slot, signature: of_value(&constant_args), constant_args, computed_args };
        builder.node().errand = Some(errand.clone());
        errand
    }
}

struct Act {
    errand: Errand,
    computed: Vec<(Value, Reading)>,
}

impl Body for Act {
    fn is_steady(&self) -> bool {
        true
    }

    fn update(&self, walk: &mut Walk<'_>, id: NodeId) -> Status {
        if let Some(status) = self.errand.status(walk) {
            if status == Status::Failure {
                walk.because(|walk| walk.about(id, "failed in the game"));
            }
            return status;
        }
        for (key, reading) in &self.computed {
            let Some(value) = walk.evaluate(reading, false, Expr::value) else { return Status::Failure };
            self.errand.set_argument(walk, key, value);
        }
        // From here on it only waits for the game, which wakes the agent.
        let restless = walk.restless;
        self.errand.start(walk);
        walk.restless = restless;
        Status::Running
    }
}

pub(crate) fn compile(builder: &mut Builder, spec: &mut Spec) -> Box<dyn Body> {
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
    let mut errand = Errand::declare(builder, name, constants, !computed.is_empty());
    errand.signature = computed.iter().fold(errand.signature, |all, (key, _)| all ^ of_value(key));
    builder.node().errand = Some(errand.clone());
    Box::new(Act { errand, computed })
}
