//! Where functions stand and what they see, and breakpoints.

use std::ffi::{CStr, c_char, c_int};
use std::mem;

use crate::functions::serve;
use crate::{Context, Slot, Stack, ffi};

/// The name that a file was loaded under, and a line in it.
pub type Line = (String, u32);

/// One call on Luau's stack.
pub struct Activation {
    /// The function's name.
    pub name: Option<String>,
    /// The line that it has reached, unless it is native.
    pub line: Option<Line>,
}

unsafe extern "C-unwind" fn on_break<C: Context>(thread: ffi::Thread, _: *mut ffi::Debug) {
    // SAFETY: Luau calls it inside a protected call, with stack room made.
    unsafe {
        serve::<C, _>(thread, |_, lua| {
            C::at_line(lua);
            Ok(())
        })
    }
}

unsafe extern "C-unwind" fn on_interrupt<C: Context>(thread: ffi::Thread, collector: c_int) {
    if collector < 0 {
        // SAFETY: it stands in for `meter::interrupt`.
        let (stack, context) = unsafe { Stack::with_context::<C>(thread) };
        C::at_step(context.wrap(stack));
        stack.step();
    }
}

/// Copies a name that Luau has just given, or null.
fn owned(name: *const c_char) -> Option<String> {
    // SAFETY: all callers are in this file, and pass a string of a function that is still alive.
    (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) }.to_string_lossy().into_owned())
}

fn line_of(info: &ffi::Debug, line: c_int) -> Option<Line> {
    let line = u32::try_from(line).ok()?;
    Some((owned(info.source)?.strip_prefix('=')?.into(), line))
}

impl Stack<'_> {
    /// A level counts calls from the innermost, or if it is negative, slots from the top.
    fn info(self, level: c_int, what: &CStr) -> Option<ffi::Debug> {
        // SAFETY: the record is plain data.
        let mut info: ffi::Debug = unsafe { mem::zeroed() };
        (raw!(self.lua_getinfo(level, what.as_ptr(), &raw mut info)) != 0).then_some(info)
    }

    fn level(self, depth: i32) -> Option<c_int> {
        self.stack_depth().checked_sub(depth).filter(|level| *level >= 0)
    }

    /// How many calls are on the stack. The outermost is at depth 1.
    #[inline]
    pub fn stack_depth(self) -> i32 {
        raw!(self.lua_stackdepth())
    }

    /// The call at a depth.
    pub fn activation(self, depth: i32) -> Option<Activation> {
        let info = self.info(self.level(depth)?, c"nsl")?;
        Some(Activation { name: owned(info.name), line: line_of(&info, info.currentline) })
    }

    /// The lines that the running script functions have reached, innermost first.
    pub fn callers(self) -> impl Iterator<Item = Line> {
        (0..).map_while(move |level| self.info(level, c"sl")).filter_map(|info| line_of(&info, info.currentline))
    }

    /// The line on which a script function begins.
    pub fn definition(self, function: Slot) -> Option<Line> {
        let info = self.info(self.filled(function) - self.top() - 1, c"s")?;
        line_of(&info, info.linedefined)
    }

    /// Pushes the function of the call at a depth.
    pub fn push_function_at(self, depth: i32) -> Option<Slot> {
        raw!(self.lua_rawcheckstack(1));
        self.info(self.level(depth)?, c"f").map(|_| self.top())
    }

    /// Pushes the nth local of the call at a depth, counted from 1, and gives its name.
    pub fn push_local(self, depth: i32, nth: i32) -> Option<String> {
        owned(raw!(self.lua_getlocal(self.level(depth)?, nth)))
    }

    /// Pushes the nth value that a script function has captured, counted from 1, and gives its name.
    pub fn push_upvalue(self, function: Slot, nth: i32) -> Option<String> {
        let is_script = raw!(self.lua_isLfunction(self.filled(function))) != 0;
        is_script.then(|| owned(raw!(self.lua_getupvalue(function, nth))))?
    }

    /// Pushes `value[key]` as a script would read it.
    pub fn push_member(self, value: Slot, key: &str) -> Slot {
        self.filled(value);
        self.push_string(key);
        raw!(self.lua_gettable(value));
        self.top()
    }

    /// Has Luau call [`Context::at_step`] and [`Context::at_line`] from now on.
    pub fn install_debug_hooks<C: Context>(self) {
        self.expect_context::<C>();
        // SAFETY: the record belongs to the open state.
        let callbacks = unsafe { &mut *ffi::lua_callbacks(self.thread()) };
        callbacks.debugbreak = Some(on_break::<C>);
        callbacks.interrupt = Some(on_interrupt::<C>);
    }

    /// Marks or unmarks the first line from this one that has code, in a script function and those inside it.
    pub fn mark_line(self, function: Slot, line: u32, is_marked: bool) -> Option<u32> {
        let line = c_int::try_from(line).ok().filter(|_| raw!(self.lua_isLfunction(self.filled(function))) != 0)?;
        u32::try_from(raw!(self.lua_breakpoint(function, line, is_marked.into()))).ok()
    }
}
