//! `handle.key` and `handle.key = value`, for any handle and any key.

use super::handle::Handle;
use super::key_ref::{KeyRef, Owner};
use super::{agent_methods, data, methods, tables};
use crate::vm::{Item, Lua};
use gumption_core::base::error::{Error, Result};
use gumption_core::base::value::Value;

/// The slots of `__index` and `__newindex`.
pub(crate) const KEY: i32 = 2;
pub(crate) const VALUE: i32 = 3;

#[inline(always)]
fn key_ref(handle: Handle, key: &str) -> Result<KeyRef<'_>> {
    let owner = match handle {
        Handle::Agent(agent) => Owner::Memory(agent),
        Handle::AgentConfig(agent) => Owner::AgentConfig(agent),
        Handle::BrainConfig(index) => Owner::BrainConfig(index),
        Handle::Shared => Owner::Shared,
        Handle::Data => Owner::Data,
        _ => return Err(Error::invalid(format!("{} has no key `{key}`", handle.noun()))),
    };
    Ok(KeyRef { owner, key })
}

#[inline(never)]
pub(crate) fn get(lua: Lua<'_>, handle: Handle) -> Result<()> {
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
            let key_ref = key_ref(handle, key)?;
            match &key_ref.read(lua) {
                Ok(Value::Table(table)) => match key_ref.root(lua)? {
                    Some(root) => tables::push_root(lua, root)?,
                    None => tables::push_config(lua, table)?,
                },
                Ok(value) => data::push(lua, value)?,
                Err(error) => return Err(misused(handle, key, error.clone())),
            }
        }
    }
    Ok(())
}

/// Explains `self.log(...)`, which looks for a key.
fn misused(handle: Handle, key: &str, error: Error) -> Error {
    if error.kind() == gumption_core::ErrorKind::UnknownName && methods::of(handle).any(|(name, ..)| *name == key) {
        return Error::new(error.kind(), format!("`{key}` is a method; call it with a colon, as in `:{key}(...)`"));
    }
    error
}

#[inline(never)]
pub(crate) fn set(lua: Lua<'_>, handle: Handle) -> Result<()> {
    let mut room = Default::default();
    let key_ref = key_ref(handle, lua.key(KEY, &mut room)?)?;
    match lua.item(VALUE) {
        Item::Table | Item::View(_) => {
            tables::direct::leave(lua)?;
            let stored = tables::storable(lua, VALUE, 0).map_err(|error| key_ref.blame(&error))?;
            tables::store(lua, stored, |value| key_ref.write(lua, value).and_then(|()| key_ref.root(lua)))
        }
        _ => key_ref.write(lua, lua.value(VALUE).map_err(|error| key_ref.blame(&error))?),
    }
}
