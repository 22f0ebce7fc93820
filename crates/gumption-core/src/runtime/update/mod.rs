//! One agent's turn: the life cycle that all behaviours share, and what the agent needs to know to sleep afterwards.

mod backoff;
mod budget;
mod callback;
mod claiming;
mod failures;
mod flicker;
mod host;
mod leading_move;
mod life_cycle;
mod lowered;
mod marks;
mod methods;
mod node_logic;
mod output;
mod overdue;
mod pending_command;
mod profiler;
mod reading;
mod tables;
mod tick_context;
mod tick_usage;
mod timing;
mod tracing;
mod tree;
mod watchdog;

use smallvec::SmallVec;

pub use budget::PickBudget;
pub use callback::Arguments;
pub use callback::Function;
pub use callback::Reply;
pub use callback::Script;
pub use callback::{Resumable, WaitRequest};
pub use host::Answer;
pub use host::HostAnswers;
pub use host::HostCall;
pub(crate) use life_cycle::STATE_FAULTED;
pub use marks::Mark;
pub use node_logic::Asking;
pub use node_logic::Because;
pub use node_logic::NodeLogic;
pub(crate) use node_logic::Nothing;
pub use node_logic::Status;
pub use node_logic::TriggerPart;
pub use output::Output;
pub use overdue::{Backlog, Overdue};
pub use profiler::Profiler;
pub use profiler::{BehaviourProfile, BrainProfile, HandlerProfile};
pub use tick_context::TickContext;
pub use tick_usage::{Overrun, TickUsage};
pub use timing::Timer;
pub use tree::Tree;
pub use tree::Watcher;
pub use watchdog::{Deadline, Watchdog};

use crate::base::memory::Column;
use crate::base::simd::{has_lane, set_lane};
use crate::base::value::{Agent, Type, Value};
use crate::runtime::brain::{Compiled, NodeId, ROOT, Slot};
use crate::runtime::state::{Block, BrainInstance, Extra, Stash, State, is_due};

