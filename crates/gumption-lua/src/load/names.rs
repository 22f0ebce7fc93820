//! Names for the tables that files made, by which memory and saves refer to them.
//!
//! A name is a way to the table in the script's own words, as `items.lua:ITEMS.sword` is, so it outlasts edits.

use std::cell::{Cell, RefCell};

use gumption_core::base::error::Result;
use gumption_core::base::value::{Table, Text};
use rustc_hash::FxHashMap;

use super::{freeze, origin};
use crate::vm::{Lua, Pinned, Role, Slot};

/// A longer name is cut down to its hash, or a long chain of tables would take memory by its square.
const LONGEST: usize = 200;

#[derive(Default)]
pub(crate) struct Names {
    /// A Lua table from each name to its table, which it does not keep alive.
    tables: Cell<Pinned>,
    /// The address may be of a table that is gone.
    by_address: RefCell<FxHashMap<usize, Named>>,
    /// How many tables have asked for each name. That counts those that are gone, so no name depends on the collector.
    namesakes: RefCell<FxHashMap<String, u32>>,
    /// What is known of the named tables.
    pub images: RefCell<FxHashMap<Text, Table>>,
    pub have_operators: RefCell<FxHashMap<Text, bool>>,
}

#[derive(Clone)]
pub(super) struct Named {
    /// The first that it was given.
    name: Text,
    /// Whether all that it reaches is frozen.
    pub is_frozen: bool,
    /// The group of brains that it was made with.
    group: u32,
}

pub(crate) fn install(lua: Lua<'_>) {
    lua.store().names.tables.set(origin::weak_table(lua, "v"));
}

/// Pushes the table of this name, if there is one.
pub(crate) fn push(lua: Lua<'_>, name: &str) -> Option<Slot> {
    let slot = lua.fetch(lua.store().names.tables.get());
    lua.get_field(slot, name);
    lua.keep_top_at(slot);
    let is_there = lua.identity(slot) != 0;
    lua.pop((!is_there).into());
    is_there.then_some(slot)
}

pub(super) fn look_up(lua: Lua<'_>, table: Slot) -> Option<Named> {
    let known = lua.store().names.by_address.borrow().get(&lua.identity(table))?.clone();
    let is_it = lua.same(table, push(lua, &known.name)?);
    lua.pop(1);
    is_it.then_some(known)
}

/// Memory may come to hold the name, so the table must stay.
fn for_memory(lua: Lua<'_>, table: Slot) -> Option<Text> {
    let known = look_up(lua, table)?;
    lua.store().brains.keep_group(known.group);
    Some(known.name)
}

/// The name of a table that outlasts the running call. Only a test has such tables that are not frozen.
#[inline]
pub(crate) fn of_constant(lua: Lua<'_>, table: Slot) -> Result<Option<Text>> {
    if lua.role() == Role::Test {
        freeze::in_test(lua)?;
    }
    Ok((lua.entries() > 1 || lua.role() == Role::Test || lua.is_frozen(table))
        .then(|| for_memory(lua, table))
        .flatten())
}

/// The name of a metatable. While a file loads or a test runs, it gets one now, and is kept for good.
pub(crate) fn of_class(lua: Lua<'_>, metatable: Slot) -> Result<Option<Text>> {
    if matches!(lua.role(), Role::Load | Role::Test) && !look_up(lua, metatable).is_some_and(|known| known.is_frozen) {
        freeze::name_class(lua, metatable)?;
    }
    Ok(for_memory(lua, metatable))
}

/// Gives the table in this slot the name, and gives back the one that it goes by. A later name also leads to it, since
/// which way is found first can change with an edit.
pub(super) fn give(lua: Lua<'_>, table: Slot, mut name: String, is_frozen: bool) -> Text {
    let (names, top, known) = (&lua.store().names, lua.top(), look_up(lua, table));
    if name.len() > LONGEST {
        name = format!("{:016x}", xxhash_rust::xxh3::xxh3_64(name.as_bytes()));
    }
    let taken = names.namesakes.borrow().get(&name).copied();
    let is_taken = taken.is_some();
    if !is_taken || known.is_none() {
        names.namesakes.borrow_mut().insert(name.clone(), taken.unwrap_or(0) + 1);
    }
    if let Some(count) = taken.filter(|_| known.is_none()) {
        name = format!("{name}#{}", count + 1);
    }
    if !is_taken || known.is_none() {
        let tables = lua.fetch(names.tables.get());
        lua.push_copy(table);
        lua.set_field(tables, &name);
        names.images.borrow_mut().remove(name.as_str());
        names.have_operators.borrow_mut().remove(name.as_str());
    }
    lua.truncate(top);
    let (name, group) =
        known.map_or_else(|| (name.into(), lua.store().brains.open_group()), |known| (known.name, known.group));
    names.by_address.borrow_mut().insert(lua.identity(table), Named { name: name.clone(), is_frozen, group });
    name
}
