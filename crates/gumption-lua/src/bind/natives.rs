//! Tables of native functions.

use crate::vm::{Lua, Native, Returns, Slot};
use gumption_core::base::error::Error;

/// Named native functions.
pub(crate) type Methods = &'static [(&'static str, Native)];

pub(crate) fn add(lua: Lua<'_>, table: Slot, functions: Methods) {
    for (name, native) in functions {
        lua.push_native(*native);
        lua.set_field(table, name);
    }
}

/// Pushes a metatable that scripts cannot get at.
pub(crate) fn push_metatable(lua: Lua<'_>, events: Methods) {
    let table = lua.new_table(0, events.len() + 1);
    add(lua, table, events);
    lua.push_boolean(false);
    lua.set_field(table, "__metatable");
}

/// Freezes the table and makes reading a name that it lacks an error. `what` says what its names are.
pub(crate) fn seal(lua: Lua<'_>, table: Slot, what: &str) {
    let metatable = lua.new_table(0, 3);
    for (event, refuse) in [("__index", refuse_read as Native), ("__newindex", refuse_write)] {
        lua.push_string(what);
        lua.push_closure(c"?", refuse);
        lua.set_field(metatable, event);
    }
    lua.push_boolean(false);
    lua.set_field(metatable, "__metatable");
    lua.set_metatable(table);
    lua.freeze(table);
}

fn refuse_read(lua: Lua<'_>) -> Returns {
    lua.charge(lua.length(2))?;
    let (name, what) = (lua.display(2), lua.text(lua.push_bound(), "")?);
    if let Some(complaint) = gumption_check::withheld(&name).filter(|_| &*what == "global") {
        return Err(Error::invalid(complaint));
    }
    Err(Error::unknown(&what, &name, lua.names(1)?.iter().map(String::as_str)))
}

fn refuse_write(lua: Lua<'_>) -> Returns {
    lua.charge(lua.length(2))?;
    let (name, what) = (lua.display(2), lua.text(lua.push_bound(), "")?);
    Err(Error::invalid(format!("cannot set the {what} `{name}`; declare it `local`, or keep it in `memory`")))
}
