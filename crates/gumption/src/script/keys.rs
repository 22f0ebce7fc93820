//! `handle.key` and `handle.key = value`, for any handle and any key.

use super::handle::Handle;
use super::home::{Home, Owner};
use super::vm::{Item, Lua, Returns};
use super::{agent_methods, data, lending, methods};
use crate::error::{Error, Result};
use crate::value::Value;

/// The slots of `__index` and `__newindex`.
pub(super) const KEY: i32 = 2;
pub(super) const VALUE: i32 = 3;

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

#[inline(never)]
pub(super) fn get(lua: Lua<'_>, handle: Handle) -> Returns {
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
    if error.kind() == crate::ErrorKind::UnknownName && methods::of(handle).any(|(name, _)| *name == key) {
        return Error::new(error.kind(), format!("`{key}` is a method; call it with a colon, as in `:{key}(...)`"));
    }
    error
}

#[inline(never)]
pub(super) fn set(lua: Lua<'_>, handle: Handle) -> Returns {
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
