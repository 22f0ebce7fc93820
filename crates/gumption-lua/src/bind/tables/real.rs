//! Real Lua tables that stand for open ones: those that a script has stored, and those whose class has operators,
//! which Luau applies only among real tables.
//!
//! Nothing tells of a write to one, so each is read again whenever its call commits.

use gumption_core::base::diagnostic::Place;
use gumption_core::base::error::Result;
use gumption_core::base::value::{Table, TableMarks, Value};
use rustc_hash::FxHashMap;

use super::{Id, Stored, constants, storable, view, with_graph};
use crate::bind::data;
use crate::vm::{Lua, Pinned, Slot};

/// A call inside a test or a scene sees that one's real tables through views, so the maps are by level too.
#[derive(Default)]
pub(super) struct Reals {
    /// Those of the innermost call come last, and each before the tables in it.
    all: Vec<Real>,
    by_address: FxHashMap<(usize, u32), Id>,
    by_id: FxHashMap<(Id, u32), Pinned>,
}

#[derive(Clone)]
struct Real {
    id: Id,
    level: u32,
    table: Pinned,
    address: usize,
    /// The line that stored it.
    place: Option<Place>,
    /// False for a frozen copy of what the call may not write.
    can_change: bool,
    /// The object's table when the two last agreed.
    agreed: Option<Table>,
}

impl Reals {
    fn first_of(&self, level: u32) -> usize {
        self.all.partition_point(|real| real.level < level)
    }
}

fn add(lua: Lua<'_>, slot: Slot, id: Id, place: Option<Place>, can_change: bool) {
    let (level, table, address) = (lua.entries(), lua.pin(slot), lua.identity(slot));
    let reals = &mut *lua.store().tables.reals.borrow_mut();
    reals.by_address.insert((address, level), id);
    reals.by_id.insert((id, level), table);
    reals.all.push(Real { id, level, table, address, place, can_change, agreed: None });
}

fn forget(lua: Lua<'_>, reals: &mut Reals, real: &Real) {
    reals.by_address.remove(&(real.address, real.level));
    reals.by_id.remove(&(real.id, real.level));
    lua.unpin(real.table);
}

/// Pushes the object's real table, if it has one or needs one.
#[inline]
pub(super) fn push(lua: Lua<'_>, id: Id) -> Result<bool> {
    let known = lua.store().tables.reals.borrow().by_id.get(&(id, lua.entries())).copied();
    if let Some(table) = known {
        lua.push_pinned(table);
        return Ok(true);
    }
    match view::class(lua, id) {
        Some(class) if constants::has_operators(lua, &class) => push_new(lua, id).map(|()| true),
        _ => Ok(false),
    }
}

fn push_new(lua: Lua<'_>, id: Id) -> Result<()> {
    let is_writable = with_graph(lua, |graph, memory| Ok(graph.expect_writable(memory, id).is_ok()))?;
    let can_change = is_writable && !view::read(lua, id, |table| table.marks().is_frozen);
    let table = view::push_like(lua, id)?;
    // Until it is full, a failure must not have it read back.
    add(lua, table, id, None, false);
    let index = lua.store().tables.reals.borrow().all.len() - 1;
    view::fill(lua, id, table)?;
    lua.store().tables.reals.borrow_mut().all[index].can_change = can_change;
    if !can_change {
        lua.freeze(table);
    }
    Ok(())
}

/// What memory is to hold for the real table in this slot, which is inside this many others.
pub(super) fn adopt(lua: Lua<'_>, slot: Slot, depth: u32) -> Result<Stored> {
    let known = lua.store().tables.reals.borrow().by_address.get(&(lua.identity(slot), lua.entries())).copied();
    if let Some(id) = known {
        let object = &lua.store().tables.graph.borrow()[id];
        return Ok(if object.is_config { Stored::Value(object.table.clone().into()) } else { Stored::Object(id) });
    }
    if let Some(constant) = constants::image(lua, slot)? {
        return Ok(Stored::Value(constant.into()));
    }
    let id = with_graph(lua, |graph, memory| {
        memory.limits().admit_extent(depth + 1, 0)?;
        Ok(graph.add(graph.empty.clone()))
    })?;
    add(lua, slot, id, (depth == 0).then(|| lua.caller()).flatten(), true);
    read(lua, slot, id, depth).map(|()| Stored::Object(id))
}

