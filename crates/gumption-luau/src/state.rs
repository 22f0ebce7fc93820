//! A Luau state, and the one way into it.

use std::any::TypeId;
use std::cell::{Cell, RefCell};
use std::ffi::c_int;
use std::ptr;
use std::sync::Arc;

use parking_lot::{ReentrantMutex, ReentrantMutexGuard};

use crate::meter::{self, Call, Heap};
use crate::order::{self, Order};
use crate::userdata::{self, Atoms};
use crate::{Budget, Context, Ending, Fault, Item, Limit, Stack, Usage, ffi, guards, portable};

/// A Luau state with its libraries, and a context beside it. Clones share them, and one thread uses them at a time.
pub struct State<C>(Arc<ReentrantMutex<Shared<C>>>);

/// A [`State`] that this thread holds. It may lock it again.
pub struct Locked<'a, C>(ReentrantMutexGuard<'a, Shared<C>>);

/// The core comes first, so that the pointer which Luau keeps leads to both.
#[repr(C)]
pub(crate) struct Shared<C> {
    core: Core,
    context: C,
}

type Task<'a> = &'a mut dyn FnMut(Stack<'_>);

pub(crate) struct Core {
    /// Null once closed.
    pub thread: Cell<ffi::Thread>,
    /// The innermost call, or null.
    pub call: Cell<*const Call<'static>>,
    /// How many more steps need only be counted.
    pub countdown: Cell<i64>,
    pub heap: Heap,
    pub order: RefCell<Order>,
    pub atoms: RefCell<Atoms>,
    /// Which of the registry's places are in use.
    pub pins: RefCell<Vec<bool>>,
    /// `None` in a plain state.
    pub context_type: Option<TypeId>,
    pub raise: fn(Stack<'_>, Fault) -> !,
    /// The registry's place of [`run_task`], and what that is to run next.
    runner: Cell<c_int>,
    task: Cell<*mut Task<'static>>,
    is_poisoned: Cell<bool>,
    is_abandoned: Cell<bool>,
}

// SAFETY: a Luau state has no tie to a thread, and `call` and `task` are not in use while the lock is free.
unsafe impl Send for Core {}

impl<C> Clone for State<C> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<C: Context> State<C> {
    /// A new state. It panics if the system has no memory for one.
    pub fn new(context: C) -> Self {
        Self::open(context, false)
    }

    /// Luau as it comes, for comparisons: it counts nothing, guards nothing and collects as it goes. It alone has
    /// coroutines, and so it takes no native functions, which know only the main thread.
    pub fn plain(context: C) -> Self {
        Self::open(context, true)
    }

    fn open(context: C, is_plain: bool) -> Self {
        unsafe extern "C-unwind" fn prepare(thread: ffi::Thread) -> c_int {
            // SAFETY: this is a protected call on the new state.
            let stack = unsafe { Stack::of(thread) };
            raw!(stack.lua_pushcclosurek(run_task, ptr::null(), 0, ptr::null()));
            stack.0.runner.set(raw!(stack.lua_ref(-1)));
            raw!(stack.luaL_openlibs());
            if stack.0.context_type.is_some() {
                raw!(stack.lua_gc(ffi::GCSTOP, 0));
                guards::install(stack);
                let globals = stack.push_globals();
                stack.push_nil();
                stack.set_field(globals, "coroutine");
            }
            0
        }
        portable::install();
        let core = Core {
            thread: Cell::default(),
            call: Cell::default(),
            countdown: Cell::new(0),
            heap: Heap::default(),
            order: RefCell::default(),
            atoms: RefCell::default(),
            pins: RefCell::default(),
            context_type: (!is_plain).then(TypeId::of::<C>),
            // SAFETY: it is called only with this state's stack.
            raise: |stack, fault| unsafe { stack.raise::<C>(stack.context::<C>().explain(fault)) },
            runner: Cell::new(0),
            task: Cell::default(),
            is_poisoned: Cell::new(false),
            is_abandoned: Cell::new(false),
        };
        let state = Self(Arc::new(ReentrantMutex::new(Shared { core, context })));
        let shared = state.0.lock();
        let this = ptr::from_ref::<Shared<C>>(&shared).cast_mut().cast();
        // SAFETY: the core stays where it is and closes the state before it goes, so the callbacks can rely on `this`.
        unsafe {
            let thread = ffi::lua_newstate(meter::allocate, this);
            assert!(!thread.is_null(), "there is no memory for Luau");
            shared.core.thread.set(thread);
            ffi::lua_setthreaddata(thread, this);
            if !is_plain {
                let callbacks = &mut *ffi::lua_callbacks(thread);
                callbacks.interrupt = Some(meter::interrupt);
                callbacks.onallocate = Some(meter::count_allocation);
                callbacks.onfree = Some(order::forget);
                callbacks.useratom = Some(userdata::atom_for);
            }
            assert!(ffi::lua_cpcall(thread, prepare, ptr::null_mut()) == 0, "there is no memory for Luau");
        }
        drop(shared);
        state
    }

    /// Waits until no other thread uses the state.
    #[inline]
    pub fn lock(&self) -> Locked<'_, C> {
        Locked(self.0.lock())
    }
}

impl<C: Context> Locked<'_, C> {
    /// What the state was made with.
    #[inline]
    pub fn context(&self) -> &C {
        &self.0.context
    }

    /// Runs `body` on an empty stack and a budget of its own, and then [`Context::finish`]. A Lua error comes back as
    /// `Err`. Calls may nest.
    #[inline(always)]
    pub fn call<T>(
        &self,
        budget: &Budget,
        body: impl FnOnce(C::Lua<'_>) -> Result<T, C::Error>,
    ) -> (Result<T, C::Error>, Usage) {
        let (core, context) = (&self.0.core, &self.0.context);
        let outcome = core.enter(context, budget, |stack| {
            let outcome = stack.protect(context, |lua| {
                let result = body(lua)?;
                stack.charge(0).map_err(|limit| context.explain(limit.into()))?;
                C::finish(lua, Ending::Returned).map(|()| result)
            });
            if outcome.is_err() {
                finish_failure(stack, context);
            }
            outcome
        });
        if core.is_abandoned.get() {
            self.close();
        }
        outcome
    }

    /// Frees Luau's side as soon as no call is under way. Later calls fail.
    #[cold]
    pub fn close(&self) {
        self.0.core.is_abandoned.set(true);
        if self.0.core.call.get().is_null() && self.0.core.close() {
            self.0.context.closed();
        }
    }
}

#[cold]
fn finish_failure<C: Context>(stack: Stack<'_>, context: &C) {
    if stack.charge(0).is_err() || stack.protect(context, |lua| C::finish(lua, Ending::Failed)).is_err() {
        let _ = stack.aside::<C, _>(&Budget::UNLIMITED, |lua| C::finish(lua, Ending::Stopped));
    }
}

/// Puts the outer call back, also when a panic passes.
struct Entry<'a> {
    core: &'a Core,
    outer: *const Call<'static>,
    outer_countdown: i64,
    outer_order: *const RefCell<Order>,
    is_finished: bool,
}

