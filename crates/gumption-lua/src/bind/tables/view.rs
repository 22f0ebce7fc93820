//! Userdata that stands for an open table, and acts as one.

use std::cell::RefCell;

use gumption_core::base::error::{Error, Result};
use gumption_core::base::value::{Table, Text, Value};

use super::direct::{self, WriteAt};
use super::{Id, constants, key, push_child, push_key, storable, with_graph};
use crate::bind::data;
use crate::bind::handle::VIEW;
use crate::bind::keys::{KEY, VALUE};
use crate::bind::natives::push_metatable;
use crate::store::Store;
use crate::vm::{Item, Lua, Pinned, Returns, Slot};

/// How many tables one call may have open.
const MOST_OPEN: usize = 4_000_000;
/// The payload of a view whose object has been closed.
const CLOSED: u64 = u64::MAX;

/// The view for each object's number. Nothing outlasts the outermost call, so the next one uses them again.
#[derive(Default)]
pub(super) struct Views(RefCell<Vec<Option<Pinned>>>);

pub(crate) fn install(lua: Lua<'_>) {
    push_metatable(
        lua,
        &[
            ("__index", |lua| get(lua, payload(lua)).map(|()| 1)),
            ("__newindex", |lua| set(lua, payload(lua)).map(|()| 0)),
            ("__len", |lua| lua.give(length(lua, payload(lua))? as f64)),
            ("__tostring", show),
        ],
    );
    let metatable = lua.top();
    lua.push_native(next);
    lua.push_closure(c"?", super::library::iterate);
    lua.set_field(metatable, "__iter");
    lua.push_string("table");
    lua.set_field(metatable, "__type");
    lua.define_userdata::<Store>(VIEW);
}

#[inline]
pub(super) fn push(lua: Lua<'_>, id: Id) -> Result<()> {
    let views = &mut *lua.store().tables.views.0.borrow_mut();
    match views.get(id as usize) {
        Some(Some(view)) => lua.push_pinned(*view),
        _ if id as usize >= MOST_OPEN => {
            return Err(Error::invalid(format!("one call can use at most {MOST_OPEN} tables of memory")));
        }
        _ => {
            views.resize(views.len().max(id as usize + 1), None);
            views[id as usize] = Some(lua.new_userdata(VIEW, id.into()));
        }
    }
    Ok(())
}

/// A test may have kept the views of a call inside it.
pub(super) fn close(lua: Lua<'_>, objects: impl IntoIterator<Item = Id>) {
    let views = &mut *lua.store().tables.views.0.borrow_mut();
    for view in objects.into_iter().filter_map(|id| views.get_mut(id as usize)?.take()) {
        lua.push_reused(view, VIEW, CLOSED);
        lua.pop(1);
        lua.unpin(view);
    }
}

/// That of the view in slot 1.
#[inline]
fn payload(lua: Lua<'_>) -> u64 {
    lua.payload(1, VIEW).unwrap_or(CLOSED)
}

/// The object of the view with this payload.
#[inline]
pub(super) fn open(lua: Lua<'_>, payload: u64) -> Result<Id> {
    direct::leave(lua)?;
    if payload < lua.store().tables.graph.borrow().objects.len() as u64 {
        return Ok(payload as Id);
    }
    Err(Error::invalid(
        "this table was read from memory in an earlier call; read its key again, or keep a `table.clone`",
    ))
}

/// The object of the view in a slot.
#[inline]
pub(super) fn at(lua: Lua<'_>, slot: Slot) -> Result<Id> {
    open(lua, lua.payload(slot, VIEW).unwrap_or(CLOSED))
}

#[inline(always)]
pub(super) fn read<T>(lua: Lua<'_>, id: Id, read: impl FnOnce(&Table) -> T) -> T {
    read(&lua.store().tables.graph.borrow()[id].table)
}

/// Pushes what the table holds, unless that is a table. Then it gives the key, for `push_child`.
#[inline(always)]
fn push_plain(lua: Lua<'_>, key: &Value, value: &Value) -> Result<Option<Value>> {
    if let Value::Table(_) = value { Ok(Some(key.clone())) } else { data::push(lua, value).map(|()| None) }
}

/// Pushes the entry under the key in this slot, if there is one.
#[inline(always)]
pub(super) fn push_entry(lua: Lua<'_>, id: Id, slot: Slot) -> Result<bool> {
    let by_name = read(lua, id, |table| {
        let field = lua.bytes(slot, |name| table.field(name))?;
        Some(field.map(|(key, value)| push_plain(lua, key, value)))
    });
    match by_name {
        Some(None) => Ok(false),
        Some(Some(child)) => child?.map_or(Ok(()), |key| push_child(lua, id, &key, false)).map(|()| true),
        // What cannot be a key is not there.
        None => key(lua, slot).map_or(Ok(false), |key| push_value(lua, id, &key)),
    }
}

#[inline(always)]
pub(super) fn push_value(lua: Lua<'_>, id: Id, key: &Value) -> Result<bool> {
    let Some(child) = read(lua, id, |table| Some(push_plain(lua, key, table.lookup(key)?))) else { return Ok(false) };
    child?.map_or(Ok(()), |key| push_child(lua, id, &key, false)).map(|()| true)
}

