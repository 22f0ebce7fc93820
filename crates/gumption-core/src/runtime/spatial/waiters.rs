//! The moves and seeks that would have taken over, but had nowhere to go.

use std::collections::{BTreeMap, BTreeSet};

use super::Destination;
use crate::base::value::{Agent, Text, Vector};
use crate::runtime::brain::Tags;

/// What a move or a seek needs.
#[derive(Clone, PartialEq)]
pub enum Wanted {
    /// `None` if it has no place at all.
    Place(Option<Destination>),
    /// With whether it claims what it finds, and which slot of that.
    Thing(Tags, bool, Option<Text>),
}

/// The agent, the word that names its leaf, and the agent that the leaf would walk to.
pub type WaiterKey = (Agent, u64, Option<Agent>);

#[derive(Clone)]
pub struct Waiter {
    pub wanted: Wanted,
    pub within: f64,
    /// The tick in which it began to wait.
    pub since: u64,
}

#[derive(Clone, Default)]
pub struct Waiters {
    pub all: BTreeMap<WaiterKey, Waiter>,
    /// For how many ticks in a row some have had to leave free things to others.
    pub rounds: u32,
    /// What could end a wait, since the last review found that none was over. `None` asks for another.
    pub watch: Option<WaitWatch>,
}

#[derive(Clone, Copy)]
pub struct WaitWatch {
    /// The bits of the tags that are sought.
    pub tags: u64,
    /// Some place is an agent.
    pub has_targets: bool,
    /// How many claims had been released.
    pub releases: u64,
}

impl Wanted {
    pub fn key(&self, agent: Agent, owner: u64) -> WaiterKey {
        (agent, owner, if let Self::Place(Some(place)) = self { place.agent() } else { None })
    }
}

impl Waiters {
    pub fn of(&self, agent: Agent) -> impl Iterator<Item = WaiterKey> {
        self.all.range((agent, 0, None)..).map(|(key, _)| *key).take_while(move |key| key.0 == agent)
    }
}

/// What the index has seen since the waiters were last reviewed. It keeps this only while there are any.
#[derive(Clone, Default)]
pub struct Movements {
    pub any: bool,
    /// The bits of the tags of those that have moved.
    pub tags: u64,
    /// Each change of cell, or with `is_fine` of position: from where, and to where.
    pub steps: Vec<(Agent, Vector, Vector)>,
    /// A step within a cell can change what a body can reach.
    pub is_fine: bool,
}

/// What the triggers of one tick have found out, so that many agents look through the things only once.
#[derive(Default)]
pub struct ThingScans {
    /// With whether each serves social brains, among which the state changes from turn to turn.
    pub scans: Vec<(bool, ThingScan)>,
    /// The things for whose sake a claiming seek has taken over. It chooses only after the agents' turns.
    pub promised: BTreeSet<Agent>,
}

impl ThingScans {
    pub fn clear(&mut self) {
        self.scans.clear();
        self.promised.clear();
    }
}

pub struct ThingScan {
    pub tags: Tags,
    pub slot: Option<Text>,
    /// For each population, whether it has one of the tags.
    pub matches: Vec<bool>,
    /// The index in the agent table at which to go on.
    pub next: u32,
    /// Those before it that were free.
    pub free: Vec<(Agent, Vector)>,
}
