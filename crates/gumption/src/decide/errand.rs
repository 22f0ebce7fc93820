//! Work that the game carries out for a behaviour, from its `start` command to its finished ticket.

use super::{Body, Nothing, Status, Walk};
use crate::brain::{Builder, NodeId, Reading, Slot, Spec};
use crate::expr::{Expr, Use};
use crate::memory::Column;
use crate::value::{Agent, Table, Text, Value};
use crate::world::{Block, Command, CommandKind, Ticket};

/// The low bits of an errand's slot. The ticket's serial number is above them.
const OPEN: u64 = 1;
const SUCCEEDED: u64 = 2;
const FAILED: u64 = 3;
const STAGE_BITS: u32 = 2;

/// A node's open command. The life cycle cancels it, and a load starts it anew.
#[derive(Clone)]
pub(crate) struct Errand {
    pub name: Text,
    pub slot: Slot,
    constant_args: Value,
    /// Holds the arguments that the command was started with, if they are not constant.
    pub computed_args: Option<Column>,
    /// Stands for its arguments as written. A reload that changes them starts the command anew.
    pub signature: u64,
}

impl Errand {
    /// Gives the current behaviour an errand. With `computed`, `args` is what its arguments begin as.
    pub fn declare(builder: &mut Builder, name: Text, args: Table, computed: bool) -> Self {
        let computed_args = computed.then(|| builder.hidden("args", args.clone()));
        let (slot, constant_args) = (builder.slot("ticket"), args.into());
        let errand = Self { name, slot, signature: crate::save::digest(&constant_args), constant_args, computed_args };
        builder.node().errand = Some(errand.clone());
        errand
    }

    /// The ticket in this slot word, if the game has yet to finish it.
    pub fn open_ticket(agent: Agent, word: u64) -> Option<Ticket> {
        (stage(word) == OPEN).then(|| Ticket::new(agent, (word >> STAGE_BITS) as u32))
    }

    /// The slot word of an open ticket with this serial number.
    pub fn opened(serial: u32) -> u64 {
        (u64::from(serial) << STAGE_BITS) | OPEN
    }

    pub fn finished(succeeded: bool) -> u64 {
        if succeeded { SUCCEEDED } else { FAILED }
    }

    pub fn command(&self, kind: CommandKind, block: &Block, lane: usize, ticket: Ticket) -> Command {
        let args = match self.computed_args {
            _ if kind == CommandKind::Cancel => Value::Nil,
            Some(column) => block.memory.get(column, lane),
            None => self.constant_args.clone(),
        };
        Command { kind, agent: block.agents[lane], name: self.name.clone(), args, ticket: Some(ticket) }
    }

    /// How it stands, or `None` before it has been started.
    pub fn status(&self, walk: &Walk<'_>) -> Option<Status> {
        match stage(walk.slot(self.slot)) {
            0 => None,
            OPEN => Some(Status::Running),
            stage => Some(Status::of(stage == SUCCEEDED)),
        }
    }

    /// Sets a computed argument. The table is reused, so this allocates nothing once the game has dropped the last command.
    pub fn set_argument(&self, walk: &mut Walk<'_>, key: &Value, value: Value) {
        if let Some(Value::Table(args)) =
            self.computed_args.map(|column| walk.block.memory.value_mut(column, walk.lane))
        {
            args.insert(key.clone(), value);
        }
    }

    pub fn start(&self, walk: &mut Walk<'_>) {
        let serial = walk.block.counters[walk.lane].next_serial();
        walk.set_slot(self.slot, Self::opened(serial));
        let command = self.command(CommandKind::Start, walk.block, walk.lane, Ticket::new(walk.agent(), serial));
        walk.out.commands.push(command);
    }

    /// Tells the game to stop, if it has not finished. The errand can then be started again.
    pub fn cancel(&self, walk: &mut Walk<'_>) {
        if let Some(ticket) = Self::open_ticket(walk.agent(), walk.slot(self.slot)) {
            let command = self.command(CommandKind::Cancel, walk.block, walk.lane, ticket);
            walk.out.commands.push(command);
        }
        walk.set_slot_quietly(self.slot, 0);
    }
}

fn stage(word: u64) -> u64 {
    word & ((1 << STAGE_BITS) - 1)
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

pub(super) fn act(builder: &mut Builder, spec: &mut Spec) -> Box<dyn Body> {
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
    errand.signature = computed.iter().fold(errand.signature, |all, (key, _)| all ^ crate::save::digest(key));
    builder.node().errand = Some(errand.clone());
    Box::new(Act { errand, computed })
}
