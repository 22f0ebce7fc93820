//! Up to 64 agents of one brain: the unit of vector code, of sleep and of threads.

use std::borrow::Cow;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{RecentSwitches, SLACK, Sleep, is_due};
use crate::base::command::Ticket;
use crate::base::memory::{Column, Memory};
use crate::base::report::Survey;
use crate::base::simd::{LANES, Lanes, has_lane, set_lane};
use crate::base::value::{Agent, Value};
use crate::plan::{PausedSearch, PlanFailure};
use crate::runtime::brain::{Compiled, NodeId};

#[derive(Clone, Copy, Debug, Default)]
pub struct Counters {
    /// How many numbers the agent's stream has given.
    pub draws: u32,
    /// The serial number of the last ticket of this agent or an earlier one in its entry.
    pub serial: u32,
}

impl Counters {
    pub fn next_serial(&mut self) -> u32 {
        self.serial = (self.serial + 1) % Ticket::SERIALS;
        self.serial
    }
}

/// The schedule of an agent that is not updated on every tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pace {
    /// Seconds between updates. With 0 the others are 0 too.
    pub every: f64,
    pub next: f64,
    pub last: f64,
}

impl Pace {
    pub fn starting(every: f64, agent: Agent, now: f64) -> Self {
        let phase = 1.0 - agent.phase();
        if every < SLACK { Self::default() } else { Self { every, next: now + every * phase, last: now } }
    }
}

/// One child's failures, with one target if its option has `each`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Backoff {
    pub node: NodeId,
    pub target: Option<Agent>,
    pub until: f64,
    pub doublings: u8,
    /// Why there was no plan, if the child is a goal that never ran.
    pub unplanned: Option<PlanFailure>,
}

/// A behaviour's last failure, or a message that a transition from a state dropped. No tick depends on it, so it is not hashed.
#[derive(Clone)]
pub struct Incident {
    pub node: NodeId,
    /// The number of the transition.
    pub transition: Option<usize>,
    pub what: Cow<'static, str>,
    pub time: f64,
}

/// How the targets of an option with `each` last scored. It is a cache.
#[derive(Clone)]
pub struct Ranking {
    pub node: NodeId,
    /// The digest of all that it depends on.
    pub inputs: u64,
    /// The score of the running target, or 0 if that is not listed.
    pub held: f64,
    /// The best of the others that could start.
    pub best: Option<(Agent, f64)>,
    /// Those that could have been, but had to wait for a time or for a way.
    pub waiting: Vec<Agent>,
}

/// What only some agents need, and so is not in every row.
#[derive(Clone, Default)]
pub struct Extra {
    pub backoffs: Vec<Backoff>,
    pub stashes: Vec<Stash>,
    /// Oldest first.
    pub incidents: Vec<Incident>,
    pub rankings: Vec<Ranking>,
    /// The last query of a pick while the agent was watched. Like incidents, it is not hashed.
    pub survey: Option<Arc<Survey>>,
    /// Emptied stashes, kept for their allocations.
    spare: Vec<Stash>,
}

impl Extra {
    pub fn stash_mut(&mut self, node: NodeId) -> &mut Stash {
        let at = self.stashes.iter().position(|stash| stash.node == node).unwrap_or_else(|| {
            let (words, values) = self.spare.pop().map(|spare| (spare.words, spare.values)).unwrap_or_default();
            // Most agents have one at most.
            self.stashes.reserve_exact(1);
            self.stashes.push(Stash { node, words, values, cache: None });
            self.stashes.len() - 1
        });
        &mut self.stashes[at]
    }
}

/// State of any size for one running body, such as a plan or a path.
pub struct Stash {
    pub node: NodeId,
    pub words: Vec<u64>,
    pub values: Vec<Value>,
    /// It can be rebuilt from the rest, so it is neither saved nor copied.
    pub cache: Option<PausedSearch>,
}

impl Clone for Stash {
    fn clone(&self) -> Self {
        Self { node: self.node, words: self.words.clone(), values: self.values.clone(), cache: None }
    }
}

