//! Carries a living agent over to other code: for `become`, and in a reload.

use std::collections::BTreeMap;
use std::mem::take;

use super::mapping::{Cause, Cut, Mapping};
use crate::base::report::ExitReason;
use crate::base::simd::{has_lane, set_lane};
use crate::base::value::{Agent, Text};
use crate::format::{Row, RunningNode, Schema};
use crate::runtime::brain::{Compiled, NodeId};
use crate::runtime::state::{Block, State};
use crate::runtime::update::{Because, TickContext};
use crate::spatial;

/// Exits by the old code whatever cannot go on in the new.
pub(crate) fn exit_unmatched(world: &mut TickContext<'_>, agent: Agent, mapping: &Mapping) -> Vec<Cut> {
    let Some(at) = world.state.agents.find(agent) else { return Vec::new() };
    let brain = world.state.populations[at.population].compiled();
    let cuts = mapping.cuts(&RunningNode::all(brain, world.state.block(at), at.lane));
    if !cuts.is_empty() {
        world.update_agent(at, |cx| {
            cx.because(|_| Because::new("the new code has no place for it", &None));
            for cut in cuts.iter().rev() {
                let id = NodeId::new(cut.node.into());
                if cut.cause == Cause::Faulted { cx.interrupt(id) } else { cx.reset_body(id, ExitReason::Interrupted) }
            }
        });
    }
    cuts
}

/// A living agent on its way to another brain.
pub(crate) struct MovingAgent {
    row: Row,
    claims: Vec<(Agent, Option<Text>)>,
    /// Newborn, leaving and traced.
    marks: [bool; 3],
}

impl MovingAgent {
    pub fn of(brain: &Compiled, block: &Block, lane: usize) -> Self {
        let claims = block.running(brain, lane).filter_map(|id| {
            let claim = brain.node(id).claim.as_ref()?;
            Some((Agent::from_bits(block.words_of(brain, lane)[claim.held.0 as usize])?, claim.slot_name().cloned()))
        });
        Self {
            row: Row::read(brain, block, lane),
            claims: claims.collect(),
            marks: [block.newborn, block.leaving, block.traced].map(|mask| has_lane(mask, lane)),
        }
    }

    pub fn arrive(mut self, state: &mut State, population: usize, mapping: &Mapping, cuts: &[Cut]) {
        self.claims.iter().for_each(|(held, slot)| state.claims.release(*held, slot.as_ref(), self.row.agent));
        mapping.cut(&mut self.row, cuts);
        let at = state.add_row(population, self.row.agent);
        mapping.write(self.row, state, at);
        let block = state.block_mut(at);
        let masks = [&mut block.newborn, &mut block.leaving, &mut block.traced];
        masks.into_iter().zip(self.marks).for_each(|(mask, on)| set_lane(mask, at.lane, on));
    }
}

/// Moves the agents that asked for it to their new brains.
pub(crate) fn change_brains(world: &mut TickContext<'_>) {
    if world.state.becoming.is_empty() {
        return;
    }
    let mut mappings = BTreeMap::new();
    let becoming = take(&mut world.state.becoming);
    let last_requests: BTreeMap<Agent, usize> =
        becoming.iter().enumerate().map(|(at, (agent, _))| (*agent, at)).collect();
    for (_, (agent, to)) in becoming.into_iter().enumerate().filter(|(at, (agent, _))| last_requests[agent] == *at) {
        let Some(at) = world.state.agents.find(agent).filter(|at| at.population != to) else { continue };
        let [old, new] = [at.population, to].map(|index| world.state.populations[index].instance.clone());
        let mapping = mappings.entry((at.population, to));
        let mapping = mapping.or_insert_with(|| Mapping::new(Schema::of(&old.brain.compiled), &new.brain, true));
        let cuts = exit_unmatched(world, agent, mapping);
        let traveller = MovingAgent::of(&old.brain.compiled, world.state.block(at), at.lane);
        world.state.remove_row(at);
        traveller.arrive(world.state, to, mapping, &cuts);
    }
    spatial::apply_requests(world);
    spatial::drop_abandoned(world.state);
}
