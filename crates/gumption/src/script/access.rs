//! `handle.key`, `handle.key = value` and `handle:method()`.

use std::cell::RefCell;
use std::sync::{Arc, Weak};

use super::handle::Handle;
use super::vm::{Item, Lua, Native, Returns, Role};
use super::{agent_methods, data, lending, world_methods, world_saves, world_space};
use crate::brain::Compiled;
use crate::decide::Walk;
use crate::error::{Error, Result};
use crate::memory::Column;
use crate::value::{Agent, Text, Type, Value};
use crate::world::{Breed, Shared, State};

/// Named native functions.
pub(super) type Methods = &'static [(&'static str, Native)];

/// The slots of `__index` and `__newindex`.
const KEY: i32 = 2;
const VALUE: i32 = 3;

/// Gives handles their metatable, and makes the proxy for the running agent.
pub(super) fn install(lua: Lua<'_>) {
    let metatable = |events: Methods| {
        let table = lua.new_table(0, events.len() + 1);
        for (event, native) in events {
            lua.push_native(*native);
            lua.set_field(table, event);
        }
        lua.push_boolean(false);
        lua.set_field(table, "__metatable");
    };
    lua.push_handle(Handle::World);
    let any_handle = lua.top();
    metatable(&[("__index", get), ("__newindex", set), ("__namecall", call_method), ("__tostring", show)]);
    lua.set_metatable(any_handle);
    for (like, name) in Handle::type_names() {
        lua.name_handles(like, name);
    }
    metatable(&[("__index", |lua| get_of(lua, running(lua)?)), ("__newindex", |lua| set_of(lua, running(lua)?))]);
    lua.store().proxy.set(lua.pin(lua.make_proxy()));
}

/// A place that holds a value.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Home {
    Memory(Agent, Text),
    AgentConfig(Agent, Text),
    BrainConfig(u32, Text),
    Shared(Text),
    Data(Text),
}

impl Home {
    pub fn read(&self, lua: Lua<'_>) -> Result<Value> {
        match (self, lua.running_agent()) {
            (Self::Memory(agent, key), Some(_)) => lua.walk(|walk| walk.value_of(*agent, key)),
            (Self::Memory(agent, key), None) => {
                lua.world(|world| if world.contains(*agent) { world.value(*agent, key) } else { Ok(Value::Nil) })
            }
            (Self::Shared(key), _) => lua.view(|state| Ok(state.shared.get(state.shared.index(key)?).clone())),
            (Self::Data(key), _) => lua.walk(|walk| Ok(walk.own(walk.data_field(key)?.column))),
            (Self::AgentConfig(agent, key), Some(running)) if *agent == running => {
                lua.walk(|walk| walk.config_value(key))
            }
            (Self::AgentConfig(agent, key), _) => {
                lua.view(|state| breed_of(state, *agent).map_or(Ok(Value::Nil), |breed| config(breed, key)))
            }
            (Self::BrainConfig(index, key), _) => {
                let brain = lua.store().brain(*index);
                let live =
                    |state: &State| Ok(state.find_population(&brain).map(|at| state.populations[at].breed.clone()));
                match lua.view(live) {
                    Ok(Some(breed)) => config(&breed, key),
                    _ => config(&Breed::new(&brain, &mut Shared::default())?, key),
                }
            }
        }
    }

    pub fn write(&self, lua: Lua<'_>, value: Value) -> Result<()> {
        match (self, lua.running_agent()) {
            (Self::Memory(agent, key), Some(running)) if *agent == running => {
                lua.walk(|walk| walk.set_value(key, value))
            }
            (Self::Memory(_, key), Some(_)) => {
                Err(Error::invalid(format!("cannot write `{key}` of another agent; send it a message")))
            }
            (Self::Memory(agent, key), None) => lua.world(|world| world.set_value(*agent, key, value)),
            (Self::Shared(key), Some(_)) => lua.walk(|walk| walk.set_shared(key, value)),
            (Self::Shared(key), None) => lua.world(|world| world.set_shared(key, value)),
            (Self::Data(key), _) => lua.walk(|walk| walk.write(walk.data_field(key)?.column, value)),
            (Self::AgentConfig(_, key) | Self::BrainConfig(_, key), _) => Err(Error::invalid(format!(
                "`config.{key}` is read-only; a test or scene can change it with `world:set_config`"
            ))),
        }
    }

