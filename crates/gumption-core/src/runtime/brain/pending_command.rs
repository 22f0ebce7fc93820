//! Work that the game carries out for a behaviour, and how its slot tells how far that has come.

use super::Slot;
use crate::base::command::{Command, CommandKind, Ticket};
use crate::base::memory::{Column, Memory};
use crate::base::value::{Agent, Text, Value};

/// The low bits of a pending command's slot. The ticket's serial number is above them.
const OPEN: u64 = 1;
const SUCCEEDED: u64 = 2;
const FAILED: u64 = 3;
const STAGE_BITS: u32 = 2;

/// A node's open command. The life cycle cancels it, and a load starts it anew.
#[derive(Clone)]
pub struct PendingCommand {
    pub name: Text,
    /// Holds the name that a script gave it, which stands in for `name`.
    pub computed_name: Option<Column>,
    pub slot: Slot,
    pub constant_args: Value,
    /// Holds the arguments that the command was started with, if they are not constant.
    pub computed_args: Option<Column>,
    /// Stands for its arguments as written. A reload that changes them starts the command anew.
    pub signature: u64,
}

impl PendingCommand {
    pub const NAME_COLUMN: &str = "action";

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

    pub fn command(&self, kind: CommandKind, agent: Agent, memory: &Memory, lane: usize, ticket: Ticket) -> Command {
        let args = match self.computed_args {
            _ if kind == CommandKind::Cancel => Value::Nil,
            Some(column) => memory.get(column, lane),
            None => self.constant_args.clone(),
        };
        let name = match self.computed_name.map(|column| memory.get(column, lane)) {
            Some(Value::String(name)) => name,
            _ => self.name.clone(),
        };
        Command { kind, agent, name, args, ticket: Some(ticket) }
    }

    /// Whether the game has succeeded in the work that this slot word stands for, if it has finished.
    pub fn outcome(word: u64) -> Option<bool> {
        (stage(word) >= SUCCEEDED).then(|| stage(word) == SUCCEEDED)
    }
}

fn stage(word: u64) -> u64 {
    word & ((1 << STAGE_BITS) - 1)
}
