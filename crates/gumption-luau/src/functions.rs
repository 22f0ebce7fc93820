//! Loading and calling functions, and Rust functions that scripts can call.

use std::ffi::{CStr, CString, c_int, c_void};
use std::{mem, ptr};

use crate::{Bytecode, Context, Fault, Slot, Stack, ffi};

/// A function that scripts can call. It gives how many values on top of the stack it returns. Its `Err` is raised.
pub type Native<C> = for<'a> fn(<C as Context>::Lua<'a>) -> Result<i32, <C as Context>::Error>;

/// The same for this crate's own, which know no context.
pub(crate) type Guard = fn(Stack<'_>) -> Result<i32, Fault>;

/// Runs Rust code that Luau called, and raises its error.
///
/// # Safety
/// The caller must be a function that Luau called, in a state whose context is a `C`.
#[inline(always)]
pub(crate) unsafe fn serve<C: Context, T>(
    thread: ffi::Thread,
    body: impl FnOnce(Stack<'_>, C::Lua<'_>) -> Result<T, C::Error>,
) -> T {
    // SAFETY: Luau runs only inside a protected call.
    unsafe {
        let (stack, context) = Stack::with_context::<C>(thread);
        body(stack, context.wrap(stack)).unwrap_or_else(|error| stack.raise::<C>(error))
    }
}

unsafe extern "C-unwind" fn call_native<C: Context>(thread: ffi::Thread) -> c_int {
    // SAFETY: `push_closure` checked the context, and put a `Native` in the first upvalue, which scripts cannot reach.
    unsafe {
        let native = mem::transmute::<*mut c_void, Native<C>>(ffi::lua_tolightuserdata(thread, ffi::upvalue(1)));
        serve::<C, _>(thread, |stack, lua| native(lua).map(|results| stack.at_most_all(results)))
    }
}

unsafe extern "C-unwind" fn call_guard(thread: ffi::Thread) -> c_int {
    // SAFETY: as above, for `push_guard`.
    let (stack, guard) = unsafe {
        (Stack::of(thread), mem::transmute::<*mut c_void, Guard>(ffi::lua_tolightuserdata(thread, ffi::upvalue(1))))
    };
    stack.at_most_all(guard(stack).unwrap_or_else(|fault| (stack.0.raise)(stack, fault)))
}

impl Stack<'_> {
    /// # Safety
    /// `C` must be the type that the state was made with.
    #[cold]
    pub(crate) unsafe fn raise<C: Context>(self, error: C::Error) -> ! {
        // SAFETY: see above.
        self.push_string(&C::describe(unsafe { self.context::<C>() }.wrap(self), error));
        raw!(self.lua_error())
    }

    #[inline(always)]
    pub(crate) fn at_most_all(self, results: i32) -> c_int {
        if results > 0 { results.min(self.top()) } else { 0 }
    }

    /// Pushes the main function of a compiled file. `None` means that memory ran out.
    pub fn load(self, name: &str, bytecode: &Bytecode) -> Option<Slot> {
        let name = CString::new(format!("={name}")).ok()?;
        raw!(self.lua_rawcheckstack(ffi::MINSTACK));
        (raw!(self.luau_load(name.as_ptr(), bytecode.0.as_ptr().cast(), bytecode.0.len(), 0)) == 0).then(|| self.top())
    }

    #[inline(always)]
    fn arguments_above(self, function: Slot) -> c_int {
        let top = self.top();
        assert!((1..=top).contains(&function), "slot {function} is empty");
        top - function
    }

    /// Calls the function in a slot with everything above it, and leaves its first result in that slot.
    #[inline]
    pub fn call(self, function: Slot) -> Slot {
        raw!(self.lua_call(self.arguments_above(function), 1));
        function
    }

    /// The same, but leaves all its results, and gives their number.
    pub fn call_for_all(self, function: Slot) -> i32 {
        raw!(self.lua_call(self.arguments_above(function), ffi::MULTRET));
        self.top() - function + 1
    }

    /// Calls the function in a slot with everything above it, catching its error after passing it through the function
    /// in slot 1 if `handled`. Leaves whether it succeeded in that slot, and above it the results or the error.
    pub(crate) fn try_call(self, function: Slot, handled: bool) -> bool {
        let succeeded = raw!(self.lua_pcall(self.arguments_above(function), ffi::MULTRET, handled.into())) == 0;
        self.push_boolean(succeeded);
        raw!(self.lua_insert(function));
        succeeded
    }

    /// Replaces the top value by a function that can get it back with [`Stack::push_bound`].
    pub fn push_closure<C: Context>(self, name: &CStr, native: Native<C>) {
        self.expect_context::<C>();
        self.bind(name, call_native::<C>, native as *mut c_void);
    }

    pub(crate) fn push_guard(self, name: &CStr, guard: Guard) {
        self.bind(name, call_guard, guard as *mut c_void);
    }

    fn bind(self, name: &CStr, caller: ffi::Function, callee: *mut c_void) {
        self.filled(1);
        raw!(self.lua_pushlightuserdatatagged(callee, 0));
        raw!(self.lua_insert(-2));
        raw!(self.lua_pushcclosurek(caller, name.as_ptr(), 2, ptr::null()));
    }

    /// Pushes the value that the running native function was made with.
    #[inline]
    pub fn push_bound(self) -> Slot {
        raw!(self.lua_pushvalue(ffi::upvalue(2)));
        self.top()
    }

    /// Lets the function that the running one was made with answer the call, with what is now on the stack. Gives the
    /// number of its results.
    #[inline]
    pub fn forward(self) -> i32 {
        if let Some(original) = raw!(self.lua_tocfunction(ffi::upvalue(2))) {
            // One without upvalues can use this call's frame, which keeps the caller's line in its errors.
            if raw!(self.lua_getupvalue(ffi::upvalue(2), 1)).is_null() {
                // SAFETY: it runs in a native function's frame, with the arguments in place, as Luau would run it.
                return unsafe { original(self.thread()) };
            }
            self.pop(1);
        }
        self.push_bound();
        raw!(self.lua_insert(1));
        self.call_for_all(1)
    }
}
