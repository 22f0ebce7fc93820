//! New code for living agents.

use std::collections::BTreeMap;
use std::mem::take;
use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::base::memory::Declaration;
use crate::base::report::Notice;
use crate::base::value::Text;
use crate::format::{ConfigOverride, Schema};
use crate::runtime::brain::Brain;
use crate::runtime::state::{Block, BrainInstance, Population, Shared, State};
use crate::spatial;
use crate::world::migrate::{BrainChanges, ChangeCounts, Changes, Mapping, MovingAgent, exit_unmatched};
use crate::world::{Call, World};

impl World {
    /// Replaces the brain of this name. Agents keep their memory, by key and type, and their running behaviours, by
    /// name. A running behaviour without a match exits by its old code, and its chooser starts afresh.
    ///
    /// The old [`Brain`] stands for the new one from then on. After an error nothing has changed.
    pub fn reload(&mut self, brain: &Brain) -> Result<Changes> {
        self.brain(brain.name())?;
        self.reload_all(std::slice::from_ref(brain))
    }

    /// Reloads several brains in one step, which lets them change the type of a `world` key together. Those whose name
    /// the world does not know are passed over. Brains that share a name are paired in order.
    pub fn reload_all(&mut self, brains: &[Brain]) -> Result<Changes> {
        self.noting(self.journal.draft(|| Call::Reload.of_all(brains)), |world| world.replace_brains(brains, None))
    }

    /// With `scene_memory`, those are all the `world` keys that no brain declares.
    #[doc(hidden)]
    pub fn replace_brains(&mut self, brains: &[Brain], scene_memory: Option<&[Declaration]>) -> Result<Changes> {
        self.expect_rest("reload")?;
        redeclare(&self.state, &successors(&self.state, brains), scene_memory)?;

        let mut mappings = BTreeMap::new();
        let mut cuts = BTreeMap::new();
        for (index, new) in successors(&self.state, brains).into_iter().enumerate().take(self.state.populations.len()) {
            let Some(new) = new else { continue };
            let population = &self.state.populations[index];
            let mapping = between(&population.instance.brain, new);
            for agent in population.agents().collect::<Vec<_>>() {
                cuts.extend(
                    Some((agent, exit_unmatched(&mut self.tick_context(), agent, &mapping)))
                        .filter(|(_, cuts)| !cuts.is_empty()),
                );
            }
            mappings.insert(index, mapping);
        }
        self.settle();
        self.out.notice(|| Notice::Reloaded);

        // An exit may have spawned the first agent of a brain, so pair them again.
        let successors = successors(&self.state, brains);
        let (shared, dropped_shared) = redeclare(&self.state, &successors, scene_memory)?;
        let mut changes = Changes { dropped_shared, ..Changes::default() };
        let state = &mut self.state;
        state.shared = shared;
        let (populations, dormant) = (take(&mut state.populations), take(&mut state.dormant));
        let (mut new_indices, in_use) = (Vec::new(), populations.len());
        for (index, (old, new)) in populations.into_iter().chain(dormant).zip(successors).enumerate() {
            let brain = new.unwrap_or(&old.instance.brain).clone();
            if index >= in_use {
                let mut known = state.populations.iter_mut().chain(&mut state.dormant);
                match known.find(|known| known.instance.brain == brain) {
                    Some(known) => succeed(known, &old),
                    None => state.dormant.push(resting(brain, &old)),
                }
                continue;
            }
            // Brains that shared a name may have become one.
            let home = state.populations.iter().position(|known| known.instance.brain == brain).unwrap_or_else(|| {
                state.populations.push(resting(brain.clone(), &old));
                state.populations.len() - 1
            });
            new_indices.push(home);
            let mut instance = BrainInstance::new(&brain, &mut state.shared)?;
            let reset_config = ConfigOverride::apply(ConfigOverride::all(&old.instance), &mut instance);
            state.populations[home].instance = Arc::new(instance);
            succeed(&mut state.populations[home], &old);
            if new.is_none() && state.populations[home].blocks.is_empty() {
                adopt(state, home, old.blocks);
                continue;
            }
            let mapping = mappings.remove(&index).unwrap_or_else(|| between(&old.instance.brain, &brain));
            let mut counts = ChangeCounts::default();
            for (block, lane) in old.blocks.iter().flat_map(|block| (0..block.len()).map(move |lane| (block, lane))) {
                let cuts = cuts.remove(&block.agents[lane]).unwrap_or_default();
                counts.count(&cuts);
                MovingAgent::of(old.compiled(), block, lane).arrive(state, home, &mapping, &cuts);
            }
            changes.brains.push(BrainChanges { reset_config, ..mapping.report(counts) });
        }
        state.becoming.iter_mut().for_each(|(_, population)| *population = new_indices[*population]);
        spatial::rebuilt(state);
        state.renew_constants(state.table_holders().collect::<Vec<_>>());
        state.wake_all();
        Ok(changes)
    }

