//! The raw calls that a debugger needs. A state without one runs none of this.

use std::ffi::{CStr, c_char, c_int};
use std::mem;

use mlua::ffi;

use super::{Core, Lua, Slot, meter};
use crate::debug;
use gumption_core::base::diagnostic::Place;
use gumption_core::base::error::Result;

/// One call on Luau's stack.
pub(crate) struct Activation {
    pub name: Option<String>,
    /// The line that it has reached, unless it is native.
    pub place: Option<Place>,
}

unsafe extern "C-unwind" fn on_break(state: *mut ffi::lua_State, _: *mut ffi::lua_Debug) {
    // SAFETY: Luau calls it inside a protected call, with stack room made.
    debug::at_line(unsafe { Lua::new(state, Core::of(state)) });
}

unsafe extern "C-unwind" fn on_interrupt(state: *mut ffi::lua_State, collector: c_int) {
    // SAFETY: it stands in for `meter::interrupt`, and leaves the collector's calls alone as that does.
    unsafe {
        if collector < 0 {
            debug::catch_up(Lua::new(state, Core::of(state)));
        }
        meter::interrupt(state, collector);
    }
}

/// # Safety
/// The pointer must be null or point to a C string.
unsafe fn owned(name: *const c_char) -> Option<String> {
    // SAFETY: see above.
    (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) }.to_string_lossy().into_owned())
}

impl Core {
    /// Tells the debugger that a frame is about to open.
    #[cold]
    pub(super) fn tell_debugger(&self) {
        // SAFETY: the state is open and has room, and the debugger does whatever can raise in `Lua::aside`.
        debug::before_entry(unsafe { Lua::new(self.state.get(), self) });
    }
}

impl Lua<'_> {
    pub fn install_debug_hooks(self) {
        // SAFETY: the record belongs to the open state.
        let callbacks = unsafe { &mut *ffi::lua_callbacks(self.state) };
        callbacks.debugbreak = Some(on_break);
        callbacks.interrupt = Some(on_interrupt);
        self.core.debugged.set(true);
        self.store().sketches.stop();
    }

    /// Runs the debugger's own work on a stack and a budget of its own, so that the script is not charged for it.
    pub fn aside<T>(self, body: impl FnOnce(Lua<'_>) -> Result<T>) -> Result<T> {
        // SAFETY: this makes room for the protected call and its error, and does not raise.
        if unsafe { ffi::lua_checkstack(self.state, ffi::LUA_MINSTACK) } == 0 {
            return Err(self.core.meter.complaint());
        }
        let limits = &self.store().limits;
        let interrupted = self.core.meter.swap(self.core.meter.fresh(limits, true, self.stack_depth()));
        let outcome = self.core.protect(body);
        self.core.meter.swap(interrupted);
        outcome
    }

    /// Marks or unmarks the first line from this one that has code, in a script function and those inside it.
    pub fn mark_line(self, function: Slot, line: u32, is_marked: bool) -> Option<u32> {
        let (function, line) = (self.filled(function), c_int::try_from(line).ok()?);
        // SAFETY: the slot is in use, and is checked to hold a script function.
        let marked = unsafe {
            (ffi::lua_isLfunction(self.state, function) != 0)
                .then(|| ffi::lua_breakpoint(self.state, function, line, is_marked.into()))?
        };
        u32::try_from(marked).ok()
    }

    /// How many calls are on the stack. The outermost is at depth 1.
    pub fn stack_depth(self) -> i32 {
        // SAFETY: the state is open.
        unsafe { ffi::lua_stackdepth(self.state) }
    }

    /// How many entries into the state are under way.
    pub fn entries(self) -> u32 {
        self.core.depth.get()
    }

    /// The depth of the stack when the innermost entry began.
    pub fn floor(self) -> i32 {
        self.core.meter.floor()
    }

    pub fn activation(self, depth: i32) -> Option<Activation> {
        let level = Some(self.stack_depth() - depth).filter(|level| *level >= 0)?;
        // SAFETY: the record is plain data. Luau checks the level, and "n" fills in a name or null.
        let name = unsafe {
            let mut info: ffi::lua_Debug = mem::zeroed();
            (ffi::lua_getinfo(self.state, level, c"n".as_ptr(), &raw mut info) != 0).then(|| owned(info.name))?
        };
        Some(Activation { name, place: self.locate(level, |info| info.currentline) })
    }

    /// Pushes the nth local of a call, counted from 1, and gives its name.
    pub fn push_local(self, depth: i32, nth: i32) -> Option<String> {
        // SAFETY: room is made first, and Luau checks the level and the number.
        unsafe {
            ffi::lua_rawcheckstack(self.state, 1);
            owned(ffi::lua_getlocal(self.state, self.stack_depth() - depth, nth))
        }
    }

    /// Pushes the nth upvalue of a call's script function, counted from 1, and gives its name.
    pub fn push_upvalue(self, depth: i32, nth: i32) -> Option<String> {
        let (top, level) = (self.top(), Some(self.stack_depth() - depth).filter(|level| *level >= 0)?);
        // SAFETY: room is made first. "f" pushes the function, and the upvalues of native ones stay hidden.
        let name = unsafe {
            let mut info: ffi::lua_Debug = mem::zeroed();
            ffi::lua_rawcheckstack(self.state, 2);
            let is_script = ffi::lua_getinfo(self.state, level, c"f".as_ptr(), &raw mut info) != 0
                && ffi::lua_isLfunction(self.state, -1) != 0;
            if is_script { owned(ffi::lua_getupvalue(self.state, -1, nth)) } else { None }
        };
        if name.is_some() {
            self.keep_top_at(top + 1)
        } else {
            self.truncate(top)
        }
        name
    }

    /// Pushes `value[key]` as a script would read it.
    pub fn push_member(self, value: Slot, key: &str) -> Slot {
        let value = self.filled(value);
        self.push_string(key);
        // SAFETY: the slot is in use and the key is on top.
        unsafe { ffi::lua_gettable(self.state, value) };
        self.top()
    }
}
