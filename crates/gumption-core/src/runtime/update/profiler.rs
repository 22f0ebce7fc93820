//! What costs time, and what keeps agents awake.

use std::sync::Arc;

use crate::base::diagnostic::Place;
use crate::runtime::brain::{Brain, NodeId};

/// The cost of one brain's agents while profiling was on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BrainProfile {
    /// The brain.
    pub brain: Brain,
    /// Its agents, summed over the ticks.
    pub agent_ticks: u64,
    /// In how many of those the agent was awake.
    pub walks: u64,
    /// All its time in seconds, the conditions that are evaluated down the columns included.
    pub seconds: f64,
    /// Each of its behaviours, depth first.
    pub behaviours: Vec<BehaviourProfile>,
}

/// The cost of one behaviour.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BehaviourProfile {
    /// Its path, which is empty for the brain.
    pub path: Arc<str>,
    /// Where it is defined.
    pub place: Option<Place>,
    /// How often its body was updated.
    pub updates: u64,
    /// Seconds in its body, less those in its children's bodies.
    pub seconds: f64,
    /// The updates in which it kept the agent awake by something that must be polled, such as a function.
    pub polls: u64,
}

pub struct Profiler {
    clock: Box<dyn Fn() -> f64 + Send + Sync>,
    pub brains: Vec<BrainProfile>,
    /// The brain whose turn it is, and when that began.
    current: Option<(usize, f64)>,
    /// The behaviour that the time since `since` belongs to.
    inside: Option<NodeId>,
    since: f64,
    polling: Vec<NodeId>,
}

impl Profiler {
    pub fn new(clock: Box<dyn Fn() -> f64 + Send + Sync>) -> Self {
        Self { clock, brains: Vec::new(), current: None, inside: None, since: 0.0, polling: Vec::new() }
    }

    pub fn begin_brain(&mut self, brain: &Brain, agents: usize) {
        let index = self.brains.iter().position(|profile| profile.brain == *brain).unwrap_or_else(|| {
            let behaviours = brain.compiled.nodes.iter().map(|node| BehaviourProfile {
                path: node.path.clone(),
                place: node.place.clone(),
                updates: 0,
                seconds: 0.0,
                polls: 0,
            });
            let behaviours = behaviours.collect();
            self.brains.push(BrainProfile { brain: brain.clone(), agent_ticks: 0, walks: 0, seconds: 0.0, behaviours });
            self.brains.len() - 1
        });
        self.brains[index].agent_ticks += agents as u64;
        self.current = Some((index, (self.clock)()));
    }

    pub fn end_brain(&mut self) {
        if let Some((index, began)) = self.current.take() {
            self.brains[index].seconds += (self.clock)() - began;
        }
    }

    fn behaviour(&mut self, id: Option<NodeId>) -> Option<&mut BehaviourProfile> {
        self.brains[self.current?.0].behaviours.get_mut(id?.index())
    }

    /// Gives the behaviour to go back to.
    pub fn enter(&mut self, id: NodeId) -> Option<NodeId> {
        if let Some(behaviour) = self.behaviour(Some(id)) {
            behaviour.updates += 1;
        }
        self.switch_to(Some(id))
    }

    pub fn leave(&mut self, outer: Option<NodeId>) {
        self.switch_to(outer);
    }

    fn switch_to(&mut self, id: Option<NodeId>) -> Option<NodeId> {
        let now = (self.clock)();
        let spent = now - std::mem::replace(&mut self.since, now);
        if let Some(behaviour) = self.behaviour(self.inside) {
            behaviour.seconds += spent;
        }
        std::mem::replace(&mut self.inside, id)
    }

    #[cold]
    pub fn polled(&mut self, id: NodeId) {
        if self.current.is_some() && !self.polling.contains(&id) {
            self.polling.push(id);
        }
    }

    pub fn walked(&mut self) {
        while let Some(id) = self.polling.pop() {
            if let Some(behaviour) = self.behaviour(Some(id)) {
                behaviour.polls += 1;
            }
        }
        if let Some((index, _)) = self.current {
            self.brains[index].walks += 1;
        }
    }
}
