//! The game's calls for reading and writing memory.

use std::sync::Arc;

use super::{Call, World};
use crate::base::error::{Error, Result};
use crate::base::memory::{Field, Key, KeyType, Layout};
use crate::base::simd::LANES;
use crate::base::value::{Agent, Type, Value};
use crate::format::SavedValue;
use crate::runtime::brain::Brain;
use crate::runtime::state::{Address, Population, TableRoot};

impl World {
    /// One key of one agent.
    #[inline]
    pub fn get<T: KeyType>(&self, agent: Agent, key: &Key<T>) -> Result<T> {
        self.read(agent, |layout| key.field(layout)).map(T::from_stored)
    }

    /// Writes one key of one agent. A meter is clamped.
    #[inline]
    pub fn set<T: KeyType>(&mut self, agent: Agent, key: &Key<T>, value: T) -> Result<()> {
        self.write(agent, |layout| key.field(layout), value.into())
    }

    /// One key of one agent, by name.
    pub fn value(&self, agent: Agent, key: &str) -> Result<Value> {
        self.read(agent, |layout| layout.field(key))
    }

    /// Writes one key of one agent, by name.
    pub fn set_value(&mut self, agent: Agent, key: &str, value: impl Into<Value>) -> Result<()> {
        self.write(agent, |layout| layout.field(key), value.into())
    }

    #[inline]
    fn read(&self, agent: Agent, find: impl FnOnce(&Layout) -> Result<&Field>) -> Result<Value> {
        let at = self.state.locate(agent)?;
        let column = find(&self.state.populations[at.population].compiled().layout)?.column;
        Ok(self.state.block(at).memory.get(column, at.lane))
    }

    #[inline]
    fn write(&mut self, agent: Agent, find: impl FnOnce(&Layout) -> Result<&Field>, value: Value) -> Result<()> {
        let at = self.state.locate(agent)?;
        let field = find(&self.state.populations[at.population].compiled().layout)?;
        let (column, value) = (field.column, self.state.admit(field.declared.accept(value)?)?);
        let draft = self
            .journal
            .draft(|| Call::Write { agent, key: field.declared.name.clone(), value: (&value).into() }.alone());
        self.state.block_mut(at).write(column, at.lane, value);
        if column.ty == Type::Agent {
            self.state.follow_key(at, column);
        }
        self.note(draft);
        Ok(())
    }

    /// Adds an entry to the end of a list in an agent's memory, such as an order for `ai.queue`.
    pub fn append(&mut self, agent: Agent, key: &str, entry: impl Into<Value>) -> Result<()> {
        let at = self.state.locate(agent)?;
        let column = self.state.populations[at.population].compiled().layout.field(key)?.column;
        self.append_to(
            self.state.block(at).memory.get(column, at.lane),
            TableRoot::Agent(agent, column),
            key,
            entry.into(),
        )
    }

    /// Adds an entry to the end of a list in the shared memory, such as a job.
    pub fn append_shared(&mut self, key: &str, entry: impl Into<Value>) -> Result<()> {
        let index = self.state.shared.index(key)?;
        self.append_to(self.state.shared.get(index).clone(), TableRoot::World(index), key, entry.into())
    }

    fn append_to(&mut self, list: Value, root: TableRoot, key: &str, entry: Value) -> Result<()> {
        if list.as_table().is_none() {
            return Err(Error::invalid(format!("`{key}` holds {}, not a list", list.noun())));
        }
        if let Some(agent) = entry.as_agent() {
            self.state.locate(agent)?;
        } else if entry == Value::Nil {
            return Err(Error::invalid(format!("nil cannot be appended to `{key}`")));
        }
        let agent = if let TableRoot::Agent(agent, _) = root { Some(agent) } else { None };
        let draft = self.journal.draft(|| Call::Append { agent, key: key.into(), value: (&entry).into() }.alone());
        self.state.push_item(root, entry)?;
        self.note(draft);
        Ok(())
    }

    /// All of an agent's memory, sorted by key.
    pub fn memory(&self, agent: Agent) -> Result<impl Iterator<Item = (&str, Value)>> {
        let at = self.state.locate(agent)?;
        let keys = self.state.populations[at.population].compiled().layout.keys.iter();
        Ok(keys.map(move |key| (&*key.declared.name, self.state.block(at).memory.get(key.column, at.lane))))
    }