/// How much of the world an update may touch.
pub enum Reach<'a> {
    /// Other threads are updating too. Only brains that are not social get this.
    Shared(&'a State),
    Whole(&'a mut State),
}

/// Updates the agents of one block in turn. The block has been taken out of the state meanwhile.
pub struct AgentContext<'a> {
    pub brain: &'a Compiled,
    logic: &'a [Box<dyn NodeLogic>],
    pub instance: &'a BrainInstance,
    pub block: &'a mut Block,
    pub reach: Reach<'a>,
    pub out: &'a mut Output,
    /// The population and the index in it that the block was taken from.
    pub home: (usize, usize),
    /// The time at the end of this tick.
    pub now: f64,

    pub lane: usize,
    /// Where the agent's words begin in the block.
    base: usize,
    /// Seconds since the agent's last update.
    pub dt: f64,
    /// The time within the tick at which deadlines are met and set.
    pub moment: f64,
    /// The timers that have run out in this update.
    met: SmallVec<[Timer; 4]>,
    is_first_walk: bool,
    /// Something that took time has ended, so what comes next does not wait for the next tick.
    goes_on: bool,
    /// A claim has been let go, and those who wait for it must have their turn before this agent can take it again.
    has_released: bool,
    /// This walk has entered or exited a behaviour.
    has_moved: bool,
    /// The behaviours that a lapsed condition has ended in this update.
    lapsed: SmallVec<[NodeId; 4]>,
    /// The behaviour whose function or expression is running.
    pub node: NodeId,
    /// Something changed or is polled, so the next update may go differently.
    pub stays_awake: bool,
    /// The agent has written nothing since the block's conditions were evaluated.
    pub is_unwritten: bool,
    /// The earliest time that was asked for.
    pub wake: f64,
    pub traced: bool,
    pub cause: Option<Box<Because>>,
    /// The machines that have been asked to change state.
    pub asked: SmallVec<[NodeId; 4]>,
    /// A behaviour that has just written its claim's key with an agent that another holds, and is about to fail.
    refused: Option<NodeId>,
    /// The last check that failed or gate that failed a sequence, and the words for that.
    pub unmet: Option<(NodeId, &'static str)>,
    /// The `place` of the pick whose expressions are being evaluated.
    pub candidate: Option<Value>,
    /// What a pick has found on its way to taking over, and where that came among its candidates.
    pub picked: Option<(NodeId, Value, f64)>,
    /// An option's `as` key holds a target that is only being considered.
    pub is_supposing: bool,
    /// A tool is asking, so no state may change.
    pub is_probe: bool,
    /// It is the turn of a social brain that may sleep, so [`Observed`](super::state::Observed) is up to date.
    pub may_cache: bool,
    pub read_only: bool,
    pub exiting: bool,
    /// Messages, events, log lines and spawns so far.
    pub outputs: u32,
    /// What is left of `work_per_update`, and all of it.
    pub work_left: i64,
    work_limit: u32,
    pub faults: u32,
    /// A type error in the expression that is being evaluated.
    pub complaint: Option<String>,
}

impl<'a> AgentContext<'a> {
    pub fn new(
        instance: &'a BrainInstance,
        block: &'a mut Block,
        home: (usize, usize),
        reach: Reach<'a>,
        out: &'a mut Output,
    ) -> Self {
        let mut cx = Self {
            brain: &instance.brain.compiled,
            logic: &instance.brain.compiled.logic,
            instance,
            block,
            reach,
            out,
            home,
            now: 0.0,
            lane: 0,
            base: 0,
            dt: 0.0,
            moment: 0.0,
            met: SmallVec::new(),
            is_first_walk: true,
            goes_on: false,
            has_released: false,
            has_moved: false,
            lapsed: SmallVec::new(),
            node: ROOT,
            stays_awake: false,
            is_unwritten: false,
            wake: f64::INFINITY,
            traced: false,
            cause: None,
            asked: SmallVec::new(),
            refused: None,
            unmet: None,
            candidate: None,
            picked: None,
            is_supposing: false,
            is_probe: false,
            may_cache: false,
            read_only: false,
            exiting: false,
            outputs: 0,
            work_left: 0,
            work_limit: 0,
            faults: 0,
            complaint: None,
        };
        cx.out.marks.make_room(cx.brain.nodes.len());
        (cx.now, cx.work_limit) = (cx.state().time, cx.state().limits.work_per_update);
        cx
    }

    /// Turns to the agent in this lane.
    #[inline]
    pub fn begin(&mut self, lane: usize, dt: f64) {
        (self.lane, self.base, self.dt) = (lane, lane * self.brain.stride, dt);
        (self.stays_awake, self.is_unwritten, self.wake) = (false, true, f64::INFINITY);
        (self.outputs, self.work_left, self.cause) = (0, self.work_limit.into(), None);
        self.traced = has_lane(self.block.traced, lane);
        (self.moment, self.is_first_walk, self.goes_on, self.has_released) = (self.now, true, false, false);
        self.out.marks.begin_update();
        (self.refused, self.unmet, self.picked) = (None, None, None);
        self.lapsed.clear();
        self.asked.clear();
        if has_lane(self.block.sleep.urgent, lane) {
            self.recall_asked();
        }
    }

    /// Finds the machines that an earlier update left waiting.
    fn recall_asked(&mut self) {
        let is_asked = |id: &NodeId| self.brain.node(*id).asked.is_some_and(|slot| self.slot(slot) != 0);
        self.asked = self.running().filter(is_asked).collect();
    }

    /// Whether a machine around this behaviour is waiting to change state, or a claim around it has been refused, so that
    /// nothing in it may go on.
    #[inline]
    pub fn is_frozen(&self, id: NodeId) -> bool {
        (!self.asked.is_empty() || self.refused.is_some()) && self.is_inside_frozen(id)
    }

    #[cold]
    fn is_inside_frozen(&self, id: NodeId) -> bool {
        self.asked.iter().chain(&self.refused).any(|outer| *outer != id && self.brain.is_within(id, *outer))
    }

    /// Leaves what the agent is waiting for with its block.
    #[inline]
    pub fn end(&mut self) {
        let sleep = &mut self.block.sleep;
        set_lane(&mut sleep.awake, self.lane, self.stays_awake);
        set_lane(&mut sleep.urgent, self.lane, !self.asked.is_empty());
        sleep.set_alarm(self.lane, self.wake);
    }

    #[inline]
    pub fn logic(&self, id: NodeId) -> &'a dyn NodeLogic {
        &*self.logic[id.index()]
    }

    #[inline]
    pub fn agent(&self) -> Agent {
        self.block.agents[self.lane]
    }

    #[inline]
    pub fn state(&self) -> &State {
        match &self.reach {
            Reach::Shared(state) => state,
            Reach::Whole(state) => state,
        }
    }

    /// Changes the world, with this block back in its place for the while. Gives `None` unless the brain is social.
    pub fn with_state<R>(&mut self, change: impl FnOnce(&mut State) -> R) -> Option<R> {
        let Reach::Whole(state) = &mut self.reach else { return None };
        let (population, index) = self.home;
        std::mem::swap(self.block, &mut state.populations[population].blocks[index]);
        let result = change(state);
        std::mem::swap(self.block, &mut state.populations[population].blocks[index]);
        Some(result)
    }

    /// The state without this block, for changes that touch no agent's row. Gives `None` unless the brain is social.
    pub fn state_mut(&mut self) -> Option<&mut State> {
        if let Reach::Whole(state) = &mut self.reach { Some(state) } else { None }
    }

    /// Keeps the agent awake on behalf of this behaviour.
    #[inline]
    pub fn poll(&mut self, id: NodeId) {
        self.stays_awake = true;
        if let Some(profiler) = &mut self.out.profiler {
            profiler.polled(id);
        }
    }

    /// Has the agent woken when its memory, the shared memory, a claim or something that its brain observes changes.
    #[inline]
    pub fn watch_outside(&mut self) {
        self.block.sleep.outside |= 1 << self.lane;
    }

    /// Whether the time has come. If not, the agent will wake for it.
    #[inline]
    pub fn reached(&mut self, deadline: f64) -> bool {
        let due = is_due(deadline, self.moment);
        if !due && deadline < self.wake {
            self.wake = deadline;
        }
        due
    }

    #[inline]
    pub fn own(&self, column: Column) -> Value {
        self.block.memory.get(column, self.lane)
    }

    /// Writes a value that is known to suit the column.
    #[inline]
    pub fn store(&mut self, column: Column, value: impl Into<Value>) {
        self.block.memory.set(column, self.lane, value.into());
        (self.stays_awake, self.is_unwritten) = (true, false);
        if column.ty == Type::Agent && !self.brain.claimers.is_empty() {
            self.follow_key(column);
        }
    }

    #[inline]
    pub fn slot(&self, slot: Slot) -> u64 {
        self.block.words[self.base + slot.0 as usize]
    }

    #[inline]
    pub fn set_slot(&mut self, slot: Slot, word: u64) {
        self.set_slot_quietly(slot, word);
        self.stays_awake = true;
    }

    /// For a change that needs no further update.
    #[inline]
    pub fn set_slot_quietly(&mut self, slot: Slot, word: u64) {
        self.block.words[self.base + slot.0 as usize] = word;
    }

    /// Sets a slot to a time. The caller sees to waking for it.
    #[inline]
    pub fn set_deadline(&mut self, slot: Slot, time: f64) {
        self.set_slot_quietly(slot, !time.to_bits());
    }

    /// A slot that holds a number, or `None` while it is still 0. The bits are inverted so that 0.0 is a number.
    #[inline]
    pub fn slot_number(&self, slot: Slot) -> Option<f64> {
        Some(self.slot(slot)).filter(|word| *word != 0).map(|word| f64::from_bits(!word))
    }

    #[inline]
    pub fn set_slot_number(&mut self, slot: Slot, number: f64) {
        self.set_slot(slot, !number.to_bits());
    }

    #[inline]
    fn bits(&self) -> &[u64] {
        &self.block.words[self.base + self.brain.slot_count..self.base + self.brain.stride]
    }

    #[inline]
    pub fn is_running(&self, id: NodeId) -> bool {
        has_lane(self.block.words[self.base + self.brain.slot_count + id.index() / 64], id.index() % 64)
    }

    #[inline]
    pub(super) fn set_running(&mut self, id: NodeId, running: bool) {
        set_lane(&mut self.block.words[self.base + self.brain.slot_count + id.index() / 64], id.index() % 64, running);
        self.stays_awake |= !self.brain.node(id).is_steady;
        self.has_moved = true;
    }

    /// The first running node with an index in `from..end`.
    #[inline]
    pub fn first_running(&self, mut from: usize, end: usize) -> Option<NodeId> {
        while from < end {
            let rest = self.block.words[self.base + self.brain.slot_count + from / 64] >> (from % 64);
            if rest != 0 {
                let found = from + rest.trailing_zeros() as usize;
                return (found < end).then(|| NodeId::new(found));
            }
            from = (from / 64 + 1) * 64;
        }
        None
    }

    /// The first running child. A descendant only runs while its parent does, so that is the first one found.
    #[inline]
    pub fn running_child(&self, id: NodeId) -> Option<NodeId> {
        self.first_running(id.index() + 1, self.brain.node(id).end)
    }

    /// Every running behaviour, depth first.
    pub fn running(&self) -> impl Iterator<Item = NodeId> {
        self.block.running(self.brain, self.lane)
    }

    /// Whether the behaviour, or one that runs inside it, has `commit`.
    #[inline]
    pub fn is_committed(&self, id: NodeId) -> bool {
        !self.brain.commits.is_empty() && self.committed_within(id).is_some()
    }

    pub fn committed_within(&self, id: NodeId) -> Option<NodeId> {
        let within = id.index()..self.brain.node(id).end;
        let words = self.bits().iter().zip(&self.brain.commits).enumerate();
        let mut committed = words.flat_map(|(word, (running, commits))| {
            crate::base::simd::lanes_of(running & commits).map(move |bit| word * 64 + bit)
        });
        committed.find(|index| within.contains(index)).map(NodeId::new).or_else(|| {
            let mut running =
                self.brain.traits.plans.then(|| self.running())?.filter(|id| within.contains(&id.index()));
            running.find_map(|id| self.logic(id).committed_child(self, id))
        })
    }

    #[inline]
    pub fn extra(&self) -> Option<&Extra> {
        self.block.extra(self.lane)
    }

    #[inline]
    pub fn stash(&self, id: NodeId) -> Option<&Stash> {
        self.block.stash(self.lane, id)
    }

    /// State of any size for a running body. It is dropped when the body ends. Changing it does not keep the agent awake.
    pub fn stash_mut(&mut self, id: NodeId) -> &mut Stash {
        self.block.extra_mut(self.lane).stash_mut(id)
    }
}
