//! One compiled behaviour.

use std::sync::Arc;

use super::{Claim, Def, DefTable, PendingCommand, Reading};
use crate::base::diagnostic::Place;
use crate::base::memory::{Column, Field};
use crate::base::value::Text;
use crate::runtime::update::Function;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u16);

/// The brain itself.
pub(crate) const ROOT: NodeId = NodeId(0);

impl NodeId {
    pub fn new(index: usize) -> Self {
        Self(index as u16)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// One word of an agent's state, which is 0 when its behaviour enters and means nothing while that is not running.
/// Behaviours that never run together share words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot(pub u32);

pub struct NamedSlot {
    /// Matches the slot across a reload.
    pub name: Text,
    pub slot: Slot,
    /// It belongs to the body, and returns to 0 when that begins again.
    pub of_body: bool,
    pub holds: Holds,
}

/// What a slot holds, as far as that matters when its agent moves to another world.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    Plain,
    /// A time on the world's clock, as `AgentContext::set_slot_number` writes it.
    Time,
    /// The bits of a handle, or 0.
    Agent,
}

/// A move or a seek that a behaviour begins with.
#[derive(Clone, Copy)]
pub struct LeadingMove {
    pub leaf: NodeId,
    /// A function on the way to it could change its place.
    pub reads_memory: bool,
}

pub struct RestartOn {
    pub key: Reading,
    /// What the key held at the entry, and whether that was an agent.
    pub seen: Column,
    pub had_agent: Option<Column>,
    pub is_same: Reading,
}

pub struct Node {
    pub parent: Option<NodeId>,
    /// One past the index of its last descendant.
    pub end: usize,
    pub slots: Vec<NamedSlot>,

    /// Summaries of the fields below, so that a plain node skips them all at once.
    pub has_gate: bool,
    pub has_review: bool,
    pub has_hooks: bool,
    pub has_update_hooks: bool,
    /// See `NodeLogic::waits_for_next_tick`.
    pub waits_for_next_tick: bool,
    /// Its entry or exit needs no further update; see `NodeLogic::is_steady`.
    pub is_steady: bool,
    /// The brain's body begins again however it ends.
    pub repeats: bool,

    pub start: Option<Reading>,
    pub when: Option<Reading>,
    pub done: Option<Reading>,
    /// A condition that its kind adds to the gate. Its text says what is amiss while it does not hold.
    pub premise: Option<Box<Reading>>,
    /// The duration, and the column that holds when it is over.
    pub cooldown: Option<(Reading, Column)>,
    pub timeout: Option<(Reading, Slot)>,
    /// The seconds that stand in for its chooser's `backoff`.
    pub backoff: Option<f64>,
    pub claim: Option<Box<Claim>>,
    pub restart_on: Option<Box<RestartOn>>,
    /// A state keeps the result of its body here.
    pub outcome: Option<Slot>,
    /// A machine keeps the tag of the state that it has been asked for here.
    pub asked: Option<Slot>,
    pub pending: Option<PendingCommand>,
    pub leading_move: Option<LeadingMove>,
    pub on_enter: Option<Function>,
    pub on_exit: Option<Function>,
    pub on_update: Option<Function>,
    /// In the order they are tried: its own, then those of what it extends.
    pub handlers: Vec<(Text, Function)>,
    /// Sorted by key.
    pub data: Vec<(Text, Field)>,
    /// Columns that get the time of each exit.
    pub exit_stamps: Vec<Column>,
    /// Columns that get the count of runs at each success.
    pub run_stamps: Vec<Column>,
    /// Columns that are true while it runs.
    pub running_flags: Vec<Column>,
    /// The radii of the reservations that last while it runs.
    pub reserves: Vec<Column>,

    pub name: Option<Text>,
    /// `machine`, `wait` and so on; `behaviour` for a plain table and `step` for a function.
    pub kind: &'static str,
    /// Its name, or else its kind and position. Unique among its siblings.
    pub key: Text,
    /// A hash of `key` that is never 0 and fits an `f64`. Saved state refers to a child by this, not by its index.
    pub tag: u64,
    /// The keys from below the brain down to it, joined by `/`.
    pub path: Text,
    pub children: Vec<NodeId>,
    pub commit: bool,
    /// Its fields after `extends` and `replace`, for tools.
    pub table: Arc<DefTable>,
    /// As its parent's table has it, before `extends` and `replace`.
    pub written: Option<Def>,
    pub place: Option<Place>,
}

impl Node {
    pub fn new(kind: &'static str, name: Option<Text>, key: Text, path: Text, parent: Option<NodeId>) -> Self {
        Self {
            parent,
            end: 0,
            slots: Vec::new(),
            has_gate: false,
            has_review: false,
            has_hooks: false,
            has_update_hooks: false,
            waits_for_next_tick: false,
            is_steady: false,
            repeats: parent.is_none(),
            start: None,
            when: None,
            done: None,
            premise: None,
            cooldown: None,
            timeout: None,
            backoff: None,
            claim: None,
            restart_on: None,
            outcome: None,
            asked: None,
            pending: None,
            leading_move: None,
            on_enter: None,
            on_exit: None,
            on_update: None,
            handlers: Vec::new(),
            data: Vec::new(),
            exit_stamps: Vec::new(),
            run_stamps: Vec::new(),
            running_flags: Vec::new(),
            reserves: Vec::new(),
            name,
            kind,
            tag: (xxhash_rust::xxh3::xxh3_64(key.as_bytes()) >> 12) + 1,
            key,
            path,
            children: Vec::new(),
            commit: false,
            table: Arc::default(),
            written: None,
            place: None,
        }
    }

    pub fn summarise(&mut self) {
        self.has_gate = self.premise.is_some()
            || self.start.is_some()
            || self.when.is_some()
            || self.cooldown.is_some()
            || self.claim.is_some();
        self.has_review = self.when.is_some()
            || self.done.is_some()
            || self.timeout.is_some()
            || self.claim.is_some()
            || self.restart_on.is_some();
        self.has_update_hooks = self.on_update.is_some()
            || self.repeats
            || self.done.is_some()
            || self.claim.is_some()
            || self.waits_for_next_tick;
        self.has_hooks = self.on_enter.is_some()
            || self.on_exit.is_some()
            || self.cooldown.is_some()
            || self.claim.is_some()
            || self.outcome.is_some()
            || self.restart_on.is_some()
            || !self.running_flags.is_empty()
            || !self.reserves.is_empty()
            || !(self.data.is_empty() && self.exit_stamps.is_empty() && self.run_stamps.is_empty());
    }

    /// Its own `data` key of this name.
    pub fn data_field(&self, key: &str) -> Option<&Field> {
        self.data.binary_search_by(|(name, _)| (**name).cmp(key)).ok().map(|at| &self.data[at].1)
    }

    /// What to call it in a sentence.
    pub fn label(&self) -> &str {
        self.name.as_deref().or(self.pending.as_ref().map(|pending| &*pending.name)).unwrap_or(self.kind)
    }
}
