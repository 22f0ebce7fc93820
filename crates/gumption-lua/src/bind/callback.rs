//! A Lua function as a behaviour's callback.

use super::data;
use super::handle::Handle;
use crate::load::freeze;
use crate::lower::Lowerable;
use crate::vm::{CallContext, Item, Lua, Pinned, Slot, VmHandle};
use gumption_core::base::diagnostic::{Diagnostic, Place};
use gumption_core::base::error::{Error, Result};
use gumption_core::base::value::Value;
use gumption_core::expr::FunctionSource;
use gumption_core::runtime::update::Function;
use gumption_core::runtime::update::{AgentContext, Arguments, Reply, Script};

struct Callback {
    vm_handle: VmHandle,
    function: Pinned,
    lowerable: Option<Lowerable>,
    place: Option<Place>,
}

pub(crate) fn from_slot(lua: Lua<'_>, function: Slot) -> Function {
    let (place, function) = (lua.definition(function), freeze::later(lua, function));
    let callback = Callback {
        vm_handle: lua.store().vm_handle(),
        function,
        lowerable: Lowerable::new(lua, function),
        place: place.clone(),
    };
    Function::of_script(callback, place)
}

impl Script for Callback {
    fn call(&self, cx: &mut AgentContext<'_>, arguments: Arguments<'_>) -> Result<Reply, Diagnostic> {
        let seconds = match arguments {
            Arguments::None => None,
            Arguments::Seconds(seconds) => Some(seconds),
            Arguments::Reason(reason) => return self.call_with(cx, &[&reason.as_str().into()]),
            Arguments::Candidate(place) => return self.call_with(cx, &[place]),
            Arguments::Message { data, sender } => return self.call_with(cx, &[data, &sender.into()]),
        };
        self.run(cx, |lua| {
            seconds.inspect(|seconds| lua.push_number(*seconds));
            Ok(())
        })
    }

    fn source(&self) -> Option<&FunctionSource> {
        Some(&self.lowerable.as_ref()?.source)
    }

    fn matches_source(&self) -> bool {
        self.lowerable.as_ref().is_some_and(|lowerable| lowerable.matches_source(&self.vm_handle, self.function))
    }
}

impl Callback {
    fn call_with(&self, cx: &mut AgentContext<'_>, arguments: &[&Value]) -> Result<Reply, Diagnostic> {
        self.run(cx, |lua| arguments.iter().try_for_each(|argument| data::push(lua, argument)))
    }

    #[inline(always)]
    fn run(&self, cx: &mut AgentContext<'_>, push: impl FnOnce(Lua<'_>) -> Result<()>) -> Result<Reply, Diagnostic> {
        let agent = cx.agent();
        // Passed back through each layer of the call, it would be copied in each.
        let mut result = Reply::Value(Value::Nil);
        let outcome = self.vm_handle.enter(CallContext::Callback(cx), |lua| {
            lua.push_pinned(self.function);
            lua.push_handle(Handle::Agent(agent));
            push(lua)?;
            reply(lua, lua.call(1)).map(|reply| result = reply)
        });
        outcome.map(|()| result).map_err(|error| self.blame(error))
    }

    fn blame(&self, error: Error) -> Diagnostic {
        first_mistake(error, self.place.as_ref())
    }
}

/// The error as one diagnostic, at `place` if it has none of its own.
#[cold]
pub(crate) fn first_mistake(error: Error, place: Option<&Place>) -> Diagnostic {
    let error = error.at(place);
    error.diagnostics().first().cloned().unwrap_or_else(|| Diagnostic::error("the script failed", place.cloned()))
}

/// The result, if reading it takes no allocation.
#[inline(always)]
fn simple_reply(item: Item) -> Option<Reply> {
    match item {
        Item::Handle(Handle::Running) => Some(Reply::Running),
        Item::Handle(Handle::Pass) => Some(Reply::Pass),
        _ => data::scalar(item).map(Reply::Value),
    }
}

#[inline(always)]
fn reply(lua: Lua<'_>, result: Slot) -> Result<Reply> {
    let unfit = |error: Error| Error::new(error.kind(), format!("the function's result cannot be used: {error}"));
    simple_reply(lua.item(result)).map_or_else(|| lua.value(result).map(Reply::Value).map_err(unfit), Ok)
}
