//! The metatables of handles, which lead to `own_keys` where they can, and else to `keys` or `methods`.

use gumption_core::base::error::Result;

use super::handle::{self, Handle};
use super::keys::{self, KEY};
use super::natives::{Methods, push_metatable};
use super::{methods, own_keys};
use crate::store::Store;
use crate::vm::{Item, Lua, Returns};

const EVENTS: Methods = &[("__index", get), ("__newindex", set), ("__namecall", call_method), ("__tostring", show)];

pub(crate) fn install(lua: Lua<'_>) {
    methods::install(lua);
    lua.push_handle(Handle::World);
    let any_light = lua.top();
    push_metatable(lua, EVENTS);
    lua.set_metatable(any_light);
    for (like, name) in [(Handle::Brain(0), c"brain"), (Handle::World, c"world")] {
        lua.name_light(like.encode().0, name);
    }
    for tag in handle::FULL_TAGS {
        push_metatable(lua, EVENTS);
        if tag == handle::AGENT {
            lua.push_string("agent");
            lua.set_field(lua.top() - 1, "__type");
        }
        lua.define_userdata::<Store>(tag);
    }
}

#[inline]
fn handle(lua: Lua<'_>) -> Result<Handle> {
    if let Item::Handle(handle) = lua.item(1) { Ok(handle) } else { Err(lua.mismatch(1, "this", "a handle")) }
}

fn get(lua: Lua<'_>) -> Returns {
    let handle = handle(lua)?;
    lua.atom(KEY).map_or_else(|| keys::get(lua, handle), |atom| own_keys::get(lua, handle, atom)).map(|()| 1)
}

fn set(lua: Lua<'_>) -> Returns {
    let handle = handle(lua)?;
    lua.atom(KEY).map_or_else(|| keys::set(lua, handle), |atom| own_keys::set(lua, handle, atom)).map(|()| 0)
}

fn call_method(lua: Lua<'_>) -> Returns {
    methods::call(lua, handle(lua)?, lua.method_atom().unwrap_or(usize::MAX))
}

fn show(lua: Lua<'_>) -> Returns {
    lua.give(match handle(lua)? {
        Handle::Agent(agent) => agent.to_string(),
        Handle::Brain(index) => format!("brain {}", lua.store().brain(index).name()),
        other => other.noun().replace('`', ""),
    })
}
