//! The values that a search reasons about, kept apart from the agent's real ones.

use std::cell::RefCell;

use super::domain::{Domain, Effect, PlanVariable};
use super::states::plain;
use crate::base::value::{Agent, Text, Type, Value};
use crate::expr::{Env, Question};

/// Planning takes the middle of a random range.
pub(super) const ASSUMED_DRAW: f64 = 0.5;

/// All that a search has read of the world. Searching again from it gives the same result.
#[derive(Clone, Debug, Default)]
pub struct Start {
    /// The goal's values, in its order.
    pub(super) values: Vec<Value>,
    /// The tasks that may not be used.
    pub(super) closed: Vec<u32>,
    /// What was read of other agents, sorted. Which are read depends on the search, so each is noted when first met.
    /// The empty key says whether the agent is alive, and the planning agent also has the answers to its questions.
    pub(super) seen: Vec<(Agent, Text, Value)>,
}

impl Start {
    /// Reads the agent and the world for a search for `goal`. `after_input` is told whose expression was just read.
    pub fn read<E: Env>(&mut self, domain: &Domain, goal: usize, live: &mut E, after_input: impl Fn(&mut E, usize)) {
        self.values.clear();
        self.closed.clear();
        self.seen.clear();
        for &index in &domain.goal(goal).values {
            self.values.push(match domain.variables.get(index) {
                Some(variable) => live.own(variable.column),
                None => {
                    let input = &domain.inputs[index - domain.variables.len()];
                    let value = input.expr.value(live);
                    after_input(live, input.task);
                    value
                }
            });
        }
    }

    /// Keeps the task out of the plan.
    pub fn close(&mut self, task: usize) {
        self.closed.push(task as u32);
    }

    /// Writes it as one list: two counts, the values, the closed tasks, and three values for each thing seen.
    pub fn to_values(&self, list: &mut Vec<Value>) {
        list.clear();
        list.extend([self.values.len(), self.closed.len()].map(|count| Value::from(count as f64)));
        list.extend(
            self.values.iter().map(|value| value.as_number().map_or_else(|| value.clone(), |n| plain(n).into())),
        );
        list.extend(self.closed.iter().map(|&task| Value::from(task)));
        list.extend(
            self.seen.iter().flat_map(|(agent, key, value)| [(*agent).into(), key.clone().into(), value.clone()]),
        );
    }

    pub fn from_values(list: &[Value]) -> Option<Self> {
        let ([value_count, closed_count], rest) = list.split_first_chunk()?;
        let (values, rest) = rest.split_at_checked(value_count.as_number()? as usize)?;
        let (closed, seen) = rest.split_at_checked(closed_count.as_number()? as usize)?;
        let note = |[agent, key, value]: &[Value; 3]| Some((agent.as_agent()?, key.as_str()?.into(), value.clone()));
        Some(Self {
            values: values.to_vec(),
            closed: closed.iter().map(|task| Some(task.as_number()? as u32)).collect::<Option<_>>()?,
            seen: seen.as_chunks().0.iter().map(note).collect::<Option<_>>()?,
        })
    }
}

/// What a variable holds after the value is assigned to it, or `None` if the assignment would be refused.
pub(super) fn settle(variable: &PlanVariable, value: Value) -> Option<Value> {
    match (variable.column.ty, value) {
        (Type::Number, Value::Nil) => Some(variable.clamp(f64::NAN.into())),
        (Type::Boolean, Value::Nil) => Some(false.into()),
        (Type::Agent, Value::Nil) => Some(Value::Nil),
        (ty, value) => (value.type_of() == Some(ty)).then(|| variable.clamp(value)),
    }
}

/// A mistake that showed only during a search.
pub struct SearchError {
    pub task: usize,
    pub message: String,
}

/// What compiled expressions are evaluated against.
pub(super) struct SearchEnv<'a> {
    pub domain: &'a Domain,
    pub values: &'a mut [Value],
    pub seen: RefCell<&'a mut Vec<(Agent, Text, Value)>>,
    pub live: &'a mut dyn Env,
    /// The task whose expressions are being evaluated.
    pub task: usize,
    /// The first fault of the search.
    pub fault: &'a mut Option<SearchError>,
}

impl SearchEnv<'_> {
    pub fn holds(&mut self, facts: &[usize]) -> bool {
        facts.iter().all(|&fact| self.domain.facts[fact].test.truth(self))
    }

    /// Returns false if the value does not suit the variable.
    pub fn apply(&mut self, effect: &Effect) -> bool {
        let value = effect.value.value(self);
        let settled = settle(&self.domain.variables[effect.variable], value);
        settled.map(|value| self.values[effect.variable] = value).is_some()
    }

    /// The task's cost, or `None` if that rules the task out.
    #[inline]
    pub fn cost(&mut self, task: usize) -> Option<f64> {
        self.task = task;
        let cost = self.domain.rules[task].cost.number(self);
        if cost < 0.0 {
            self.fault(format!("`cost` must be at least 0, but came to {cost}"));
        }
        (0.0..f64::INFINITY).contains(&cost).then_some(cost)
    }
}

fn recall(seen: &mut Vec<(Agent, Text, Value)>, agent: Agent, key: &str, look: impl FnOnce() -> Value) -> Value {
    let at = seen.binary_search_by(|note| (note.0, &*note.1).cmp(&(agent, key))).unwrap_or_else(|at| {
        seen.insert(at, (agent, key.into(), look()));
        at
    });
    seen[at].2.clone()
}

impl Env for SearchEnv<'_> {
    #[inline]
    fn config(&self, index: usize) -> Value {
        self.values[index].clone()
    }

    fn other(&mut self, agent: Agent, key: &str) -> Value {
        recall(self.seen.get_mut(), agent, key, || self.live.other(agent, key))
    }

    fn is_alive(&self, agent: Agent) -> bool {
        recall(&mut self.seen.borrow_mut(), agent, "", || self.live.is_alive(agent).into()).is_truthy()
    }

    fn answer(&mut self, question: Question, arguments: &[Value; 2]) -> Value {
        let Some(me) = self.live.me() else { return Value::Nil };
        let key = format!("{question:?}({}, {})", arguments[0], arguments[1]);
        recall(self.seen.get_mut(), me, &key, || self.live.answer(question, arguments))
    }

    fn draw(&mut self) -> f64 {
        ASSUMED_DRAW
    }

    fn fault(&mut self, message: String) {
        self.fault.get_or_insert(SearchError { task: self.task, message });
    }
}
