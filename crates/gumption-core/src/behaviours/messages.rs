//! How a message or a query climbs through the running behaviours.

use super::machine::Machine;
use crate::base::value::{Agent, Value};
use crate::runtime::brain::{NodeId, ROOT};
use crate::runtime::update::{AgentContext, Arguments, Reply};

struct Incoming<'m> {
    name: &'m str,
    data: &'m Value,
    sender: Option<Agent>,
    /// A query fires no transition, and its first answer ends every branch's climb.
    is_query: bool,
    answer: Option<Value>,
}

/// How the climb stands after a behaviour and all that runs inside it.
#[derive(Clone, Copy, Default)]
struct Delivery {
    /// It got as far as this behaviour's own handlers.
    reached: bool,
    handled: bool,
    fired: bool,
}

impl AgentContext<'_> {
    /// Handles one message and makes the changes of state that come of it.
    pub fn deliver(&mut self, name: &str, data: &Value, sender: Option<Agent>) {
        // A change that was already waiting must not keep this message from firing a transition.
        let waiting = std::mem::take(&mut self.asked);
        self.cause = None;
        if self.traced {
            self.record_message(name, data, sender);
        }
        self.climb(ROOT, &mut Incoming { name, data, sender, is_query: false, answer: None });
        self.asked.extend(waiting);
        self.change_states();
        self.stays_awake = true;
    }

    /// What the innermost handler that does not pass returns, or `None` if there is none.
    pub fn ask(&mut self, name: &str, data: &Value, sender: Option<Agent>) -> Option<Value> {
        let mut query = Incoming { name, data, sender, is_query: true, answer: None };
        if self.brain.listens.contains(name) {
            self.climb(ROOT, &mut query);
        }
        query.answer
    }

    fn climb(&mut self, id: NodeId, message: &mut Incoming<'_>) -> Delivery {
        if !self.is_running(id) {
            return Delivery::default();
        }
        let brain = self.brain;
        let machine = brain.logic_as::<Machine>(id).filter(|_| !message.is_query);
        // The branches meet here. The climb goes on if any of them is unhandled, and may fire if one of those has not.
        let mut next = self.running_child(id);
        let mut climb = Delivery { reached: next.is_none(), handled: false, fired: next.is_some() };
        let mut fired_below = false;
        while let Some(child) = next {
            let mut branch = self.climb(child, message);
            if message.is_query && branch.handled {
                return branch;
            }
            if let Some(machine) = machine.filter(|_| branch.reached && !branch.fired) {
                branch.fired = machine.hear_in_state(self, id, child, message.name);
            }
            fired_below |= branch.fired;
            climb.reached |= !branch.handled;
            climb.fired &= branch.handled || branch.fired;
            next = self.first_running(brain.node(child).end, brain.node(id).end);
        }
        if !climb.reached {
            return Delivery { reached: false, handled: true, fired: fired_below };
        }
        if let Some(machine) = machine.filter(|_| !climb.fired) {
            climb.fired = machine.hear_anywhere(self, id, message.name);
        }
        if !message.is_query {
            self.logic(id).hear(self, id, message.name, message.data, message.sender);
        }
        for (name, handler) in brain.node(id).handlers.iter().filter(|(name, _)| **name == *message.name) {
            let outer = self.out.profiler.as_mut().map(|profiler| profiler.enter_handler(id, name, handler.place()));
            let reply = self.call(id, handler, Arguments::Message { data: message.data, sender: message.sender });
            if let (Some(profiler), Some(outer)) = (&mut self.out.profiler, outer) {
                profiler.leave(outer);
            }
            message.answer = match reply {
                Some(Reply::Pass) => continue,
                Some(Reply::Value(answer)) => Some(answer),
                Some(Reply::Running) | None => Some(Value::Nil),
            };
            climb.handled = true;
            break;
        }
        climb
    }
}
