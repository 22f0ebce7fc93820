//! When an agent is updated within a tick, so that what it does is the same at any tick rate.
//!
//! An update is one or more walks down from the brain, each at a `moment` of the tick. There is a walk at each deadline
//! that the tick has passed, in their order, or else one at the tick's end. Deadlines are met and set by the moment, so
//! behaviours need know nothing of ticks. A walk in which something that took time has ended is followed by another at
//! the same moment, and not by a restart on the spot, so that every condition above is looked at before the next pass.

use super::{AgentContext, Mark};
use crate::runtime::brain::{Holds, NodeId, ROOT, Slot};
use crate::runtime::state::{SLACK, is_due};

/// Further deadlines are all met at the tick's end.
const MOST_MOMENTS: usize = 64;
/// A longer chain of consequences goes on at the next moment or tick.
const MOST_FOLLOW_UPS: usize = 16;

/// Something of a behaviour's that has a deadline.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Timer {
    /// A slot that holds a time.
    Slot(NodeId, Slot),
    Cooldown(NodeId),
    Backoff(NodeId),
}

impl AgentContext<'_> {
    /// Updates the agent for the `dt` seconds up to now.
    #[inline]
    pub fn update(&mut self) {
        let has_backoffs = self.extra().is_some_and(|extra| !extra.backoffs.is_empty());
        if self.brain.has_timers || has_backoffs || self.moment < self.now {
            return self.update_at_deadlines();
        }
        self.walk();
        if self.goes_on {
            self.follow_up();
        }
    }

    fn update_at_deadlines(&mut self) {
        // A delayed message has left the time at which it was due.
        let message = Some(self.moment).filter(|due| *due < self.now);
        let mut next = self.next_deadline(self.now - self.dt).into_iter().chain(message).reduce(f64::min);
        if next.is_none() {
            self.walk();
            return self.follow_up();
        }
        let mut moments = 0;
        while let Some(deadline) = next {
            moments += 1;
            self.meet(if moments == MOST_MOMENTS || is_due(self.now, deadline) { self.now } else { deadline });
            if moments == 1 {
                self.walk()
            } else {
                self.walk_again()
            }
            self.follow_up();
            next = self.next_deadline(self.moment);
        }
        self.met.clear();
    }

    #[inline]
    fn walk(&mut self) {
        self.has_moved = false;
        if self.is_running(ROOT) || self.may_enter(ROOT) {
            self.run(ROOT);
        }
    }

    /// The last walk alone says what the agent waits for.
    fn walk_again(&mut self) {
        (self.is_first_walk, self.stays_awake, self.wake) = (false, false, f64::INFINITY);
        self.block.sleep.unwatch(1 << self.lane);
        self.walk();
    }

    fn follow_up(&mut self) {
        for _ in 0..MOST_FOLLOW_UPS {
            if self.has_released || !(self.goes_on && self.has_moved && self.stays_awake) {
                break;
            }
            self.walk_again();
        }
    }

    /// Shows each timer that the agent has, whether or not anything waits for it: the walks must not depend on sleep.
    #[inline]
    fn visit_timers(&self, mut see: impl FnMut(Timer, f64)) {
        for id in self.running() {
            for named in self.brain.node(id).slots.iter().filter(|named| named.holds == Holds::Time) {
                self.slot_number(named.slot).inspect(|deadline| see(Timer::Slot(id, named.slot), *deadline));
            }
        }
        for (id, until) in &self.brain.cooldowns {
            see(Timer::Cooldown(*id), self.block.memory.numbers(*until)[self.lane]);
        }
        for backoff in self.extra().into_iter().flat_map(|extra| &extra.backoffs) {
            see(Timer::Backoff(backoff.node), backoff.until);
        }
    }

    /// The first deadline of this tick that was not yet met at the time `after`.
    fn next_deadline(&self, after: f64) -> Option<f64> {
        let mut next = f64::INFINITY;
        self.visit_timers(|_, deadline| {
            if !is_due(deadline, after) {
                next = next.min(deadline);
            }
        });
        is_due(next, self.now).then_some(next)
    }

    /// Moves on to this moment, and notes the timers that run out at it.
    fn meet(&mut self, moment: f64) {
        let before = if self.met.is_empty() { self.now - self.dt } else { self.moment };
        let mut met = std::mem::take(&mut self.met);
        let known = met.len();
        self.visit_timers(|timer, deadline| {
            if is_due(deadline, moment) && !is_due(deadline, before) {
                met.push(timer);
            }
        });
        for timer in &met[known..] {
            // A pass that found this gate closed does not use up the tick.
            if let Timer::Cooldown(id) | Timer::Backoff(id) = *timer {
                self.brain.lineage(id).for_each(|id| self.unmark(id, &[Mark::Entered, Mark::Finished]));
            }
        }
        (self.met, self.moment, self.goes_on) = (met, moment, true);
    }

    /// The deadline for a timer that is set now. No timer runs out twice in a tick: one that would counts from the tick's
    /// end instead, so that a long tick causes no burst and leaves no debt.
    #[inline]
    pub fn schedule(&self, timer: Timer, seconds: f64) -> f64 {
        let deadline = self.moment + seconds;
        if is_due(deadline, self.now) && self.met.contains(&timer) { self.now + seconds } else { deadline }
    }

    /// Has a message that was due during this tick, of `dt` seconds, handled at that time.
    pub fn turn_to_message(&mut self, due: f64, dt: f64) {
        self.moment = if is_due(due, self.now - dt) || is_due(self.now, due) { self.now } else { due };
    }

    /// What is left at the tick's end of a delay that begins now. A message cannot arrive in the tick that sends it, so
    /// a delay that would be over counts from the tick's end.
    pub fn delay_left(&self, delay: f64) -> f64 {
        Some(delay - (self.now - self.moment)).filter(|left| *left > SLACK).unwrap_or(delay)
    }

    /// Says that a child has ended, which a chooser may follow with another. If the child `took_time`, that happens in
    /// this tick.
    #[inline]
    pub fn end_pass(&mut self, took_time: bool) {
        self.goes_on |= took_time;
    }
}
