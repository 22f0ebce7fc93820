//! The tick: the order in which things happen.

use std::mem::take;

use super::visit::Visit;
use super::{Call, World};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Error, Result};
use crate::base::report::ExitReason;
use crate::base::simd::set_lane;
use crate::runtime::brain::ROOT;
use crate::runtime::state::Recipients;
use crate::runtime::update::{Because, Function, Reach, TickContext};
use crate::spatial;
use crate::world::migrate::change_brains;

impl World {
    /// Advances the world by `dt` seconds. Script errors do not fail it: see [`World::drain_errors`].
    pub fn tick(&mut self, dt: f64) -> Result<()> {
        self.noting(self.journal.draft(|| Call::Tick { dt }.alone()), |world| world.tick_with(dt, |_| ()))
    }

    /// A tick that calls `before_agents` once the meters have moved.
    #[doc(hidden)]
    pub fn tick_with(&mut self, dt: f64, before_agents: impl FnOnce(&mut Self)) -> Result<()> {
        if !(dt >= 0.0 && (self.state.time + dt) < f64::from(f32::MAX)) {
            return Err(Error::invalid(format!("a tick takes a finite number of seconds of at least 0, not {dt}")));
        }
        if self.ticking {
            return Err(Error::invalid("a tick cannot begin inside another"));
        }
        self.ticking = true;
        self.out.usage.set_ticking(true);
        self.state.time += dt;
        self.state.ticks += 1;
        self.inbox.collect(&mut self.state.mail, self.state.time);
        self.remove_leaving();
        change_brains(&mut self.tick_context());
        self.move_meters(dt);
        before_agents(self);

        self.inbox.route(&self.state);
        self.state.follow_keys();
        self.take_turns(dt);
        self.post_own_mail();
        spatial::step(&mut self.tick_context(), dt);
        self.state.searching = take(&mut self.out.searching);
        self.state.oldest_pick = take(&mut self.out.picks).oldest;
        self.out.warn_of_overdue();
        self.out.fit_commands(self.state.ticks);
        self.ticking = false;
        self.out.usage.set_ticking(false);
        self.settle();
        Ok(())
    }

    pub(crate) fn tick_context(&mut self) -> TickContext<'_> {
        TickContext { state: &mut self.state, out: &mut self.out, workers: self.workers.as_deref() }
    }

    fn post_own_mail(&mut self) {
        for (agent, name, data) in take(&mut self.out.own_mail) {
            if let Err(error) = self.state.post(Recipients::One(agent), Some(agent), name, data, 0.0) {
                self.out.record_error(Diagnostic::error(error.to_string(), None));
            }
        }
    }

    /// Tidies up after updates.
    pub(crate) fn settle(&mut self) {
        spatial::apply_requests(&mut self.tick_context());
        while let Some(agent) = self.state.newborn.pop() {
            if let Some(at) = self.state.agents.find(agent) {
                set_lane(&mut self.state.block_mut(at).newborn, at.lane, false);
            }
        }
        self.out.merge_errors();
        self.out.trim();
    }

    /// Winds down the agents that have been removed. They can all still be read until the last has exited.
    fn remove_leaving(&mut self) {
        if self.state.leaving.is_empty() {
            return;
        }
        // A claim that has yet to follow its key would miss the removal.
        self.state.follow_keys();
        let mut leaving = take(&mut self.state.leaving);
        let mut held: Vec<_> = leaving.iter().copied().filter(|agent| self.state.claims.is_claimed(*agent)).collect();
        held.sort_unstable();
        for agent in &leaving {
            let Some(at) = self.state.agents.find(*agent) else { continue };
            self.tick_context().update_agent(at, |cx| {
                if cx.is_running(ROOT) {
                    cx.because(|_| Because::new("the agent was removed", &None));
                    cx.exit(ROOT, ExitReason::Interrupted);
                }
            });
        }
        for agent in leaving.drain(..) {
            let Some(at) = self.state.agents.find(agent) else { continue };
            spatial::removed(&mut self.state, agent);
            let serial = self.state.block(at).counters[at.lane].serial;
            self.state.remove_row(at);
            self.state.agents.dismiss(agent, serial);
        }
        leaving.append(&mut self.state.leaving);
        self.state.leaving = leaving;

        self.state.lose_claims(&held);
        let is_gone = |agent| self.state.agents.find(agent).is_none();
        self.state.shared.forget(is_gone);
        for block in self.state.populations.iter_mut().flat_map(|population| &mut population.blocks) {
            block.sleep.dirty |= block.memory.forget(is_gone);
        }
    }

    fn move_meters(&mut self, dt: f64) {
        self.state.shared.move_meters(dt);
        for population in &mut self.state.populations {
            let layout = &population.instance.brain.compiled.layout;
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
            self.state.index_bodies();
            self.state.space.index.follows_turns = social;
            if !social {
                spatial::review_waiters(&mut self.state);
            }
            for population in 0..count {
                if self.state.populations[population].compiled().traits.social == social {
                    self.population_turn(population, dt);
                }
            }
        }
        self.state.space.index.follows_turns = false;
    }

    fn population_turn(&mut self, population: usize, dt: f64) {
        self.inbox.begin_turn(&self.state, population);
        let Self { state, out, .. } = self;
        state.refresh_observed(population);
        state.wake_queued(None);
        let instance = state.populations[population].instance.clone();
        let is_stale = |function: &Function| function.has_stale_lowering(&state.limits);
        let visit = Visit {
            instance: &instance,
            watchers: &instance.brain.compiled.watchers,
            population,
            inbox: &self.inbox,
            simd: self.simd,
            sleeping: self.sleeping && !instance.brain.compiled.functions.iter().any(is_stale),
            dt,
        };
        if let Some(profiler) = &mut out.profiler {
            profiler.begin_brain(&instance.brain, state.populations[population].len());
        }
        if instance.brain.compiled.traits.social {
            for index in 0..state.populations[population].blocks.len() {
                if !visit.can_skip(&state.populations[population].blocks[index], index, state) {
                    let mut block = take(&mut state.populations[population].blocks[index]);
                    visit.block(&mut block, index, Reach::Whole(state), out);
                    state.populations[population].blocks[index] = block;
                    state.index_block(population, index);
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
