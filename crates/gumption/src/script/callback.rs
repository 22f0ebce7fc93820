//! A Lua function as a behaviour's callback.

use super::handle::Handle;
use super::shortcut::Shortcut;
use super::vm::{Door, Guest, Item, Lua, Pinned, Slot};
use super::{data, freeze};
use crate::diagnostic::{Diagnostic, Place};
use crate::error::{Error, Result};
use crate::function::Function;
use crate::value::Value;
use crate::walk::{Arguments, Reply, Script, Walk};

struct Callback {
    door: Door,
    function: Pinned,
    shortcut: Shortcut,
    place: Option<Place>,
}

pub(super) fn from_slot(lua: Lua<'_>, function: Slot) -> Function {
    let place = lua.definition(function);
    let callback = Callback {
        door: lua.store().door(),
        function: freeze::later(lua, function),
        shortcut: Shortcut::new(lua),
        place: place.clone(),
    };
    Function::of_script(callback, place)
}

impl Script for Callback {
    fn call(&self, walk: &mut Walk<'_>, arguments: Arguments<'_>) -> Result<Reply, Diagnostic> {
        let number = match arguments {
            Arguments::None => None,
            Arguments::Seconds(seconds) => Some(seconds),
            Arguments::Reason(reason) => return self.call_with(walk, &[&reason.as_str().into()]),
            Arguments::Message { data, sender } => return self.call_with(walk, &[data, &sender.into()]),
        };
        match self.shortcut.call(&self.door, self.function, walk, number) {
            Some(reply) => Ok(reply),
            None => self.door.call_quickly(self.function, walk, number).map_err(|error| self.blame(error)),
        }
    }
}

impl Callback {
    fn call_with(&self, walk: &mut Walk<'_>, arguments: &[&Value]) -> Result<Reply, Diagnostic> {
        let agent = walk.agent();
        let outcome = self.door.enter(Guest::Callback(walk), |lua| {
            let function = lua.fetch(self.function);
            lua.push_handle(Handle::Agent(agent));
            arguments.iter().try_for_each(|argument| data::push(lua, argument))?;
            reply(lua, lua.call(function))
        });
        outcome.map_err(|error| self.blame(error))
    }

    fn blame(&self, error: Error) -> Diagnostic {
        first_mistake(error, self.place.as_ref())
    }
}

/// The error as one diagnostic, at `place` if it has none of its own.
#[cold]
pub(super) fn first_mistake(error: Error, place: Option<&Place>) -> Diagnostic {
    let error = error.at(place);
    error.diagnostics().first().cloned().unwrap_or_else(|| Diagnostic::error("the script failed", place.cloned()))
}

/// The result, if reading it takes no allocation.
#[inline(always)]
pub(super) fn simple_reply(item: Item) -> Option<Reply> {
    match item {
        Item::Handle(Handle::Running) => Some(Reply::Running),
        Item::Handle(Handle::Pass) => Some(Reply::Pass),
        _ => data::scalar(item).map(Reply::Value),
    }
}

pub(super) fn reply(lua: Lua<'_>, result: Slot) -> Result<Reply> {
    let unfit = |error: Error| Error::new(error.kind(), format!("the function's result cannot be used: {error}"));
    simple_reply(lua.item(result)).map_or_else(|| lua.value(result).map(Reply::Value).map_err(unfit), Ok)
}