    /// One key of all the brain's agents, in the order of [`World::agents_of`].
    pub fn read_column<T: KeyType>(&self, brain: &Brain, key: &Key<T>) -> Result<impl Iterator<Item = T> + use<'_, T>> {
        let population = self.state.find_population(brain).map(|index| &self.state.populations[index]);
        let column = key.field(&population.map_or(&*brain.compiled, Population::compiled).layout)?.column;
        let blocks = population.into_iter().flat_map(|population| &population.blocks);
        Ok(blocks
            .flat_map(move |block| (0..block.len()).map(move |lane| T::from_stored(block.memory.get(column, lane)))))
    }

    /// Writes one key of all the brain's agents. There must be one value for each, in the order of
    /// [`World::agents_of`]. After an error nothing has been written.
    pub fn write_column<T: KeyType>(&mut self, brain: &Brain, key: &Key<T>, values: &[T]) -> Result<()> {
        let index = self.state.population_of(brain)?;
        let (instance, count) = (self.state.populations[index].instance.clone(), self.state.populations[index].len());
        let field = key.field(&instance.brain.compiled.layout)?;
        if values.len() != count {
            return Err(Error::invalid(format!(
                "`{}` has {count} agents, but {} values were given",
                brain.name(),
                values.len()
            )));
        }
        if matches!(T::TYPE, Type::String | Type::Table) {
            values.iter().try_for_each(|value| self.state.limits.admit(&value.clone().into()))?;
        }
        let agents = &self.state.agents;
        for (block, values) in self.state.populations[index].blocks.iter_mut().zip(values.chunks(LANES)) {
            block.sleep.dirty = true;
            let values = values.iter().map(|value| value.clone().into());
            if T::TYPE != Type::Number {
                let living = |value: Value| {
                    if value.as_agent().is_some_and(|agent| agents.find(agent).is_none()) { Value::Nil } else { value }
                };
                values
                    .enumerate()
                    .for_each(|(lane, value)| block.memory.set(field.column, lane, living(value).without_aliases()));
                continue;
            }
            let numbers = block.memory.numbers_mut(field.column);
            numbers
                .iter_mut()
                .zip(values)
                .for_each(|(number, value): (_, Value)| *number = value.as_number().unwrap_or(0.0));
            if let Some(meter) = field.declared.meter {
                self.simd.update(numbers, move |_, number| meter.clamp(number));
            }
        }
        for row in (0..count).take_while(|_| T::TYPE == Type::Agent) {
            self.state.follow_key(Address { population: index, block: row / LANES, lane: row % LANES }, field.column);
        }
        let saved = || values.iter().map(|value| SavedValue(value.clone().into())).collect();
        self.note(
            self.journal.draft(|| Call::WriteColumn { key: field.declared.name.clone(), values: saved() }.of(brain)),
        );
        Ok(())
    }

    /// A key of the memory that brains declare under `world`.
    pub fn shared(&self, key: &str) -> Result<Value> {
        Ok(self.state.shared.get(self.state.shared.index(key)?).clone())
    }

    /// Writes a key of the shared memory.
    pub fn set_shared(&mut self, key: &str, value: impl Into<Value>) -> Result<()> {
        let index = self.state.shared.index(key)?;
        self.state.set_shared(index, value.into())?;
        self.note(
            self.journal
                .draft(|| Call::SetShared { key: key.into(), value: self.state.shared.get(index).into() }.alone()),
        );
        Ok(())
    }

    /// All of the shared memory, in the order that it was declared.
    pub fn shared_memory(&self) -> impl Iterator<Item = (&str, Value)> {
        self.state.shared.keys.iter().map(|(declared, value)| (&*declared.name, value.clone()))
    }

    /// The present value of a brain's `config` key.
    pub fn config(&self, brain: &Brain, key: &str) -> Result<Value> {
        let Some(index) = self.state.find_population(brain) else {
            let declared = &brain.compiled.config;
            let found = declared.find(key).map(|one| one.default.clone());
            return found.ok_or_else(|| Error::unknown("`config` key", key, declared.names()));
        };
        let instance = &self.state.populations[index].instance;
        Ok(instance.config[instance.config_index(key)?].clone())
    }

    /// Changes a `config` key for all the brain's agents in this world. Its type must stay the same.
    pub fn set_config(&mut self, brain: &Brain, key: &str, value: impl Into<Value>) -> Result<()> {
        let (index, value) = (self.state.population_of(brain)?, self.state.admit(value.into())?);
        let draft = self.journal.draft(|| Call::SetConfig { key: key.into(), value: (&value).into() }.of(brain));
        let population = &mut self.state.populations[index];
        let position = population.instance.config_index(key)?;
        Arc::make_mut(&mut population.instance).config[position] =
            population.compiled().config[position].accept(value)?;
        population.blocks.iter_mut().for_each(|block| block.sleep.dirty = true);
        self.note(draft);
        Ok(())
    }
}
