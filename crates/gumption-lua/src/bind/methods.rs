//! `handle:method()`.

use super::handle::Handle;
use super::{agent_methods, world_methods, world_saves, world_space};
use crate::vm::{Item, Lua, Native, Returns, Role};
use gumption_core::base::diagnostic::extra_argument;
use gumption_core::base::error::Error;

/// A method's name, its parameters, of which the last may be `...`, and its code. The checker reads the first two.
pub(crate) type Method = (&'static str, &'static [&'static str], Native);

pub(crate) fn of(handle: Handle) -> impl Iterator<Item = &'static Method> {
    let lists: &[&[Method]] = match handle {
        Handle::Agent(_) => &[agent_methods::METHODS, world_space::METHODS, world_space::AGENT_METHODS],
        Handle::World => {
            &[world_methods::METHODS, world_saves::METHODS, world_space::METHODS, world_space::WORLD_METHODS]
        }
        _ => &[],
    };
    lists.iter().copied().flatten()
}

pub(crate) fn call(lua: Lua<'_>, handle: Handle) -> Returns {
    let name = lua.method_name(smallvec::SmallVec::<[u8; 24]>::from_slice);
    let shown = || String::from_utf8_lossy(&name);
    let Some((known, parameters, method)) = of(handle).find(|(known, ..)| known.as_bytes() == &*name) else {
        return Err(match handle {
            Handle::Host => Error::invalid(format!("call it with a dot, as in `host.{}(...)`", shown())),
            _ => Error::unknown("method", &shown(), of(handle).map(|(known, ..)| *known)),
        });
    };
    match handle {
        Handle::Agent(agent) if lua.running_agent() != Some(agent) => {
            let instead = if lua.role() == Role::Callback { "self" } else { "world" };
            Err(Error::invalid(format!("only the agent itself can call `:{}`; use a method of `{instead}`", shown())))
        }
        _ => {
            // A nil at the end carries nothing that could be lost.
            let last = (parameters.len() as i32 + 2..=lua.top()).rfind(|slot| lua.item(*slot) != Item::Nil);
            let owner = if matches!(handle, Handle::World) { "world" } else { "self" };
            match last.and_then(|slot| extra_argument(owner, known, parameters, slot as usize - 1)) {
                Some(complaint) => Err(Error::invalid(complaint)),
                None => method(lua),
            }
        }
    }
}
