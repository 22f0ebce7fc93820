//! The tick: the order in which things happen.

use std::mem::take;

use super::visit::Visit;
use super::{Address, World};
use crate::brain::ROOT;
use crate::decide::{Because, Reach, Walk};
use crate::error::{Error, Result};
use crate::simd::set_lane;
use crate::{save, space};

impl World {
    /// Advances the world by `dt` seconds. Script errors do not fail it: see [`World::drain_errors`].
    pub fn tick(&mut self, dt: f64) -> Result<()> {
        self.noting(self.journal.draft(|| save::Call::Tick(dt).alone()), |world| world.tick_with(dt, |_| ()))
    }

    /// A tick that calls `before_agents` once the meters have moved.
    pub(crate) fn tick_with(&mut self, dt: f64, before_agents: impl FnOnce(&mut Self)) -> Result<()> {
        if !(dt >= 0.0 && (self.state.time + dt) < f64::from(f32::MAX)) {
            return Err(Error::invalid(format!("a tick takes a finite number of seconds of at least 0, not {dt}")));
        }
        if self.ticking {
            return Err(Error::invalid("a tick cannot begin inside another"));
        }
        self.ticking = true;
        self.state.time += dt;
        self.state.ticks += 1;
        self.inbox.collect(&mut self.state.mail, self.state.time);
        self.bury();
        save::change_brains(self);
        self.move_meters(dt);
        before_agents(self);

        self.inbox.route(&self.state);
        self.take_turns(dt);
        space::step(self, dt);
        self.state.searching = take(&mut self.out.searching);
        self.out.fit_commands(self.state.ticks);
        self.ticking = false;
        self.settle();
        Ok(())
    }

    /// Tidies up after walks.
    pub(crate) fn settle(&mut self) {
        space::apply_requests(self);
        while let Some(agent) = self.state.newborn.pop() {
            if let Some(at) = self.state.roster.find(agent) {
                set_lane(&mut self.state.block_mut(at).newborn, at.lane, false);
            }
        }
        for error in self.out.errors.drain(..) {
            self.out.notices.extend(self.out.is_overheard.then(|| crate::trace::Notice::Failed(error.clone())));
            error.merge_into(&mut self.errors);
        }
        self.out.trim();
    }

    /// Walks one agent outside its turn. It is woken, since the walk knows nothing of what it was waiting for.
    pub(crate) fn walk<R>(&mut self, at: Address, action: impl FnOnce(&mut Walk<'_>) -> R) -> R {
        let breed = self.state.populations[at.population].breed.clone();
        let mut block = take(self.state.block_mut(at));
        self.out.evaluated.clear(0);
        let mut walk =
            Walk::new(&breed, &mut block, (at.population, at.block), Reach::Whole(&mut self.state), &mut self.out);
        walk.begin(at.lane, 0.0);
        let result = action(&mut walk);
        walk.restless = true;
        walk.end();
        *self.state.block_mut(at) = block;
        result
    }

    /// Winds down the agents that have been removed. They can all still be read until the last has exited.
    fn bury(&mut self) {
        if self.state.leaving.is_empty() {
            return;
        }
        let mut leaving = take(&mut self.state.leaving);
        for agent in &leaving {
            let Some(at) = self.state.roster.find(*agent) else { continue };
            self.walk(at, |walk| {
                if walk.is_running(ROOT) {
                    walk.because(|_| Because::new("the agent was removed", &None));
                    walk.interrupt(ROOT);
                }
            });
        }
        for agent in leaving.drain(..) {
            let Some(at) = self.state.roster.find(agent) else { continue };
            space::removed(&mut self.state, agent);
            let serial = self.state.block(at).counters[at.lane].serial;
            self.state.remove_row(at);
            self.state.roster.dismiss(agent, serial);
        }
        leaving.append(&mut self.state.leaving);
        self.state.leaving = leaving;

        let is_gone = |agent| self.state.roster.find(agent).is_none();
        self.state.shared.forget(is_gone);
        for block in self.state.populations.iter_mut().flat_map(|population| &mut population.blocks) {
            block.sleep.dirty |= block.memory.forget(is_gone);
        }
    }

    fn move_meters(&mut self, dt: f64) {
        self.state.shared.move_meters(dt);
        for population in &mut self.state.populations {
            let layout = &population.breed.brain.compiled.layout;
            if layout.meters.iter().flatten().any(|meter| meter.rate != 0.0) {
                for block in &mut population.blocks {
                    block.memory.move_meters(layout, dt, self.simd);
                    block.sleep.dirty = true;
                }
            }
        }
    }

    /// First the agents that keep to themselves, on any threads, and then the others one by one.
    fn take_turns(&mut self, dt: f64) {
        let planning = self.state.populations.iter().filter(|population| population.compiled().traits.plans);
        self.state.planners = planning.map(|population| population.len() as u32).sum();
        let count = self.state.populations.len();
        for social in [false, true] {
            for population in 0..count {
                if self.state.populations[population].compiled().traits.social == social {
                    self.population_turn(population, dt);
                }
            }
        }
    }

    fn population_turn(&mut self, population: usize, dt: f64) {
        let Self { state, out, .. } = self;
        let breed = state.populations[population].breed.clone();
        let visit =
            Visit { breed: &breed, population, inbox: &self.inbox, simd: self.simd, sleeping: self.sleeping, dt };
        if let Some(profiler) = &mut out.profiler {
            profiler.begin_brain(&breed.brain, state.populations[population].len());
        }
        if breed.brain.compiled.traits.social {
            for index in 0..state.populations[population].blocks.len() {
                if !visit.can_skip(&state.populations[population].blocks[index], index, state) {
                    let mut block = take(&mut state.populations[population].blocks[index]);
                    visit.block(&mut block, index, Reach::Whole(state), out);
                    state.populations[population].blocks[index] = block;
                }
            }
        } else {
            let mut blocks = take(&mut state.populations[population].blocks);
            match self.workers.as_deref().filter(|_| out.profiler.is_none()) {
                Some(workers) => visit.in_parallel(&mut blocks, state, workers, out, &mut self.spare_outputs),
                None => visit.in_order(&mut blocks, 0, state, out),
            }
            state.populations[population].blocks = blocks;
        }
        if let Some(profiler) = &mut out.profiler {
            profiler.end_brain();
        }
    }
}
