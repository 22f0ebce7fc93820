//! Rust functions and objects that scripts can use.

use std::any::Any;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::{mem, ptr};

use mlua::ffi;

use super::layout::Raw;
use super::{Core, Item, Lua, Slot};
use crate::bind::handle::Handle;
use crate::bind::proxy::{self, Proxy};
use gumption_core::base::error::{Error, Result};

/// How many values on top of the stack a native function returns.
pub(crate) type Returns = Result<i32>;

/// A function that scripts can call. Its `Err` is raised at the calling line.
pub(crate) type Native = fn(Lua<'_>) -> Returns;

const OBJECT_TAG: c_int = 1;
const PROXY_TAG: c_int = 2;

type Object = Box<dyn Any + Send>;
type DirectAccess = unsafe extern "C-unwind" fn(*mut ffi::lua_State, *mut c_void, c_int, *mut u16, c_int);

unsafe extern "C-unwind" {
    // Experimental in Luau and not bound by mlua, whose version is therefore pinned.
    fn lua_registeruserdatadirectaccess(
        state: *mut ffi::lua_State,
        tag: c_int,
        get: Option<DirectAccess>,
        set: Option<DirectAccess>,
        method: *const c_void,
    ) -> c_int;
}

/// Numbers each name that code uses as a field, so that Rust can look it up without comparing text.
pub(super) unsafe extern "C-unwind" fn next_atom(state: *mut ffi::lua_State, _: *const c_char, _: usize) -> i16 {
    // SAFETY: Luau calls it under the lock.
    let atoms = &unsafe { Core::of(state) }.store.atoms;
    let atom = atoms.get();
    atoms.set(atom.saturating_add(1));
    if atom == i16::MAX { -1 } else { atom }
}

/// Runs Rust code that Luau called, and raises its error.
///
/// # Safety
/// The caller must be a function that Luau called.
#[inline(always)]
unsafe fn serve<T>(state: *mut ffi::lua_State, body: impl FnOnce(Lua<'_>) -> Result<T>) -> T {
    // SAFETY: Luau runs only inside a protected call.
    let lua = unsafe { Lua::new(state, Core::of(state)) };
    body(lua).unwrap_or_else(|error| lua.raise(error))
}

unsafe extern "C-unwind" fn call_native(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: `push_closure` put a `Native` in the first upvalue, which scripts cannot reach.
    unsafe {
        let native = mem::transmute::<*mut c_void, Native>(ffi::lua_tolightuserdata(state, ffi::lua_upvalueindex(1)));
        serve(state, native).clamp(0, ffi::lua_gettop(state))
    }
}

unsafe extern "C-unwind" fn get_directly(
    state: *mut ffi::lua_State,
    data: *mut c_void,
    atom: c_int,
    _: *mut u16,
    _: c_int,
) {
    // SAFETY: Luau calls it with a proxy's data, and takes the top of the stack, which is not empty, as the result.
    unsafe { serve(state, |lua| proxy::get(lua, *data.cast(), atom as usize)) }
}

unsafe extern "C-unwind" fn set_directly(
    state: *mut ffi::lua_State,
    data: *mut c_void,
    atom: c_int,
    _: *mut u16,
    _: c_int,
) {
    // SAFETY: Luau calls it with a proxy's data, and with the proxy, the key and the value on the stack.
    unsafe {
        let number = Lua::new(state, Core::of(state)).with_slot(3, Raw::number);
        serve(state, |lua| proxy::set(lua, *data.cast(), atom as usize, number));
    }
}

unsafe extern "C" fn drop_object(_: *mut ffi::lua_State, object: *mut c_void) {
    // SAFETY: only `push_object` uses this tag.
    drop(unsafe { object.cast::<Object>().read_unaligned() });
}

impl Lua<'_> {
    /// Raises the error in Lua as text, and keeps it whole for the frame that catches it.
    #[cold]
    pub(super) fn raise(self, error: Error) -> ! {
        let error = error.at(self.caller().as_ref());
        let text = error.diagnostics().iter().map(ToString::to_string).collect::<Vec<_>>().join("\n");
        self.push_string(&text);
        self.core.raised.replace(Some((text, error)));
        // SAFETY: a `Lua` is inside a protected call.
        unsafe { ffi::lua_error(self.state) }
    }

    pub fn push_native(self, native: Native) {
        self.push_nil();
        self.push_closure(c"?", native);
    }

    /// Replaces the top value by a function that can get it back with [`Lua::push_bound`].
    pub fn push_closure(self, name: &CStr, native: Native) {
        self.filled(1);
        // SAFETY: the two upvalues are on the stack, and Luau copies the name.
        unsafe {
            ffi::lua_pushlightuserdata(self.state, native as *mut c_void);
            ffi::lua_insert(self.state, -2);
            ffi::lua_pushcclosurek(self.state, call_native, name.as_ptr(), 2, None);
        }
    }

    /// Pushes the value that the running native function was made with.
    pub fn push_bound(self) -> Slot {
        // SAFETY: an upvalue that does not exist reads as nil.
        unsafe { ffi::lua_pushvalue(self.state, ffi::lua_upvalueindex(2)) };
        self.top()
    }

    /// Lets the library function that the running one was made with answer the call. It must have no upvalues.
    pub fn forward(self) -> Returns {
        // SAFETY: it runs in a native function's frame, with the arguments in place, as Luau would have run it.
        Ok(unsafe {
            ffi::lua_tocfunction(self.state, ffi::lua_upvalueindex(2)).map_or(0, |original| original(self.state))
        })
    }

    /// Calls the function in a slot with everything above it, catching its error after passing it through the function
    /// in slot 1 if `handled`. Leaves whether it succeeded in that slot, and above it the results or the error.
    pub fn try_call(self, function: Slot, handled: bool) -> bool {
        let arguments = self.top() - self.filled(function);
        // SAFETY: the function, its arguments and slot 1 are in use.
        unsafe {
            let succeeded = ffi::lua_pcall(self.state, arguments, ffi::LUA_MULTRET, handled.into()) == ffi::LUA_OK;
            ffi::lua_pushboolean(self.state, succeeded.into());
            ffi::lua_insert(self.state, function);
            succeeded
        }
    }

    /// Pushes a Rust value that scripts can only hold and pass on. `size` counts towards their memory.
    pub fn push_object(self, value: impl Any + Send, size: usize) {
        let object: Object = Box::new(value);
        // SAFETY: the block is large enough, and is filled before the collector can run.
        unsafe {
            ffi::lua_setuserdatadtor(self.state, OBJECT_TAG, Some(drop_object));
            let block = ffi::lua_newuserdatatagged(self.state, size.max(size_of::<Object>()), OBJECT_TAG);
            block.cast::<Object>().write_unaligned(object);
        }
    }

    /// A clone of what [`Lua::push_object`] was given, if the slot holds one of this type.
    pub fn object<T: Any + Clone>(self, slot: Slot) -> Option<T> {
        if self.item(slot) != Item::Other {
            return None;
        }
        // SAFETY: the slot is in use, and only `push_object` uses this tag. The copy of the box is not dropped.
        let object = unsafe {
            let block = ptr::NonNull::new(ffi::lua_touserdatatagged(self.state, slot, OBJECT_TAG))?;
            block.cast::<mem::ManuallyDrop<Object>>().read_unaligned()
        };
        object.downcast_ref().cloned()
    }

    /// The name in `value:name(...)`, inside `__namecall`.
    pub fn method_name(self) -> smallvec::SmallVec<[u8; 24]> {
        // SAFETY: the name is null or a string that the running function holds.
        unsafe {
            let name = ffi::lua_namecallatom(self.state, ptr::null_mut());
            if name.is_null() { &[] } else { CStr::from_ptr(name).to_bytes() }.into()
        }
    }

    /// Pops the metatable of all proxies. Call it once, before any file loads.
    pub fn define_proxies(self) {
        assert!(self.item(self.top()) == Item::Table);
        // SAFETY: a table is on top, and the callbacks fit the signatures in `lua.h`.
        unsafe {
            ffi::lua_setuserdatametatable(self.state, PROXY_TAG);
            lua_registeruserdatadirectaccess(
                self.state,
                PROXY_TAG,
                Some(get_directly),
                Some(set_directly),
                ptr::null(),
            );
        }
    }

    pub fn new_proxy(self, proxy: Proxy) -> Slot {
        // SAFETY: the block has room for it.
        unsafe { *ffi::lua_newuserdatataggedwithmetatable(self.state, size_of::<Proxy>(), PROXY_TAG).cast() = proxy };
        self.top()
    }

    pub fn proxy(self, slot: Slot) -> Option<Proxy> {
        // SAFETY: the slot is in use, and only `new_proxy` uses this tag.
        unsafe { ffi::lua_touserdatatagged(self.state, self.filled(slot), PROXY_TAG).cast::<Proxy>().as_ref().copied() }
    }

    /// Sets what `typeof` calls handles of this kind. Call it once for each.
    pub fn name_handles(self, like: Handle, name: &CStr) {
        // SAFETY: handles' tags are within Luau's range, and it copies the name.
        unsafe { ffi::lua_setlightuserdataname(self.state, like.encode().0, name.as_ptr()) };
    }
}
