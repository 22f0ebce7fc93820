//! What a load means for the actions that the game is carrying out.

use smallvec::SmallVec;

use crate::brain::{Compiled, Errand};
use crate::command::{Command, CommandKind, Ticket};
use crate::state::{Block, Seat, State};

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
            for errand in block.running(brain, lane).filter_map(|id| brain.node(id).errand.as_ref()) {
                let ticket =
                    Errand::open_ticket(block.agents[lane], block.words_of(brain, lane)[errand.slot.0 as usize]);
                commands.extend(ticket.map(|ticket| {
                    errand.command(CommandKind::Cancel, block.agents[lane], &block.memory, lane, ticket)
                }));
            }
        }
    }
    commands.extend(saved.into_iter().filter(|command| command.kind == CommandKind::Event));

    // No ticket that the present world has given out may ever be given again.
    let beyond = (loaded.roster.seats.len()..=present.roster.seats.len()).map(|seat| last_serial(present, seat));
    loaded.roster.first_serial = beyond.fold(loaded.roster.first_serial.max(present.roster.first_serial), u32::max);
    for (number, seat) in loaded.roster.seats.iter_mut().enumerate().filter(|(_, seat)| seat.population == Seat::EMPTY)
    {
        seat.row = seat.row.max(last_serial(present, number));
    }
    for population in &mut loaded.populations {
        for block in &mut population.blocks {
            for lane in 0..block.len() {
                let last = last_serial(present, block.agents[lane].seat() as usize);
                block.counters[lane].serial = block.counters[lane].serial.max(last);
                reopen(&population.breed.brain.compiled, block, lane, commands);
            }
        }
    }
}

fn last_serial(state: &State, seat: usize) -> u32 {
    match state.roster.occupant(seat as u32) {
        Some((_, at)) => state.block(at).counters[at.lane].serial,
        None => state.roster.seats.get(seat).map_or(state.roster.first_serial, |seat| seat.row),
    }
}

/// Starts each of the agent's open actions anew, under a new ticket.
pub(super) fn reopen(brain: &Compiled, block: &mut Block, lane: usize, commands: &mut Vec<Command>) {
    let errands: SmallVec<[&Errand; 4]> =
        block.running(brain, lane).filter_map(|id| brain.node(id).errand.as_ref()).collect();
    let agent = block.agents[lane];
    for errand in errands {
        if Errand::open_ticket(agent, block.words_of(brain, lane)[errand.slot.0 as usize]).is_some() {
            let serial = block.counters[lane].next_serial();
            block.words_of_mut(brain, lane)[errand.slot.0 as usize] = Errand::opened(serial);
            commands.push(errand.command(
                CommandKind::Start,
                block.agents[lane],
                &block.memory,
                lane,
                Ticket::new(agent, serial),
            ));
        }
    }
}
