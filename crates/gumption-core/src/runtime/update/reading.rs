//! Evaluates a behaviour's expressions and calls its functions, recording what goes wrong.

use super::{AgentContext, Arguments, Because, Reply, Timer};
use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::memory::Column;
use crate::base::report::ScriptError;
use crate::base::simd::has_lane;
use crate::base::value::{Agent, Type, Value};
use crate::expr::{Assignment, Env, Expr, Op, Question, Target};
use crate::runtime::brain::{NodeId, Reading, Slot, Watch};
use crate::runtime::state::Read;
use crate::runtime::update::Function;

impl AgentContext<'_> {
    /// Whether the condition holds. The agent will wake when that changes.
    #[inline]
    pub fn holds(&mut self, condition: &Reading) -> bool {
        let Watch::Index(watch) = condition.watch else {
            if condition.watch == Watch::Poll {
                self.poll(condition.node);
            }
            return self.evaluate_condition(condition);
        };
        let known = self.out.evaluated.truth(watch, self.lane).filter(|_| self.is_unwritten);
        let holds = known.unwrap_or_else(|| self.evaluate_condition(condition));
        self.block.sleep.watch(watch, holds, self.lane);
        holds
    }

    /// Notes since when the condition of each `held_for` has held.
    #[inline]
    pub fn time_conditions(&mut self) {
        for (condition, since) in &self.brain.timed_conditions {
            let holds = self.holds(condition);
            if holds != self.own_number(*since).is_finite() {
                self.store(*since, if holds { self.now } else { f64::INFINITY });
            }
        }
    }

    fn evaluate_condition(&mut self, condition: &Reading) -> bool {
        self.evaluate(condition, true, Expr::truth).unwrap_or(false)
    }

    /// Evaluates in the reading's own behaviour. Gives `None` if that raised an error, which is then recorded.
    pub fn evaluate<T>(
        &mut self,
        reading: &Reading,
        read_only: bool,
        how: impl FnOnce(&Expr, &mut Self) -> T,
    ) -> Option<T> {
        let outer = (self.node, self.read_only, self.faults);
        (self.node, self.read_only) = (reading.node, read_only);
        let result = how(&reading.formula.expr, self);
        self.report_complaint(&reading.formula.place);
        (self.node, self.read_only) = (outer.0, outer.1);
        (self.faults == outer.2).then_some(result)
    }

    /// Records the type error that the last expression met, if any, and says whether there was one.
    fn report_complaint(&mut self, place: &Option<Place>) -> bool {
        self.complaint.take().map(|message| self.report(self.node, Diagnostic::error(message, place.clone()))).is_some()
    }

    /// The value now, or nil after an error. Nothing wakes the agent when it changes.
    pub fn value(&mut self, reading: &Reading) -> Value {
        self.evaluate(reading, false, Expr::value).unwrap_or_default()
    }

    /// A duration or count, or `None` after an error.
    #[inline]
    pub fn amount(&mut self, reading: &Reading) -> Option<f64> {
        if let Some(Value::Number(constant)) = reading.formula.expr.as_constant() {
            return Some(*constant);
        }
        let number = self.evaluate(reading, false, Expr::number)?;
        if number.is_nan() {
            let message = format!("`{}` did not give a number", reading.formula.text);
            self.report(reading.node, Diagnostic::error(message, reading.formula.place.clone()));
            return None;
        }
        Some(number)
    }

    /// The time in the slot, which is first set to `seconds` from now. Gives `None` after an error.
    #[inline]
    pub fn deadline(&mut self, slot: Slot, seconds: &Reading) -> Option<f64> {
        self.slot_number(slot).or_else(|| {
            let amount = self.amount(seconds)?;
            let deadline = self.schedule(Timer::Slot(seconds.node, slot), amount);
            self.set_deadline(slot, deadline);
            Some(deadline)
        })
    }

    /// Applies assignments from left to right. Gives false if one could not be made.
    pub fn assign(&mut self, id: NodeId, assignments: &[Assignment], place: &Option<Place>) -> bool {
        self.node = id;
        assignments.iter().all(|Assignment { target, value }| {
            let value = value.value(self);
            if self.report_complaint(place) {
                return false;
            }
            let ty = match *target {
                Target::Own(column) => column.ty,
                Target::Shared(index) => self.brain.shared[index].ty,
            };
            // Nil can only come of a read through a missing agent, which is never an error.
            let value = match (value, ty) {
                (Value::Nil, Type::Number) => f64::NAN.into(),
                (Value::Nil, Type::Boolean) => false.into(),
                (Value::Nil, Type::String | Type::Vector | Type::Table) => {
                    self.because(|_| Because::new("the value to assign was nil", place));
                    return false;
                }
                (value, _) => value,
            };
            let written = match *target {
                Target::Own(column) => self.write(column, value),
                Target::Shared(index) => self.write_shared(self.instance.shared[index], value),
            };
            written.map_err(|error| self.report(id, Diagnostic::error(error.to_string(), place.clone()))).is_ok()
        })
    }

    /// Calls a function as this behaviour. Gives `None` if it raised an error, which is then recorded.
    #[inline]
    pub fn call(&mut self, id: NodeId, function: &Function, arguments: Arguments<'_>) -> Option<Reply> {
        if matches!(arguments, Arguments::Seconds(_)) {
            self.poll(id);
        }
        if let Some(lowered) = function.lowered(self.limits())
            && let Some(reply) = self.run_lowered(lowered, arguments)
        {
            return Some(reply);
        }
        if let Some(profiler) = &mut self.out.profiler {
            profiler.entered_script(id);
        }
        self.stays_awake = true;
        let outer = std::mem::replace(&mut self.node, id);
        let reply = function.call(self, arguments);
        self.node = outer;
        reply
            .map_err(|error| self.report(id, Diagnostic { place: error.place.or_else(|| function.place()), ..error }))
            .ok()
    }

    /// [`Env::other`], while what is read is being noted. The agent's own position is for the caller to watch.
    fn other_noted(&mut self, agent: Agent, key: &str) -> Value {
        let Some(at) = self.state().agents.find(agent) else { return Value::Nil };
        let column = match self.state().populations[at.population].compiled().layout.field(key) {
            Ok(field) => field.column,
            Err(error) => {
                self.fault(error.to_string());
                return Value::Nil;
            }
        };
        if agent != self.agent() || key != "position" {
            self.note_read((at.population, Some(column)));
        }
        let block = if (at.population, at.block) == self.home { &*self.block } else { self.state().block(at) };
        block.memory.get(column, at.lane)
    }

    #[inline]
    pub fn note_read(&mut self, read: Read) {
        if let Some(reads) = self.out.reads.as_mut().filter(|reads| !reads.contains(&read)) {
            reads.push(read);
        }
    }

    /// Records a script error in this behaviour.
    #[cold]
    pub fn report(&mut self, id: NodeId, mut diagnostic: Diagnostic) {
        let node = self.brain.node(id);
        diagnostic.place = diagnostic.place.or_else(|| node.place.clone());
        self.because(|_| Because::new(format!("a script error: {}", diagnostic.message), &diagnostic.place));
        let named = self.brain.lineage(id).find_map(|id| self.brain.node(id).name.clone());
        self.out.errors.push(ScriptError::new(diagnostic, Some(self.agent()), named));
        self.faults += 1;
        self.stays_awake = true;
    }

    /// The condition's result in words, after `lead`.
    pub fn describe(&mut self, lead: &str, condition: &Reading) -> Because {
        let formula = &condition.formula;
        let text = match formula.expr.op {
            // Calling the script again could reach the game's functions, and watching must not change what happens.
            Op::Call(function) | Op::WatchedCall(function, _) => {
                let lowered = self.brain.functions[function].lowered(self.limits());
                Some(lowered.and_then(|lowered| self.explain_lowered(lowered)).unwrap_or("its function says so".into()))
            }
            _ if !self.is_probe && self.asks_the_game(&formula.expr) => Some(format!("`{}` says so", formula.text)),
            _ => self.evaluate(condition, true, |_, cx| formula.explain(cx)),
        };
        let text = text.unwrap_or_else(|| format!("`{}` raises an error", formula.text));
        Because::new(format!("{lead}{text}"), &formula.place)
    }
}

