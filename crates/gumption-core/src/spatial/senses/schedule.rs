//! Shares a tick's budget among the looks that are due.
//!
//! The agents of one brain in one area form a group, and the group that has had least goes next. So a crowd waits for
//! its own looks, and nobody else does.

use std::cmp::Reverse;
use std::collections::binary_heap::PeekMut;

use gumption_grid::Cell;

use super::sight;
use crate::runtime::spatial::{Look, LookGroup, Plane, SightBuffers};
use crate::runtime::state::State;
use crate::runtime::update::TickContext;

/// An area is 2 to this power cells wide.
const AREA_BITS: u32 = 4;

fn list_due(state: &State, looks: &mut Vec<Look>) {
    looks.clear();
    for (number, population) in state.populations.iter().enumerate() {
        let Some(body) = &population.compiled().body else { continue };
        for (index, sight) in body.senses.sights.iter().enumerate() {
            for block in &population.blocks {
                let times = block.memory.numbers(sight.due);
                looks.extend((0..block.len()).filter(|lane| sight.is_due(times[*lane], state.time)).map(|lane| {
                    let Cell { x, y } = state.space.up().cell_of(block.memory.vector(body.position, lane));
                    let group = (number, Cell::new(x >> AREA_BITS, y >> AREA_BITS));
                    Look { group, due: times[lane].abs().to_bits(), agent: block.agents[lane], sight: index }
                }));
            }
        }
    }
    looks.sort_unstable();
}

/// Says whether a look is left that is overdue.
pub(super) fn look(world: &mut TickContext<'_>, mut budget: i64, dt: f64) -> bool {
    let mut buffers = std::mem::take(&mut world.state.space.scratch.sight);
    let SightBuffers { looks, groups, seen, backlog } = &mut buffers;
    list_due(world.state, looks);
    let mut end = 0;
    groups.extend(looks.chunk_by(|a, b| a.group == b.group).map(|group| {
        end += group.len();
        Reverse(LookGroup { work: 0, latest: looks[end - 1].due, next: end - group.len(), end })
    }));
    while let Some(mut first) = groups.peek_mut().filter(|_| budget > 0) {
        let (Look { agent, sight, .. }, group) = (&looks[first.0.next], &mut first.0);
        let work = sight::look(world, *agent, *sight, seen);
        (budget, group.work, group.next) = (budget - work, group.work + work, group.next + 1);
        if group.next == group.end {
            PeekMut::pop(first);
        }
    }
    let left = groups.drain().flat_map(|Reverse(group)| &looks[group.next..group.end]);
    let is_overdue = backlog.update(left.map(|look| (look.agent, look.sight)), dt);
    world.state.space.scratch.sight = buffers;
    is_overdue
}
