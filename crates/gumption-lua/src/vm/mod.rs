//! The Luau state of a [`Scripts`](crate::Scripts), and the way into it: whose code runs, and what it may touch.

mod budget;
mod lua;

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use gumption_core::base::error::{Error, ErrorKind, Result};
use gumption_core::base::value::Agent;
use gumption_core::runtime::update::{AgentContext, Deadline, Overrun, Watchdog};
use gumption_core::world::World;
use gumption_luau::{Budget, Context, Ending, Fault, Lendable, Loan, Stack, State};
pub(crate) use gumption_luau::{Bytecode, Pinned, Slot, compile};

use self::budget::Bounds;
pub(crate) use self::lua::{Item, Lua, Native, Returns};
use crate::bind::handle::{Handle, VIEW};
use crate::bind::{methods, own_keys, tables};
use crate::debug;
use crate::load::freeze;
use crate::store::Store;

/// Owns a state, and closes it when dropped. Whatever the state itself holds must refer to it by [`VmHandle`] alone.
pub(crate) struct Vm(VmHandle);

/// A way into a state that does not keep it open.
#[derive(Clone)]
pub(crate) struct VmHandle(State<Store>);

/// What kind of code is running.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Role {
    /// The top level of a file.
    #[default]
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

/// What the store knows of the calls that are under way.
#[derive(Default)]
pub(crate) struct Calls {
    innermost: Cell<Frame>,
    agent: Loan<LentAgent>,
    world: Loan<LentWorld>,
    is_debugged: Cell<bool>,
    /// The last error raised from Rust, and the text that stands for it in Lua.
    raised: RefCell<Option<(String, Error)>>,
}

#[derive(Clone, Copy, Default)]
struct Frame {
    role: Role,
    agent: Option<Agent>,
    /// How many frames are open.
    depth: u32,
    bounds: Bounds,
}

struct LentAgent;
struct LentWorld;

impl Lendable for LentAgent {
    type Of<'w> = AgentContext<'w>;
}

impl Lendable for LentWorld {
    type Of<'w> = World;
}

impl Vm {
    /// A state with Luau's own libraries, which `furnish` then prepares.
    pub fn new(store: Store, furnish: impl FnOnce(Lua<'_>) -> Result<()>) -> Result<Arc<Self>> {
        let vm = Arc::new(Self(VmHandle(State::new(store))));
        let prepare = |lua: Lua<'_>| {
            lua.store().owner.replace(Some((Arc::downgrade(&vm), vm.0.clone())));
            furnish(lua)
        };
        let outcome = vm.0.0.lock().call(&Budget::UNLIMITED, prepare).0;
        outcome.map(|()| vm)
    }

    pub fn vm_handle(&self) -> &VmHandle {
        &self.0
    }
}

impl Drop for Vm {
    fn drop(&mut self) {
        self.0.0.lock().close();
    }
}

/// Puts the outer frame back, also when a panic passes.
struct Outer<'a>(&'a Store, Frame);

impl Drop for Outer<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.calls.innermost.set(self.1);
        if std::thread::panicking() {
            self.0.sketches.stop();
        }
    }
}

impl VmHandle {
    /// Reads or changes what Rust keeps beside the state.
    pub fn store<T>(&self, read: impl FnOnce(&Store) -> T) -> T {
        read(self.0.lock().context())
    }

