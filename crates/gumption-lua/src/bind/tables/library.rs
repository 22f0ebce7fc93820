//! Luau's functions on tables, for views. Each is bound to Luau's own, which answers for all other values.

use std::ffi::CString;

use gumption_core::base::error::{Error, Result};
use gumption_core::base::value::{Table, Value};

use super::direct::{self, WriteAt};
use super::{Id, constants, storable, view, with_graph};
use crate::bind::handle::VIEW;
use crate::vm::{Item, Lua, Native, Returns, Role, Slot};

/// The library, or nothing for a global; the function; and what stands in for it.
const WRAPPED: &[(&str, &str, Native)] = &[
    ("", "type", |lua| reading(lua, |lua, _| lua.give("table"))),
    ("", "next", |lua| if lua.payload(1, VIEW).is_some() { view::next(lua) } else { Ok(lua.forward()) }),
    ("", "rawget", |lua| reading(lua, |lua, id| view::push_entry(lua, id, 2).map(|found| or_nil(lua, found)))),
    ("", "rawset", |lua| writing(lua, raw_set)),
    ("", "rawlen", |lua| reading(lua, length)),
    ("", "unpack", |lua| reading(lua, on_copy)),
    ("", "getmetatable", |lua| reading(lua, get_metatable)),
    ("", "setmetatable", set_metatable),
    ("table", "insert", |lua| append(lua).map_or_else(|| writing(lua, insert), |()| Ok(0))),
    ("table", "remove", |lua| remove_last(lua).unwrap_or_else(|| writing(lua, remove))),
    ("table", "sort", |lua| writing(lua, sort)),
    ("table", "clear", |lua| {
        writing(lua, |lua, id| with_graph(lua, |graph, memory| graph.clear(memory, id)).map(|()| 0))
    }),
    ("table", "move", move_items),
    ("table", "find", |lua| reading(lua, find)),
    ("table", "getn", |lua| reading(lua, length)),
    ("table", "freeze", |lua| reading(lua, freeze)),
    ("table", "isfrozen", |lua| reading(lua, |lua, id| lua.give(view::read(lua, id, |table| table.marks().is_frozen)))),
    ("table", "clone", |lua| reading(lua, on_copy)),
    ("table", "concat", |lua| reading(lua, on_copy)),
    ("table", "foreach", |lua| reading(lua, on_copy)),
    ("table", "foreachi", |lua| reading(lua, on_copy)),
    ("table", "maxn", |lua| reading(lua, on_copy)),
    ("table", "unpack", |lua| reading(lua, on_copy)),
];

pub(crate) fn install(lua: Lua<'_>, globals: Slot) {
    let libraries = lua.get_field(globals, "table");
    for (library, name, native) in WRAPPED {
        let table = if library.is_empty() { globals } else { libraries };
        lua.get_field(table, name);
        lua.push_closure(&CString::new(*name).unwrap_or_default(), *native);
        lua.set_field(table, name);
    }
    // Luau's `for` goes through a real table by itself, whichever iterator these give.
    lua.get_field(globals, "next");
    lua.push_closure(c"pairs", |lua| expect_table(lua, "pairs").and_then(|()| iterate(lua)));
    lua.set_field(globals, "pairs");
    lua.push_native(next_item);
    lua.push_closure(c"ipairs", |lua| {
        expect_table(lua, "ipairs").and_then(|()| iterate(lua))?;
        lua.pop(1);
        lua.push_number(0.0);
        Ok(3)
    });
    lua.set_field(globals, "ipairs");
}

#[inline(always)]
fn reading(lua: Lua<'_>, on_view: fn(Lua<'_>, Id) -> Returns) -> Returns {
    match lua.payload(1, VIEW) {
        Some(payload) => on_view(lua, view::open(lua, payload)?),
        None => Ok(lua.forward()),
    }
}

/// Luau's own refusal of a frozen table has no line.
#[inline(always)]
fn writing(lua: Lua<'_>, on_view: fn(Lua<'_>, Id) -> Returns) -> Returns {
    if lua.item(1) == Item::Table && lua.is_frozen(1) {
        return Err(Error::invalid(constants::READ_ONLY));
    }
    reading(lua, on_view)
}

fn on_copy(lua: Lua<'_>, _: Id) -> Returns {
    view::push_copy(lua, 1)?;
    lua.replace(1);
    Ok(lua.forward())
}

fn or_nil(lua: Lua<'_>, is_pushed: bool) -> i32 {
    if !is_pushed {
        lua.push_nil();
    }
    1
}

fn expect_table(lua: Lua<'_>, function: &str) -> Result<()> {
    match lua.item(1) {
        Item::Table | Item::View(_) => Ok(()),
        _ => Err(lua.mismatch(1, &format!("the argument of `{function}`"), "a table")),
    }
}

/// Bound to an iterator.
pub(super) fn iterate(lua: Lua<'_>) -> Returns {
    lua.push_bound();
    lua.push_copy(1);
    lua.push_nil();
    Ok(3)
}

