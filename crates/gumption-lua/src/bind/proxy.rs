//! The fast way to the running agent's own keys.
//!
//! Luau calls Rust directly for a field of full userdata, and passes a number for the field's name. So four such
//! objects stand for whichever agent is running. Whatever is not a plain read or write goes on to `keys`.

use std::cell::{Cell, RefCell};
use std::sync::{Arc, Weak};

use super::data;
use super::handle::Handle;
use super::keys::{self, KEY, VALUE};
use super::natives::push_metatable;
use crate::vm::{Lua, Pinned};
use gumption_core::base::error::{Error, Result};
use gumption_core::base::memory::Column;
use gumption_core::base::value::Type;
use gumption_core::runtime::brain::Compiled;
use gumption_core::runtime::update::AgentContext;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Proxy {
    Memory,
    Config,
    Shared,
    Data,
}

const TAG: u8 = 1;

impl Proxy {
    const ALL: [Self; 4] = [Self::Memory, Self::Config, Self::Shared, Self::Data];

    #[inline(always)]
    pub fn from_payload(payload: u64) -> Self {
        Self::ALL[payload as usize % 4]
    }
}

/// What a field name of `self` means.
#[derive(Clone, Copy, Default)]
enum Target {
    Number(Column),
    /// Any other type but a table.
    Plain(Column),
    Part(Proxy),
    #[default]
    Other,
}

#[derive(Default)]
pub(crate) struct Proxies {
    objects: [Cell<Pinned>; 4],
    /// For each name's number, its meaning in the brain that last used it. The weak pointer keeps that brain's address
    /// from being given to another.
    targets: RefCell<Vec<(Weak<Compiled>, Target)>>,
}

pub(crate) fn install(lua: Lua<'_>) {
    push_metatable(
        lua,
        &[
            ("__index", |lua| keys::get(lua, handle(lua, at(lua, 1))?)),
            ("__newindex", |lua| keys::set(lua, handle(lua, at(lua, 1))?)),
        ],
    );
    lua.define_userdata::<crate::store::Store>(TAG);
    for proxy in Proxy::ALL {
        lua.store().proxies.objects[proxy as usize].set(lua.pin(lua.new_userdata(TAG, proxy as u64)));
    }
}

pub(crate) fn at(lua: Lua<'_>, slot: i32) -> Option<Proxy> {
    lua.payload(slot, TAG).map(Proxy::from_payload)
}

#[inline]
pub(crate) fn push(lua: Lua<'_>, proxy: Proxy) {
    lua.push_pinned(lua.store().proxies.objects[proxy as usize].get());
}

#[inline]
pub(crate) fn handle(lua: Lua<'_>, proxy: Option<Proxy>) -> Result<Handle> {
    match proxy.zip(lua.running_agent()) {
        Some((Proxy::Memory, agent)) => Ok(Handle::Agent(agent)),
        Some((Proxy::Config, agent)) => Ok(Handle::AgentConfig(agent)),
        Some((Proxy::Shared, _)) => Ok(Handle::Shared),
        Some((Proxy::Data, _)) => Ok(Handle::Data),
        None => Err(Error::invalid("a part of `self` was kept after its function ended")),
    }
}

#[inline(always)]
fn target(lua: Lua<'_>, atom: usize, cx: &AgentContext<'_>) -> Target {
    match lua.store().proxies.targets.borrow().get(atom) {
        Some((known, target)) if std::ptr::eq(known.as_ptr(), cx.brain) => return *target,
        _ => {}
    }
    learn(lua, atom, &cx.instance.brain.compiled)
}

#[cold]
fn learn(lua: Lua<'_>, atom: usize, brain: &Arc<Compiled>) -> Target {
    let target = match &*lua.string::<String>(KEY).unwrap_or_default() {
        "config" => Target::Part(Proxy::Config),
        "world" => Target::Part(Proxy::Shared),
        "data" => Target::Part(Proxy::Data),
        key => match brain.layout.find(key) {
            Some(column) if column.ty == Type::Number => Target::Number(column),
            Some(column) if column.ty != Type::Table => Target::Plain(column),
            _ => Target::Other,
        },
    };
    let mut targets = lua.store().proxies.targets.borrow_mut();
    if targets.len() <= atom {
        targets.resize(atom + 1, Default::default());
    }
    targets[atom] = (Arc::downgrade(brain), target);
    target
}

/// Pushes a field, whose name is in the slot `KEY` and has the number `atom`.
#[inline(always)]
pub(crate) fn get(lua: Lua<'_>, proxy: Proxy, atom: usize) -> Result<()> {
    if proxy == Proxy::Memory {
        match lua.with_agent(|cx| Ok(target(lua, atom, cx)))? {
            Target::Number(column) => {
                lua.push_number(lua.with_agent(|cx| Ok(cx.block.memory.numbers(column)[cx.lane]))?);
                return Ok(());
            }
            Target::Plain(column) => return get_plain(lua, column),
            Target::Part(part) => {
                push(lua, part);
                return Ok(());
            }
            Target::Other => {}
        }
    }
    keys::get(lua, handle(lua, Some(proxy))?).map(drop)
}

/// Sets a field to what is in the slot `VALUE`, which is `number` if it is one.
#[inline(always)]
pub(crate) fn set(lua: Lua<'_>, proxy: Proxy, atom: usize, number: Option<f64>) -> Result<()> {
    if proxy == Proxy::Memory {
        let is_written = match (lua.with_agent(|cx| Ok(target(lua, atom, cx)))?, number) {
            (Target::Number(column), Some(number)) => lua.with_agent(|cx| Ok(cx.try_write_number(column, number)))?,
            (Target::Plain(column), _) => set_plain(lua, column)?,
            _ => false,
        };
        if is_written {
            return Ok(());
        }
    }
    keys::set(lua, handle(lua, Some(proxy))?).map(drop)
}

#[inline(never)]
fn get_plain(lua: Lua<'_>, column: Column) -> Result<()> {
    lua.with_agent(|cx| data::push(lua, &cx.own(column)))
}

#[inline(never)]
fn set_plain(lua: Lua<'_>, column: Column) -> Result<bool> {
    let Some(value) = data::scalar(lua.item(VALUE)) else { return Ok(false) };
    lua.with_agent(|cx| cx.write(column, value)).map(|()| true)
}