    /// Refuses what cannot be done from a scene's `on_update`.
    pub(super) fn expect_rest(&self, what: &str) -> Result<()> {
        if self.ticking { Err(Error::invalid(format!("cannot {what} in the middle of a tick"))) } else { Ok(()) }
    }
}

/// For each known brain, the one that replaces it.
fn successors<'a>(state: &State, brains: &'a [Brain]) -> Vec<Option<&'a Brain>> {
    let mut turns: BTreeMap<&str, usize> = BTreeMap::new();
    let successor = |population: &Population| {
        let old = &population.instance.brain;
        let namesakes: Vec<&Brain> = brains.iter().filter(|brain| brain.name() == old.name()).collect();
        let last = *namesakes.last()?;
        let turn = *turns.entry(last.name()).and_modify(|turn| *turn += 1).or_default();
        Some(namesakes.iter().find(|brain| **brain == old).or(namesakes.get(turn)).copied().unwrap_or(last))
    };
    state.known().map(successor).collect()
}

/// The shared memory as the new code declares it, and the keys whose values are lost.
fn redeclare(
    state: &State,
    successors: &[Option<&Brain>],
    scene: Option<&[Declaration]>,
) -> Result<(Shared, Vec<Text>)> {
    let replaced = state.known().zip(successors).filter(|(_, new)| new.is_some());
    let replaced: std::collections::HashSet<_> =
        replaced.flat_map(|(old, _)| &old.compiled().shared).map(|old| old.name.as_ptr()).collect();
    let is_replaced = |declared: &&Declaration| replaced.contains(&declared.name.as_ptr());
    let standing = state.shared.keys.iter().map(|(declared, _)| declared);
    let standing = standing.filter(|declared| scene.is_none() && !is_replaced(declared));
    let brains = state.known().zip(successors).map(|(old, new)| new.unwrap_or(&old.instance.brain)).enumerate();
    let declared =
        brains.flat_map(|(index, brain)| brain.compiled.shared.iter().map(move |declared| (index, declared)));
    // A dormant brain declares nothing, but keeps what it has declared.
    let declared =
        declared.filter(|(index, one)| *index < state.populations.len() || state.shared.position(&one.name).is_some());

    let mut shared = Shared::default();
    for declared in scene.unwrap_or_default().iter().chain(standing).chain(declared.map(|(_, declared)| declared)) {
        shared.declare(declared)?;
    }
    shared.keys.sort_by_key(|(declared, _)| state.shared.position(&declared.name).unwrap_or(usize::MAX));
    let mut shared = Shared::of(shared.keys.into_iter().map(|(declared, _)| declared), state.shared.version + 1);
    let dropped = shared.fill(state.shared.keys.iter().map(|(declared, value)| (declared.name.clone(), value.clone())));
    Ok((shared, dropped))
}

/// A population without agents or `world` keys that follows on from `old`.
fn resting(brain: Brain, old: &Population) -> Population {
    let mut population = Population::new(Arc::new(BrainInstance { brain, config: Vec::new(), shared: Vec::new() }));
    succeed(&mut population, old);
    population
}

/// Lets every handle to the old brain stand for the new one.
fn succeed(new: &mut Population, old: &Population) {
    let former = old.formerly.iter().cloned().chain([Arc::downgrade(&old.instance.brain.compiled)]);
    for former in former.filter(|former| former.strong_count() > 0) {
        if !new.formerly.iter().any(|known| known.ptr_eq(&former)) {
            new.formerly.push(former);
        }
    }
}

/// Gives rows that need no change to an empty population.
fn adopt(state: &mut State, population: usize, blocks: Vec<Block>) {
    state.populations[population].blocks = blocks;
    for (row, agent) in state.populations[population].agents().enumerate() {
        state.agents.place(agent, population, row);
    }
}

fn between(old: &Brain, new: &Brain) -> Mapping {
    Mapping::new(Schema::of(&old.compiled), new, !old.has_same_code(new))
}
