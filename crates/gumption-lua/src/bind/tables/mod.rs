//! Tables in memory, as scripts see them.
//!
//! Reading one gives a `view`: userdata that acts as a table, with the `library`'s help, so a call costs what it
//! touches. Plain reads and writes go `direct` to memory. For all else the tables are opened in the `graph`, and when
//! the call ends, `commit` writes their changes to memory. A `real` Lua table that a script stores stays what it is
//! until then. One that a file made is kept as a name: see `constants`.

mod catch_up;
mod children;
mod commit;
pub(crate) mod constants;
pub(crate) mod direct;
mod graph;
pub(crate) mod kept;
pub(crate) mod library;
mod memory;
mod real;
pub(crate) mod view;

use std::cell::{Cell, RefCell};

use gumption_core::base::error::{Error, Result};
use gumption_core::base::value::{Table, Value};
use gumption_core::runtime::state::TableRoot;

use self::constants::Holder;
use self::graph::Graph;
pub(crate) use self::graph::{Id, Stored};
use self::memory::Reach;
use super::data;
use crate::vm::{Item, Lua, Role, Slot};

#[derive(Default)]
pub(crate) struct Tables {
    /// The calls under way have used the graph. Most never do, and then end at no cost.
    is_in_use: Cell<bool>,
    paths: direct::DirectPaths,
    graph: RefCell<Graph>,
    views: view::Views,
    reals: RefCell<real::Reals>,
    lent: constants::Lent,
}

/// No script may run inside `change`.
#[inline(always)]
fn with_graph<T>(lua: Lua<'_>, change: impl FnOnce(&mut Graph, &mut Reach<'_, '_>) -> Result<T>) -> Result<T> {
    let tables = &lua.store().tables;
    let graph = &mut *tables.graph.borrow_mut();
    let is_first = !tables.is_in_use.replace(true);
    graph.level = lua.entries();
    if lua.role() == Role::Callback {
        lua.with_agent(|cx| {
            let memory = &mut Reach::Agent(cx);
            if is_first {
                tables.paths.move_to(graph, memory);
            } else if graph.is_suspended {
                graph.catch_up(memory);
            }
            change(graph, memory)
        })
    } else {
        lua.world(|world| {
            let memory = &mut Reach::World(&mut world.state);
            if graph.is_suspended {
                graph.catch_up(memory);
            }
            change(graph, memory)
        })
    }
}

/// Pushes the table that a key of memory holds.
#[inline]
pub(crate) fn push_root(lua: Lua<'_>, root: TableRoot) -> Result<()> {
    direct::push_root(lua, root).unwrap_or_else(|| push_opened_root(lua, root))
}

fn push_opened_root(lua: Lua<'_>, root: TableRoot) -> Result<()> {
    let opened = with_graph(lua, |graph, memory| {
        Ok(match graph.at_root(memory, root) {
            None if memory.table(root).is_some_and(|table| constants::lend(lua, table, || Holder::Root(root))) => None,
            open => Some(open.unwrap_or_else(|| graph.open_root(memory, root))),
        })
    })?;
    opened.map_or(Ok(()), |id| push_object(lua, id))
}

/// Pushes a table of `config`.
pub(crate) fn push_config(lua: Lua<'_>, table: &Table) -> Result<()> {
    if matches!(lua.role(), Role::Load | Role::Export) {
        return data::push_frozen(lua, &table.clone().into());
    }
    push_object(lua, with_graph(lua, |graph, _| Ok(graph.open_config(table)))?)
}

/// Pushes the table that an object holds under this key. If it goes into a copy, no write to it is one to that place.
fn push_child(lua: Lua<'_>, parent: Id, key: &Value, is_for_copy: bool) -> Result<()> {
    let opened = with_graph(lua, |graph, memory| {
        let lend = |inner: &Table| match is_for_copy {
            true => constants::push(lua, inner),
            false => constants::lend(lua, inner, || Holder::Entry(parent, key.clone())),
        };
        let is_constant = graph[parent].children.get(key).is_none()
            && graph[parent].table.lookup(key).and_then(Value::as_table).is_some_and(lend);
        Ok((!is_constant).then(|| graph.open_child(memory, parent, key)).flatten())
    })?;
    opened.map_or(Ok(()), |id| push_object(lua, id))
}

#[inline]
fn push_object(lua: Lua<'_>, id: Id) -> Result<()> {
    if real::push(lua, id)? { Ok(()) } else { view::push(lua, id) }
}

/// What memory is to hold for the value in this slot, which is inside this many tables.
#[inline]
pub(crate) fn storable(lua: Lua<'_>, slot: Slot, depth: u32) -> Result<Stored> {
    match lua.item(slot) {
        Item::Number(number) => Ok(Stored::Value(number.into())),
        Item::View(payload) => {
            let id = view::open(lua, payload)?;
            let object = &lua.store().tables.graph.borrow()[id];
            Ok(if object.is_config { Stored::Value(object.table.clone().into()) } else { Stored::Object(id) })
        }
        Item::Table => real::adopt(lua, slot, depth),
        _ => data::read(lua, slot).map(Stored::Value),
    }
}