#[inline]
pub(super) fn length(lua: Lua<'_>, payload: u64) -> Result<usize> {
    direct::length(lua, payload).map_or_else(|| Ok(read(lua, open(lua, payload)?, Table::length)), Ok)
}

/// `view[key]`
#[inline]
pub(crate) fn get(lua: Lua<'_>, payload: u64) -> Result<()> {
    direct::get(lua, payload, KEY).unwrap_or_else(|| get_opened(lua, open(lua, payload)?))
}

#[inline(never)]
fn get_opened(lua: Lua<'_>, id: Id) -> Result<()> {
    if push_entry(lua, id, KEY)? {
        return Ok(());
    }
    match push_event(lua, id, "__index")? {
        Some(index) if lua.item(index) == Item::Function => {
            lua.push_copy(1);
            lua.push_copy(KEY);
            lua.call(index);
        }
        Some(index) => {
            lua.push_copy(KEY);
            lua.push_indexed(index);
        }
        None => lua.push_nil(),
    }
    Ok(())
}

/// `view[key] = value`
#[inline]
pub(crate) fn set(lua: Lua<'_>, payload: u64) -> Result<()> {
    direct::set(lua, payload, WriteAt::Key(KEY), Some(VALUE)).map_or_else(|| set_opened(lua, open(lua, payload)?), Ok)
}

#[inline(never)]
fn set_opened(lua: Lua<'_>, id: Id) -> Result<()> {
    // A name that the table has need not be copied from Lua.
    let known = read(lua, id, |table| lua.bytes(KEY, |name| Some(table.field(name)?.0.clone()))?);
    write(lua, id, &known.map_or_else(|| key(lua, KEY), Ok)?, VALUE)
}

#[inline]
pub(super) fn write(lua: Lua<'_>, id: Id, key: &Value, value: Slot) -> Result<()> {
    let stored = storable(lua, value, 0)?;
    with_graph(lua, |graph, memory| graph.set(memory, id, key, stored))
}

pub(super) fn class(lua: Lua<'_>, id: Id) -> Option<Text> {
    read(lua, id, |table| table.marks().class.clone())
}

/// Pushes this field of the table's metatable, if it has one.
fn push_event(lua: Lua<'_>, id: Id, event: &str) -> Result<Option<Slot>> {
    let Some(class) = class(lua, id) else { return Ok(None) };
    let handler = lua.get_field(constants::push_class(lua, &class)?, event);
    Ok((lua.item(handler) != Item::Nil).then_some(handler))
}

fn show(lua: Lua<'_>) -> Returns {
    let Some(handler) = push_event(lua, at(lua, 1)?, "__tostring")? else { return lua.give("table") };
    lua.push_copy(1);
    lua.call(handler);
    Ok(1)
}

/// Pushes the key and the value after this key, and gives the key.
#[inline(always)]
fn push_next(lua: Lua<'_>, id: Id, after: &Value, is_for_copy: bool) -> Result<Option<Value>> {
    let found = read(lua, id, |table| {
        table.next(after).map(|(key, value)| (key, (value.as_table().is_none()).then(|| value.clone())))
    });
    let Some((key, plain)) = found else { return Ok(None) };
    push_key(lua, &key)?;
    plain.map_or_else(|| push_child(lua, id, &key, is_for_copy), |plain| data::push(lua, &plain))?;
    Ok(Some(key))
}

pub(super) fn next(lua: Lua<'_>) -> Returns {
    direct::next(lua, payload(lua), KEY).unwrap_or_else(|| next_opened(lua))
}

#[inline(never)]
fn next_opened(lua: Lua<'_>) -> Returns {
    let after = match lua.item(KEY) {
        Item::Number(position) if !position.is_nan() => position.into(),
        Item::Nil => Value::Nil,
        _ => key(lua, KEY)?,
    };
    if push_next(lua, at(lua, 1)?, &after, false)?.is_some() { Ok(2) } else { lua.give(Value::Nil) }
}

/// Gives a real table the object's entries.
pub(super) fn fill(lua: Lua<'_>, id: Id, table: Slot) -> Result<()> {
    lua.charge(read(lua, id, |table| table.length() + table.fields().len()) / 4)?;
    let mut after = Value::Nil;
    while let Some(key) = push_next(lua, id, &after, true)? {
        lua.set(table);
        after = key;
    }
    Ok(())
}

/// Pushes an empty table with room for the object's entries, and with its metatable.
pub(super) fn push_like(lua: Lua<'_>, id: Id) -> Result<Slot> {
    let table = read(lua, id, |table| lua.new_table(table.length(), table.fields().len()));
    if let Some(class) = class(lua, id) {
        constants::push_class(lua, &class)?;
        lua.set_metatable(table);
    }
    Ok(table)
}

/// Pushes a real table with the entries and the metatable of the view in this slot.
pub(crate) fn push_copy(lua: Lua<'_>, view: Slot) -> Result<Slot> {
    let id = at(lua, view)?;
    let copy = push_like(lua, id)?;
    fill(lua, id, copy).map(|()| copy)
}

/// The slot itself, or if it holds a view a new one with a real copy.
pub(crate) fn as_real(lua: Lua<'_>, slot: Slot) -> Result<Slot> {
    if let Item::View(_) = lua.item(slot) { push_copy(lua, slot) } else { Ok(slot) }
}
