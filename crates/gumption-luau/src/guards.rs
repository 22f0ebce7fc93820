//! Wrappers for the functions of Luau's libraries that could escape the step count, show an address,
//! or differ between processors.

mod patterns;

use std::ffi::{CStr, CString};
use std::ops::RangeInclusive;

use crate::functions::Guard;
use crate::{Fault, Item, Slot, Stack};

type Returns = Result<i32, Fault>;

/// Copying or scanning this many bytes counts as one step.
pub const BYTES_PER_STEP: usize = 32;
/// Raising an error takes about as long as this many steps.
const STEPS_PER_ERROR: usize = 200;
/// Comparing this many bytes counts as one step.
const COMPARED_PER_STEP: usize = 2048;

/// The functions that the compiler must call rather than inline, since they have a guard here or a context replaces them.
/// The other inlined forms take constant time.
#[rustfmt::skip]
pub(crate) const NEVER_INLINED: [&CStr; 12] = [
    c"setmetatable", c"tonumber", c"rawget", c"rawset", c"unpack", c"table.unpack", c"string.sub", c"math.fmod",
    c"math.ldexp", c"vector.angle", c"type", c"getmetatable",
];

/// The library, or nothing for a global; the function; and its guard.
const GUARDED: &[(&str, &str, Guard)] = &[
    ("", "pcall", |lua| attempt(lua, 1)),
    ("", "xpcall", attempt_with_handler),
    ("", "error", |lua| whole(lua, 2..=2, plain)),
    ("", "select", |lua| whole(lua, 1..=1, plain)),
    ("", "tostring", without_addresses),
    ("", "tonumber", linear),
    ("", "unpack", slice),
    ("math", "fmod", remainder),
    ("math", "ldexp", |lua| whole(lua, 2..=2, plain)),
    ("string", "byte", slice),
    ("string", "find", |lua| whole(lua, 3..=3, patterns::find)),
    ("string", "match", |lua| whole(lua, 3..=3, patterns::match_once)),
    ("string", "gmatch", patterns::match_all),
    ("string", "gsub", |lua| whole(lua, 4..=4, patterns::replace)),
    ("string", "split", split),
    ("string", "rep", |lua| whole(lua, 2..=2, repeat)),
    ("string", "sub", |lua| whole(lua, 2..=3, by_result)),
    ("string", "format", without_addresses),
    ("string", "pack", |lua| charged(lua, pass(lua, 1), by_result)),
    ("string", "packsize", linear),
    ("string", "unpack", |lua| whole(lua, 3..=3, |lua| after(lua, pass(lua, 1) + pass(lua, 2)))),
    ("string", "lower", linear),
    ("string", "upper", linear),
    ("string", "reverse", linear),
    ("table", "move", |lua| whole(lua, 2..=4, move_items)),
    ("table", "sort", sort),
    ("table", "insert", shift::<3>),
    ("table", "remove", shift::<2>),
    ("table", "create", |lua| whole(lua, 1..=1, plain)),
    ("table", "find", |lua| whole(lua, 3..=3, linear)),
    ("table", "concat", |lua| whole(lua, 3..=4, concatenate)),
    ("table", "clear", linear),
    ("table", "clone", |lua| linear(lua).map(|_| lua.note_copy(1, lua.top())).map(|_| 1)),
    ("table", "freeze", |lua| plain(lua).inspect(|_| lua.freeze(1))),
    ("table", "foreach", each),
    ("table", "foreachi", each),
    ("table", "maxn", linear),
    ("table", "unpack", slice),
    ("utf8", "codepoint", |lua| charged(lua, range(lua, 2).min(lua.length(1)) / 4, slice)),
    ("utf8", "codes", codes),
    ("utf8", "len", |lua| whole(lua, 2..=3, linear)),
    ("utf8", "offset", |lua| whole(lua, 2..=3, linear)),
];

pub(crate) fn install(lua: Stack<'_>) {
    let globals = lua.push_globals();
    for (library, name, guard) in GUARDED {
        let table = if library.is_empty() { globals } else { lua.get_field(globals, library) };
        lua.get_field(table, name);
        lua.push_guard(&CString::new(*name).unwrap_or_default(), *guard);
        lua.set_field(table, name);
        lua.truncate(globals);
    }
}

fn mismatch(lua: Stack<'_>, slot: Slot, what: &str, wanted: &str) -> Fault {
    Fault::Invalid(format!("{what} must be {wanted}, not {}", lua.item(slot).noun()))
}

fn number(lua: Stack<'_>, slot: Slot, what: &str) -> Result<f64, Fault> {
    lua.number_at(slot).ok_or_else(|| mismatch(lua, slot, what, "a number"))
}

/// Calls the function in this slot. If that is not slot 1, slot 1 holds the handler.
fn attempt(lua: Stack<'_>, function: Slot) -> Returns {
    if lua.top() < function {
        return Err(Fault::Invalid("`pcall` needs a function".into()));
    }
    if !lua.try_call(function, function > 1) {
        lua.charge(STEPS_PER_ERROR)?;
    }
    Ok(lua.top() - function + 1)
}

fn attempt_with_handler(lua: Stack<'_>) -> Returns {
    if lua.item(2) != Item::Function {
        return Err(mismatch(lua, 2, "the handler", "a function"));
    }
    lua.push_copy(1);
    lua.push_copy(2);
    lua.replace(1);
    lua.replace(2);
    attempt(lua, 2)
}

