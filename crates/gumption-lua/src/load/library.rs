//! The globals: what is taken out of Luau's libraries, what is replaced, and what is added.

use super::{ai, modules, names, origin};
use crate::bind::handle::Handle;
use crate::bind::natives::{Methods, add, seal};
use crate::bind::{access, maths, show, tables};
use crate::lower;
use crate::scene::{expect, testing};
use crate::vm::Lua;
use gumption_core::base::error::Result;

/// Every other global is removed, so a new release of Luau cannot widen the sandbox.
#[rustfmt::skip]
const KEPT: [&str; 25] = [
    "assert", "bit32", "error", "getmetatable", "ipairs", "math", "next", "pairs", "pcall", "rawequal", "rawget", "rawlen",
    "rawset", "select", "setmetatable", "string", "table", "tonumber", "tostring", "type", "typeof", "unpack", "utf8",
    "vector", "xpcall",
];
const ADDED: Methods =
    &[("require", modules::require), ("print", show::print), ("test", testing::register), ("expect", expect::expect)];

pub(crate) fn install(lua: Lua<'_>) -> Result<()> {
    access::install(lua);
    tables::view::install(lua);
    tables::constants::install(lua);
    names::install(lua);
    origin::install(lua);
    lower::install(lua);
    crate::script::define::install(lua);
    let globals = lua.push_globals();
    for name in lua.names(globals)?.iter().filter(|name| !KEPT.contains(&name.as_str())) {
        lua.push_nil();
        lua.set_field(globals, name);
    }
    tables::library::install(lua, globals);
    maths::install(lua, globals);
    for library in ["bit32", "math", "string", "table", "utf8", "vector"] {
        lua.freeze(lua.get_field(globals, library));
    }
    lua.push_string("");
    lua.push_vector(Default::default());
    for of_a_type in [lua.top() - 1, lua.top()] {
        lua.metatable(of_a_type).inspect(|metatable| lua.freeze(*metatable));
    }
    add(lua, globals, ADDED);
    ai::push(lua);
    lua.set_field(globals, "ai");
    lua.push_handle(Handle::Host);
    lua.set_field(globals, "host");
    seal(lua, globals, "global");
    lua.trust_globals();
    Ok(())
}