/// Puts a table in a key of memory. `write` checks the key and writes a value there.
pub(crate) fn store(
    lua: Lua<'_>,
    stored: Stored,
    write: impl FnOnce(Value) -> Result<Option<TableRoot>>,
) -> Result<()> {
    let (value, object) = match stored {
        Stored::Value(value) => (value, None),
        Stored::Object(id) => (lua.store().tables.graph.borrow().empty.clone().into(), Some(id)),
    };
    let Some(root) = write(value)? else { return Ok(()) };
    with_graph(lua, |graph, memory| {
        graph.clear_root(root);
        object.inspect(|id| graph.set_root(memory, root, *id));
        Ok(())
    })
}

/// A view's table, if nothing that is open could be newer than some part of it.
pub(crate) fn unchanged(lua: Lua<'_>, payload: u64) -> Result<Option<Table>> {
    let (id, graph) = (view::open(lua, payload)?, lua.store().tables.graph.borrow());
    let is_current =
        graph[id].children.is_empty() && (graph.aliased.is_empty() || !graph[id].table.nesting().has_aliased());
    Ok(is_current.then(|| graph[id].table.clone()))
}

/// Writes all that the running call has changed to memory.
#[inline]
fn commit(lua: Lua<'_>) -> Result<()> {
    let read = real::read_again(lua);
    read.and(with_graph(lua, Graph::commit))
}

/// Runs `nested`, which may read and write memory, in the middle of a test or a scene's function.
pub(crate) fn suspend<T>(lua: Lua<'_>, nested: impl FnOnce() -> Result<T>) -> Result<T> {
    if !lua.store().tables.is_in_use.get() {
        return nested();
    }
    commit(lua)?;
    constants::forget_lent(lua);
    real::note_agreement(lua);
    let was_suspended = set_suspended(lua, true)?;
    let outcome = nested();
    set_suspended(lua, was_suspended)?;
    real::refresh(lua).and(outcome)
}

/// Has the world note its changes to tables, or stop that. Gives what was so before.
fn set_suspended(lua: Lua<'_>, is_suspended: bool) -> Result<bool> {
    with_graph(lua, |graph, memory| {
        memory.whole(|state| state.table_changes.0 = is_suspended.then(Vec::new));
        Ok(std::mem::replace(&mut graph.is_suspended, is_suspended))
    })
}

/// After a load or a reload, no table that a script still has is one of memory's.
pub(crate) fn disconnect(lua: Lua<'_>) {
    lua.store().tables.graph.borrow_mut().disconnect();
}

/// Ends a call. It may come again, if it fails.
#[inline]
pub(crate) fn finish(lua: Lua<'_>) -> Result<()> {
    direct::finish(lua);
    if lua.store().tables.is_in_use.get() { close(lua) } else { Ok(()) }
}

fn close(lua: Lua<'_>) -> Result<()> {
    if matches!(lua.role(), Role::Load | Role::Export) {
        return Ok(());
    }
    let (tables, outcome) = (&lua.store().tables, commit(lua));
    constants::forget_lent(lua);
    real::close(lua);
    if lua.entries() == 1 {
        tables.graph.borrow_mut().close_all();
        tables.is_in_use.set(false);
    } else {
        let closed = tables.graph.borrow_mut().close_nested();
        view::close(lua, closed);
    }
    outcome
}

#[cold]
fn unfit_key(item: Item) -> Error {
    match item {
        Item::Nil => Error::invalid("table index is nil"),
        Item::Number(_) => Error::invalid("table index is NaN"),
        Item::Vector(_) => Error::invalid("table index contains NaN"),
        _ => Error::invalid(format!(
            "{} cannot be a key in memory, unless it is a table that a file made; use a name or a number for it",
            item.noun()
        )),
    }
}

/// The key in this slot, as memory holds keys.
#[inline]
pub(crate) fn key(lua: Lua<'_>, slot: Slot) -> Result<Value> {
    let key = match lua.item(slot) {
        Item::String => Some(lua.text(slot, "a key")?.into()),
        Item::Table => constants::image(lua, slot)?.map(Value::Table),
        // Only a constant that the scripts no longer have is seen through a view.
        Item::View(payload) => Some(lua.store().tables.graph.borrow()[view::open(lua, payload)?].table.clone().into()),
        item => data::scalar(item),
    };
    key.filter(Value::is_key).ok_or_else(|| unfit_key(lua.item(slot)))
}

fn push_key(lua: Lua<'_>, key: &Value) -> Result<()> {
    match key {
        Value::Table(table) if constants::push(lua, table) => Ok(()),
        Value::Table(table) => push_config(lua, table),
        _ => data::push(lua, key),
    }
}