    fn is_writable(&self, lua: Lua<'_>) -> bool {
        match (self, lua.running_agent()) {
            (Self::AgentConfig(..) | Self::BrainConfig(..), _) => false,
            (Self::Memory(agent, _), Some(running)) if *agent != running => false,
            (_, Some(_)) => lua.walk(|walk| Ok(!walk.read_only)).unwrap_or(false),
            (_, None) => true,
        }
    }

    /// Names the key in an error about its value.
    pub fn blame(&self, error: &Error) -> Error {
        let (Self::Memory(_, key)
        | Self::AgentConfig(_, key)
        | Self::BrainConfig(_, key)
        | Self::Shared(key)
        | Self::Data(key)) = self;
        Error::new(error.kind(), format!("cannot keep `{key}`: {error}"))
    }
}

impl Lua<'_> {
    /// Lends the world for reading, whichever kind of code is running. During a callback it lacks the running agent's block.
    pub fn view<T>(self, look: impl FnOnce(&State) -> Result<T>) -> Result<T> {
        if self.role() == Role::Callback {
            self.walk(|walk| look(walk.state()))
        } else {
            self.world(|world| look(&world.state))
        }
    }
}

pub(super) fn breed_of(state: &State, agent: Agent) -> Option<&Breed> {
    Some(&state.populations[state.roster.find(agent)?.population].breed)
}

fn config(breed: &Breed, key: &str) -> Result<Value> {
    Ok(breed.config[breed.config_index(key)?].clone())
}

fn running(lua: Lua<'_>) -> Result<Handle> {
    lua.running_agent().map(Handle::Agent).ok_or_else(|| Error::invalid("`self` was kept after its function ended"))
}

fn handle(lua: Lua<'_>) -> Result<Handle> {
    if let Item::Handle(handle) = lua.item(1) { Ok(handle) } else { Err(lua.mismatch(1, "this", "a handle")) }
}

fn home(handle: Handle, key: Text) -> Result<Home> {
    Ok(match handle {
        Handle::Agent(agent) => Home::Memory(agent, key),
        Handle::AgentConfig(agent) => Home::AgentConfig(agent, key),
        Handle::BrainConfig(index) => Home::BrainConfig(index, key),
        Handle::Shared => Home::Shared(key),
        Handle::Data => Home::Data(key),
        _ => return Err(Error::invalid(format!("{} has no key `{key}`", handle.noun()))),
    })
}

fn get(lua: Lua<'_>) -> Returns {
    get_of(lua, handle(lua)?)
}

fn get_of(lua: Lua<'_>, handle: Handle) -> Returns {
    let key = lua.text(KEY, "a key")?;
    match (handle, &*key) {
        (Handle::Agent(agent), "config") => lua.push_handle(Handle::AgentConfig(agent)),
        (Handle::Agent(_), "world") | (Handle::World, "memory") => lua.push_handle(Handle::Shared),
        (Handle::Agent(agent), "data") if lua.running_agent() == Some(agent) => lua.push_handle(Handle::Data),
        (Handle::Agent(_), "data") => return Err(Error::invalid("only an agent's own functions can see its `data`")),
        (Handle::Brain(index), "config") => lua.push_handle(Handle::BrainConfig(index)),
        (Handle::Brain(index), "name") => lua.push_string(lua.store().brain(index).name()),
        (Handle::Brain(_), _) => return Err(Error::unknown("field of a brain", &key, ["name", "config"])),
        (Handle::World, _) => {
            return Err(misused(handle, &key, Error::unknown("field of the world", &key, ["memory"])));
        }
        (Handle::Host, _) => {
            lua.push_copy(KEY);
            lua.push_closure(c"host", agent_methods::call_host);
        }
        _ => {
            let home = home(handle, key.clone())?;
            match home.read(lua).map_err(|error| misused(handle, &key, error))? {
                table @ Value::Table(_) => {
                    let writable = home.is_writable(lua);
                    lending::lend(lua, home, table, writable)?;
                }
                value => data::push(lua, &value)?,
            }
        }
    }
    Ok(1)
}

/// Explains `self.log(...)`, which looks for a key.
fn misused(handle: Handle, key: &str, error: Error) -> Error {
    if error.kind() == crate::ErrorKind::UnknownName && methods(handle).any(|(name, _)| *name == key) {
        return Error::new(error.kind(), format!("`{key}` is a method; call it with a colon, as in `:{key}(...)`"));
    }
    error
}

