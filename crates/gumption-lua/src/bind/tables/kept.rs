//! The tables that a waiting script holds in locals. They are entries of one hidden table of its agent's memory, so
//! they follow the same rule as any other.

use gumption_core::base::error::Result;
use gumption_core::base::value::Value;
use gumption_core::runtime::state::TableRoot;

use super::graph::Graph;
use super::memory::Reach;
use super::{Id, Stored, direct, push_child, storable, with_graph};
use crate::vm::{Lua, Slot};

fn open(graph: &mut Graph, memory: &mut Reach<'_, '_>, root: TableRoot) -> Id {
    graph.at_root(memory, root).unwrap_or_else(|| graph.open_root(memory, root))
}

/// Pushes the table at this position, or nil.
pub(crate) fn push(lua: Lua<'_>, root: TableRoot, position: u32) -> Result<()> {
    direct::push_inner(lua, root, &position.into()).unwrap_or_else(|| {
        let (slot, all) = (lua.top() + 1, with_graph(lua, |graph, memory| Ok(open(graph, memory, root)))?);
        push_child(lua, all, &position.into(), true).map(|()| lua.truncate(slot))
    })
}

/// Keeps the table in a slot at this position.
pub(crate) fn keep(lua: Lua<'_>, root: TableRoot, position: u32, table: Slot) -> Result<()> {
    let (top, key) = (lua.top(), position.into());
    let is_there = direct::push_inner(lua, root, &key).transpose()?.is_some() && lua.same(table, top + 1);
    lua.truncate(top);
    if is_there { Ok(()) } else { set(lua, root, &key, storable(lua, table, 1)?) }
}

pub(crate) fn remove(lua: Lua<'_>, root: TableRoot, position: u32) -> Result<()> {
    set(lua, root, &position.into(), Stored::Value(Value::Nil))
}

fn set(lua: Lua<'_>, root: TableRoot, key: &Value, stored: Stored) -> Result<()> {
    with_graph(lua, |graph, memory| {
        let all = open(graph, memory, root);
        match stored {
            Stored::Object(table) if graph[all].children.get(key) == Some(table) => Ok(()),
            _ => graph.set(memory, all, key, stored),
        }
    })
}
