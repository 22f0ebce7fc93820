//! Commands, tickets, messages and queries.

use std::ffi::c_char;

use gumption::{CommandKind, Ticket};

use crate::handles::{self, GumptionAgent, GumptionTicket, GumptionWorld};
use crate::pointers::{Array, Out, OutList, text};
use crate::registry::with;
use crate::session::WorldData;
use crate::status::GumptionStatus;
use crate::value::GumptionValue;

/// What a command asks of the game. Pass over kinds that you do not know.
pub type GumptionCommandKind = u32;

/// Begin this action, and finish its ticket when it ends.
pub const GUMPTION_COMMAND_START: GumptionCommandKind = 1;
/// Stop the action with this ticket.
pub const GUMPTION_COMMAND_CANCEL: GumptionCommandKind = 2;
/// Something that the agent emitted.
pub const GUMPTION_COMMAND_EVENT: GumptionCommandKind = 3;

/// A request from an agent to the game.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct GumptionCommand {
    /// Who asks.
    pub agent: GumptionAgent,
    /// 0 for an event.
    pub ticket: GumptionTicket,
    /// The name given to `ai.act` or `self:emit`.
    pub name: *const c_char,
    /// A table for a start, nil for a cancel, and whatever was emitted for an event.
    pub args: GumptionValue,
    pub kind: GumptionCommandKind,
}

/// An array of pointers, so that the struct can grow.
pub type GumptionCommandList = *const *const GumptionCommand;

/// Lends the commands since the last call, in order. They pile up until they are drained.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_drain_commands(
    world: GumptionWorld,
    commands: *mut GumptionCommandList,
    count: *mut usize,
) -> GumptionStatus {
    with(world, |WorldData { world, arenas, .. }| {
        let commands = unsafe { OutList::new(commands, "commands", count, "count") }?;
        let arena = arenas.renew("commands");
        commands.put(arena.list(world.drain_commands().map(|command| {
            arena.one(GumptionCommand {
                agent: command.agent.to_bits(),
                ticket: command.ticket.map_or(0, Ticket::to_bits),
                name: arena.text(&command.name),
                args: arena.value(&command.args),
                kind: match command.kind {
                    CommandKind::Start => GUMPTION_COMMAND_START,
                    CommandKind::Cancel => GUMPTION_COMMAND_CANCEL,
                    CommandKind::Event => GUMPTION_COMMAND_EVENT,
                    _ => 0,
                },
            })
        })));
        Ok(())
    })
}

/// Ends the actions with these tickets. Stale tickets change nothing; `accepted`, which may be null, counts the others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_finish(
    world: GumptionWorld,
    tickets: *const GumptionTicket,
    count: usize,
    succeeded: bool,
    accepted: *mut usize,
) -> GumptionStatus {
    with(world, |session| {
        let (tickets, accepted) = unsafe { (Array::new(tickets, count, "tickets")?, Out::optional(accepted)) };
        accepted.put(tickets.iter().filter(|bits| session.world.finish(Ticket::from_bits(*bits), succeeded)).count());
        Ok(())
    })
}

/// Sends a message, which is handled at the first tick at least `delay` seconds from now. One to an agent that is gone
/// is dropped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_send(
    world: GumptionWorld,
    agent: GumptionAgent,
    name: *const c_char,
    data: *const GumptionValue,
    delay: f64,
) -> GumptionStatus {
    with(world, |session| {
        let (name, data) = unsafe { (text(name, "name")?, session.reader().read(data, "data")?) };
        Ok(session.world.send_after(handles::agent(agent)?, name, data, delay)?)
    })
}

/// Sends a message to every agent whose brain names it in a handler or a transition.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_broadcast(
    world: GumptionWorld,
    name: *const c_char,
    data: *const GumptionValue,
) -> GumptionStatus {
    with(world, |session| {
        let (name, data) = unsafe { (text(name, "name")?, session.reader().read(data, "data")?) };
        Ok(session.world.broadcast(name, data)?)
    })
}

/// Asks the agent's running behaviours at once, and lends what the first handler that does not pass returns. If none
/// answers, that is nil and `answered` is false. Both results may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_ask(
    world: GumptionWorld,
    agent: GumptionAgent,
    name: *const c_char,
    data: *const GumptionValue,
    answer: *mut GumptionValue,
    answered: *mut bool,
) -> GumptionStatus {
    with(world, |session| {
        let (name, data) = unsafe { (text(name, "name")?, session.reader().read(data, "data")?) };
        let (answer, answered) = unsafe { (Out::optional(answer), Out::optional(answered)) };
        let given = session.world.ask(handles::agent(agent)?, name, data)?;
        answered.put(given.is_some());
        answer.put(session.arenas.renew("ask").value(&given.unwrap_or_default()));
        Ok(())
    })
}