/// Gives the object the entries and the marks of the table in this slot.
pub(super) fn read(lua: Lua<'_>, slot: Slot, id: Id, depth: u32) -> Result<()> {
    let mut children = Vec::new();
    let mut table = data::read_entries(lua, slot, |key, value| match storable(lua, value, depth + 1)? {
        Stored::Value(value) => Ok(value),
        Stored::Object(child) => {
            children.push((key.clone(), child));
            Ok(Value::Table(view::read(lua, child, Table::clone)))
        }
    })?;
    let class = lua.metatable(slot).map(|metatable| constants::class_name(lua, metatable)).transpose()?;
    lua.pop(class.is_some().into());
    table.set_marks(TableMarks { class, identity: None, is_frozen: lua.is_frozen(slot) });
    with_graph(lua, |graph, memory| graph.replace(memory, id, table, children))
}

/// Reads the call's real tables into their objects. One that cannot be kept stays as it was, and stops no other.
#[inline]
pub(super) fn read_again(lua: Lua<'_>) -> Result<()> {
    if lua.store().tables.reals.borrow().all.is_empty() { Ok(()) } else { read_each(lua) }
}

fn read_each(lua: Lua<'_>) -> Result<()> {
    let (reals, level, top) = (&lua.store().tables.reals, lua.entries(), lua.top());
    let (mut outcome, mut stored_at) = (Ok(()), None);
    let own = reals.borrow().first_of(level)..reals.borrow().all.len();
    for index in own {
        let real = reals.borrow().all[index].clone();
        stored_at = real.place.clone().or(stored_at);
        if !real.can_change || reals.borrow().by_id.get(&(real.id, level)) != Some(&real.table) {
            continue;
        }
        let graph = &lua.store().tables.graph;
        let is_dropped = graph.borrow()[real.id].place_count() == 0 && graph.borrow()[real.id].table.alias().is_none();
        if is_dropped && graph.borrow()[real.id].level == level {
            graph.borrow_mut().unlink_all(real.id);
            forget(lua, &mut reals.borrow_mut(), &real);
        } else {
            let read = read(lua, lua.fetch(real.table), real.id, 0);
            outcome = outcome.and(read.map_err(|error| error.at(stored_at.as_ref())));
            lua.truncate(top);
        }
    }
    let Reals { all, by_id, .. } = &mut *reals.borrow_mut();
    let own = all.split_off(all.partition_point(|real| real.level < level));
    all.extend(own.into_iter().filter(|real| by_id.contains_key(&(real.id, level))));
    outcome
}

/// Notes what the call's real tables hold, which has just been committed.
pub(super) fn note_agreement(lua: Lua<'_>) {
    let reals = &mut *lua.store().tables.reals.borrow_mut();
    let first = reals.first_of(lua.entries());
    reals.all[first..].iter_mut().for_each(|real| real.agreed = Some(view::read(lua, real.id, Table::clone)));
}

/// Gives the call's real tables what calls inside it have written to their objects since.
pub(super) fn refresh(lua: Lua<'_>) -> Result<()> {
    let (reals, top) = (&lua.store().tables.reals, lua.top());
    let is_stale =
        |real: &&Real| real.agreed.as_ref().is_some_and(|old| !view::read(lua, real.id, |now| now.is_clone_of(old)));
    let own = reals.borrow().first_of(lua.entries());
    let stale: Vec<(Id, Pinned)> =
        reals.borrow().all[own..].iter().filter(is_stale).map(|real| (real.id, real.table)).collect();
    for (id, table) in stale {
        let table = lua.fetch(table);
        if !lua.is_frozen(table) {
            lua.for_each(table, |key, _| {
                lua.push_copy(key);
                lua.push_nil();
                lua.set(table);
                Ok::<_, gumption_core::Error>(())
            })?;
            view::fill(lua, id, table)?;
            if lua.metatable(view::push_like(lua, id)?).is_some() {
                lua.set_metatable(table);
            }
            if view::read(lua, id, |now| now.marks().is_frozen) {
                lua.freeze(table);
            }
        }
        lua.truncate(top);
    }
    Ok(())
}

#[inline]
pub(super) fn close(lua: Lua<'_>) {
    let (reals, level) = (&mut *lua.store().tables.reals.borrow_mut(), lua.entries());
    while let Some(real) = reals.all.pop_if(|real| real.level >= level) {
        // A test may have kept it, and a write to it would now be lost.
        if level > 1 {
            lua.freeze(lua.fetch(real.table));
            lua.pop(1);
        }
        forget(lua, reals, &real);
    }
}
