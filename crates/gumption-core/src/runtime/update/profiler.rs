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
    /// Each of its message handlers that was called, in the order of their first calls.
    pub handlers: Vec<HandlerProfile>,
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
    /// Seconds in its body, less those in its children's bodies and in handlers.
    pub seconds: f64,
    /// The updates in which it kept the agent awake by something that must be polled, such as a function.
    pub polls: u64,
    /// How many calls of its functions ran in Lua. Those of simple functions do not, and handlers are counted apart.
    pub lua_calls: u64,
}

/// The cost of one behaviour's handler of one message or query.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HandlerProfile {
    /// The behaviour's path, which is empty for the brain.
    pub path: Arc<str>,
    /// The message's name.
    pub message: Arc<str>,
    /// Where the handler is defined.
    pub place: Option<Place>,
    /// How often it was called.
    pub calls: u64,
    /// Seconds in it.
    pub seconds: f64,
}

/// What time is charged to, in the brain whose turn it is.
#[derive(Clone, Copy)]
pub enum Charged {
    Nothing,
    Behaviour(NodeId),
    /// An index into the brain's profiles of handlers.
    Handler(usize),
}

pub struct Profiler {
    clock: Box<dyn Fn() -> f64 + Send + Sync>,
    pub brains: Vec<BrainProfile>,
    /// The brain whose turn it is, and when that began.
    current: Option<(usize, f64)>,
    /// What the time since `since` belongs to.
    inside: Charged,
    since: f64,
    polling: Vec<NodeId>,
}

impl Profiler {
    pub fn new(clock: Box<dyn Fn() -> f64 + Send + Sync>) -> Self {
        Self { clock, brains: Vec::new(), current: None, inside: Charged::Nothing, since: 0.0, polling: Vec::new() }
    }

    pub fn begin_brain(&mut self, brain: &Brain, agents: usize) {
        let index = self.brains.iter().position(|profile| profile.brain == *brain).unwrap_or_else(|| {
            let behaviours = brain.compiled.nodes.iter().map(|node| BehaviourProfile {
                path: node.path.clone(),
                place: node.place.clone(),
                updates: 0,
                seconds: 0.0,
                polls: 0,
                lua_calls: 0,
            });
            let behaviours = behaviours.collect();
            self.brains.push(BrainProfile {
                brain: brain.clone(),
                agent_ticks: 0,
                walks: 0,
                seconds: 0.0,
                behaviours,
                handlers: Vec::new(),
            });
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

    fn behaviour(&mut self, id: NodeId) -> Option<&mut BehaviourProfile> {
        self.brains[self.current?.0].behaviours.get_mut(id.index())
    }

    /// Gives what to go back to.
    pub fn enter(&mut self, id: NodeId) -> Charged {
        if let Some(behaviour) = self.behaviour(id) {
            behaviour.updates += 1;
        }
        self.switch_to(Charged::Behaviour(id))
    }

    /// For the behaviour's handler of this message. Gives what to go back to.
    #[cold]
    pub fn enter_handler(&mut self, id: NodeId, message: &Arc<str>, place: Option<Place>) -> Charged {
        let Some((brain, _)) = self.current else { return self.inside };
        let BrainProfile { behaviours, handlers, .. } = &mut self.brains[brain];
        let path = &behaviours[id.index()].path;
        let is_same = |known: &HandlerProfile| known.path == *path && known.message == *message && known.place == place;
        let index = handlers.iter().position(is_same).unwrap_or_else(|| {
            handlers.push(HandlerProfile {
                path: path.clone(),
                message: message.clone(),
                place,
                calls: 0,
                seconds: 0.0,
            });
            handlers.len() - 1
        });
        handlers[index].calls += 1;
        self.switch_to(Charged::Handler(index))
    }

    pub fn leave(&mut self, outer: Charged) {
        self.switch_to(outer);
    }

    fn switch_to(&mut self, next: Charged) -> Charged {
        let now = (self.clock)();
        let spent = now - std::mem::replace(&mut self.since, now);
        match (self.current.map(|(brain, _)| &mut self.brains[brain]), self.inside) {
            (Some(brain), Charged::Behaviour(id)) => brain.behaviours[id.index()].seconds += spent,
            (Some(brain), Charged::Handler(index)) => brain.handlers[index].seconds += spent,
            _ => {}
        }
        std::mem::replace(&mut self.inside, next)
    }

    #[cold]
    pub fn entered_script(&mut self, id: NodeId) {
        let is_handler = matches!(self.inside, Charged::Handler(_));
        if let Some(behaviour) = self.behaviour(id).filter(|_| !is_handler) {
            behaviour.lua_calls += 1;
        }
    }

    #[cold]
    pub fn polled(&mut self, id: NodeId) {
        if self.current.is_some() && !self.polling.contains(&id) {
            self.polling.push(id);
        }
    }

    pub fn walked(&mut self) {
        while let Some(id) = self.polling.pop() {
            if let Some(behaviour) = self.behaviour(id) {
                behaviour.polls += 1;
            }
        }
        if let Some((index, _)) = self.current {
            self.brains[index].walks += 1;
        }
    }
}