/// `rawlen` of a table or a view.
pub(crate) fn length_of(lua: Lua<'_>, table: Slot) -> Result<usize> {
    lua.payload(table, VIEW).map_or_else(|| Ok(lua.length(table)), |payload| view::length(lua, payload))
}

/// Whether a table or a view has no keys but the positions up to its length.
pub(crate) fn is_list(lua: Lua<'_>, table: Slot) -> Result<bool> {
    if lua.item(table) != Item::Table {
        return Ok(view::read(lua, view::at(lua, table)?, |table| table.fields().len() == 0));
    }
    let (top, length) = (lua.top(), lua.length(table));
    lua.charge(length / 4)?;
    let is_position =
        |key| lua.number_at(key).and_then(|key| Value::from(key).as_position()).is_some_and(|index| index < length);
    let is_list = lua.for_each(table, |key, _| is_position(key).then_some(()).ok_or(())).is_ok();
    lua.truncate(top);
    Ok(is_list)
}

/// Pushes `rawget` of a table or a view, for the key in a slot.
pub(crate) fn push_entry(lua: Lua<'_>, table: Slot, key: Slot) -> Result<Slot> {
    let Some(payload) = lua.payload(table, VIEW) else {
        lua.push_copy(key);
        return Ok(lua.get(table));
    };
    let by_graph = || view::push_entry(lua, view::open(lua, payload)?, key).map(|found| _ = or_nil(lua, found));
    direct::get(lua, payload, key).unwrap_or_else(by_graph).map(|()| lua.top())
}

/// The same for a position.
pub(crate) fn push_item(lua: Lua<'_>, table: Slot, index: i32) -> Result<Slot> {
    if lua.item(table) == Item::Table {
        return Ok(lua.get_item(table, index));
    }
    lua.push_number(index.into());
    let item = lua.top();
    push_entry(lua, table, item)?;
    lua.replace(item);
    Ok(item)
}

fn next_item(lua: Lua<'_>) -> Returns {
    let index = whole(lua, 2)?.saturating_add(1);
    expect_table(lua, "ipairs")?;
    lua.push_number(index.into());
    Ok(if lua.item(push_entry(lua, 1, lua.top())?) == Item::Nil { 0 } else { 2 })
}

fn whole(lua: Lua<'_>, slot: Slot) -> Result<i32> {
    let number = lua.number_at(slot).or_else(|| lua.string::<String>(slot)?.trim().parse().ok());
    let number = number.filter(|number| !number.is_nan());
    number.map(|number| number as i32).ok_or_else(|| lua.mismatch(slot, "a position", "a whole number"))
}

fn length(lua: Lua<'_>, id: Id) -> Returns {
    lua.give(view::read(lua, id, Table::length) as f64)
}

fn raw_set(lua: Lua<'_>, id: Id) -> Returns {
    view::set(lua, id.into())?;
    lua.truncate(1);
    Ok(1)
}

/// The index from 0 of the position in this slot, if the list has it.
fn index_in(lua: Lua<'_>, id: Id, slot: Slot) -> Result<Option<usize>> {
    let index = usize::try_from(whole(lua, slot)?).ok().and_then(|position| position.checked_sub(1));
    Ok(index.filter(|index| *index < view::read(lua, id, Table::length)))
}

fn append(lua: Lua<'_>) -> Option<()> {
    let payload = lua.payload(1, VIEW).filter(|_| lua.top() == 2)?;
    direct::set(lua, payload, WriteAt::Position(direct::length(lua, payload)? + 1), Some(2))
}

fn remove_last(lua: Lua<'_>) -> Option<Returns> {
    let payload = lua.payload(1, VIEW).filter(|_| lua.top() == 1)?;
    let last = direct::length(lua, payload).filter(|length| *length > 0)?;
    lua.push_number(last as f64);
    let pushed = direct::get(lua, payload, 2);
    let removed =
        pushed.and_then(|pushed| pushed.map(|()| direct::set(lua, payload, WriteAt::Position(last), None)).transpose());
    if removed.is_none() {
        lua.truncate(1);
    }
    removed.map(|removed| removed.map(|()| 1))
}

fn insert(lua: Lua<'_>, id: Id) -> Returns {
    match lua.top() {
        2 => view::write(lua, id, &((view::read(lua, id, Table::length) + 1) as f64).into(), 2)?,
        3 => match index_in(lua, id, 2)? {
            Some(index) => {
                let stored = storable(lua, 3, 0)?;
                with_graph(lua, |graph, memory| graph.insert(memory, id, index, stored))?;
            }
            None => view::write(lua, id, &whole(lua, 2)?.into(), 3)?,
        },
        _ => return Err(Error::invalid("wrong number of arguments to 'insert'")),
    }
    Ok(0)
}