impl Env for AgentContext<'_> {
    #[inline]
    fn own(&self, column: Column) -> Value {
        self.block.memory.get(column, self.lane)
    }

    #[inline]
    fn own_number(&self, column: Column) -> f64 {
        self.block.memory.numbers(column)[self.lane]
    }

    #[inline]
    fn own_flag(&self, column: Column) -> bool {
        has_lane(self.block.memory.flags(column), self.lane)
    }

    fn config(&self, index: usize) -> Value {
        self.instance.config[index].clone()
    }

    fn shared(&self, index: usize) -> Value {
        self.state().shared.get(self.instance.shared[index]).clone()
    }

    fn now(&self) -> f64 {
        self.now
    }

    fn me(&self) -> Option<Agent> {
        Some(self.agent())
    }

    #[inline]
    fn local(&self, _: usize) -> Value {
        self.candidate.clone().unwrap_or_default()
    }

    fn answer(&mut self, question: Question, arguments: &[Value; 2]) -> Value {
        self.ask_world(question, arguments).unwrap_or_else(|error| {
            self.fault(error.to_string());
            Value::Nil
        })
    }

    fn other(&mut self, agent: Agent, key: &str) -> Value {
        if self.out.reads.is_some() {
            return self.other_noted(agent, key);
        }
        self.value_of(agent, key).unwrap_or_else(|error| {
            self.fault(error.to_string());
            Value::Nil
        })
    }

    fn is_alive(&self, agent: Agent) -> bool {
        self.state().agents.find(agent).is_some()
    }

    fn draw(&mut self) -> f64 {
        self.stays_awake = true;
        let (seed, agent) = (self.state().seed, self.agent());
        crate::runtime::state::draw(seed, agent.to_bits(), &mut self.block.counters[self.lane].draws)
    }

    fn call(&mut self, function: usize) -> Value {
        let candidate = self.candidate.clone();
        let arguments = candidate.as_ref().map_or(Arguments::None, Arguments::Candidate);
        match AgentContext::call(self, self.node, &self.brain.functions[function], arguments) {
            Some(Reply::Value(value)) => value,
            _ => Value::Nil,
        }
    }

    fn fault(&mut self, message: String) {
        self.complaint.get_or_insert(message);
    }
}