impl Drop for Entry<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.core.call.set(self.outer);
        self.core.countdown.set(self.outer_countdown);
        order::CURRENT.set(self.outer_order);
        if !self.is_finished {
            self.core.is_poisoned.set(true);
        }
    }
}

impl Core {
    /// Opens a budget. `body` may use its stack only for what cannot raise, such as [`Stack::protect`].
    #[inline(always)]
    fn enter<C: Context, T>(
        &self,
        context: &C,
        budget: &Budget,
        body: impl FnOnce(Stack<'_>) -> Result<T, C::Error>,
    ) -> (Result<T, C::Error>, Usage) {
        let (stack, outer) = (Stack(self), self.call.get());
        // Between calls the bottom of the stack always has room. A nested call starts wherever its caller stands.
        let floor = match outer.is_null() {
            _ if self.thread.get().is_null() || self.is_poisoned.get() => Err(Fault::Unusable),
            true => Ok(1),
            false if raw!(stack.lua_checkstack(ffi::MINSTACK)) == 0 => Err(Limit::Heap.into()),
            false => Ok(stack.stack_depth() + 1),
        };
        let call = match floor {
            Ok(floor) => Call::new(budget, floor, &self.heap),
            Err(fault) => return (Err(context.explain(fault)), Usage::default()),
        };
        let (outer_countdown, outer_order) = (self.countdown.get(), order::CURRENT.replace(&self.order));
        let mut entry = Entry { core: self, outer, outer_countdown, outer_order, is_finished: false };
        self.call.set(ptr::from_ref(&call).cast());
        stack.begin(&call);
        let outcome = body(stack);
        // SAFETY: the outer call is still under way.
        let usage = stack.end(&call, unsafe { outer.as_ref() });
        entry.is_finished = true;
        (outcome, usage)
    }

    /// Whether it was open.
    fn close(&self) -> bool {
        let thread = self.thread.replace(ptr::null_mut());
        if !thread.is_null() {
            // SAFETY: no call is under way, and the pointer is gone for good.
            unsafe {
                (*ffi::lua_callbacks(thread)).onfree = None;
                ffi::lua_close(thread);
            }
            drop((self.order.take(), self.atoms.take(), self.pins.take()));
        }
        !thread.is_null()
    }
}

impl Drop for Core {
    fn drop(&mut self) {
        self.close();
    }
}

unsafe extern "C-unwind" fn run_task(thread: ffi::Thread) -> c_int {
    // SAFETY: only `try_task` calls it, right after it has set the task, which outlives the call.
    unsafe {
        let stack = Stack::of(thread);
        (*stack.0.task.get())(stack);
    }
    0
}

impl<'a> Stack<'a> {
    /// # Safety
    /// Luau must have passed the thread to a callback. Outside a protected call nothing that raises may be used.
    #[inline(always)]
    pub(crate) unsafe fn of(thread: ffi::Thread) -> Self {
        // SAFETY: `State::new` stored the pointer.
        Self(unsafe { &*ffi::lua_getthreaddata(thread).cast() })
    }