fn remove(lua: Lua<'_>, id: Id) -> Returns {
    let last = || view::read(lua, id, Table::length).checked_sub(1);
    let Some(index) = (if lua.item(2) == Item::Nil { last() } else { index_in(lua, id, 2)? }) else { return Ok(0) };
    push_item(lua, 1, index as i32 + 1)?;
    with_graph(lua, |graph, memory| graph.remove(memory, id, index)).map(|()| 1)
}

fn sort(lua: Lua<'_>, id: Id) -> Returns {
    let copy = view::push_copy(lua, 1)?;
    let length = lua.length(copy) as i32;
    let sort = lua.push_bound();
    lua.push_copy(copy);
    if copy > 2 {
        lua.push_copy(2)
    } else {
        lua.push_nil()
    }
    lua.call(sort);
    for index in 1..=length {
        view::write(lua, id, &index.into(), lua.get_item(copy, index))?;
        lua.pop(1);
    }
    Ok(0)
}

fn find(lua: Lua<'_>, id: Id) -> Returns {
    let first = if lua.item(3) == Item::Nil { 1 } else { whole(lua, 3)? };
    if first < 1 || lua.top() < 2 {
        return Err(Error::invalid("`table.find` takes a list, a value, and a position from 1"));
    }
    for index in first..i32::MAX {
        lua.charge(usize::from(index % 4 == 0))?;
        if !view::push_value(lua, id, &index.into())? {
            break;
        } else if lua.equal(2, lua.top()) {
            return lua.give(index);
        }
        lua.pop(1);
    }
    lua.give(Value::Nil)
}

fn move_items(lua: Lua<'_>) -> Returns {
    let target = if lua.item(5) == Item::Nil { 1 } else { 5 };
    match [1, target].map(|slot| lua.item(slot)) {
        [Item::View(_), Item::Table] if lua.is_frozen(target) => return Err(Error::invalid(constants::READ_ONLY)),
        [Item::View(_), Item::Table] | [Item::Table | Item::View(_), Item::View(_)] => {}
        _ => return Ok(lua.forward()),
    }
    let (first, last, to) = (whole(lua, 2)?, whole(lua, 3)?, whole(lua, 4)?);
    let count = (i64::from(last) - i64::from(first) + 1).max(0);
    if count + i64::from(to.max(1)) > i32::MAX.into() {
        return Err(Error::invalid("too many elements to move"));
    }
    lua.charge(count as usize)?;
    let goes_down = first < to && to <= last && lua.same(1, target);
    for step in (0..count as i32).map(|step| if goes_down { count as i32 - 1 - step } else { step }) {
        let item = push_item(lua, 1, first + step)?;
        if lua.item(target) == Item::Table {
            lua.set_item(target, to + step);
        } else {
            view::write(lua, view::at(lua, target)?, &(to + step).into(), item)?;
            lua.pop(1);
        }
    }
    lua.push_copy(target);
    Ok(1)
}

fn freeze(lua: Lua<'_>, id: Id) -> Returns {
    with_graph(lua, |graph, memory| graph.mark(memory, id, |marks| marks.is_frozen = true))?;
    lua.truncate(1);
    Ok(1)
}

/// Luau is asked about an empty table of the same class, since that may hide or protect itself.
fn get_metatable(lua: Lua<'_>, id: Id) -> Returns {
    let like = lua.new_table(0, 0);
    if let Some(class) = view::class(lua, id) {
        constants::push_class(lua, &class)?;
        lua.set_metatable(like);
    }
    lua.replace(1);
    Ok(lua.forward())
}

fn set_metatable(lua: Lua<'_>) -> Returns {
    if let Item::View(_) = lua.item(2) {
        return Err(Error::invalid("a table in memory cannot be a metatable; make the metatable when the file loads"));
    }
    if lua.item(2) == Item::Table {
        // Weak tables would show when the collector ran.
        if lua.item(lua.get_field(2, "__mode")) != Item::Nil {
            return Err(Error::invalid("the sandbox does not offer weak tables"));
        }
        lua.pop(1);
        if matches!(lua.role(), Role::Callback | Role::Scene) {
            lua.freeze(2);
        }
    }
    reading(lua, |lua, id| {
        let class = match lua.item(2) {
            Item::Nil => None,
            Item::Table => Some(constants::class_name(lua, 2)?),
            _ => return Err(lua.mismatch(2, "a metatable", "a table or nil")),
        };
        if let Some(old) = view::class(lua, id)
            && lua.item(lua.get_field(constants::push_class(lua, &old)?, "__metatable")) != Item::Nil
        {
            return Err(Error::invalid("cannot change a protected metatable"));
        }
        if class.as_ref().is_some_and(|class| constants::has_operators(lua, class)) {
            return Err(Error::invalid("give a table a metatable with operators before it is stored in memory"));
        }
        with_graph(lua, |graph, memory| graph.mark(memory, id, |marks| marks.class = class))?;
        lua.truncate(1);
        Ok(1)
    })
}
