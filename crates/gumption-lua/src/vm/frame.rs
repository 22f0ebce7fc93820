//! One entry into the state: whose code runs, what it may touch, and how its errors come back.

use std::cell::Cell;
use std::ffi::c_int;
use std::ptr;

use mlua::ffi;

use super::meter::Budget;
use super::{Core, Item, Lua, Pinned, VmHandle};
use crate::bind::handle::Handle;
use crate::bind::{callback, lending};
use crate::load::freeze;
use gumption_core::base::error::{Error, ErrorKind, Result};
use gumption_core::base::limits::Limits;
use gumption_core::base::value::{Agent, Value};
use gumption_core::runtime::update::{AgentContext, Reply};
use gumption_core::world::World;

/// What kind of code is running.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// The top level of a file.
    Load,
    /// A function that the game called by name.
    Export,
    Test,
    Scene,
    Callback,
}

/// A role and what it may touch.
pub(crate) enum CallContext<'a, 'w> {
    Load,
    Export,
    Test(&'a mut World),
    Scene(&'a mut World),
    Callback(&'a mut AgentContext<'w>),
}

#[derive(Clone, Copy)]
pub(super) struct Scope {
    role: Role,
    agent: Option<Agent>,
    /// How many lent tables belong to outer frames.
    outer_loans: usize,
}

impl Scope {
    pub const OUTSIDE: Self = Self { role: Role::Load, agent: None, outer_loans: 0 };
}

pub(super) struct Frame<'c> {
    core: &'c Core,
    outer: Scope,
    outer_walk: *mut AgentContext<'static>,
    outer_world: *mut World,
    outer_budget: Budget,
    finished: bool,
}

impl<'c> Frame<'c> {
    /// The guest's references must outlive the frame.
    #[inline(always)]
    pub fn open(core: &'c Core, context: CallContext<'_, '_>) -> Result<Self> {
        let state = core.state.get();
        if state.is_null() || core.poisoned.get() {
            return Err(unusable());
        }
        // Between calls the bottom of the stack always has room. A nested frame starts wherever its caller stands.
        // SAFETY: the state is open, and neither call raises.
        let floor = unsafe {
            match core.depth.get() {
                0 => 0,
                _ if ffi::lua_checkstack(state, ffi::LUA_MINSTACK) == 0 => return Err(core.meter.complaint()),
                _ => ffi::lua_stackdepth(state),
            }
        };
        if core.debugged.get() {
            core.tell_debugger();
        }
        let own = &core.store.limits;
        let budget = |limits: &Limits, is_callback| core.meter.fresh(limits, is_callback, floor);
        let (mut agent, mut own_walk, mut own_world) = (None, ptr::null_mut(), ptr::null_mut());
        let (role, budget) = match context {
            CallContext::Load => (Role::Load, budget(own, false)),
            CallContext::Export => (Role::Export, budget(own, false)),
            CallContext::Test(world) => {
                own_world = world;
                (Role::Test, budget(own, false))
            }
            CallContext::Scene(world) => {
                let budget = budget(world.limits(), false);
                own_world = world;
                (Role::Scene, budget)
            }
            CallContext::Callback(cx) => {
                let budget = budget(cx.limits(), true);
                (agent, own_walk) = (Some(cx.agent()), ptr::from_mut(cx).cast());
                (Role::Callback, budget)
            }
        };
        core.depth.set(core.depth.get() + 1);
        core.announce(agent);
        Ok(Self {
            core,
            outer: core.scope.replace(Scope { role, agent, outer_loans: core.store.loans.count() }),
            outer_walk: core.cx.replace(own_walk),
            outer_world: core.world.replace(own_world),
            outer_budget: core.meter.swap(budget),
            finished: false,
        })
    }

    #[inline(always)]
    pub fn close<T>(mut self, mut outcome: Result<T>) -> Result<T> {
        let core = self.core;
        let is_plain = core.store.loans.count() == core.scope.get().outer_loans && !core.store.has_unfrozen.get();
        if (!is_plain || core.meter.is_spent() || core.meter.wants_collection())
            && let Some(error) = self.tidy(outcome.as_ref().err())
        {
            outcome = Err(error);
        }
        if core.depth.get() > 1 {
            core.announce(self.outer.agent);
        }
        self.finished = true;
        outcome
    }

