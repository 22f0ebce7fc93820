//! Wrappers for the functions of Luau's libraries that could escape the step count, or show an address or the collector.

use super::data::BYTES_PER_STEP;
use super::vm::{Item, Lua, Native, Returns, Role, Slot};
use crate::error::Error;

/// Raising an error takes about as long as this many steps.
const STEPS_PER_ERROR: usize = 200;

/// The library, or nothing for a global; the function; and its wrapper.
const GUARDED: &[(&str, &std::ffi::CStr, Native)] = &[
    ("", c"setmetatable", set_metatable),
    ("", c"pcall", |lua| attempt(lua, 1)),
    ("", c"xpcall", attempt_with_handler),
    ("", c"tostring", without_addresses),
    ("", c"tonumber", linear),
    ("", c"unpack", by_count),
    ("string", c"byte", by_count),
    ("string", c"find", find),
    ("string", c"split", split),
    ("string", c"rep", repeat),
    ("string", c"sub", by_result),
    ("string", c"format", without_addresses),
    ("string", c"pack", by_result),
    ("string", c"packsize", linear),
    ("string", c"unpack", linear_in_all),
    ("string", c"lower", linear),
    ("string", c"upper", linear),
    ("string", c"reverse", linear),
    ("string", c"match", linear_in_all),
    ("string", c"gmatch", linear_in_all),
    ("string", c"gsub", linear_in_all),
    ("table", c"move", move_items),
    ("table", c"sort", sort),
    ("table", c"insert", shift::<3>),
    ("table", c"remove", shift::<2>),
    ("table", c"find", linear),
    ("table", c"concat", linear),
    ("table", c"clear", linear),
    ("table", c"maxn", by_entries),
    ("table", c"unpack", by_count),
    ("utf8", c"codepoint", by_count),
    ("utf8", c"len", linear),
    ("utf8", c"offset", linear),
];

pub(super) fn install(lua: Lua<'_>, globals: Slot) {
    for (library, name, guard) in GUARDED {
        let table = if library.is_empty() { globals } else { lua.get_field(globals, library) };
        lua.get_field(table, &name.to_string_lossy());
        lua.push_closure(name, *guard);
        lua.set_field(table, &name.to_string_lossy());
    }
}

/// Calls the function in this slot. If that is not slot 1, slot 1 holds the handler.
fn attempt(lua: Lua<'_>, function: Slot) -> Returns {
    if lua.top() < function {
        return Err(Error::invalid("`pcall` needs a function"));
    }
    if !lua.try_call(function, function > 1) {
        lua.charge(STEPS_PER_ERROR)?;
    }
    Ok(lua.top() - function + 1)
}

fn attempt_with_handler(lua: Lua<'_>) -> Returns {
    if lua.item(2) != Item::Function {
        return Err(lua.mismatch(2, "the handler", "a function"));
    }
    lua.push_copy(1);
    lua.push_copy(2);
    lua.replace(1);
    lua.replace(2);
    attempt(lua, 2)
}

/// Weak tables would show when the collector ran.
fn set_metatable(lua: Lua<'_>) -> Returns {
    if lua.item(2) == Item::Table {
        if lua.item(lua.get_field(2, "__mode")) != Item::Nil {
            return Err(Error::invalid("the sandbox does not offer weak tables"));
        }
        lua.pop(1);
        if matches!(lua.role(), Role::Callback | Role::Scene) {
            lua.freeze(2);
        }
    }
    lua.forward()
}

/// The steps that one pass over a string or list counts for.
fn pass(lua: Lua<'_>, slot: Slot) -> usize {
    lua.length(slot) / if lua.item(slot) == Item::String { BYTES_PER_STEP } else { 4 }
}

fn after(lua: Lua<'_>, steps: usize) -> Returns {
    lua.charge(steps)?;
    lua.forward()
}

fn linear(lua: Lua<'_>) -> Returns {
    after(lua, pass(lua, 1))
}

fn linear_in_all(lua: Lua<'_>) -> Returns {
    after(lua, (1..=lua.top()).map(|slot| pass(lua, slot)).sum())
}

fn by_result(lua: Lua<'_>) -> Returns {
    let results = lua.forward()?;
    lua.charge(pass(lua, lua.top())).map(|()| results)
}

fn by_count(lua: Lua<'_>) -> Returns {
    let results = lua.forward()?;
    lua.charge(results as usize / 4).map(|()| results)
}

fn by_entries(lua: Lua<'_>) -> Returns {
    if lua.item(1) == Item::Table {
        lua.for_each(1, |_, _| lua.charge(1))?;
    }
    lua.forward()
}

fn without_addresses(lua: Lua<'_>) -> Returns {
    for slot in 1..=lua.top() {
        if let Some(name) = lua.name_in_place_of_address(slot) {
            lua.push_string(name);
            lua.replace(slot);
        }
    }
    by_result(lua)
}

/// A plain search may compare the whole needle at every position.
fn find(lua: Lua<'_>) -> Returns {
    after(lua, lua.length(1).saturating_mul(1 + lua.length(2) / BYTES_PER_STEP) / BYTES_PER_STEP + pass(lua, 2))
}

fn split(lua: Lua<'_>) -> Returns {
    after(lua, lua.length(1).saturating_mul(1 + lua.length(2) / BYTES_PER_STEP) / 4)
}

fn repeat(lua: Lua<'_>) -> Returns {
    let times = lua.optional(2, "the count", Lua::number)?.unwrap_or(0.0) as usize;
    after(lua, lua.length(1).max(1).saturating_mul(times) / BYTES_PER_STEP)
}

fn move_items(lua: Lua<'_>) -> Returns {
    after(lua, (lua.number(3, "the last position")? - lua.number(2, "the first position")?) as usize)
}

fn sort(lua: Lua<'_>) -> Returns {
    let length = lua.length(1);
    after(lua, length * length.max(1).ilog2() as usize)
}

/// With a position, which makes this many arguments, every later item moves.
fn shift<const WITH_POSITION: i32>(lua: Lua<'_>) -> Returns {
    after(lua, if lua.top() >= WITH_POSITION { pass(lua, 1) / 4 } else { 0 })
}
