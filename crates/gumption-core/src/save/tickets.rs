//! What a load means for the actions that the game is carrying out.

use smallvec::SmallVec;

use crate::base::command::{Command, CommandKind, Ticket};
use crate::runtime::brain::{Compiled, PendingCommand};
use crate::runtime::state::{AgentEntry, Block, State};

/// What a load does about the game's side of `ai.act`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tickets {
    /// The game gets a `cancel` for every open ticket, and then a `start` with a new ticket for every saved one.
    #[default]
    Restart,
    /// The game restores its own side, as in a rollback or a scene. The saved tickets are open again, and the commands
    /// that wait to be drained are those that waited then.
    Keep,
}

/// Turns the present world's undrained commands into those that lead the game over to the loaded one.
pub(super) fn restart(present: &State, loaded: &mut State, commands: &mut Vec<Command>, saved: Vec<Command>) {
    // Events belong to the course of things that they happened in.
    commands.retain(|command| command.kind != CommandKind::Event);
    for population in &present.populations {
        let brain = population.compiled();
        for (block, lane) in population.blocks.iter().flat_map(|block| (0..block.len()).map(move |lane| (block, lane)))
        {
            for pending in block.running(brain, lane).filter_map(|id| brain.node(id).pending.as_ref()) {
                let ticket = PendingCommand::open_ticket(
                    block.agents[lane],
                    block.words_of(brain, lane)[pending.slot.0 as usize],
                );
                commands.extend(ticket.map(|ticket| {
                    pending.command(CommandKind::Cancel, block.agents[lane], &block.memory, lane, ticket)
                }));
            }
        }
    }
    commands.extend(saved.into_iter().filter(|command| command.kind == CommandKind::Event));

    // No ticket that the present world has given out may ever be given again.
    let beyond = (loaded.agents.entries.len()..=present.agents.entries.len()).map(|index| last_serial(present, index));
    loaded.agents.first_serial = beyond.fold(loaded.agents.first_serial.max(present.agents.first_serial), u32::max);
    for (number, entry) in
        loaded.agents.entries.iter_mut().enumerate().filter(|(_, entry)| entry.population == AgentEntry::EMPTY)
    {
        entry.row = entry.row.max(last_serial(present, number));
    }
    for population in &mut loaded.populations {
        for block in &mut population.blocks {
            for lane in 0..block.len() {
                let last = last_serial(present, block.agents[lane].index() as usize);
                block.counters[lane].serial = block.counters[lane].serial.max(last);
                reopen(&population.instance.brain.compiled, block, lane, commands);
            }
        }
    }
}

fn last_serial(state: &State, index: usize) -> u32 {
    match state.agents.occupant(index as u32) {
        Some((_, at)) => state.block(at).counters[at.lane].serial,
        None => state.agents.entries.get(index).map_or(state.agents.first_serial, |entry| entry.row),
    }
}

/// Starts each of the agent's open actions anew, under a new ticket.
pub(super) fn reopen(brain: &Compiled, block: &mut Block, lane: usize, commands: &mut Vec<Command>) {
    let errands: SmallVec<[&PendingCommand; 4]> =
        block.running(brain, lane).filter_map(|id| brain.node(id).pending.as_ref()).collect();
    let agent = block.agents[lane];
    for pending in errands {
        if PendingCommand::open_ticket(agent, block.words_of(brain, lane)[pending.slot.0 as usize]).is_some() {
            let serial = block.counters[lane].next_serial();
            block.words_of_mut(brain, lane)[pending.slot.0 as usize] = PendingCommand::opened(serial);
            commands.push(pending.command(
                CommandKind::Start,
                block.agents[lane],
                &block.memory,
                lane,
                Ticket::new(agent, serial),
            ));
        }
    }
}
