//! The metatable of handles, which leads to `proxy` where it can, and else to `keys` or `methods`.

use super::handle::Handle;
use super::keys::{self, KEY, VALUE};
use super::methods;
use super::natives::push_metatable;
use super::proxy::{self, Proxy};
use crate::vm::{Item, Lua, Returns};
use gumption_core::base::error::Result;

/// Gives handles their metatable.
pub(crate) fn install(lua: Lua<'_>) {
    lua.push_handle(Handle::World);
    let any_handle = lua.top();
    push_metatable(lua, &[("__index", get), ("__newindex", set), ("__namecall", call_method), ("__tostring", show)]);
    lua.set_metatable(any_handle);
    for (like, name) in Handle::type_names() {
        lua.name_light(like.encode().0, name);
    }
    proxy::install(lua);
}

#[inline]
fn handle(lua: Lua<'_>) -> Result<Handle> {
    if let Item::Handle(handle) = lua.item(1) { Ok(handle) } else { Err(lua.mismatch(1, "this", "a handle")) }
}

/// The number of the key's name, if it is a key of the running agent that is being accessed.
#[inline]
fn own_atom(lua: Lua<'_>, handle: Handle) -> Option<usize> {
    (lua.running_agent().map(Handle::Agent) == Some(handle)).then(|| lua.atom(KEY))?
}

fn get(lua: Lua<'_>) -> Returns {
    let handle = handle(lua)?;
    own_atom(lua, handle)
        .map_or_else(|| keys::get(lua, handle), |atom| proxy::get(lua, Proxy::Memory, atom).map(|()| 1))
}

fn set(lua: Lua<'_>) -> Returns {
    let handle = handle(lua)?;
    match (own_atom(lua, handle), lua.item(VALUE)) {
        (Some(atom), Item::Number(number)) => proxy::set(lua, Proxy::Memory, atom, Some(number)).map(|()| 0),
        _ => keys::set(lua, handle),
    }
}

fn call_method(lua: Lua<'_>) -> Returns {
    methods::call(lua, handle(lua)?)
}

fn show(lua: Lua<'_>) -> Returns {
    lua.give(match handle(lua)? {
        Handle::Agent(agent) => agent.to_string(),
        Handle::Brain(index) => format!("brain {}", lua.store().brain(index).name()),
        other => other.noun().replace('`', ""),
    })
}
