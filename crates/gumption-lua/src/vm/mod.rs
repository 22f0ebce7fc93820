//! The Luau state and every way into it. All of the script layer's `unsafe` is in this folder.
//!
//! Safety argument:
//! - The state is reached only through [`Core`], which is behind a re-entrant lock, and is closed only when no call is
//!   under way. There are no coroutines, so there is one Lua thread.
//! - A Luau error is a C++ exception. Every function that it can cross is declared `C-unwind`, which runs Rust's
//!   destructors, and no `catch_unwind` stands in its way. Whatever can raise runs below `lua_pcall` or `lua_cpcall`,
//!   which catch it: a [`Lua`] is handed to safe code only there.
//! - A Rust panic passes through Luau without repairing its call stack. [`Frame`] notices, and the state is not
//!   entered again.
//! - A pointer to a `World` or `AgentContext` is made from a `&mut` that outlives its frame, is hidden from nested frames, and
//!   is taken out while it is lent, so it is never aliased.
#![allow(unsafe_code)]

/// Calls a Luau function on the state.
macro_rules! raw {
    ($lua:ident.$function:ident($($argument:expr),*)) => {
        // SAFETY: a `Lua` has an open, locked state inside a protected call. Pushes grow the stack themselves, and
        // the methods that use this check each slot and type that Luau takes on trust.
        unsafe { ffi::$function($lua.state, $($argument),*) }
    };
}

mod calls;
mod effort;
mod frame;
mod hooks;
mod item;
mod layout;
mod meter;
mod native;
mod patrol;
mod stack;
mod tables;

use std::cell::{Cell, RefCell};
use std::ffi::{CString, c_char};
use std::ptr;
use std::sync::Arc;

use mlua::ffi;
use parking_lot::ReentrantMutex;

pub(crate) use self::frame::{CallContext, Role};
use self::frame::{Frame, Scope};
pub(crate) use self::item::Item;
use self::meter::Meter;
pub(crate) use self::native::{Native, Returns};
pub(crate) use self::stack::{Lua, Pinned, Slot};
use crate::store::Store;
use gumption_core::base::error::{Error, ErrorKind, Result};
use gumption_core::runtime::update::AgentContext;
use gumption_core::world::World;

// Handles are light userdata, which compare and hash by value.
const _: () = assert!(size_of::<usize>() == 8, "the `lua` feature needs a 64-bit target");

/// Owns a state, and closes it when dropped. Whatever the state itself holds must refer to it by [`VmHandle`] alone.
pub(crate) struct Vm {
    vm_handle: VmHandle,
}

/// A way into a state that does not keep it open.
#[derive(Clone)]
pub(crate) struct VmHandle(Arc<ReentrantMutex<Core>>);

struct Core {
    /// Null once closed.
    state: Cell<*mut ffi::lua_State>,
    meter: Meter,
    scope: Cell<Scope>,
    /// What the innermost frame may touch. Null if it has none, or while it is lent.
    cx: Cell<*mut AgentContext<'static>>,
    world: Cell<*mut World>,
    /// How many frames are open.
    depth: Cell<u32>,
    poisoned: Cell<bool>,
    abandoned: Cell<bool>,
    debugged: Cell<bool>,
    /// The table whose first item is the running agent; see `rewrite`.
    running: Cell<Pinned>,
    /// The last error raised from Rust, and the text that stands for it in Lua.
    raised: RefCell<Option<(String, Error)>>,
    store: Store,
}

// SAFETY: a Luau state has no tie to a thread, and `update` and `world` are null whenever the lock is free.
unsafe impl Send for Core {}