    /// Does what the frame left to do. Gives the error that should replace its outcome, if any.
    #[inline(never)]
    fn tidy(&self, failure: Option<&Error>) -> Option<Error> {
        let core = self.core;
        let mut error = None;
        if core.meter.is_spent() {
            let place = failure.and_then(|failure| failure.diagnostics().first()?.place.clone());
            error = Some(core.meter.complaint().at(place.as_ref()));
        } else if core.store.loans.count() > core.scope.get().outer_loans {
            error = core.protect(lending::settle).err().filter(|_| failure.is_none());
        }
        // SAFETY: the state is open, and releasing a reference does not raise.
        lending::forget(unsafe { Lua::new(core.state.get(), core) });
        if core.meter.wants_collection() {
            core.meter.collect(|| drop(core.protect(|lua| lua.collect_garbage())));
        }
        if core.store.has_unfrozen.get() && core.depth.get() == 1 {
            core.meter.collect(|| drop(core.protect(freeze::pending)));
        }
        error
    }
}

impl Drop for Frame<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        let core = self.core;
        core.scope.set(self.outer);
        core.cx.set(self.outer_walk);
        core.world.set(self.outer_world);
        core.meter.swap(self.outer_budget);
        core.depth.set(core.depth.get() - 1);
        if !self.finished {
            core.poisoned.set(true);
            core.store.sketches.stop();
        }
        if core.abandoned.get() && core.depth.get() == 0 {
            core.close();
        }
    }
}

#[cold]
fn unusable() -> Error {
    Error::new(ErrorKind::Script, "these scripts were closed, or a panic left them unusable; load them afresh")
}

impl Core {
    /// Whether what the running code makes can be kept for callbacks that run later.
    pub(super) fn is_defining(&self) -> bool {
        matches!(self.scope.get().role, Role::Load | Role::Test)
    }

    /// Tells rewritten functions which handle is the running agent. NaN equals nothing.
    #[inline(always)]
    fn announce(&self, agent: Option<Agent>) {
        let state = self.state.get();
        // SAFETY: `Frame::open` made sure of the state and of stack room, and the table already has this item.
        unsafe {
            let lua = Lua::new(state, self);
            lua.push_pinned(self.running.get());
            match agent {
                Some(agent) => lua.push_handle(Handle::Agent(agent)),
                None => lua.push_number(f64::NAN),
            }
            ffi::lua_rawseti_(state, -2, 1);
            ffi::lua_settop(state, -2);
        }
    }