    /// Runs `body` with a fresh budget. A Lua error inside it comes back as `Err`.
    #[inline(always)]
    pub fn enter<T>(&self, context: CallContext<'_, '_>, body: impl FnOnce(Lua<'_>) -> Result<T>) -> Result<T> {
        let state = self.0.lock();
        let (store, calls) = (state.context(), &state.context().calls);
        let (role, mut bounds, mut cx, mut world) = match context {
            CallContext::Load => (Role::Load, Bounds::of_load(&store.limits), None, None),
            CallContext::Export => (Role::Export, Bounds::of_load(&store.limits), None, None),
            CallContext::Test(world) => (Role::Test, Bounds::of_load(&store.limits), None, Some(world)),
            CallContext::Scene(world) => {
                (Role::Scene, Bounds::of_scene(world.limits(), world.out.usage.is_ticking()), None, Some(world))
            }
            CallContext::Callback(cx) => {
                let steps = cx.out.usage.allowance(cx.home.0, cx.limits())?;
                (Role::Callback, Bounds::of_callback(cx.limits(), steps), Some(cx), None)
            }
        };
        let deadline = watchdog(&mut cx, &mut world).map(Watchdog::begin_call);
        if let Some(Deadline::Recorded(stop)) = deadline {
            bounds.follow_recording(stop);
        }
        let (outer, agent) = (Outer(store, calls.innermost.get()), cx.as_ref().map(|cx| cx.agent()));
        let depth = outer.1.depth + 1;
        calls.innermost.set(Frame { role, agent, depth, bounds });
        let run = |lua: Lua<'_>| {
            if lua.store().calls.is_debugged.get() {
                debug::before_entry(lua);
            }
            body(lua)
        };
        let budget = bounds.budget(store);
        let (outcome, usage) =
            calls.agent.lend(cx.as_deref_mut(), || calls.world.lend(world.as_deref_mut(), || state.call(&budget, run)));
        let overrun = usage.stopped_by.map(|limit| bounds.overrun(limit));
        if let (Some(Overrun::Time), Some(deadline), Some(watchdog)) =
            (overrun, deadline, watchdog(&mut cx, &mut world))
        {
            watchdog.note_stop(deadline, usage.steps);
        }
        if let Some(cx) = cx {
            cx.charge_call(usage.steps, overrun);
        }
        match (outcome, usage.stopped_by) {
            // Luau has words of its own for some limits, and a script may have caught the error and raised another.
            (Err(error), Some(limit)) => {
                Err(bounds.complaint(limit, store).at(error.diagnostics().first().and_then(|first| first.place())))
            }
            (outcome, _) => outcome,
        }
    }
}

/// That of the world in which a call runs, if it runs in one.
#[inline(always)]
fn watchdog<'a>(
    cx: &'a mut Option<&mut AgentContext<'_>>,
    world: &'a mut Option<&mut World>,
) -> Option<&'a mut Watchdog> {
    cx.as_mut().map(|cx| &mut cx.out.watchdog).or(world.as_mut().map(|world| &mut world.out.watchdog))
}

impl Context for Store {
    type Lua<'a> = Lua<'a>;
    type Error = Error;

    #[inline(always)]
    fn wrap<'a>(&'a self, stack: Stack<'a>) -> Lua<'a> {
        Lua::new(stack, self)
    }

    #[cold]
    fn explain(&self, fault: Fault) -> Error {
        match fault {
            Fault::Raised(text) => match self.calls.raised.take() {
                Some((raised, error)) if raised == text => error,
                _ => self.files.explain(&text),
            },
            Fault::Invalid(message) => Error::invalid(message),
            Fault::Exceeded(limit) => self.calls.innermost.get().bounds.complaint(limit, self),
            Fault::Unusable => Error::new(
                ErrorKind::Script,
                "these scripts were closed, or a panic left them unusable; load them afresh",
            ),
        }
    }

    /// The error is kept whole for the frame that catches it.
    fn describe(lua: Lua<'_>, error: Error) -> String {
        let error = error.at(lua.caller().as_ref());
        let text = error.diagnostics().iter().map(ToString::to_string).collect::<Vec<_>>().join("\n");
        lua.store().calls.raised.replace(Some((text.clone(), error)));
        text
    }