fn set(lua: Lua<'_>) -> Returns {
    set_of(lua, handle(lua)?)
}

fn set_of(lua: Lua<'_>, handle: Handle) -> Returns {
    let home = home(handle, lua.text(KEY, "a key")?)?;
    let value = lua.value(VALUE).map_err(|error| home.blame(&error))?;
    let is_table = matches!(value, Value::Table(_));
    home.write(lua, value)?;
    if is_table {
        lending::cancel(lua, home);
    }
    Ok(0)
}

/// For each numbered field name, its column in the brain that last used it.
#[derive(Default)]
pub(super) struct ColumnCache(RefCell<Vec<(Weak<Compiled>, Option<Column>)>>);

impl ColumnCache {
    /// The column of the key being accessed, unless it is unknown or holds a table.
    #[inline(always)]
    fn find(&self, lua: Lua<'_>, atom: usize, walk: &Walk<'_>) -> Option<Column> {
        match self.0.borrow().get(atom) {
            // The weak pointer keeps the address from being used for another brain.
            Some((known, column)) if std::ptr::eq(known.as_ptr(), walk.brain) => return *column,
            _ => {}
        }
        self.learn(lua, atom, &walk.breed.brain.compiled)
    }

    #[inline(never)]
    fn learn(&self, lua: Lua<'_>, atom: usize, brain: &Arc<Compiled>) -> Option<Column> {
        let column = brain.layout.find(&lua.string::<String>(KEY)?).filter(|column| column.ty != Type::Table);
        let mut known = self.0.borrow_mut();
        if known.len() <= atom {
            known.resize(atom + 1, Default::default());
        }
        known[atom] = (Arc::downgrade(brain), column);
        column
    }
}

/// `self.key` through the proxy.
#[inline(always)]
pub(super) fn get_own(lua: Lua<'_>, atom: usize) -> Result<()> {
    match lua.walk(|walk| Ok(lua.store().columns.find(lua, atom, walk).map(|column| walk.own(column))))? {
        Some(value) => data::push(lua, &value),
        None => get_of(lua, running(lua)?).map(drop),
    }
}

/// `self.key = value` through the proxy.
#[inline(always)]
pub(super) fn set_own(lua: Lua<'_>, atom: usize, item: Item) -> Result<()> {
    let written = lua.walk(|walk| match (lua.store().columns.find(lua, atom, walk), data::scalar(item)) {
        (Some(column), Some(value)) => walk.write(column, value).map(|()| true),
        _ => Ok(false),
    })?;
    if written { Ok(()) } else { set_of(lua, running(lua)?).map(drop) }
}

fn methods(handle: Handle) -> impl Iterator<Item = &'static (&'static str, Native)> {
    let lists: &[Methods] = match handle {
        Handle::Agent(_) => &[agent_methods::METHODS, world_space::AGENT_METHODS],
        Handle::World => &[world_methods::METHODS, world_saves::METHODS, world_space::WORLD_METHODS],
        _ => &[],
    };
    lists.iter().copied().flatten()
}

fn call_method(lua: Lua<'_>) -> Returns {
    let (handle, name) = (handle(lua)?, lua.method_name());
    let shown = || String::from_utf8_lossy(&name);
    let Some((_, method)) = methods(handle).find(|(known, _)| known.as_bytes() == &*name) else {
        return Err(match handle {
            Handle::Host => Error::invalid(format!("call it with a dot, as in `host.{}(...)`", shown())),
            _ => Error::unknown("method", &shown(), methods(handle).map(|(known, _)| *known)),
        });
    };
    match handle {
        Handle::Agent(agent) if lua.running_agent() != Some(agent) => {
            let instead = if lua.role() == Role::Callback { "self" } else { "world" };
            Err(Error::invalid(format!("only the agent itself can call `:{}`; use a method of `{instead}`", shown())))
        }
        _ => method(lua),
    }
}

fn show(lua: Lua<'_>) -> Returns {
    lua.give(match handle(lua)? {
        Handle::Agent(agent) => agent.to_string(),
        Handle::Brain(index) => format!("brain {}", lua.store().brain(index).name()),
        other => other.noun().replace('`', ""),
    })
}