impl Vm {
    /// A state with Luau's own libraries, which `furnish` then prepares.
    pub fn new(store: Store, furnish: impl FnOnce(Lua<'_>) -> Result<()>) -> Result<Arc<Self>> {
        let core = Core {
            state: Cell::new(ptr::null_mut()),
            meter: Meter::new(),
            scope: Cell::new(Scope::OUTSIDE),
            cx: Cell::new(ptr::null_mut()),
            world: Cell::new(ptr::null_mut()),
            depth: Cell::new(0),
            poisoned: Cell::new(false),
            abandoned: Cell::new(false),
            debugged: Cell::new(false),
            running: Cell::new(Pinned::NIL),
            raised: RefCell::new(None),
            store,
        };
        let vm = Arc::new(Self { vm_handle: VmHandle(Arc::new(ReentrantMutex::new(core))) });
        let core = vm.vm_handle.0.lock();
        core.store.owner.replace(Some((Arc::downgrade(&vm), vm.vm_handle.clone())));
        core.open()?;
        core.protect(|lua| {
            lua.open_libraries();
            lua.start_patrol();
            core.running.set(lua.make_running_table());
            furnish(lua)
        })?;
        core.meter.set_memory_limit(core.store.limits.lua_memory);
        drop(core);
        Ok(vm)
    }

    pub fn vm_handle(&self) -> &VmHandle {
        &self.vm_handle
    }
}

impl Drop for Vm {
    fn drop(&mut self) {
        let core = self.vm_handle.0.lock();
        core.abandoned.set(true);
        if core.depth.get() == 0 {
            core.close();
        }
    }
}

impl VmHandle {
    /// Reads or changes what Rust keeps beside the state.
    pub fn store<T>(&self, read: impl FnOnce(&Store) -> T) -> T {
        read(&self.0.lock().store)
    }

    /// Runs `body` with a fresh budget. A Lua error inside it comes back as `Err`.
    pub fn enter<T>(&self, context: CallContext<'_, '_>, body: impl FnOnce(Lua<'_>) -> Result<T>) -> Result<T> {
        let core = self.0.lock();
        let frame = Frame::open(&core, context)?;
        let outcome = core.protect(body);
        frame.close(outcome)
    }
}

impl Core {
    fn open(&self) -> Result<()> {
        let this = ptr::from_ref(self).cast_mut().cast();
        // SAFETY: `self` is inside an `Arc` and closes the state before it goes, so the callbacks can rely on `this`.
        unsafe {
            let state = ffi::lua_newstate(meter::allocate, this);
            if state.is_null() {
                return Err(Error::new(ErrorKind::Limit, "there is no memory for a Lua state"));
            }
            ffi::lua_setthreaddata(state, this);
            let callbacks = &mut *ffi::lua_callbacks(state);
            callbacks.interrupt = Some(meter::interrupt);
            callbacks.onallocate = Some(meter::count_allocation);
            callbacks.useratom = Some(native::next_atom);
            self.state.set(state);
        }
        Ok(())
    }

    fn close(&self) {
        let state = self.state.replace(ptr::null_mut());
        if !state.is_null() {
            // SAFETY: no frame is open, and the pointer is gone for good.
            unsafe { ffi::lua_close(state) };
        }
        self.store.clear();
    }

    /// # Safety
    /// `state` must have been made by [`Core::open`], and the caller must hold its lock.
    #[inline]
    unsafe fn of<'a>(state: *mut ffi::lua_State) -> &'a Self {
        // SAFETY: `open` stored the pointer.
        unsafe { &*ffi::lua_getthreaddata(state).cast() }
    }
}

/// Bytecode, or the line and text of a syntax error. `disabled` names library functions that must not be inlined.
pub(crate) fn compile(text: &str, debuggable: bool, disabled: &[String]) -> Result<Bytecode, (u32, String)> {
    let names: Vec<CString> = disabled.iter().filter_map(|name| CString::new(name.as_str()).ok()).collect();
    let list: Vec<*const c_char> = names.iter().map(|name| name.as_ptr()).chain([ptr::null()]).collect();
    let mut options = ffi::lua_CompileOptions::default();
    (options.optimizationLevel, options.debugLevel) = if debuggable { (1, 2) } else { (2, 1) };
    options.disabledBuiltins = list.as_ptr();
    // SAFETY: the list ends with null and outlives the call.
    let bytes = unsafe { ffi::luau_compile(text.as_bytes(), options) };
    // A zero in place of the version is followed by ":line: message".
    let Some((0, error)) = bytes.split_first() else { return Ok(Bytecode(bytes)) };
    let error = String::from_utf8_lossy(error);
    let located = error.trim_start_matches(':').split_once(": ");
    let parsed = located.and_then(|(line, message)| Some((line.parse().ok()?, message.to_owned())));
    Err(parsed.unwrap_or_else(|| (1, error.into_owned())))
}

/// The compiler's output. Luau trusts bytecode, so it can be made in no other way.
pub(crate) struct Bytecode(Vec<u8>);
