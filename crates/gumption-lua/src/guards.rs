//! Wrappers for the functions of Luau's libraries that could escape the step count, show an address or the collector,
//! or differ between processors.

mod patterns;

use std::ffi::CString;
use std::ops::RangeInclusive;

use crate::bind::data::BYTES_PER_STEP;
use crate::vm::{Item, Lua, Native, Returns, Role, Slot};
use gumption_core::base::error::{Error, Result};

/// Raising an error takes about as long as this many steps.
const STEPS_PER_ERROR: usize = 200;
/// Comparing this many bytes counts as one step.
const COMPARED_PER_STEP: usize = 2048;

/// The functions whose guard the compiler would skip by inlining them. The other inlined forms take constant time.
pub(crate) const NEVER_INLINED: [&str; 9] =
    ["setmetatable", "tonumber", "rawget", "rawset", "unpack", "table.unpack", "string.sub", "math.fmod", "math.ldexp"];

/// The library, or nothing for a global; the function; and its guard. The rest of each library gets [`numeric`].
const GUARDED: &[(&str, &str, Native)] = &[
    ("", "setmetatable", set_metatable),
    ("", "pcall", |lua| attempt(lua, 1)),
    ("", "xpcall", attempt_with_handler),
    ("", "error", |lua| whole(lua, 2..=2, plain)),
    ("", "select", |lua| whole(lua, 1..=1, numeric)),
    ("", "tostring", without_addresses),
    ("", "tonumber", linear),
    ("", "unpack", slice),
    ("", "next", |lua| lua.charge_next().and_then(|()| lua.forward())),
    ("", "rawget", |lua| lua.charge_lookup(false).and_then(|()| lua.forward())),
    ("", "rawset", |lua| lua.charge_lookup(true).and_then(|()| lua.forward())),
    ("math", "fmod", remainder),
    ("math", "ldexp", |lua| whole(lua, 2..=2, numeric)),
    ("string", "len", plain),
    ("string", "byte", slice),
    ("string", "find", |lua| whole(lua, 3..=3, patterns::find)),
    ("string", "match", |lua| whole(lua, 3..=3, patterns::match_once)),
    ("string", "gmatch", patterns::match_all),
    ("string", "gsub", |lua| whole(lua, 4..=4, patterns::replace)),
    ("string", "split", split),
    ("string", "rep", |lua| whole(lua, 2..=2, repeat)),
    ("string", "sub", |lua| whole(lua, 2..=3, by_result)),
    ("string", "format", without_addresses),
    ("string", "pack", |lua| lua.charge(pass(lua, 1)).and_then(|()| by_result(lua))),
    ("string", "packsize", linear),
    ("string", "unpack", |lua| whole(lua, 3..=3, |lua| after(lua, pass(lua, 1) + pass(lua, 2)))),
    ("string", "lower", linear),
    ("string", "upper", linear),
    ("string", "reverse", linear),
    ("table", "move", |lua| whole(lua, 2..=4, move_items)),
    ("table", "sort", sort),
    ("table", "insert", shift::<3>),
    ("table", "remove", shift::<2>),
    ("table", "create", |lua| whole(lua, 1..=1, create)),
    ("table", "find", |lua| whole(lua, 3..=3, sweep)),
    ("table", "concat", |lua| whole(lua, 3..=4, concatenate)),
    ("table", "clear", sweep),
    ("table", "foreach", each),
    ("table", "foreachi", each),
    ("table", "maxn", sweep),
    ("table", "unpack", slice),
    ("utf8", "codepoint", |lua| lua.charge(range(lua, 2).min(lua.length(1)) / 4).and_then(|()| slice(lua))),
    ("utf8", "codes", codes),
    ("utf8", "len", |lua| whole(lua, 2..=3, linear)),
    ("utf8", "offset", |lua| whole(lua, 2..=3, linear)),
];

