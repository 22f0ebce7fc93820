//! Tables that a callback uses right where they are in memory.
//!
//! Most calls only read tables and write plain values to them, which needs no `graph`. Each function here gives `None`
//! for anything more. Then [`leave`] opens the same tables in the graph, under the same numbers.

use std::cell::RefCell;

use gumption_core::base::error::Result;
use gumption_core::base::value::{Table, Value};
use gumption_core::runtime::state::TableRoot;
use gumption_core::runtime::update::AgentContext;

use super::graph::Graph;
use super::memory::Reach;
use super::{Id, constants, view, with_graph};
use crate::bind::data;
use crate::vm::{Item, Lua, Returns, Slot};

/// They are told apart by a linear search.
const MOST_PATHS: usize = 64;

/// By the number of the table's view. While there are any, the graph is empty.
#[derive(Default)]
pub(super) struct DirectPaths(RefCell<Vec<DirectPath>>);

#[derive(Clone, Copy, PartialEq)]
enum DirectPath {
    Root(TableRoot),
    /// The number of the table that holds it, and its index there.
    Entry(usize, usize),
}

impl DirectPaths {
    /// The graph must be empty.
    pub fn move_to(&self, graph: &mut Graph, memory: &mut Reach<'_, '_>) {
        for path in self.0.borrow_mut().drain(..) {
            match path {
                DirectPath::Root(root) => _ = graph.open_root(memory, root),
                DirectPath::Entry(parent, index) => {
                    let key = graph[parent as Id].table.key_at(index).unwrap_or_default();
                    graph.open_child(memory, parent as Id, &key);
                }
            }
        }
    }
}

/// Ends a call.
#[inline]
pub(super) fn finish(lua: Lua<'_>) {
    let paths = &mut *lua.store().tables.paths.0.borrow_mut();
    if lua.entries() > 1 {
        view::close(lua, 0..paths.len() as Id);
    }
    paths.clear();
}

/// Call it before anything else changes a table of memory, or uses a view's number with the graph.
#[inline]
pub(crate) fn leave(lua: Lua<'_>) -> Result<()> {
    if lua.store().tables.paths.0.borrow().is_empty() { Ok(()) } else { with_graph(lua, |_, _| Ok(())) }
}

#[inline(always)]
fn follow<'c>(paths: &[DirectPath], cx: &'c AgentContext<'_>, id: usize) -> Option<&'c Table> {
    fn inner<'c>(paths: &[DirectPath], cx: &'c AgentContext<'_>, parent: usize, index: usize) -> Option<&'c Table> {
        follow(paths, cx, parent)?.value_at(index)?.as_table()
    }
    match *paths.get(id)? {
        DirectPath::Root(root) => cx.table_at(root),
        DirectPath::Entry(parent, index) => inner(paths, cx, parent, index),
    }
}

/// Lends the table of a view with this payload.
#[inline(always)]
fn read<T>(
    lua: Lua<'_>,
    payload: u64,
    read: impl FnOnce(&mut Vec<DirectPath>, usize, &Table) -> Option<T>,
) -> Option<T> {
    let (paths, id) = (&mut *lua.store().tables.paths.0.borrow_mut(), usize::try_from(payload).ok()?);
    lua.try_agent(|cx| follow(paths, cx, id).and_then(|table| read(paths, id, table)))
}

/// A constant, an object and a table that is in several places all have marks.
#[inline(always)]
fn push_table(lua: Lua<'_>, paths: &mut Vec<DirectPath>, path: DirectPath, table: &Table) -> Option<Result<()>> {
    if table.has_marks() { None } else { Some(view::push(lua, number(paths, path)? as Id)) }
}

#[inline(always)]
fn number(paths: &mut Vec<DirectPath>, path: DirectPath) -> Option<usize> {
    paths.iter().position(|known| *known == path).or_else(|| {
        (paths.len() < MOST_PATHS).then(|| paths.push(path))?;
        Some(paths.len() - 1)
    })
}

#[inline(always)]
fn push_entry(lua: Lua<'_>, paths: &mut Vec<DirectPath>, id: usize, index: usize, value: &Value) -> Option<Result<()>> {
    match value {
        Value::Table(inner) => push_table(lua, paths, DirectPath::Entry(id, index), inner),
        plain => Some(data::push(lua, plain)),
    }
}

/// The index of the key in this slot, if the table has it.
#[inline(always)]
fn find(lua: Lua<'_>, table: &Table, key: Slot) -> Option<Option<usize>> {
    match lua.item(key) {
        Item::Number(number) => Some(table.index_of(&number.into())),
        Item::String => lua.bytes(key, |name| table.index_of_name(name)),
        item => Some(table.index_of(&data::scalar(item)?)),
    }
}

#[inline]
pub(super) fn push_root(lua: Lua<'_>, root: TableRoot) -> Option<Result<()>> {
    let tables = &lua.store().tables;
    if tables.is_in_use.get() {
        return None;
    }
    lua.try_agent(|cx| push_table(lua, &mut tables.paths.0.borrow_mut(), DirectPath::Root(root), cx.table_at(root)?))
}

/// Pushes the table under a key of this root's. A constant is pushed as it is, and no write will copy it.
pub(super) fn push_inner(lua: Lua<'_>, root: TableRoot, key: &Value) -> Option<Result<()>> {
    let tables = Some(&lua.store().tables).filter(|tables| !tables.is_in_use.get())?;
    lua.try_agent(|cx| {
        let (paths, outer) = (&mut *tables.paths.0.borrow_mut(), cx.table_at(root)?);
        let index = outer.index_of(key)?;
        let inner = outer.value_at(index)?.as_table()?;
        if constants::push(lua, inner) {
            return Some(Ok(()));
        }
        let path = DirectPath::Entry(number(paths, DirectPath::Root(root))?, index);
        push_table(lua, paths, path, inner)
    })
}

