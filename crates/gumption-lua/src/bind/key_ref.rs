//! The places that hold values, and who may read and write each.

use crate::vm::{Lua, Role};
use gumption_core::base::error::{Error, Result};
use gumption_core::base::value::{Agent, Value};
use gumption_core::runtime::state::{BrainInstance, Shared, State, TableRoot};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Owner {
    Memory(Agent),
    AgentConfig(Agent),
    BrainConfig(u32),
    Shared,
    Data,
}

#[derive(Clone, Copy)]
pub(crate) struct KeyRef<'k> {
    pub owner: Owner,
    pub key: &'k str,
}

impl KeyRef<'_> {
    /// Every key of an agent that is gone reads as nil.
    #[inline(always)]
    pub fn read(self, lua: Lua<'_>) -> Result<Value> {
        let key = self.key;
        match (self.owner, lua.running_agent()) {
            (Owner::Memory(agent), Some(_)) => lua.with_agent(|cx| cx.value_of(agent, key)),
            (Owner::Memory(agent), None) => {
                lua.world(|world| if world.contains(agent) { world.value(agent, key) } else { Ok(Value::Nil) })
            }
            (Owner::Shared, _) => lua.view(|state| Ok(state.shared.get(state.shared.index(key)?).clone())),
            (Owner::Data, _) => lua.with_agent(|cx| Ok(cx.own(cx.data_field(key)?.column))),
            (Owner::AgentConfig(agent), Some(running)) if agent == running => lua.with_agent(|cx| cx.config_value(key)),
            (Owner::AgentConfig(agent), _) => {
                lua.view(|state| instance_of(state, agent).map_or(Ok(Value::Nil), |instance| config(instance, key)))
            }
            (Owner::BrainConfig(index), _) => brain_config(lua, index, key),
        }
    }

    #[inline(always)]
    pub fn write(self, lua: Lua<'_>, value: Value) -> Result<()> {
        let key = self.key;
        match (self.owner, lua.running_agent()) {
            (Owner::Memory(agent), Some(running)) if agent == running => lua.with_agent(|cx| cx.set_value(key, value)),
            (Owner::Memory(_), Some(_)) => {
                Err(Error::invalid(format!("cannot write `{key}` of another agent; send it a message")))
            }
            (Owner::Memory(agent), None) => lua.world(|world| world.set_value(agent, key, value)),
            (Owner::Shared, Some(_)) => lua.with_agent(|cx| cx.set_shared(key, value)),
            (Owner::Shared, None) => lua.world(|world| world.set_shared(key, value)),
            (Owner::Data, _) => lua.with_agent(|cx| cx.write(cx.data_field(key)?.column, value)),
            (Owner::AgentConfig(_) | Owner::BrainConfig(_), _) => Err(Error::invalid(format!(
                "`config.{key}` is read-only; a test or scene can change it with `world:set_config`"
            ))),
        }
    }

    /// Where the key is, unless it is one of `config`.
    pub fn root(self, lua: Lua<'_>) -> Result<Option<TableRoot>> {
        let key = self.key;
        Ok(Some(match self.owner {
            Owner::Memory(agent) => lua.view(|state| {
                let brain = &state.populations[state.locate(agent)?.population].instance.brain;
                Ok(TableRoot::Agent(agent, brain.compiled.layout.field(key)?.column))
            })?,
            Owner::Shared => TableRoot::World(lua.view(|state| state.shared.index(key))?),
            Owner::Data => lua.with_agent(|cx| Ok(TableRoot::Agent(cx.agent(), cx.data_field(key)?.column)))?,
            Owner::AgentConfig(_) | Owner::BrainConfig(_) => return Ok(None),
        }))
    }

    /// Names the key in an error about its value.
    #[cold]
    pub fn blame(self, error: &Error) -> Error {
        Error::new(error.kind(), format!("cannot keep `{}`: {error}", self.key))
    }
}

impl Lua<'_> {
    /// Lends the world for reading, whichever kind of code is running. In a callback it lacks the running agent's block.
    #[inline]
    pub fn view<T>(self, look: impl FnOnce(&State) -> Result<T>) -> Result<T> {
        if self.role() == Role::Callback {
            self.with_agent(|cx| look(cx.state()))
        } else {
            self.world(|world| look(&world.state))
        }
    }
}

pub(crate) fn instance_of(state: &State, agent: Agent) -> Option<&BrainInstance> {
    Some(&state.populations[state.agents.find(agent)?.population].instance)
}

fn config(instance: &BrainInstance, key: &str) -> Result<Value> {
    Ok(instance.config[instance.config_index(key)?].clone())
}

/// The live value if a world has the brain, else the declared one.
fn brain_config(lua: Lua<'_>, index: u32, key: &str) -> Result<Value> {
    let brain = lua.store().brain(index);
    match lua.view(|state| Ok(state.find_population(&brain).map(|at| state.populations[at].instance.clone()))) {
        Ok(Some(instance)) => config(&instance, key),
        _ => config(&BrainInstance::new(&brain, &mut Shared::default())?, key),
    }
}
