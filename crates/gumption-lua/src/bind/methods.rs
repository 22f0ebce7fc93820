//! `handle:method()`.

use std::cell::OnceCell;

use gumption_core::Agent;

use super::handle::Handle;
use super::{agent_methods, world_methods, world_saves, world_space};
use crate::script::requests;
use crate::vm::{Item, Lua, Native, Returns, Role};
use gumption_core::base::diagnostic::extra_argument;
use gumption_core::base::error::Error;

/// A method's name, its parameters, of which the last may be `...`, and its code. The checker reads the first two.
pub(crate) type Method = (&'static str, &'static [&'static str], Native);

pub(crate) fn of(handle: Handle) -> impl Iterator<Item = &'static Method> {
    let lists: &[&[Method]] = match handle {
        Handle::Agent(_) => {
            &[agent_methods::METHODS, world_space::METHODS, world_space::AGENT_METHODS, requests::METHODS]
        }
        Handle::World => {
            &[world_methods::METHODS, world_saves::METHODS, world_space::METHODS, world_space::WORLD_METHODS]
        }
        _ => &[],
    };
    lists.iter().copied().flatten()
}

/// For each atom, the method of that name that an agent has, and the world.
#[derive(Default)]
pub(crate) struct MethodIndex(OnceCell<Vec<[Option<&'static Method>; 2]>>);

/// Call it before any file loads, so that each method has an atom.
pub(crate) fn install(lua: Lua<'_>) {
    let mut index = Vec::new();
    for (side, handle) in [Handle::Agent(Agent::new(0, 0)), Handle::World].into_iter().enumerate() {
        for (atom, method) in of(handle).filter_map(|method| Some((lua.atom_of(method.0)?, method))) {
            index.resize(index.len().max(atom + 1), [None; 2]);
            index[atom][side] = Some(method);
        }
    }
    lua.store().methods.0.get_or_init(|| index);
}

#[inline]
pub(crate) fn call(lua: Lua<'_>, handle: Handle, atom: usize) -> Returns {
    let shown = || lua.method_name(|name| String::from_utf8_lossy(name).into_owned());
    let found = lua.store().methods.0.get().and_then(|index| match handle {
        Handle::Agent(_) => index.get(atom)?[0],
        Handle::World => index.get(atom)?[1],
        _ => None,
    });
    let Some((known, parameters, method)) = found else {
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