    /// Runs `body` on a stack of its own, and catches what it raises.
    pub(super) fn protect<T>(&self, body: impl FnOnce(Lua<'_>) -> Result<T>) -> Result<T> {
        unsafe extern "C-unwind" fn run(state: *mut ffi::lua_State) -> c_int {
            // SAFETY: the one argument is the pointer made below, whose target outlives the call.
            unsafe {
                let task = ffi::lua_tolightuserdata(state, 1).cast::<&mut dyn FnMut(Lua<'_>)>();
                ffi::lua_settop(state, 0);
                (*task)(Lua::new(state, Core::of(state)));
            }
            0
        }
        let (mut body, mut outcome) = (Some(body), None);
        let mut task: &mut dyn FnMut(Lua<'_>) = &mut |lua| outcome = body.take().map(|body| body(lua));
        // SAFETY: the callers checked that the state is open and has room for an error.
        match unsafe { ffi::lua_cpcall(self.state.get(), run, (&raw mut task).cast()) } {
            ffi::LUA_OK => outcome.unwrap_or_else(|| Err(unusable())),
            _ => Err(self.take_error()),
        }
    }

    /// Pops the error of a failed protected call.
    #[cold]
    fn take_error(&self) -> Error {
        // SAFETY: the error is on top of the stack. Reading and popping it do not raise.
        let lua = unsafe { Lua::new(self.state.get(), self) };
        let text = match lua.item(lua.top()) {
            Item::String => lua.bytes(lua.top(), |bytes| String::from_utf8_lossy(bytes).into_owned()),
            Item::Number(number) => Some(number.to_string()),
            other => Some(format!("{} was raised as an error; raise a string", other.noun())),
        };
        lua.pop(1);
        let text = text.unwrap_or_default();
        match self.raised.take() {
            Some((raised, error)) if raised == text => error,
            _ => self.store.files.explain(&text),
        }
    }
}

impl VmHandle {
    /// Calls a function with `self` and perhaps a number. This is [`VmHandle::enter`] without its second protected call,
    /// which is possible because nothing here allocates.
    #[inline]
    pub fn call_quickly(&self, function: Pinned, cx: &mut AgentContext<'_>, number: Option<f64>) -> Result<Reply> {
        let (core, agent) = (self.0.lock(), cx.agent());
        let frame = Frame::open(&core, CallContext::Callback(cx))?;
        let state = core.state.get();
        // SAFETY: `open` made sure of stack room, so the pushes do not raise, nor does reading the result.
        let outcome = unsafe {
            let lua = Lua::new(state, &core);
            lua.push_pinned(function);
            lua.push_handle(Handle::Agent(agent));
            if let Some(number) = number {
                lua.push_number(number);
            }
            if ffi::lua_pcall(state, 1 + c_int::from(number.is_some()), 1, 0) == ffi::LUA_OK {
                // Most functions return nothing, and this spares them the copying of a general result.
                if lua.item(lua.top()) == Item::Nil {
                    ffi::lua_settop(state, -2);
                    return frame.close(Ok(())).map(|()| Reply::Value(Value::Nil));
                }
                let reply = callback::simple_reply(lua.item(lua.top()));
                let reply = reply.map_or_else(|| core.reply_on_top(), Ok);
                ffi::lua_settop(state, -2);
                reply
            } else {
                Err(core.take_error())
            }
        };
        frame.close(outcome)
    }
}

impl Core {
    /// Reads a result that needs a protected call of its own, handing it over through the running table.
    #[inline(never)]
    fn reply_on_top(&self) -> Result<Reply> {
        let state = self.state.get();
        // SAFETY: as in `announce`; the table was made with two items.
        unsafe {
            Lua::new(state, self).push_pinned(self.running.get());
            ffi::lua_pushvalue(state, -2);
            ffi::lua_rawseti_(state, -2, 2);
            ffi::lua_settop(state, -2);
        }
        self.protect(|lua| {
            let running = lua.fetch(self.running.get());
            let reply = lua.get_item(running, 2);
            lua.push_boolean(false);
            lua.set_item(running, 2);
            callback::reply(lua, reply)
        })
    }
}

/// Puts a lent pointer back, even when a Lua error passes.
struct Lent<'c, T>(&'c Cell<*mut T>, *mut T);

impl<'c, T> Lent<'c, T> {
    #[inline(always)]
    fn take(from: &'c Cell<*mut T>) -> Self {
        Self(from, from.replace(ptr::null_mut()))
    }
}

impl<T> Drop for Lent<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.set(self.1);
    }
}

impl Lua<'_> {
    #[inline]
    pub fn role(self) -> Role {
        self.core.scope.get().role
    }

    /// The agent whose callback is running.
    #[inline]
    pub fn running_agent(self) -> Option<Agent> {
        self.core.scope.get().agent
    }

    pub fn outer_loans(self) -> usize {
        self.core.scope.get().outer_loans
    }

    /// Lends the update of the running callback.
    #[inline(always)]
    pub fn with_agent<T>(self, borrow: impl FnOnce(&mut AgentContext<'_>) -> Result<T>) -> Result<T> {
        let lent = Lent::take(&self.core.cx);
        // SAFETY: see the module's argument.
        match unsafe { lent.1.as_mut() } {
            Some(cx) => borrow(cx),
            None => Err(Error::invalid("this works only inside a behaviour's function")),
        }
    }

    /// Lends the world of the running test or scene. Tables that the script changed in place are not yet in it: call
    /// `lending::settle` first if that matters.
    pub fn world<T>(self, borrow: impl FnOnce(&mut World) -> Result<T>) -> Result<T> {
        let lent = Lent::take(&self.core.world);
        // SAFETY: see the module's argument.
        match unsafe { lent.1.as_mut() } {
            Some(world) => borrow(world),
            None if self.role() == Role::Callback => {
                Err(Error::invalid("a behaviour cannot use the game's `world`; use the methods of `self`"))
            }
            None => Err(Error::invalid("there is no world outside a test, a scene's function or a behaviour")),
        }
    }
}
