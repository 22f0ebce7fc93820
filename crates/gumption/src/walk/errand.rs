//! Starts and cancels a behaviour's command to the game.

use super::{Status, Walk};
use crate::brain::Errand;
use crate::command::{CommandKind, Ticket};
use crate::value::Value;

impl Errand {
    /// How it stands, or `None` before it has been started.
    pub fn status(&self, walk: &Walk<'_>) -> Option<Status> {
        let word = walk.slot(self.slot);
        (word != 0).then(|| Self::outcome(word).map_or(Status::Running, Status::of))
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
        let command = self.command(
            CommandKind::Start,
            walk.block.agents[walk.lane],
            &walk.block.memory,
            walk.lane,
            Ticket::new(walk.agent(), serial),
        );
        walk.out.commands.push(command);
    }

    /// Tells the game to stop, if it has not finished. The errand can then be started again.
    pub fn cancel(&self, walk: &mut Walk<'_>) {
        if let Some(ticket) = Self::open_ticket(walk.agent(), walk.slot(self.slot)) {
            let command =
                self.command(CommandKind::Cancel, walk.block.agents[walk.lane], &walk.block.memory, walk.lane, ticket);
            walk.out.commands.push(command);
        }
        walk.set_slot_quietly(self.slot, 0);
    }
}
