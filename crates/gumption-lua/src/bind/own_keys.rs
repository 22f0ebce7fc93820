//! The fast way to keys from a behaviour: by the number that Luau has for a field's name, its atom.
//!
//! Whatever is not a plain read or write goes on to `keys`, which also explains mistakes.

use std::cell::RefCell;
use std::sync::{Arc, Weak};

use gumption_core::base::error::Result;
use gumption_core::base::memory::{Column, Declaration};
use gumption_core::base::value::{Type, Value};
use gumption_core::runtime::brain::Compiled;
use gumption_core::runtime::state::TableRoot;
use gumption_core::runtime::update::AgentContext;

use super::handle::Handle;
use super::keys::{self, VALUE};
use super::{data, tables};
use crate::vm::Lua;

/// What a name means in one brain.
#[derive(Clone, Copy, Default)]
struct Meaning {
    key: Option<Column>,
    config: Option<u32>,
    shared: Option<u32>,
    /// For the names of `self.config` and `self.world`.
    is_config: bool,
    is_world: bool,
}

/// For each atom, its meaning in the brain that last used it. The weak pointer keeps that brain's address its own.
type ByAtom = RefCell<Vec<(Weak<Compiled>, Meaning)>>;

#[derive(Default)]
pub(crate) struct Meanings {
    own: ByAtom,
    others: ByAtom,
}

#[inline(always)]
fn meaning(lua: Lua<'_>, known: &ByAtom, brain: &Arc<Compiled>, atom: usize) -> Meaning {
    match known.borrow().get(atom) {
        Some((known, meaning)) if known.as_ptr() == Arc::as_ptr(brain) => return *meaning,
        _ => {}
    }
    learn(lua, known, brain, atom)
}

#[cold]
fn learn(lua: Lua<'_>, known: &ByAtom, brain: &Arc<Compiled>, atom: usize) -> Meaning {
    let name = lua.atom_text(atom);
    let among = |keys: &[Declaration]| keys.iter().position(|key| key.name == name).map(|index| index as u32);
    let meaning = Meaning {
        key: brain.layout.find(&name),
        config: among(&brain.config),
        shared: among(&brain.shared),
        is_config: &*name == "config",
        is_world: &*name == "world",
    };
    let known = &mut *known.borrow_mut();
    known.resize(known.len().max(atom + 1), Default::default());
    known[atom] = (Arc::downgrade(brain), meaning);
    meaning
}

#[inline(always)]
fn own(lua: Lua<'_>, cx: &AgentContext<'_>, atom: usize) -> Meaning {
    meaning(lua, &lua.store().meanings.own, &cx.instance.brain.compiled, atom)
}

enum Found {
    Plain(Value),
    Table(TableRoot),
    Handle(Handle),
}

/// Pushes a field.
#[inline(always)]
pub(crate) fn get(lua: Lua<'_>, handle: Handle, atom: usize) -> Result<()> {
    let own_number = lua.try_agent(
        #[inline(always)]
        |cx| {
            let column = (handle == Handle::Agent(cx.agent())).then(|| own(lua, cx, atom).key)??;
            (column.ty == Type::Number).then(|| cx.block.memory.numbers(column)[cx.lane])
        },
    );
    let Some(number) = own_number else { return get_other(lua, handle, atom) };
    lua.push_number(number);
    Ok(())
}

#[inline(never)]
fn get_other(lua: Lua<'_>, handle: Handle, atom: usize) -> Result<()> {
    match lua.try_agent(|cx| find(lua, cx, handle, atom)) {
        Some(Found::Plain(value)) => data::push(lua, &value),
        Some(Found::Table(root)) => tables::push_root(lua, root),
        Some(Found::Handle(handle)) => {
            lua.push_handle(handle);
            Ok(())
        }
        None => keys::get(lua, handle),
    }
}

#[inline(always)]
fn find(lua: Lua<'_>, cx: &AgentContext<'_>, handle: Handle, atom: usize) -> Option<Found> {
    let (agent, column, block, lane) = match handle {
        Handle::Agent(agent) if agent == cx.agent() => match own(lua, cx, atom) {
            Meaning { is_config: true, .. } => return Some(Found::Handle(Handle::AgentConfig(agent))),
            Meaning { is_world: true, .. } => return Some(Found::Handle(Handle::Shared)),
            Meaning { key, .. } => (agent, key?, &*cx.block, cx.lane),
        },
        Handle::Agent(agent) => {
            let at = cx.state().agents.find(agent)?;
            let brain = &cx.state().populations[at.population].instance.brain.compiled;
            let block = if (at.population, at.block) == cx.home { &*cx.block } else { cx.state().block(at) };
            (agent, meaning(lua, &lua.store().meanings.others, brain, atom).key?, block, at.lane)
        }
        Handle::AgentConfig(agent) if agent == cx.agent() => {
            let value = &cx.instance.config[own(lua, cx, atom).config? as usize];
            return value.as_table().is_none().then(|| Found::Plain(value.clone()));
        }
        Handle::Shared => {
            let index = cx.instance.shared[own(lua, cx, atom).shared? as usize];
            return Some(match cx.state().shared.get(index) {
                Value::Table(_) => Found::Table(TableRoot::World(index)),
                plain => Found::Plain(plain.clone()),
            });
        }
        _ => return None,
    };
    Some(match column.ty {
        Type::Table => Found::Table(TableRoot::Agent(agent, column)),
        _ => Found::Plain(block.memory.get(column, lane)),
    })
}

/// Sets a field to what is in the slot `VALUE`.
#[inline(always)]
pub(crate) fn set(lua: Lua<'_>, handle: Handle, atom: usize) -> Result<()> {
    let written = lua.try_agent(
        #[inline(always)]
        |cx| {
            let column = (handle == Handle::Agent(cx.agent())).then(|| own(lua, cx, atom).key)??;
            match lua.number_at(VALUE) {
                Some(number) if column.ty == Type::Number => cx.try_write_number(column, number).then_some(()),
                _ => set_plain(lua, cx, column),
            }
        },
    );
    written.map_or_else(|| keys::set(lua, handle), Ok)
}

#[inline(never)]
fn set_plain(lua: Lua<'_>, cx: &mut AgentContext<'_>, column: Column) -> Option<()> {
    cx.write(column, data::scalar(lua.item(VALUE))?).ok()
}
