//! One tick for one block: find who must be walked, and walk them.

use std::sync::Arc;

use super::inbox::Inbox;
use crate::brain::{Compiled, ROOT};
use crate::expr::Columns;
use crate::simd::{LANES, Simd, has_lane, set_lane};
use crate::state::{Block, Breed, Pace, State};
use crate::walk::{Output, Reach, Walk, Watcher};

/// What all the blocks of a population have in common in one tick.
pub(super) struct Visit<'a> {
    pub breed: &'a Breed,
    pub watchers: &'a [Arc<dyn Watcher>],
    pub population: usize,
    pub inbox: &'a Inbox,
    pub simd: Simd,
    pub sleeping: bool,
    pub dt: f64,
}

impl Visit<'_> {
    fn brain(&self) -> &Compiled {
        &self.breed.brain.compiled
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
            && self.inbox.for_block((self.population, index)).next().is_none()
    }

    /// Whether something that the block's watches depend on may have changed.
    #[inline]
    fn is_stale(&self, block: &Block, state: &State) -> bool {
        block.sleep.dirty || self.brain().traits.watches_clock || self.shared_has_changed(block, state)
    }

    #[inline]
    fn shared_has_changed(&self, block: &Block, state: &State) -> bool {
        self.brain().traits.watches_shared && block.sleep.shared_seen != state.shared.version
    }

    pub fn block<'w>(&'w self, block: &'w mut Block, index: usize, reach: Reach<'w>, out: &'w mut Output) {
        let mut walk = Walk::new(self.breed, block, (self.population, index), reach, out);
        let (mut elapsed, present) = (None, walk.block.present() & !walk.block.newborn);
        let mut due = present;
        if walk.block.is_paced() {
            due &= walk.block.advance_paces(walk.now, elapsed.insert([self.dt; LANES]));
        }
        if self.sleeping && self.is_stale(walk.block, walk.state()) {
            self.look_at_watches(&mut walk);
        } else {
            walk.out.evaluated.clear(0);
        }
        walk.block.sleep.ring(walk.now, self.simd);
        if !self.sleeping {
            walk.block.sleep.awake = present;
        }

        let mut letters = self.inbox.for_block(walk.home).peekable();
        let with_mail = letters.clone().fold(0, |lanes, (lane, _)| lanes | (1 << lane));
        let mut waiting = ((walk.block.sleep.awake & due) | walk.block.sleep.urgent | with_mail) & present;
        // Those that are not due stay awake, so no lane that is walked needs its old watches.
        walk.block.sleep.unwatch(waiting);
        while waiting != 0 {
            let lane = waiting.trailing_zeros() as usize;
            waiting &= waiting - 1;
            walk.begin(lane, elapsed.as_ref().map_or(self.dt, |elapsed| elapsed[lane]));
            let is_first = has_lane(walk.block.fresh, lane);
            if is_first {
                self.first_update(&mut walk);
            } else if !walk.asked.is_empty() {
                walk.change_states();
            }
            while let Some((_, letter)) = letters.next_if(|(to, _)| *to == lane) {
                walk.deliver(&letter.name, &letter.data, letter.sender);
            }
            if has_lane(due, lane) && !is_first {
                walk.run(ROOT);
            } else {
                walk.restless = true;
            }
            walk.end();
            if let Some(profiler) = &mut walk.out.profiler {
                profiler.walked();
            }
            if self.sleeping && self.shared_has_changed(walk.block, walk.state()) {
                // The agents after this one must see its write in this very tick.
                self.look_at_watches(&mut walk);
                waiting |= walk.block.sleep.awake & due & (u64::MAX << lane << 1);
            }
        }
    }

    #[cold]
    fn first_update(&self, walk: &mut Walk<'_>) {
        set_lane(&mut walk.block.fresh, walk.lane, false);
        let pace = Pace::starting(walk.block.pace(walk.lane).every, walk.agent(), walk.now);
        walk.block.set_pace(walk.lane, pace);
        walk.run(ROOT);
    }

    /// Wakes the lanes for which a watched result has changed.
    fn look_at_watches(&self, walk: &mut Walk<'_>) {
        let shared = match &walk.reach {
            Reach::Shared(state) => &state.shared,
            Reach::Whole(state) => &state.shared,
        };
        let block = &mut *walk.block;
        let mut columns = Columns {
            simd: self.simd,
            memory: &block.memory,
            agents: &block.agents,
            config: &self.breed.config,
            shared: &|index| shared.get(self.breed.shared[index]).clone(),
            now: walk.now,
            wanted: 0,
            partial: false,
        };
        let evaluated = &mut walk.out.evaluated;
        let mut changed = block.sleep.changed(self.brain(), &mut columns, evaluated);
        for watcher in self.watchers {
            changed |= watcher.upsets(&mut columns, &block.sleep, evaluated);
        }
        block.sleep.awake |= changed;
        (block.sleep.dirty, block.sleep.shared_seen) = (false, shared.version);
    }
}
