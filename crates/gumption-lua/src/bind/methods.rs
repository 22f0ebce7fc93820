//! `handle:method()`.

use super::handle::Handle;
use super::natives::Methods;
use super::{agent_methods, world_methods, world_saves, world_space};
use crate::vm::{Lua, Native, Returns, Role};
use gumption_core::base::error::Error;

pub(crate) fn of(handle: Handle) -> impl Iterator<Item = &'static (&'static str, Native)> {
    let lists: &[Methods] = match handle {
        Handle::Agent(_) => &[agent_methods::METHODS, world_space::METHODS],
        Handle::World => {
            &[world_methods::METHODS, world_saves::METHODS, world_space::METHODS, world_space::WORLD_METHODS]
        }
        _ => &[],
    };
    lists.iter().copied().flatten()
}

pub(crate) fn call(lua: Lua<'_>, handle: Handle) -> Returns {
    let name = lua.method_name();
    let shown = || String::from_utf8_lossy(&name);
    let Some((_, method)) = of(handle).find(|(known, _)| known.as_bytes() == &*name) else {
        return Err(match handle {
            Handle::Host => Error::invalid(format!("call it with a dot, as in `host.{}(...)`", shown())),
            _ => Error::unknown("method", &shown(), of(handle).map(|(known, _)| *known)),
        });
    };
    match handle {
        Handle::Agent(agent) if lua.running_agent() != Some(agent) => {
            let instead = if lua.role() == Role::Callback { "self" } else { "world" };
            Err(Error::invalid(format!("only the agent itself can call `:{}`; use a method of `{instead}`", shown())))
        }
        _ => method(lua),
    }
}
