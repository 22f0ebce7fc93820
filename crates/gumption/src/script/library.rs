//! The globals: what is taken out of Luau's libraries, what is replaced, and what is added.

use super::access::{self, Methods};
use super::data::BYTES_PER_STEP;
use super::handle::Handle;
use super::vm::{Item, Lua, Native, Returns, Role, Slot};
use super::{ai, expect, guards, modules, origin, shortcut, testing};
use crate::error::{Error, Result};
use crate::expr::MathFunction;

/// Every other global is removed, so a new release of Luau cannot widen the sandbox.
#[rustfmt::skip]
const KEPT: [&str; 25] = [
    "assert", "bit32", "error", "getmetatable", "ipairs", "math", "next", "pairs", "pcall", "rawequal", "rawget", "rawlen",
    "rawset", "select", "setmetatable", "string", "table", "tonumber", "tostring", "type", "typeof", "unpack", "utf8",
    "vector", "xpcall",
];
pub(super) const WITHHELD: [&str; 9] =
    ["os", "io", "debug", "coroutine", "loadstring", "getfenv", "setfenv", "collectgarbage", "buffer"];
const ADDED: Methods =
    &[("require", modules::require), ("print", print), ("test", testing::register), ("expect", expect::expect)];
/// Luau leaves these to the platform, whose last bits differ.
pub(super) const INEXACT: [&str; 14] =
    ["acos", "asin", "atan", "atan2", "cos", "cosh", "exp", "log", "log10", "pow", "sin", "sinh", "tan", "tanh"];
const MOST_PRINTED_LINES: usize = 10_000;
const LONGEST_PRINTED_LINE: usize = 4_000;

/// The functions that the compiler must call rather than inline.
pub(super) fn replaced() -> Vec<String> {
    let others = guards::NEVER_INLINED.into_iter().chain(["vector.angle"]).map(String::from);
    INEXACT.iter().map(|name| format!("math.{name}")).chain(others).collect()
}

