//! `handle.key`, `handle.key = value` and `handle:method()`.

use super::handle::Handle;
use super::home::{Home, Owner};
use super::proxy::{self, Proxy};
use super::vm::{Item, Lua, Native, Returns, Role};
use super::{agent_methods, data, lending, world_methods, world_saves, world_space};
use crate::error::{Error, Result};
use crate::value::Value;

/// Named native functions.
pub(super) type Methods = &'static [(&'static str, Native)];

/// The slots of `__index` and `__newindex`.
pub(super) const KEY: i32 = 2;
pub(super) const VALUE: i32 = 3;

/// Gives handles their metatable.
pub(super) fn install(lua: Lua<'_>) {
    lua.push_handle(Handle::World);
    let any_handle = lua.top();
    push_metatable(lua, &[("__index", get), ("__newindex", set), ("__namecall", call_method), ("__tostring", show)]);
    lua.set_metatable(any_handle);
    for (like, name) in Handle::type_names() {
        lua.name_handles(like, name);
    }
    proxy::install(lua);
}

/// Pushes a metatable that scripts cannot get at.
pub(super) fn push_metatable(lua: Lua<'_>, events: Methods) {
    let table = lua.new_table(0, events.len() + 1);
    super::library::add(lua, table, events);
    lua.push_boolean(false);
    lua.set_field(table, "__metatable");
}

#[inline]
fn handle(lua: Lua<'_>) -> Result<Handle> {
    if let Item::Handle(handle) = lua.item(1) { Ok(handle) } else { Err(lua.mismatch(1, "this", "a handle")) }
}

#[inline(always)]
fn home(handle: Handle, key: &str) -> Result<Home<'_>> {
    let owner = match handle {
        Handle::Agent(agent) => Owner::Memory(agent),
        Handle::AgentConfig(agent) => Owner::AgentConfig(agent),
        Handle::BrainConfig(index) => Owner::BrainConfig(index),
        Handle::Shared => Owner::Shared,
        Handle::Data => Owner::Data,
        _ => return Err(Error::invalid(format!("{} has no key `{key}`", handle.noun()))),
    };
    Ok(Home { owner, key })
}

/// The number of the key's name, if it is a key of the running agent that is being accessed.
#[inline]
fn own_atom(lua: Lua<'_>, handle: Handle) -> Option<usize> {
    (lua.running_agent().map(Handle::Agent) == Some(handle)).then(|| lua.atom(KEY))?
}

fn get(lua: Lua<'_>) -> Returns {
    let handle = handle(lua)?;
    own_atom(lua, handle).map_or_else(|| get_of(lua, handle), |atom| proxy::get(lua, Proxy::Memory, atom).map(|()| 1))
}

#[inline(never)]
pub(super) fn get_of(lua: Lua<'_>, handle: Handle) -> Returns {
    let mut room = Default::default();
    let key = lua.key(KEY, &mut room)?;
    match (handle, key) {
        (Handle::Agent(agent), "config") => lua.push_handle(Handle::AgentConfig(agent)),
        (Handle::Agent(_), "world") | (Handle::World, "memory") => lua.push_handle(Handle::Shared),
        (Handle::Agent(agent), "data") if lua.running_agent() == Some(agent) => lua.push_handle(Handle::Data),
        (Handle::Agent(_), "data") => return Err(Error::invalid("only an agent's own functions can see its `data`")),
        (Handle::Brain(index), "config") => lua.push_handle(Handle::BrainConfig(index)),
        (Handle::Brain(index), "name") => lua.push_string(lua.store().brain(index).name()),
        (Handle::Brain(_), _) => return Err(Error::unknown("field of a brain", key, ["name", "config"])),
        (Handle::World, _) => return Err(misused(handle, key, Error::unknown("field of the world", key, ["memory"]))),
        (Handle::Host, _) => {
            lua.push_copy(KEY);
            lua.push_closure(c"host", agent_methods::call_host);
        }
        _ => {
            let home = home(handle, key)?;
            match &home.read(lua) {
                Ok(table @ Value::Table(_)) => lending::lend(lua, home, table)?,
                Ok(value) => data::push(lua, value)?,
                Err(error) => return Err(misused(handle, key, error.clone())),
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
    let handle = handle(lua)?;
    match (own_atom(lua, handle), lua.item(VALUE)) {
        (Some(atom), Item::Number(number)) => proxy::set(lua, Proxy::Memory, atom, Some(number)).map(|()| 0),
        _ => set_of(lua, handle),
    }
}

#[inline(never)]
pub(super) fn set_of(lua: Lua<'_>, handle: Handle) -> Returns {
    let mut room = Default::default();
    let home = home(handle, lua.key(KEY, &mut room)?)?;
    match lua.item(VALUE) {
        Item::Number(number) => home.write(lua, Value::Number(number))?,
        item => {
            home.write(lua, lua.value(VALUE).map_err(|error| home.blame(&error))?)?;
            if item == Item::Table {
                lending::cancel(lua, home);
            }
        }
    }
    Ok(0)
}

pub(super) fn methods(handle: Handle) -> impl Iterator<Item = &'static (&'static str, Native)> {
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
