//! One tick for one block: find who must be updated, and update them.

use std::sync::Arc;

use super::inbox::Inbox;
use crate::base::simd::{LANES, Simd, has_lane, set_lane};
use crate::expr::Columns;
use crate::runtime::brain::{Compiled, ROOT};
use crate::runtime::state::{Block, BrainInstance, Pace, State};
use crate::runtime::update::{AgentContext, Output, Reach, Watcher};

/// What all the blocks of a population have in common in one tick.
pub(super) struct Visit<'a> {
    pub instance: &'a BrainInstance,
    pub watchers: &'a [Arc<dyn Watcher>],
    pub population: usize,
    pub inbox: &'a Inbox,
    pub simd: Simd,
    pub sleeping: bool,
    pub dt: f64,
}

impl Visit<'_> {
    fn brain(&self) -> &Compiled {
        &self.instance.brain.compiled
    }

    /// Visits blocks of a brain that is not social, the first of which has this index.
    pub fn in_order(&self, blocks: &mut [Block], first: usize, state: &State, out: &mut Output) {
        for (index, block) in (first..).zip(blocks) {
            if !self.can_skip(block, index, state) {
                self.block(block, index, Reach::Shared(state), out);
            }
        }
    }

    #[inline]
    pub fn can_skip(&self, block: &Block, index: usize, state: &State) -> bool {
        self.sleeping
            && block.sleep.is_quiet(state.time)
            && !block.is_paced()
            && !self.is_stale(block, state)
            && self.inbox.lanes((self.population, index), &block.agents) == 0
    }

    /// Whether something that the block's watches depend on may have changed.
    #[inline]
    fn is_stale(&self, block: &Block, state: &State) -> bool {
        block.sleep.dirty || self.brain().traits.watches_clock || self.world_has_changed(block, state)
    }

    #[inline]
    fn world_has_changed(&self, block: &Block, state: &State) -> bool {
        (self.brain().traits.watches_shared && block.sleep.shared_seen != state.shared.version)
            || (block.sleep.outside != 0 && block.sleep.outside_seen != state.outside_stamp(self.population))
    }

    pub fn block<'w>(&'w self, block: &'w mut Block, index: usize, reach: Reach<'w>, out: &'w mut Output) {
        let mut cx = AgentContext::new(self.instance, block, (self.population, index), reach, out);
        cx.may_cache = self.sleeping && self.brain().traits.social;
        let (mut elapsed, present) = (None, cx.block.present() & !cx.block.newborn);
        let mut due = present;
        if cx.block.is_paced() {
            due &= cx.block.advance_paces(cx.now, elapsed.insert([self.dt; LANES]));
        }
        if self.sleeping && self.is_stale(cx.block, cx.state()) {
            self.look_at_watches(&mut cx);
        } else {
            cx.out.evaluated.clear(0);
        }
        cx.block.sleep.ring(cx.now, self.simd);
        if !self.sleeping {
            cx.block.sleep.awake = present;
        }

        let with_mail = self.inbox.lanes(cx.home, &cx.block.agents);
        let mut waiting = ((cx.block.sleep.awake & due) | cx.block.sleep.urgent | with_mail) & present;
        // Those that are not due stay awake, so no lane that is updated needs its old watches.
        cx.block.sleep.unwatch(waiting);
        while waiting != 0 {
            let lane = waiting.trailing_zeros() as usize;
            waiting &= waiting - 1;
            cx.begin(lane, elapsed.as_ref().map_or(self.dt, |elapsed| elapsed[lane]));
            // A load also brings agents here whose update is not due, which must change nothing.
            let has_turn = has_lane(due | with_mail, lane);
            if has_turn {
                cx.time_conditions();
            }
            let kept = (self.brain().traits.social && has_lane(due, lane)).then(|| cx.take_kept_slots());
            let is_first = has_lane(cx.block.fresh, lane);
            if is_first {
                self.first_update(&mut cx);
            } else if !cx.asked.is_empty() {
                cx.change_states();
            }
            if has_lane(with_mail, lane) {
                self.inbox.for_agent(cx.home, lane, cx.agent()).for_each(|message| {
                    cx.turn_to_message(message.due, self.dt);
                    cx.deliver(&message.name, &message.data, message.sender);
                });
                if self.brain().traits.social {
                    cx.out.bound_reports();
                }
            }
            if has_lane(due, lane) && !is_first {
                cx.update();
            } else {
                cx.stays_awake = true;
            }
            if has_turn {
                cx.time_conditions();
            }
            if self.brain().traits.social {
                cx.pass_slots_on(kept.unwrap_or_default());
            }
            cx.end();
            if let Some(profiler) = &mut cx.out.profiler {
                profiler.walked();
            }
            if self.sleeping && (cx.block.sleep.dirty || self.world_has_changed(cx.block, cx.state())) {
                // The agents after this one must see its write in this very tick.
                self.look_at_watches(&mut cx);
                waiting |= cx.block.sleep.awake & due & (u64::MAX << lane << 1);
            }
        }
    }

    #[cold]
    fn first_update(&self, cx: &mut AgentContext<'_>) {
        set_lane(&mut cx.block.fresh, cx.lane, false);
        let pace = Pace::starting(cx.block.pace(cx.lane).every, cx.agent(), cx.now);
        cx.block.set_pace(cx.lane, pace);
        cx.run(ROOT);
    }

    /// Wakes the lanes for which a watched result has changed.
    fn look_at_watches(&self, cx: &mut AgentContext<'_>) {
        if cx.block.sleep.outside != 0 {
            cx.block.sleep.outside_seen = cx.state().outside_stamp(self.population);
        }
        let shared = match &cx.reach {
            Reach::Shared(state) => &state.shared,
            Reach::Whole(state) => &state.shared,
        };
        let block = &mut *cx.block;
        let mut columns = Columns {
            simd: self.simd,
            memory: &block.memory,
            agents: &block.agents,
            config: &self.instance.config,
            shared: &|index| shared.get(self.instance.shared[index]).clone(),
            now: cx.now,
            wanted: 0,
            partial: false,
        };
        let evaluated = &mut cx.out.evaluated;
        let mut changed = block.sleep.changed(self.brain(), &mut columns, evaluated);
        for watcher in self.watchers {
            changed |= watcher.lanes_to_wake(&mut columns, &block.sleep, evaluated);
        }
        block.sleep.awake |= changed;
        (block.sleep.dirty, block.sleep.shared_seen) = (false, shared.version);
    }
}