#[derive(Clone, Default)]
pub struct Block {
    pub sleep: Sleep,
    pub memory: Memory,
    /// Who is in each lane.
    pub agents: Vec<Agent>,
    /// Each agent's slots and running bits, `stride` words a lane.
    pub words: Box<[u64]>,
    pub counters: Box<[Counters]>,
    /// These two are empty until some lane needs one.
    extras: Box<[Option<Box<Extra>>]>,
    paces: Box<[Pace]>,
    /// Lanes that have not had their first tick.
    pub fresh: u64,
    /// Lanes that were spawned during this tick's updates.
    pub newborn: u64,
    /// Lanes that vanish at the next tick.
    pub leaving: u64,
    /// Lanes that a tool is watching.
    pub traced: u64,
    /// Lanes whose bodies may not be at rest. It follows from their memory, so it is neither saved nor hashed.
    pub restless: u64,
}

/// One lane on its way to another place in the same population.
pub(super) struct MovedLane {
    pub agent: Agent,
    values: SmallVec<[Value; 16]>,
    words: SmallVec<[u64; 8]>,
    counters: Counters,
    extra: Option<Box<Extra>>,
    pace: Pace,
    switches: RecentSwitches,
    marks: [bool; 4],
}

impl Block {
    pub fn new(brain: &Compiled) -> Self {
        Self {
            sleep: Sleep::new(brain.watch_count),
            memory: Memory::new(&brain.layout),
            agents: Vec::with_capacity(LANES),
            words: vec![0; LANES * brain.stride].into(),
            counters: vec![Counters::default(); LANES].into(),
            ..Self::default()
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.agents.len()
    }

    /// One bit for each lane that has an agent.
    #[inline]
    pub fn present(&self) -> u64 {
        if self.len() == LANES { u64::MAX } else { (1 << self.len()) - 1 }
    }

    pub fn words_of(&self, brain: &Compiled, lane: usize) -> &[u64] {
        &self.words[lane * brain.stride..][..brain.stride]
    }

    pub fn words_of_mut(&mut self, brain: &Compiled, lane: usize) -> &mut [u64] {
        &mut self.words[lane * brain.stride..][..brain.stride]
    }

    pub fn is_running(&self, brain: &Compiled, lane: usize, id: NodeId) -> bool {
        has_lane(self.words_of(brain, lane)[brain.slot_count + id.index() / 64], id.index() % 64)
    }

    /// The agent's running behaviours, depth first.
    pub fn running(&self, brain: &Compiled, lane: usize) -> impl Iterator<Item = NodeId> + use<'_> {
        let bits = self.words_of(brain, lane)[brain.slot_count..].iter().enumerate();
        bits.flat_map(|(word, bits)| crate::base::simd::lanes_of(*bits).map(move |bit| NodeId::new(word * 64 + bit)))
    }

    /// Writes a value that suits the column from outside the agent's update, so that its watches are looked at.
    #[inline]
    pub fn write(&mut self, column: Column, lane: usize, value: Value) {
        self.memory.set(column, lane, value);
        self.sleep.dirty = true;
    }

    /// Has the agent updated at its next update.
    #[inline]
    pub fn wake(&mut self, lane: usize) {
        set_lane(&mut self.sleep.awake, lane, true);
    }

    /// Also has each agent look for a change of state that it was waiting to make.
    pub fn wake_all(&mut self) {
        (self.sleep.awake, self.sleep.urgent) = (self.present(), self.present());
    }

    #[inline]
    pub fn extra(&self, lane: usize) -> Option<&Extra> {
        self.extras.get(lane)?.as_deref()
    }

    #[inline]
    pub fn stash(&self, lane: usize, node: NodeId) -> Option<&Stash> {
        self.extra(lane)?.stashes.iter().find(|stash| stash.node == node)
    }

    pub fn extra_mut(&mut self, lane: usize) -> &mut Extra {
        if self.extras.is_empty() {
            self.extras = vec![None; LANES].into();
        }
        self.extras[lane].get_or_insert_default()
    }

    #[inline]
    pub fn drop_stash(&mut self, lane: usize, node: NodeId) {
        if let Some(Some(extra)) = self.extras.get_mut(lane)
            && let Some(at) = extra.stashes.iter().position(|stash| stash.node == node)
        {
            let mut stash = extra.stashes.remove(at);
            stash.words.clear();
            stash.values.clear();
            stash.cache = None;
            extra.spare.push(stash);
        }
    }

