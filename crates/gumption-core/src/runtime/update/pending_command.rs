//! Starts and cancels a behaviour's command to the game.

use super::{AgentContext, Status};
use crate::base::command::{CommandKind, Ticket};
use crate::base::value::Value;
use crate::runtime::brain::PendingCommand;

impl PendingCommand {
    /// How it stands, or `None` before it has been started.
    pub fn status(&self, cx: &AgentContext<'_>) -> Option<Status> {
        let word = cx.slot(self.slot);
        (word != 0).then(|| Self::outcome(word).map_or(Status::Running, Status::of))
    }

    /// Sets a computed argument. The table is reused, so this allocates nothing once the game has dropped the last command.
    pub fn set_argument(&self, cx: &mut AgentContext<'_>, key: &Value, value: Value) {
        if let Some(Value::Table(args)) = self.computed_args.map(|column| cx.block.memory.value_mut(column, cx.lane)) {
            args.insert(key.clone(), value);
        }
    }

    pub fn start(&self, cx: &mut AgentContext<'_>) {
        let serial = cx.block.counters[cx.lane].next_serial();
        cx.set_slot(self.slot, Self::opened(serial));
        let command = self.command(
            CommandKind::Start,
            cx.block.agents[cx.lane],
            &cx.block.memory,
            cx.lane,
            Ticket::new(cx.agent(), serial),
        );
        cx.out.commands.push(command);
    }

    /// Tells the game to stop, if it has not finished. The pending command can then be started again.
    pub fn cancel(&self, cx: &mut AgentContext<'_>) {
        if let Some(ticket) = Self::open_ticket(cx.agent(), cx.slot(self.slot)) {
            let command =
                self.command(CommandKind::Cancel, cx.block.agents[cx.lane], &cx.block.memory, cx.lane, ticket);
            cx.out.commands.push(command);
        }
        cx.set_slot_quietly(self.slot, 0);
    }
}