pub(super) fn install(lua: Lua<'_>) -> Result<()> {
    access::install(lua);
    origin::install(lua);
    shortcut::install(lua);
    let globals = lua.push_globals();
    for name in lua.names(globals)?.iter().filter(|name| !KEPT.contains(&name.as_str())) {
        lua.push_nil();
        lua.set_field(globals, name);
    }
    guards::install(lua, globals)?;
    let math = lua.get_field(globals, "math");
    for (index, function) in MathFunction::all().iter().enumerate().filter(|(_, one)| INEXACT.contains(&one.name)) {
        lua.push_number(index as f64);
        lua.push_closure(c"math", portable);
        lua.set_field(math, function.name);
    }
    add(lua, math, &[("random", random), ("randomseed", |_| Err(Error::invalid("the seed belongs to the world")))]);
    add(lua, lua.get_field(globals, "vector"), &[("angle", angle)]);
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

pub(super) fn add(lua: Lua<'_>, table: Slot, functions: Methods) {
    for (name, native) in functions {
        lua.push_native(*native);
        lua.set_field(table, name);
    }
}

/// Freezes the table and makes reading a name that it lacks an error. `what` says what its names are.
pub(super) fn seal(lua: Lua<'_>, table: Slot, what: &str) {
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
    if &*what == "global" && WITHHELD.contains(&name.as_str()) {
        return Err(Error::invalid(format!("unknown global `{name}`; the sandbox does not offer it")));
    }
    Err(Error::unknown(&what, &name, lua.names(1)?.iter().map(String::as_str)))
}

fn refuse_write(lua: Lua<'_>) -> Returns {
    lua.charge(lua.length(2))?;
    let (name, what) = (lua.display(2), lua.text(lua.push_bound(), "")?);
    Err(Error::invalid(format!("cannot set the {what} `{name}`; declare it `local`, or keep it in `memory`")))
}

/// The arguments from this slot on, as one line. Tables of plain data show their contents.
pub(super) fn line_of(lua: Lua<'_>, first: Slot) -> Result<String> {
    let mut line = String::new();
    for slot in first..=lua.top() {
        let part = if lua.item(slot) == Item::Table { expect::show(lua, slot) } else { lua.display(slot) };
        lua.charge(part.len() / BYTES_PER_STEP)?;
        line.extend([if slot > first { " " } else { "" }, &part]);
    }
    Ok(line)
}

fn print(lua: Lua<'_>) -> Returns {
    let line = line_of(lua, 1)?;
    let mut printed = lua.store().printed.borrow_mut();
    if printed.len() == MOST_PRINTED_LINES {
        printed.pop_front();
    }
    printed.push_back(line[..line.floor_char_boundary(LONGEST_PRINTED_LINE)].into());
    Ok(0)
}

/// Bound to the index of a [`MathFunction`].
fn portable(lua: Lua<'_>) -> Returns {
    let given = lua.top() as usize;
    let function = &MathFunction::all()[lua.number(lua.push_bound(), "")? as usize];
    lua.pop(1);
    let mut numbers = [0.0; MathFunction::MOST_ARGUMENTS];
    let numbers = &mut numbers[..given.clamp(function.least, function.most)];
    for (slot, number) in (1..).zip(&mut *numbers) {
        let Item::Number(given) = lua.item(slot) else {
            return Err(lua.mismatch(slot, &format!("argument {slot} of `math.{}`", function.name), "a number"));
        };
        *number = given;
    }
    lua.give((function.apply)(numbers))
}

/// `a ^ b`, in rewritten code.
pub(super) fn power(lua: Lua<'_>) -> Returns {
    if let (Item::Number(base), Item::Number(exponent)) = (lua.item(1), lua.item(2)) {
        return lua.give(libm::pow(base, exponent));
    }
    let tables = [1, 2].into_iter().filter(|slot| lua.item(*slot) == Item::Table);
    let mut methods = tables.filter_map(|slot| lua.metatable(slot)).map(|meta| lua.get_field(meta, "__pow"));
    let Some(method) = methods.find(|method| lua.item(*method) != Item::Nil) else {
        return Err(lua.mismatch(if lua.number(1, "").is_ok() { 2 } else { 1 }, "each side of `^`", "a number"));
    };
    lua.push_copy(1);
    lua.push_copy(2);
    lua.call(method);
    Ok(1)
}

fn angle(lua: Lua<'_>) -> Returns {
    let parts = |vector: crate::value::Vector| [vector.x, vector.y, vector.z].map(f64::from);
    let dot = |a: [f64; 3], b: [f64; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    let (a, b) = (parts(lua.vector(1, "the first argument")?), parts(lua.vector(2, "the second argument")?));
    let cross = [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
    let angle = libm::atan2(dot(cross, cross).sqrt(), dot(a, b));
    let is_clockwise = lua.optional(3, "the axis", Lua::vector)?.is_some_and(|axis| dot(cross, parts(axis)) < 0.0);
    lua.give(if is_clockwise { -angle } else { angle })
}

fn random(lua: Lua<'_>) -> Returns {
    let bound = |slot| lua.number(slot, "a bound of `math.random`").map(f64::trunc);
    let range = match lua.top() {
        0 => None,
        1 => Some((1.0, bound(1)?)),
        _ => Some((bound(1)?, bound(2)?)),
    };
    if let Some((low, high)) = range.filter(|(low, high)| !(0.0..f64::INFINITY).contains(&(high - low))) {
        return Err(Error::invalid(format!("`math.random` has no whole number from {low} to {high}")));
    }
    let fraction = match lua.role() {
        Role::Callback => lua.walk(|walk| walk.random())?,
        Role::Test | Role::Scene => lua.world(|world| Ok(world.random()))?,
        Role::Load | Role::Export => {
            let count = lua.store().stream.replace(lua.store().stream.get().wrapping_add(1));
            (xxhash_rust::xxh3::xxh3_64(&count.to_le_bytes()) >> 11) as f64 / (1u64 << 53) as f64
        }
    };
    lua.give(range.map_or(fraction, |(low, high)| (low + (fraction * (high - low + 1.0)).floor()).min(high)))
}
