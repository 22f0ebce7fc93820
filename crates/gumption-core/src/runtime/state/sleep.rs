//! What each agent of a block is waiting for. None of it is saved: waking everyone is always correct.

use super::SLACK;
use crate::base::simd::{Aligned, LANES, Simd, has_lane, lanes_of, set_lane};
use crate::expr::Columns;
use crate::runtime::brain::{Compiled, NodeId, Watch};

/// Alarms are the bits of non-negative `f32`s, which sort as integers and take half the room of the exact times.
const NO_ALARM: u32 = u32::MAX;

/// Rounding keeps order, so an alarm may ring a little early but never late.
#[inline]
fn alarm(time: f64) -> u32 {
    (time as f32).to_bits()
}

/// An agent's latest switches. It only serves the warning, so it is not saved.
#[derive(Clone, Copy, Default)]
pub struct RecentSwitches {
    pub time: f32,
    /// The last two behaviours that were replaced, the latest first.
    pub left: [NodeId; 2],
    pub in_a_row: u8,
}

#[derive(Clone, Default)]
pub struct Sleep {
    /// Lanes to update at their next update.
    pub awake: u64,
    /// Lanes that may have a change of state to make at the next tick, whether or not their update is due.
    pub urgent: u64,
    /// Memory has been written from outside since the watches were last looked at.
    pub dirty: bool,
    /// The version of the shared memory that the watches last saw.
    pub shared_seen: u64,
    /// Lanes to wake at any change, of their memory or outside it; and the outside's stamp at the last look.
    pub outside: u64,
    pub outside_seen: u64,
    /// No alarm is earlier than this.
    soonest: u32,
    alarms: Box<[u32]>,
    /// For a condition, the lanes that saw it false and true. For a bid, the lanes where it challenges and defends.
    watchers: Box<[[u64; 2]]>,
    switches: Box<[RecentSwitches]>,
}

impl Sleep {
    pub fn new(watches: usize) -> Self {
        Self {
            soonest: NO_ALARM,
            alarms: vec![NO_ALARM; LANES].into(),
            watchers: vec![[0; 2]; watches].into(),
            switches: vec![RecentSwitches::default(); LANES].into(),
            ..Self::default()
        }
    }

    #[inline]
    pub fn watch(&mut self, watch: usize, side: bool, lane: usize) {
        self.watchers[watch][usize::from(side)] |= 1 << lane;
    }

    #[inline]
    pub fn watch_only(&mut self, watch: usize, side: bool, lane: usize) {
        self.watchers[watch][usize::from(!side)] &= !(1 << lane);
        self.watch(watch, side, lane);
    }

    #[inline]
    pub fn watchers(&self, watch: usize) -> [u64; 2] {
        self.watchers[watch]
    }

    /// Drops the watches of these lanes, whose updates are about to set new ones.
    #[inline]
    pub fn unwatch(&mut self, lanes: u64) {
        self.outside &= !lanes;
        self.watchers.as_flattened_mut().iter_mut().for_each(|watchers| *watchers &= !lanes);
    }

    #[inline]
    pub fn switches(&mut self, lane: usize) -> &mut RecentSwitches {
        &mut self.switches[lane]
    }

    pub fn forget(&mut self, lane: usize) {
        self.unwatch(1 << lane);
        self.alarms[lane] = NO_ALARM;
        set_lane(&mut self.awake, lane, false);
        set_lane(&mut self.urgent, lane, false);
    }

    #[inline]
    pub fn set_alarm(&mut self, lane: usize, time: f64) {
        self.alarms[lane] = alarm(time);
        self.soonest = self.soonest.min(self.alarms[lane]);
    }

    /// Whether no lane is awake and no alarm is due.
    #[inline]
    pub fn is_quiet(&self, now: f64) -> bool {
        self.awake | self.urgent == 0 && self.soonest > alarm(now + SLACK)
    }

    /// Wakes the lanes whose alarm is due.
    #[inline]
    pub fn ring(&mut self, now: f64, simd: Simd) {
        let now = alarm(now + SLACK);
        if self.soonest > now {
            return;
        }
        let Some(alarms) = self.alarms.first_chunk_mut::<LANES>() else { return };
        let ringing = simd.mask(|lane| alarms[lane] <= now);
        self.soonest = simd.run(
            #[inline(always)]
            || alarms.iter().fold(NO_ALARM, |soonest, alarm| soonest.min(if *alarm > now { *alarm } else { NO_ALARM })),
        );
        lanes_of(ringing).for_each(|lane| alarms[lane] = NO_ALARM);
        self.awake |= ringing;
    }

    /// Evaluates the conditions that some lane watches, and gives the lanes for which a result has changed.
    pub fn changed(&self, brain: &Compiled, columns: &mut Columns<'_>, evaluated: &mut Evaluated) -> u64 {
        evaluated.clear(brain.watch_count);
        let mut changed = self.outside;
        for condition in &brain.conditions {
            let Watch::Index(watch) = condition.watch else { continue };
            let [saw_false, saw_true] = self.watchers[watch];
            if saw_false | saw_true != 0 {
                (columns.wanted, columns.partial) = (saw_false | saw_true, false);
                let truths = columns.truths(&condition.formula.expr);
                changed |= (saw_false & truths) | (saw_true & !truths);
                evaluated.mark(watch, columns, truths);
            }
        }
        changed
    }
}

/// The results for the block that is being updated, so that its updates need not compute them again.
#[derive(Default)]
pub struct Evaluated {
    /// For each watch, the lanes that have a result, and a condition's results.
    known: Vec<[u64; 2]>,
    bids: Vec<Aligned>,
    scratch: Vec<Aligned>,
}

impl Evaluated {
    #[inline]
    pub fn clear(&mut self, watches: usize) {
        self.known.clear();
        self.known.resize(watches, [0; 2]);
    }

    #[inline]
    pub fn mark(&mut self, watch: usize, columns: &Columns<'_>, truths: u64) {
        self.known[watch] = [if columns.partial { columns.wanted } else { u64::MAX }, truths];
    }

    /// Room for the bids of the first `watches` watches, and this much scratch space.
    pub fn room(&mut self, watches: usize, scratch: usize) -> (&mut [Aligned], &mut [Aligned]) {
        self.bids.resize(self.bids.len().max(watches), Aligned([0.0; LANES]));
        self.scratch.resize(self.scratch.len().max(scratch), Aligned([0.0; LANES]));
        (&mut self.bids, &mut self.scratch)
    }

    #[inline]
    pub fn truth(&self, watch: usize, lane: usize) -> Option<bool> {
        let [known, truths] = *self.known.get(watch)?;
        has_lane(known, lane).then(|| has_lane(truths, lane))
    }

    #[inline]
    pub fn bid(&self, watch: usize, lane: usize) -> Option<f64> {
        self.truth(watch, lane).map(|_| self.bids[watch].0[lane])
    }
}