    /// # Safety
    /// `C` must be the type that the state was made with.
    #[inline(always)]
    pub(crate) unsafe fn context<C>(self) -> &'a C {
        // SAFETY: the stored pointer is to the whole of `Shared`.
        unsafe { &(*ffi::lua_getthreaddata(self.thread()).cast::<Shared<C>>()).context }
    }

    /// The stack and the context that belong to a thread.
    ///
    /// # Safety
    /// As for [`Stack::of`] and [`Stack::context`].
    #[inline(always)]
    pub(crate) unsafe fn with_context<C>(thread: ffi::Thread) -> (Self, &'a C) {
        // SAFETY: see above.
        let shared = unsafe { &*ffi::lua_getthreaddata(thread).cast::<Shared<C>>() };
        (Self(&shared.core), &shared.context)
    }

    pub(crate) fn expect_context<C: Context>(self) {
        assert!(self.0.context_type == Some(TypeId::of::<C>()), "the state has another context");
    }

    /// Runs `body` on an empty stack and a budget of its own, so that the running call is not charged for it.
    pub fn aside<C: Context, T>(
        self,
        budget: &Budget,
        body: impl FnOnce(C::Lua<'_>) -> Result<T, C::Error>,
    ) -> Result<T, C::Error> {
        self.expect_context::<C>();
        // SAFETY: just checked.
        let context = unsafe { self.context::<C>() };
        self.0.enter(context, budget, |stack| stack.protect(context, body)).0
    }

    /// Runs `body` on an empty stack, and catches what it raises.
    #[inline(always)]
    fn protect<C: Context, T>(
        self,
        context: &C,
        body: impl FnOnce(C::Lua<'_>) -> Result<T, C::Error>,
    ) -> Result<T, C::Error> {
        let (mut body, mut outcome) = (Some(body), None);
        let raised = self.try_task(&mut |stack| outcome = body.take().map(|body| body(context.wrap(stack))));
        outcome.unwrap_or_else(|| Err(context.explain(raised.map_or(Fault::Unusable, Fault::Raised))))
    }

    /// Gives the text of what the task raised. The stack must have room for one value.
    #[inline(always)]
    pub(crate) fn try_task(self, mut task: Task<'_>) -> Option<String> {
        self.0.task.set((&raw mut task).cast());
        raw!(self.lua_rawgeti(ffi::REGISTRY, self.0.runner.get()));
        (raw!(self.lua_pcall(0, 0, 0)) != 0).then(|| self.pop_error())
    }

    #[cold]
    fn pop_error(self) -> String {
        let text = match self.item(self.top()) {
            Item::String => self.bytes(self.top(), |bytes| String::from_utf8_lossy(bytes).into_owned()),
            Item::Number(number) => Some(number.to_string()),
            other => Some(format!("{} was raised as an error; raise a string", other.noun())),
        };
        self.pop(1);
        text.unwrap_or_default()
    }
}