/// Pushes the entry under the key in this slot, or nil.
#[inline]
pub(super) fn get(lua: Lua<'_>, payload: u64, key: Slot) -> Option<Result<()>> {
    read(lua, payload, |paths, id, table| match find(lua, table, key)? {
        Some(index) => push_entry(lua, paths, id, index, table.value_at(index)?),
        None => Some(data::push(lua, &Value::Nil)),
    })
}

#[inline]
pub(super) fn length(lua: Lua<'_>, payload: u64) -> Option<usize> {
    read(lua, payload, |_, _, table| Some(table.length()))
}

/// Pushes the key and the value after the key in this slot.
#[inline]
pub(super) fn next(lua: Lua<'_>, payload: u64, key: Slot) -> Option<Returns> {
    read(lua, payload, |paths, id, table| {
        let mut index = match lua.number_at(key) {
            Some(number) => table.index_of(&number.into())? + 1,
            None if lua.item(key) == Item::Nil => 0,
            None => find(lua, table, key)?? + 1,
        };
        let value = loop {
            match table.value_at(index) {
                Some(Value::Nil) => index += 1,
                Some(value) => break value,
                None => return Some(lua.give(Value::Nil)),
            }
        };
        if index < table.length() {
            lua.push_number(f64::from(index as u32 + 1));
        } else if let Err(error) = data::push(lua, &table.key_at(index).filter(|key| key.as_table().is_none())?) {
            return Some(Err(error));
        }
        let pushed = push_entry(lua, paths, id, index, value);
        if pushed.is_none() {
            lua.pop(1);
        }
        Some(pushed?.map(|()| 2))
    })
}

/// A long string costs steps, which the graph's way counts.
#[inline(always)]
fn plain(lua: Lua<'_>, slot: Slot) -> Option<Value> {
    match lua.item(slot) {
        Item::String if lua.length(slot) < data::BYTES_PER_STEP => lua.string(slot).map(Value::String),
        item => data::scalar(item),
    }
}

/// Where a write goes.
#[derive(Clone, Copy)]
pub(super) enum WriteAt {
    /// Under the key in this slot.
    Key(Slot),
    Position(usize),
}

/// Writes the value in a slot, or else nil. Neither it nor what it replaces may be a table.
#[inline]
pub(super) fn set(lua: Lua<'_>, payload: u64, target: WriteAt, value: Option<Slot>) -> Option<()> {
    let (paths, id) = (&*lua.store().tables.paths.0.borrow(), usize::try_from(payload).ok()?);
    lua.try_agent(|cx| {
        let (table, root) = (follow(paths, cx, id)?, root_of(paths, id));
        let index = match target {
            WriteAt::Key(key) => find(lua, table, key)?,
            WriteAt::Position(position) => table.index_of(&(position as f64).into()),
        };
        let old = index.and_then(|index| table.value_at(index)).unwrap_or(&Value::Nil);
        if cx.read_only || old.as_table().is_some() || matches!(root, TableRoot::Agent(agent, _) if agent != cx.agent())
        {
            return None;
        }
        let has_room = |bytes: usize| {
            cx.table_at(root).is_some_and(|all| all.size().saturating_add(bytes) <= cx.limits().data_size)
        };
        let mut new = value.map_or(Some(Value::Nil), |slot| plain(lua, slot))?;
        if new.size() > old.size() && !has_room(new.size()) {
            return None;
        }
        if let Some(index) = index.filter(|_| !matches!(old, Value::Nil) && !matches!(new, Value::Nil)) {
            return change(paths, cx, id, |table| table.change_at(index, |old| std::mem::swap(old, &mut new)));
        }
        let key = match target {
            WriteAt::Key(key) => plain(lua, key)?,
            WriteAt::Position(position) => (position as f64).into(),
        };
        // The indices of other entries may change.
        let has_open_entry = paths.iter().any(|path| matches!(path, DirectPath::Entry(parent, _) if *parent == id));
        if has_open_entry || !key.is_key() || !has_room(Table::ENTRY_SIZE + key.size() + new.size()) {
            return None;
        }
        change(paths, cx, id, |table| _ = table.set(&key, std::mem::take(&mut new)))
    })
}

#[inline]
fn root_of(paths: &[DirectPath], mut id: usize) -> TableRoot {
    loop {
        match paths[id] {
            DirectPath::Root(root) => return root,
            DirectPath::Entry(parent, _) => id = parent,
        }
    }
}

#[inline(always)]
fn change(paths: &[DirectPath], cx: &mut AgentContext<'_>, id: usize, mut edit: impl FnMut(&mut Table)) -> Option<()> {
    fn inner(
        paths: &[DirectPath],
        cx: &mut AgentContext<'_>,
        parent: usize,
        index: usize,
        edit: &mut dyn FnMut(&mut Table),
    ) -> Option<()> {
        change(paths, cx, parent, |table| {
            table.change_at(index, |entry| entry.as_table_mut().into_iter().for_each(&mut *edit))
        })
    }
    match paths[id] {
        DirectPath::Root(root) => cx.table_at_mut(root).map(edit),
        DirectPath::Entry(parent, index) => inner(paths, cx, parent, index, &mut edit),
    }
}