    #[inline(always)]
    fn finish(lua: Lua<'_>, _: Ending) -> Result<()> {
        let store = lua.store();
        tables::finish(lua)?;
        if lua.entries() == 1 {
            store.handles.release();
            if store.has_unfrozen.get() {
                lua.unmetered(freeze::pending)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn get(lua: Lua<'_>, tag: u8, payload: u64, atom: usize) -> Result<()> {
        if tag == VIEW { tables::view::get(lua, payload) } else { own_keys::get(lua, handle(tag, payload), atom) }
    }

    #[inline(always)]
    fn set(lua: Lua<'_>, tag: u8, payload: u64, atom: usize) -> Result<()> {
        if tag == VIEW { tables::view::set(lua, payload) } else { own_keys::set(lua, handle(tag, payload), atom) }
    }

    #[inline(always)]
    fn call_method(lua: Lua<'_>, tag: u8, payload: u64, atom: usize) -> Returns {
        methods::call(lua, handle(tag, payload), atom)
    }

    fn at_step(lua: Lua<'_>) {
        debug::catch_up(lua);
    }

    fn at_line(lua: Lua<'_>) {
        debug::at_line(lua);
    }

    fn closed(&self) {
        self.clear();
    }
}

#[inline(always)]
fn handle(tag: u8, payload: u64) -> Handle {
    Handle::decode(tag, payload).unwrap_or(Handle::Hole)
}

impl Lua<'_> {
    #[inline(always)]
    fn frame(self) -> Frame {
        self.store().calls.innermost.get()
    }

    #[inline]
    pub fn role(self) -> Role {
        self.frame().role
    }

    /// The agent whose callback is running.
    #[inline]
    pub fn running_agent(self) -> Option<Agent> {
        self.frame().agent
    }

    /// How many entries into the state are under way.
    pub fn entries(self) -> u32 {
        self.frame().depth
    }

    /// Lends the context of the running callback.
    #[inline(always)]
    pub fn with_agent<T>(self, borrow: impl FnOnce(&mut AgentContext<'_>) -> Result<T>) -> Result<T> {
        self.store().calls.agent.with(|cx| match cx {
            Some(cx) => borrow(cx),
            None => Err(Error::invalid("this works only inside a behaviour's function")),
        })
    }

    /// The same, but gives `None` outside a callback.
    #[inline(always)]
    pub fn try_agent<T>(self, borrow: impl FnOnce(&mut AgentContext<'_>) -> Option<T>) -> Option<T> {
        self.store().calls.agent.with(
            #[inline(always)]
            |cx| borrow(cx?),
        )
    }

    /// Lends the world of the running test or scene. Tables that the script changed in place are not yet in it: use
    /// `tables::suspend` if that matters.
    pub fn world<T>(self, borrow: impl FnOnce(&mut World) -> Result<T>) -> Result<T> {
        self.store().calls.world.with(|world| match world {
            Some(world) => borrow(world),
            None if self.role() == Role::Callback => {
                Err(Error::invalid("a behaviour cannot use the game's `world`; use the methods of `self`"))
            }
            None => Err(Error::invalid("there is no world outside a test, a scene's function or a behaviour")),
        })
    }

    /// Runs the debugger's own work on a stack and a budget of its own, so that the script is not charged for it.
    pub fn aside<T>(self, body: impl FnOnce(Lua<'_>) -> Result<T>) -> Result<T> {
        let limits = &self.store().limits;
        Stack::aside::<Store, _>(
            *self,
            &Bounds::of_callback(limits, limits.steps_per_callback).budget(self.store()),
            body,
        )
    }

    /// The same without any limit, for work that runs no script.
    #[inline(never)]
    pub fn unmetered<T>(self, body: impl FnOnce(Lua<'_>) -> Result<T>) -> Result<T> {
        Stack::aside::<Store, _>(*self, &Budget::UNLIMITED, body)
    }

    pub fn install_debug_hooks(self) {
        Stack::install_debug_hooks::<Store>(*self);
        self.store().calls.is_debugged.set(true);
        self.store().sketches.stop();
    }
}
