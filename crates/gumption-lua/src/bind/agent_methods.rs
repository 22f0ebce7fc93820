//! `self:method(...)` and `host.name(...)`. Slot 1 of a method is `self`.

use super::methods::Method;
use crate::load::define;
use crate::vm::{Item, Lua, Returns, Role};
use gumption_core::base::error::Result;
use gumption_core::base::value::Value;

pub(crate) const METHODS: &[Method] = &[
    ("go", &["state"], go),
    ("send", &["agent", "name", "data", "delay"], send),
    ("broadcast", &["name", "data"], broadcast),
    ("emit", &["name", "data"], emit),
    ("log", &["..."], log),
    ("spawn", &["brain", "memory"], spawn),
    ("remove", &[], |lua| lua.with_agent(|cx| cx.remove()).map(|()| 0)),
    ("become", &["brain"], turn_into),
    ("time", &[], |lua| lua.give(lua.with_agent(|cx| Ok(cx.now))?)),
];

fn go(lua: Lua<'_>) -> Returns {
    if lua.item(2) == Item::Table && define::kind_of(lua, 2) == Some("PREVIOUS") {
        return lua.with_agent(|cx| cx.go_back()).map(|()| 0);
    }
    let state = lua.name(2, "the state")?;
    lua.with_agent(|cx| cx.go(&state)).map(|()| 0)
}

fn send(lua: Lua<'_>) -> Returns {
    let (to, name, data) = (lua.agent(2, "the receiver")?, lua.name(3, "the message's name")?, lua.value(4)?);
    let delay = lua.optional(5, "the delay", Lua::number)?.unwrap_or(0.0);
    lua.with_agent(|cx| cx.send(to, name, data, delay)).map(|()| 0)
}

fn broadcast(lua: Lua<'_>) -> Returns {
    let (name, data) = (lua.name(2, "the message's name")?, lua.value(3)?);
    lua.with_agent(|cx| cx.broadcast(name, data)).map(|()| 0)
}

fn emit(lua: Lua<'_>) -> Returns {
    let (name, data) = (lua.name(2, "the event's name")?, lua.value(3)?);
    lua.with_agent(|cx| cx.emit(name, data)).map(|()| 0)
}

fn log(lua: Lua<'_>) -> Returns {
    let line = crate::bind::show::line_of(lua, 2)?;
    lua.with_agent(|cx| cx.log(line.into())).map(|()| 0)
}

fn spawn(lua: Lua<'_>) -> Returns {
    let (brain, memory) = (lua.brain(2, "the first argument")?, lua.record(3, "the memory")?);
    lua.give(lua.with_agent(|cx| cx.spawn(&brain, &memory))?)
}

fn turn_into(lua: Lua<'_>) -> Returns {
    let brain = lua.brain(2, "the argument")?;
    lua.with_agent(|cx| cx.become_brain(&brain)).map(|()| 0)
}

/// Bound to the name of a function that the game registered.
pub(crate) fn call_host(lua: Lua<'_>) -> Returns {
    // The game may call scripts in turn.
    super::tables::direct::leave(lua)?;
    let arguments = (1..=lua.top()).map(|slot| lua.value(slot)).collect::<Result<Vec<Value>>>()?;
    let name = lua.text(lua.push_bound(), "the function's name")?;
    lua.give(match lua.role() {
        Role::Callback => lua.with_agent(|cx| cx.host(&name, &arguments)),
        _ => lua.world(|world| world.out.host.call(&name, None, &arguments)),
    }?)
}
