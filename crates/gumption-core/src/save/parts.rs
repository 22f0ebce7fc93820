//! The world as a set of named parts, which is what hashes and comparisons see.
//!
//! Parts leave out whatever is derived (sleep, caches, the index of claims), dead (the slots of behaviours that are not
//! running) or free to change in a load (the serial numbers of tickets).

use crate::base::digest::{mix, of_agent, of_number, of_text, of_value, of_words, then};
use crate::base::memory::Field;
use crate::base::simd::{LANES, has_lane};
use crate::base::value::{Agent, Type};
use crate::runtime::brain::{Compiled, NodeId, PendingCommand};
use crate::runtime::state::{AgentEntry, Block, BrainInstance, Population, State};
use crate::world::World;

pub(crate) const SPACE: &str = "grid, paths and sounds";

/// What a part holds.
#[derive(Clone, Copy)]
pub(crate) enum PartKind<'a> {
    Key(&'a Field),
    Behaviour(&'a Compiled, NodeId),
    Shared(&'a str),
    Config(&'a BrainInstance, usize),
    /// The runtime's own state, with what to call them.
    Other(&'static str),
}

#[derive(Clone, Copy)]
pub(crate) struct StatePart<'a> {
    pub agent: Option<Agent>,
    pub kind: PartKind<'a>,
    /// Made from names and the handle alone, so the same part has the same id in any world.
    pub id: u64,
    /// `None` for a part that counts as absent, such as a behaviour that is not running.
    pub digest: Option<u64>,
}

impl StatePart<'_> {
    /// What it adds to the world's hash.
    #[inline(always)]
    pub fn weight(&self) -> u64 {
        self.digest.map_or(0, |digest| mix(self.id ^ digest))
    }
}

impl World {
    /// A checksum of all that the next ticks depend on, but for the scripts, the limits and the numbers of tickets.
    ///
    /// Two worlds that got the same inputs have the same hash on any platform, as long as they run the same release.
    pub fn hash(&self) -> u64 {
        hash_of(&self.state)
    }
}

pub(crate) fn hash_of(state: &State) -> u64 {
    let mut sum = 0u64;
    visit_parts(state, false, |one| sum = sum.wrapping_add(one.weight()));
    sum
}

/// Shows every part: the world's own and then each agent's. With `idle`, also behaviours that are not running.
#[inline]
pub(crate) fn visit_parts<'a>(state: &'a State, idle: bool, mut see: impl FnMut(StatePart<'a>)) {
    world_parts(state, &mut see);
    // A brain without agents may be known in one process and not in another, so it takes no place in the order.
    for (rank, population) in state.populations.iter().filter(|population| population.len() > 0).enumerate() {
        agent_parts(population, rank, idle, &mut see);
    }
}

fn world_parts<'a>(state: &'a State, see: &mut impl FnMut(StatePart<'a>)) {
    let mut own = |kind, id, digest| see(StatePart { agent: None, kind, id, digest });
    for (declared, value) in &state.shared.keys {
        let digest = Some(of_value(value)).filter(|digest| *digest != of_value(&declared.default));
        own(PartKind::Shared(&declared.name), then(1, of_text(&declared.name)), digest);
    }
    for instance in state.populations.iter().map(|population| &*population.instance) {
        for (index, (declared, value)) in instance.brain.compiled.config.iter().zip(&instance.config).enumerate() {
            let digest = Some(of_value(value)).filter(|digest| *digest != of_value(&declared.default));
            own(
                PartKind::Config(instance, index),
                of_words([2, of_text(instance.brain.name()), of_text(&declared.name)]),
                digest,
            );
        }
    }
    let letters = state.mail.iter().map(|letter| {
        let parties = [
            of_words(letter.to.named().iter().map(|to| to.to_bits())),
            of_agent(letter.sender),
            letter.weight as u64,
            letter.order,
        ];
        mix(then(of_words([of_number(letter.due), of_text(&letter.name), of_value(&letter.data)]), of_words(parties)))
    });
    let empty = state.agents.free.iter().map(|entry| (*entry, state.agents.entries[*entry as usize]));
    let empty = empty.map(|(number, AgentEntry { generation, .. })| Agent::new(number, generation).to_bits());
    let becoming = state.becoming.iter();
    let becoming = becoming.map(|(agent, to)| agent.to_bits() ^ of_text(state.populations[*to].instance.brain.name()));
    let others = [
        (SPACE, crate::spatial::digest(&state.space)),
        ("clock", of_words([of_number(state.time), state.ticks])),
        ("random stream", of_words([state.seed, state.draws.into()])),
        ("waiting messages", letters.fold(mix(state.mail.sent), u64::wrapping_add)),
        ("set of agents", then(of_words(empty), state.agents.entries.len() as u64)),
        ("removals", of_words(state.leaving.iter().map(|agent| agent.to_bits()))),
        ("changes of brain", of_words(becoming)),
        ("count of plan searches", state.searching.into()),
    ];
    for (name, digest) in others {
        own(PartKind::Other(name), then(3, of_text(name)), Some(digest));
    }
    let queues = state.claims.slots.iter().filter(|(_, group)| group.queue().len() > 0).map(|(owner, group)| {
        group.queue().map(Agent::to_bits).fold(then(owner.to_bits(), of_text(&group.name)), then)
    });
    for (name, digest) in [("queues for slots", queues.reduce(then)), ("oldest pick", state.oldest_pick.map(of_number))]
    {
        own(PartKind::Other(name), then(3, of_text(name)), digest);
    }
}

fn agent_parts<'a>(population: &'a Population, rank: usize, idle: bool, see: &mut impl FnMut(StatePart<'a>)) {
    let brain = population.compiled();
    // The arguments of an action count with its behaviour, and only while the game has yet to finish it.
    let arguments: Vec<_> = brain.nodes.iter().filter_map(|node| node.pending.as_ref()?.computed_args).collect();
    let fields = brain.layout.fields().filter(|field| !arguments.contains(&field.column));
    let fields: Vec<_> = fields.map(|field| (field, then(4, of_text(&field.declared.name)))).collect();
    let node_ids: Vec<u64> = brain.nodes.iter().map(|node| then(5, of_text(&node.path))).collect();
    let others = ["brain and place in the order", "random stream", "schedule", "backoffs"];
    let others = others.map(|name| (PartKind::Other(name), then(6, of_text(name))));
    let first_place = mix(then(of_text(&brain.name), rank as u64));

    for (index, block) in population.blocks.iter().enumerate() {
        for (lane, agent) in block.agents.iter().enumerate() {
            let salt = mix(agent.to_bits());
            let mut own = |kind, id, digest| see(StatePart { agent: Some(*agent), kind, id: id ^ salt, digest });
            for (field, id) in &fields {
                let digest = match field.column.ty {
                    Type::Number => of_number(block.memory.numbers(field.column)[lane]),
                    Type::Boolean => has_lane(block.memory.flags(field.column), lane).into(),
                    _ => of_value(&block.memory.get(field.column, lane)),
                };
                own(PartKind::Key(field), *id, Some(digest));
            }
            for id in block.running(brain, lane) {
                own(PartKind::Behaviour(brain, id), node_ids[id.index()], Some(of_behaviour(brain, block, lane, id)));
            }
            if idle {
                for id in brain.ids().filter(|id| !block.is_running(brain, lane, *id)) {
                    own(PartKind::Behaviour(brain, id), node_ids[id.index()], None);
                }
            }
            let (pace, fresh) = (block.pace(lane), has_lane(block.fresh, lane));
            let backoffs = block.extra(lane).into_iter().flat_map(|extra| &extra.backoffs).map(|backoff| {
                let whose = [node_ids[backoff.node.index()], of_agent(backoff.target)];
                mix(of_words([of_words(whose), of_number(backoff.until), backoff.doublings.into()]))
            });
            let digests = [
                Some(first_place.wrapping_add((index * LANES + lane) as u64)),
                Some(block.counters[lane].draws.into()).filter(|draws| *draws != 0),
                (fresh || pace.every != 0.0)
                    .then(|| then(of_words([pace.every, pace.next, pace.last].map(of_number)), fresh.into())),
                backoffs.reduce(u64::wrapping_add),
            ];
            others.iter().zip(digests).for_each(|((kind, id), digest)| own(*kind, *id, digest));
        }
    }
}

#[inline]
fn of_behaviour(brain: &Compiled, block: &Block, lane: usize, id: NodeId) -> u64 {
    let (node, words) = (brain.node(id), block.words_of(brain, lane));
    let mut digest = 0;
    for named in &node.slots {
        let mut word = words[named.slot.0 as usize];
        if let Some(pending) = node.pending.as_ref().filter(|pending| pending.slot == named.slot)
            && PendingCommand::open_ticket(block.agents[lane], word).is_some()
        {
            let arguments = pending.computed_args.map_or(0, |column| of_value(&block.memory.get(column, lane)));
            word = PendingCommand::opened(0) ^ arguments;
        }
        digest = then(digest, word);
    }
    let stash = block.stash(lane, id);
    stash
        .map_or(digest, |stash| stash.words.iter().copied().chain(stash.values.iter().map(of_value)).fold(digest, then))
}