pub(crate) fn install(lua: Lua<'_>, globals: Slot) -> Result<()> {
    for library in ["", "bit32", "math", "string", "table", "utf8", "vector"] {
        let table = if library.is_empty() { globals } else { lua.get_field(globals, library) };
        let top = lua.top();
        for name in lua.names(table)? {
            let listed = GUARDED.iter().find(|guarded| (guarded.0, guarded.1) == (library, &name));
            let guard = listed.map(|guarded| guarded.2).or((!library.is_empty()).then_some(numeric));
            if let (Some(guard), Item::Function) = (guard, lua.item(lua.get_field(table, &name))) {
                lua.push_closure(&CString::new(name.as_str()).unwrap_or_default(), guard);
                lua.set_field(table, &name);
            }
            lua.truncate(top);
        }
    }
    // These two hand out iterators of their own.
    let pairs = lua.get_field(globals, "pairs");
    lua.get_field(globals, "next");
    lua.rebind(pairs);
    let ipairs = lua.get_field(globals, "ipairs");
    lua.push_upvalue_of(ipairs);
    lua.push_closure(c"ipairs", plain);
    lua.rebind(ipairs);
    Ok(())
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

/// How many positions lie between the one in this slot and the next.
fn range(lua: Lua<'_>, first: Slot) -> usize {
    match [first, first + 1].map(|slot| lua.item(slot)) {
        [_, Item::Nil] => 0,
        [Item::Number(from), Item::Number(to)] if (from < 0.0) == (to < 0.0) => (to - from) as usize,
        _ => lua.length(1),
    }
}

/// Luau casts these arguments to a C `int`. Processors disagree on what that makes of a number that does not fit.
#[inline]
fn whole(lua: Lua<'_>, slots: RangeInclusive<Slot>, then: Native) -> Returns {
    const LARGEST: f64 = (i32::MAX - 1) as f64;
    for slot in slots {
        match lua.item(slot) {
            Item::Number(number) if number.is_nan() => {
                return Err(Error::invalid(format!("argument {slot} must be a whole number, not NaN")));
            }
            Item::Number(number) if number.abs() > LARGEST => {
                lua.push_number(LARGEST.copysign(number));
                lua.replace(slot);
            }
            _ => {}
        }
    }
    then(lua)
}

/// Luau takes a string wherever it wants a number, and may read all of it to do so.
fn numeric(lua: Lua<'_>) -> Returns {
    lua.charge_numerals(1)?;
    lua.forward()
}

/// For a function whose first argument is not a number.
fn plain(lua: Lua<'_>) -> Returns {
    lua.charge_numerals(2)?;
    lua.forward()
}

fn after(lua: Lua<'_>, steps: usize) -> Returns {
    lua.charge(steps)?;
    plain(lua)
}

fn linear(lua: Lua<'_>) -> Returns {
    after(lua, pass(lua, 1))
}

/// For a function that goes over a table's empty places too.
fn sweep(lua: Lua<'_>) -> Returns {
    lua.charge_sweep(1)?;
    linear(lua)
}

fn by_result(lua: Lua<'_>) -> Returns {
    let results = plain(lua)?;
    lua.charge(pass(lua, lua.top())).map(|()| results)
}

/// For a function that returns what lies between two positions.
fn slice(lua: Lua<'_>) -> Returns {
    let results = whole(lua, 2..=3, plain)?;
    lua.note_values(results as usize);
    lua.charge(results as usize / 4).map(|()| results)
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

/// C's `fmod` may take a turn for each bit by which the numbers differ in size.
fn remainder(lua: Lua<'_>) -> Returns {
    let exponent = |slot| if let Item::Number(number) = lua.item(slot) { libm::frexp(number).1 } else { 0 };
    lua.charge(exponent(1).abs_diff(exponent(2)) as usize / 128)?;
    numeric(lua)
}

fn split(lua: Lua<'_>) -> Returns {
    after(lua, lua.length(1).saturating_mul(1 + lua.length(2) / BYTES_PER_STEP) / 4)
}

fn repeat(lua: Lua<'_>) -> Returns {
    let times = lua.optional(2, "the count", Lua::number)?.unwrap_or(0.0) as usize;
    after(lua, lua.length(1).max(1).saturating_mul(times) / BYTES_PER_STEP)
}

/// Its iterator skips any number of bytes that continue a character.
fn codes(lua: Lua<'_>) -> Returns {
    let results = lua.forward()?;
    let iterator = lua.top() - results + 1;
    lua.push_copy(iterator);
    lua.push_closure(c"codes", |lua| {
        let from = if let Item::Number(from) = lua.item(2) { from as usize } else { 0 };
        let continues = |text: &[u8]| text.iter().skip(from).take_while(|byte| *byte & 0xc0 == 0x80).count();
        let is_counted = lua.item(2) != Item::String;
        after(lua, if is_counted { lua.bytes(1, continues).unwrap_or(0) / BYTES_PER_STEP } else { pass(lua, 1) })
    });
    lua.replace(iterator);
    Ok(results)
}

/// A step goes over the list once at most, so only part of it counts as an operand.
fn create(lua: Lua<'_>) -> Returns {
    let results = numeric(lua)?;
    lua.note_values(lua.capacity(lua.top()) / 16);
    Ok(results)
}

fn move_items(lua: Lua<'_>) -> Returns {
    after(lua, (lua.number(3, "the last position")? - lua.number(2, "the first position")?) as usize)
}

fn concatenate(lua: Lua<'_>) -> Returns {
    after(lua, pass(lua, 1).max(range(lua, 3).min(lua.capacity(1)) / 4))
}

/// For a function that hands a table's entries to another, which takes no step if it is a library's.
fn each(lua: Lua<'_>) -> Returns {
    if lua.item(1) == Item::Table {
        lua.for_each(1, |_, _| lua.charge(1))?;
    }
    lua.forward()
}

/// Each item is compared about as often as the list can be halved.
fn sort(lua: Lua<'_>) -> Returns {
    let length = lua.length(1);
    let rounds = length.max(1).ilog2() as usize;
    lua.charge(length * rounds)?;
    if lua.item(1) == Item::Table && lua.item(2) == Item::Nil {
        let text = |slot| if lua.item(slot) == Item::String { lua.length(slot) } else { 0 };
        lua.for_each(1, |_, item| lua.charge(text(item) * rounds / COMPARED_PER_STEP))?;
    }
    lua.forward()
}

/// With a position, which makes this many arguments, every later item moves, or the table may have to be rebuilt.
fn shift<const WITH_POSITION: i32>(lua: Lua<'_>) -> Returns {
    if lua.top() < WITH_POSITION {
        return lua.forward();
    }
    lua.charge_sweep(1)?;
    whole(lua, 2..=2, |lua| after(lua, pass(lua, 1) / 4))
}