/// The steps that one pass over a string or list counts for.
fn pass(lua: Stack<'_>, slot: Slot) -> usize {
    lua.length(slot) / if lua.item(slot) == Item::String { BYTES_PER_STEP } else { 4 }
}

/// How many positions lie between the one in this slot and the next.
fn range(lua: Stack<'_>, first: Slot) -> usize {
    match [first, first + 1].map(|slot| lua.item(slot)) {
        [_, Item::Nil] => 0,
        [Item::Number(from), Item::Number(to)] if (from < 0.0) == (to < 0.0) => (to - from) as usize,
        _ => lua.length(1),
    }
}

/// Luau casts these arguments to a C `int`. Processors disagree on what that makes of a number that does not fit.
#[inline]
fn whole(lua: Stack<'_>, slots: RangeInclusive<Slot>, then: Guard) -> Returns {
    const LARGEST: f64 = (i32::MAX - 1) as f64;
    for slot in slots {
        match lua.item(slot) {
            Item::Number(number) if number.is_nan() => {
                return Err(Fault::Invalid(format!("argument {slot} must be a whole number, not NaN")));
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

fn plain(lua: Stack<'_>) -> Returns {
    Ok(lua.forward())
}

fn charged(lua: Stack<'_>, steps: usize, then: Guard) -> Returns {
    lua.charge(steps)?;
    then(lua)
}

fn after(lua: Stack<'_>, steps: usize) -> Returns {
    charged(lua, steps, plain)
}

fn linear(lua: Stack<'_>) -> Returns {
    after(lua, pass(lua, 1))
}

fn by_result(lua: Stack<'_>) -> Returns {
    let results = plain(lua)?;
    lua.charge(pass(lua, lua.top()))?;
    Ok(results)
}

/// For a function that returns what lies between two positions.
fn slice(lua: Stack<'_>) -> Returns {
    let results = whole(lua, 2..=3, plain)?;
    lua.charge(results as usize / 4)?;
    Ok(results)
}

fn without_addresses(lua: Stack<'_>) -> Returns {
    for slot in 1..=lua.top() {
        if let Some(name) = lua.name_in_place_of_address(slot) {
            lua.push_string(name);
            lua.replace(slot);
        }
    }
    by_result(lua)
}

/// C's `fmod` may take a turn for each bit by which the numbers differ in size.
fn remainder(lua: Stack<'_>) -> Returns {
    let exponent = |slot| if let Item::Number(number) = lua.item(slot) { libm::frexp(number).1 } else { 0 };
    lua.charge(exponent(1).abs_diff(exponent(2)) as usize / 128)?;
    plain(lua)
}

fn split(lua: Stack<'_>) -> Returns {
    after(lua, lua.length(1).saturating_mul(1 + lua.length(2) / BYTES_PER_STEP) / 4)
}

fn repeat(lua: Stack<'_>) -> Returns {
    let times = number(lua, 2, "the count")? as usize;
    after(lua, lua.length(1).max(1).saturating_mul(times) / BYTES_PER_STEP)
}

/// Its iterator skips any number of bytes that continue a character.
fn codes(lua: Stack<'_>) -> Returns {
    let results = lua.forward();
    let iterator = lua.top() - results + 1;
    lua.push_copy(iterator);
    lua.push_guard(c"codes", |lua| {
        let from = if let Item::Number(from) = lua.item(2) { from as usize } else { 0 };
        let continues = |text: &[u8]| text.iter().skip(from).take_while(|byte| *byte & 0xc0 == 0x80).count();
        let is_counted = lua.item(2) != Item::String;
        after(lua, if is_counted { lua.bytes(1, continues).unwrap_or(0) / BYTES_PER_STEP } else { pass(lua, 1) })
    });
    lua.replace(iterator);
    Ok(results)
}

fn move_items(lua: Stack<'_>) -> Returns {
    after(lua, (number(lua, 3, "the last position")? - number(lua, 2, "the first position")?) as usize)
}

fn concatenate(lua: Stack<'_>) -> Returns {
    after(lua, pass(lua, 1).max(range(lua, 3).min(1 << 20) / 4))
}

/// For a function that hands a table's entries to another, which takes no step if it is a library's.
fn each(lua: Stack<'_>) -> Returns {
    if lua.item(1) == Item::Table {
        lua.for_each(1, |_, _| lua.charge(1))?;
    }
    plain(lua)
}

/// Each item is compared about as often as the list can be halved.
fn sort(lua: Stack<'_>) -> Returns {
    let length = lua.length(1);
    let rounds = length.max(1).ilog2() as usize;
    lua.charge(length.saturating_mul(rounds))?;
    if lua.item(1) == Item::Table && lua.item(2) == Item::Nil {
        let text = |slot| if lua.item(slot) == Item::String { lua.length(slot) } else { 0 };
        lua.for_each(1, |_, item| lua.charge(text(item).saturating_mul(rounds) / COMPARED_PER_STEP))?;
    }
    plain(lua)
}

/// With a position, which makes this many arguments, every later item moves.
fn shift<const WITH_POSITION: i32>(lua: Stack<'_>) -> Returns {
    if lua.top() < WITH_POSITION {
        return plain(lua);
    }
    whole(lua, 2..=2, |lua| after(lua, pass(lua, 1) / 4))
}
