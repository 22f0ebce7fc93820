//! What a script's function can do as `self`.

use super::AgentContext;
use crate::base::command::{Command, CommandKind};
use crate::base::error::{Error, Result};
use crate::base::limits::Limits;
use crate::base::memory::{Column, Field};
use crate::base::report::LogLine;
use crate::base::value::{Agent, Table, Text, Type, Value};
use crate::expr::Env;
use crate::runtime::brain::Brain;
use crate::runtime::state::{Recipients, State, TableRoot};

fn not_social() -> Error {
    Error::invalid("this brain may only touch its own memory")
}

impl AgentContext<'_> {
    #[inline]
    pub fn limits(&self) -> &Limits {
        &self.state().limits
    }

    #[inline]
    pub fn may_change(&self, what: &str) -> Result<()> {
        if self.read_only {
            return Err(Error::invalid(format!("a condition or an input only reads, so it cannot {what}")));
        }
        Ok(())
    }

    /// Counts one more message, event, log line or spawn.
    pub fn may_output(&mut self, what: &str) -> Result<()> {
        self.may_change(what)?;
        self.count_output()
    }

    fn count_output(&mut self) -> Result<()> {
        let limit = self.limits().outputs_per_agent;
        self.outputs = self.outputs.saturating_add(1);
        if self.outputs > limit {
            let problem = "too many messages, events, log lines and spawns from one agent in one tick";
            return Err(Limits::reached(problem, limit, "outputs_per_agent"));
        }
        Ok(())
    }

    fn change<R>(&mut self, change: impl FnOnce(&mut State) -> Result<R>) -> Result<R> {
        self.with_state(change).unwrap_or_else(|| Err(not_social()))
    }

    /// Writes one of the agent's own columns, checking the type and clamping a meter.
    #[inline]
    pub fn write(&mut self, column: Column, value: Value) -> Result<()> {
        self.may_change("write memory")?;
        match (column.ty, value) {
            (Type::Number, Value::Number(number)) => {
                self.store(column, self.brain.layout.meter(column).map_or(number, |meter| meter.clamp(number)));
            }
            (Type::Boolean, value @ Value::Boolean(_)) | (Type::Vector, value @ Value::Vector(_)) => {
                self.store(column, value)
            }
            (ty, value) if value.type_of().unwrap_or(Type::Agent) == ty => {
                self.store(column, self.state().admit(value)?)
            }
            (_, value) => return Err(self.mismatch(column, &value)),
        }
        Ok(())
    }

    /// [`AgentContext::write`] for a number column, without making a value. Gives false if the agent may only read.
    #[inline(always)]
    pub fn try_write_number(&mut self, column: Column, number: f64) -> bool {
        if !self.read_only {
            let number = self.brain.layout.meter(column).map_or(number, |meter| meter.clamp(number));
            self.block.memory.numbers_mut(column)[self.lane] = number;
            (self.stays_awake, self.is_unwritten) = (true, false);
        }
        !self.read_only
    }

    /// [`State::table_at`], which also sees this block.
    #[inline(always)]
    pub fn table_at(&self, root: TableRoot) -> Option<&Table> {
        match self.in_own_block(root) {
            Some((column, lane)) => self.block.memory.table(column, lane),
            None => self.state().table_at(root),
        }
    }

    #[inline]
    pub fn table_at_mut(&mut self, root: TableRoot) -> Option<&mut Table> {
        (self.stays_awake, self.is_unwritten) = (true, false);
        let Some((column, lane)) = self.in_own_block(root) else { return self.state_mut()?.table_at_mut(root) };
        self.block.sleep.dirty |= lane != self.lane;
        self.block.memory.table_mut(column, lane)
    }

    #[inline(always)]
    fn in_own_block(&self, root: TableRoot) -> Option<(Column, usize)> {
        let TableRoot::Agent(agent, column) = root else { return None };
        if agent == self.agent() {
            return Some((column, self.lane));
        }
        self.lane_of(agent).map(|lane| (column, lane))
    }

    fn lane_of(&self, agent: Agent) -> Option<usize> {
        let at = self.state().agents.find(agent)?;
        ((at.population, at.block) == self.home).then_some(at.lane)
    }

    #[cold]
    fn mismatch(&self, column: Column, value: &Value) -> Error {
        let field = self.brain.layout.field_of(column);
        field.map_or_else(|| Error::invalid("no such key"), |field| field.declared.mismatch(value.noun()))
    }

    pub fn set_value(&mut self, key: &str, value: Value) -> Result<()> {
        self.write(self.brain.layout.field(key)?.column, value)
    }

    /// A key of any agent, or nil if that agent is gone.
    pub fn value_of(&self, agent: Agent, key: &str) -> Result<Value> {
        let state = self.state();
        let Some(at) = state.agents.find(agent) else { return Ok(Value::Nil) };
        let population = &state.populations[at.population];
        let column = population.instance.brain.compiled.layout.field(key)?.column;
        let block = if (at.population, at.block) == self.home { &*self.block } else { &population.blocks[at.block] };
        Ok(block.memory.get(column, at.lane))
    }

    pub fn config_value(&self, key: &str) -> Result<Value> {
        Ok(self.instance.config[self.instance.config_index(key)?].clone())
    }

    pub fn set_shared(&mut self, key: &str, value: Value) -> Result<()> {
        self.write_shared(self.state().shared.index(key)?, value)
    }

    pub fn write_shared(&mut self, index: usize, value: Value) -> Result<()> {
        self.may_change("write `world`")?;
        (self.stays_awake, self.is_unwritten) = (true, false);
        self.change(|state| state.set_shared(index, value))
    }

    /// The nearest `data` key of this name, seen from the behaviour whose function is running.
    pub fn data_field(&self, key: &str) -> Result<&Field> {
        let visible = || self.brain.lineage(self.node).flat_map(|id| &self.brain.node(id).data);
        let found = self.brain.lineage(self.node).find_map(|id| self.brain.node(id).data_field(key));
        found.ok_or_else(|| Error::unknown("`data` key", key, visible().map(|(name, _)| &**name)))
    }

    pub fn send(&mut self, to: Agent, name: Text, data: Value, delay: f64) -> Result<()> {
        self.may_output("send a message")?;
        let (sender, delay) = (Some(self.agent()), self.delay_left(delay));
        self.state_mut().ok_or_else(not_social)?.post(Recipients::One(to), sender, name, data, delay)
    }

    pub fn broadcast(&mut self, name: Text, data: Value) -> Result<()> {
        self.may_output("broadcast")?;
        let sender = Some(self.agent());
        self.change(|state| state.post(Recipients::All, sender, name, data, 0.0))
    }

    pub fn emit(&mut self, name: Text, args: Value) -> Result<()> {
        self.may_output("emit an event")?;
        self.limits().admit(&args)?;
        self.out.commands.push(Command { kind: CommandKind::Event, agent: self.agent(), name, args, ticket: None });
        Ok(())
    }

    /// Conditions and inputs may log too, since it changes no state.
    pub fn log(&mut self, text: Text) -> Result<()> {
        self.count_output()?;
        self.limits().admit(&text.clone().into())?;
        self.out.log(LogLine { agent: Some(self.agent()), time: self.now, text });
        Ok(())
    }

    /// The new agent has its first tick after this one.
    pub fn spawn(&mut self, brain: &Brain, memory: &Table) -> Result<Agent> {
        self.may_output("spawn")?;
        self.change(|state| state.spawn_from_brain(brain, memory))
    }

    pub fn remove(&mut self) -> Result<()> {
        self.may_change("remove its agent")?;
        let agent = self.agent();
        self.change(|state| state.mark_removed(agent))
    }

    pub fn become_brain(&mut self, brain: &Brain) -> Result<()> {
        self.may_change("change brains")?;
        let agent = self.agent();
        self.change(|state| state.ask_to_become(agent, brain))
    }

    /// The next number in 0..1 of the agent's own stream.
    pub fn random(&mut self) -> Result<f64> {
        self.may_change("draw a random number")?;
        Ok(self.draw())
    }

    pub fn host(&mut self, name: &str, arguments: &[Value]) -> Result<Value> {
        let caller = Some(self.agent());
        self.out.host.call(name, caller, arguments)
    }
}