    #[inline]
    pub fn drop_incidents(&mut self, lane: usize, node: NodeId) {
        if let Some(Some(extra)) = self.extras.get_mut(lane) {
            extra.incidents.retain(|incident| incident.node != node);
        }
    }

    pub fn pace(&self, lane: usize) -> Pace {
        self.paces.get(lane).copied().unwrap_or_default()
    }

    pub fn set_pace(&mut self, lane: usize, pace: Pace) {
        if self.paces.is_empty() && pace.every != 0.0 {
            self.paces = vec![Pace::default(); LANES].into();
        }
        if let Some(held) = self.paces.get_mut(lane) {
            *held = pace;
        }
    }

    #[inline]
    pub fn is_paced(&self) -> bool {
        !self.paces.is_empty()
    }

    /// Moves the schedules on, asleep or not. Gives the lanes whose update is due, and sets the `elapsed` of paced ones.
    pub fn advance_paces(&mut self, now: f64, elapsed: &mut Lanes<f64>) -> u64 {
        let mut due = self.fresh;
        for (lane, pace) in self.paces.iter_mut().enumerate().filter(|(_, pace)| is_due(pace.next, now)) {
            due |= 1 << lane;
            if pace.every != 0.0 && !has_lane(self.fresh, lane) {
                elapsed[lane] = now - std::mem::replace(&mut pace.last, now);
                pace.next += pace.every * ((now + SLACK - pace.next) / pace.every + 1.0).floor();
            }
        }
        due
    }

    pub(super) fn push(&mut self, brain: &Compiled, agent: Agent) {
        let lane = self.len();
        self.agents.push(agent);
        let row = MovedLane {
            agent,
            values: brain.layout.fields().map(|field| field.declared.default.clone()).collect(),
            words: smallvec::smallvec![0; brain.stride],
            counters: Counters::default(),
            extra: None,
            pace: Pace { every: brain.every, ..Pace::default() },
            switches: RecentSwitches::default(),
            marks: [true, false, false, false],
        };
        self.overwrite(brain, lane, row);
    }

    pub(super) fn pop(&mut self, brain: &Compiled) -> Option<MovedLane> {
        let agent = self.agents.pop()?;
        let lane = self.len();
        let row = MovedLane {
            agent,
            values: brain.layout.fields().map(|field| self.memory.get(field.column, lane)).collect(),
            words: self.words_of(brain, lane).into(),
            counters: self.counters[lane],
            extra: self.extras.get_mut(lane).and_then(Option::take),
            pace: self.pace(lane),
            switches: *self.sleep.switches(lane),
            marks: [self.fresh, self.newborn, self.leaving, self.traced].map(|mask| has_lane(mask, lane)),
        };
        brain.layout.fields().for_each(|field| self.memory.set(field.column, lane, field.declared.default.clone()));
        self.set_pace(lane, Pace::default());
        self.set_marks(lane, [false; 4]);
        self.sleep.forget(lane);
        Some(row)
    }

    pub(super) fn overwrite(&mut self, brain: &Compiled, lane: usize, row: MovedLane) {
        self.agents[lane] = row.agent;
        brain.layout.fields().zip(row.values).for_each(|(field, value)| self.memory.set(field.column, lane, value));
        self.words_of_mut(brain, lane).copy_from_slice(&row.words);
        self.counters[lane] = row.counters;
        match row.extra {
            Some(extra) => *self.extra_mut(lane) = *extra,
            None => drop(self.extras.get_mut(lane).and_then(Option::take)),
        }
        self.set_pace(lane, row.pace);
        *self.sleep.switches(lane) = row.switches;
        self.set_marks(lane, row.marks);
        self.wake(lane);
        set_lane(&mut self.sleep.urgent, lane, true);
    }

    fn set_marks(&mut self, lane: usize, marks: [bool; 4]) {
        let masks = [&mut self.fresh, &mut self.newborn, &mut self.leaving, &mut self.traced];
        masks.into_iter().zip(marks).for_each(|(mask, on)| set_lane(mask, lane, on));
    }
}
