//! Functions: loading and calling them, what they have captured, and where they stand.

use std::ffi::{CStr, CString, c_int};
use std::mem;

use mlua::ffi;

use super::{Bytecode, Lua, Slot};
use gumption_core::base::diagnostic::Place;

impl Lua<'_> {
    /// Pushes the main function of a compiled file. `None` means that memory ran out.
    pub fn load(self, name: &str, bytecode: &Bytecode) -> Option<Slot> {
        let name = CString::new(format!("={name}")).ok()?;
        raw!(self.lua_rawcheckstack(ffi::LUA_MINSTACK));
        (raw!(self.luau_load(name.as_ptr(), bytecode.0.as_ptr().cast(), bytecode.0.len(), 0)) == 0).then(|| self.top())
    }

    /// Calls the function in a slot with everything above it, and leaves its first result in that slot.
    pub fn call(self, function: Slot) -> Slot {
        let arguments = self.top() - self.filled(function);
        raw!(self.lua_call(arguments, 1));
        function
    }

    /// The same, but leaves all its results, and gives their number.
    pub fn call_for_all(self, function: Slot) -> i32 {
        let arguments = self.top() - self.filled(function);
        raw!(self.lua_call(arguments, ffi::LUA_MULTRET));
        self.top() - function + 1
    }

    /// Pushes the nth value that a script function has captured, if there is one.
    pub fn captured(self, function: Slot, nth: i32) -> Option<Slot> {
        let is_script = raw!(self.lua_isLfunction(self.filled(function))) != 0;
        (is_script && !raw!(self.lua_getupvalue(function, nth)).is_null()).then(|| self.top())
    }

    /// Pushes the first upvalue of a library function.
    pub fn push_upvalue_of(self, function: Slot) {
        assert!(!raw!(self.lua_getupvalue(self.filled(function), 1)).is_null());
    }

    /// Pops a value into the first upvalue of a library function.
    pub fn rebind(self, function: Slot) {
        self.filled(function + 1);
        raw!(self.lua_setupvalue(self.filled(function), 1));
    }

    /// The line that the innermost script function has reached.
    pub fn caller(self) -> Option<Place> {
        (0..raw!(self.lua_stackdepth())).find_map(|level| self.locate(level, |info| info.currentline))
    }

    /// The line on which a script function begins.
    pub fn definition(self, function: Slot) -> Option<Place> {
        self.locate(self.filled(function) - self.top() - 1, |info| info.linedefined)
    }

    pub(super) fn locate(self, level: c_int, line: impl Fn(&ffi::lua_Debug) -> c_int) -> Option<Place> {
        // SAFETY: the record is plain data.
        let mut info: ffi::lua_Debug = unsafe { mem::zeroed() };
        if raw!(self.lua_getinfo(level, c"sl".as_ptr(), &raw mut info)) == 0 {
            return None;
        }
        // SAFETY: "s" filled in the name, which lives as long as the function.
        let name = unsafe { CStr::from_ptr(info.source) }.to_str().ok()?.strip_prefix('=')?;
        self.store().files.place(name, u32::try_from(line(&info)).ok()?)
    }
}
