//! Luau's stack, for safe code. Slots count from 1 within the running native function, and each use checks them.

use std::ffi::c_int;
use std::ptr;

use mlua::ffi;
use smallvec::SmallVec;

use super::layout::{Raw, Thread};
use super::{Core, Item};
use crate::bind::handle::Handle;
use crate::store::Store;
use gumption_core::base::error::Result;
use gumption_core::base::value::Vector;

/// A position on the stack, from 1. The arguments of a native function come first.
pub(crate) type Slot = i32;

/// A value that the state keeps until it is unpinned or closed.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pinned(c_int);

impl Pinned {
    pub const NIL: Self = Self(ffi::LUA_REFNIL);
}

/// The state, inside a protected call. Any method that allocates or runs a script may raise a Lua error.
#[derive(Clone, Copy)]
pub(crate) struct Lua<'a> {
    pub(super) state: *mut ffi::lua_State,
    pub(super) core: &'a Core,
}

impl<'a> Lua<'a> {
    /// # Safety
    /// The state must be the core's, open and locked. Outside a protected call nothing that raises may be used.
    #[inline(always)]
    pub(super) unsafe fn new(state: *mut ffi::lua_State, core: &'a Core) -> Self {
        Self { state, core }
    }

    #[inline(always)]
    pub fn store(self) -> &'a Store {
        &self.core.store
    }

    /// Reads the stack in place, which spares a call into Luau for each question.
    #[inline(always)]
    pub(super) fn with_slots<T>(self, read: impl FnOnce(&[Raw]) -> T + Send) -> T {
        // SAFETY: the state is open and locked, and a `Lua` is not `Send`, so `read` cannot use it.
        read(unsafe { Thread::of(self.state) }.slots())
    }

    /// The last slot in use, which at the start of a native function is the number of arguments.
    #[inline]
    pub fn top(self) -> Slot {
        self.with_slots(|slots| slots.len() as Slot)
    }

    /// Drops every slot above this one.
    pub fn truncate(self, top: Slot) {
        let top = top.clamp(0, self.top());
        raw!(self.lua_settop(top));
    }

    pub fn pop(self, count: i32) {
        self.truncate(self.top() - count);
    }

    /// Pops a value into a slot below it.
    pub fn replace(self, slot: Slot) {
        self.filled(slot + 1);
        raw!(self.lua_replace(self.filled(slot)));
    }

    /// Moves the top value to this slot and drops everything above.
    pub fn keep_top_at(self, slot: Slot) {
        if self.filled(slot) < self.top() {
            self.replace(slot);
            self.truncate(slot);
        }
    }

    #[inline]
    pub(super) fn filled(self, slot: Slot) -> Slot {
        assert!((1..=self.top()).contains(&slot), "slot {slot} is empty");
        slot
    }

    /// Lends what is in a slot; `None` above the top.
    #[inline(always)]
    pub(super) fn with_slot<T>(self, slot: Slot, read: impl FnOnce(&Raw) -> Option<T> + Send) -> Option<T> {
        self.with_slots(|slots| read(slots.get((slot as usize).wrapping_sub(1))?))
    }

    /// What is in a slot; nil above the top.
    #[inline(always)]
    pub fn item(self, slot: Slot) -> Item {
        self.with_slot(slot, |value| Some(value.item())).unwrap_or(Item::Nil)
    }

    /// Lends the bytes of a string.
    #[inline]
    pub fn bytes<T>(self, slot: Slot, read: impl FnOnce(&[u8]) -> T + Send) -> Option<T> {
        self.with_slot(slot, |value| value.bytes().map(read))
    }

    /// The length of a string or table, ignoring metamethods; else 0.
    #[inline]
    pub fn length(self, slot: Slot) -> usize {
        match self.item(slot) {
            Item::Table => raw!(self.lua_objlen(slot)),
            _ => self.bytes(slot, <[u8]>::len).unwrap_or(0),
        }
    }

    /// A copy of a string, or `None` if the slot holds anything else or the string is not UTF-8.
    pub fn string<T: for<'s> From<&'s str>>(self, slot: Slot) -> Option<T> {
        self.bytes(slot, |bytes| std::str::from_utf8(bytes).ok().map(T::from))?
    }

    /// A copy of a string that needs no allocation if it is short.
    #[inline]
    pub fn key(self, slot: Slot, room: &mut SmallVec<[u8; 32]>) -> Result<&str> {
        let is_string = self.bytes(slot, |bytes| room.extend_from_slice(bytes)).is_some();
        if room.spilled() {
            self.charge(room.len())?;
        }
        std::str::from_utf8(room).ok().filter(|_| is_string).ok_or_else(|| self.mismatch(slot, "a key", "a name"))
    }

    /// The number that stands for a string, unless there are too many to number.
    #[inline]
    pub fn atom(self, slot: Slot) -> Option<usize> {
        let mut atom = -1;
        if (1..=self.top()).contains(&slot) {
            raw!(self.lua_tostringatom(slot, &raw mut atom));
        }
        usize::try_from(atom).ok()
    }

    /// The value as `tostring` shows it.
    pub fn display(self, slot: Slot) -> String {
        if slot > self.top() {
            return "nil".into();
        }
        if let Some(name) = self.name_in_place_of_address(slot) {
            return name.into();
        }
        raw!(self.luaL_tolstring_(self.filled(slot), ptr::null_mut()));
        let text = self.bytes(self.top(), |bytes| String::from_utf8_lossy(bytes).into_owned());
        self.pop(1);
        text.unwrap_or_default()
    }

    /// What to show for a value that Luau would show by its address.
    pub fn name_in_place_of_address(self, slot: Slot) -> Option<&'static str> {
        match self.item(slot) {
            Item::Table if raw!(self.luaL_getmetafield_(slot, c"__tostring".as_ptr())) != 0 => {
                self.pop(1);
                None
            }
            Item::Table => Some("table"),
            Item::Function => Some("function"),
            Item::Other => Some("userdata"),
            _ => None,
        }
    }

    /// Tells tables and functions apart while they live. Never let it decide an order.
    pub fn identity(self, slot: Slot) -> usize {
        raw!(self.lua_topointer(self.filled(slot))).addr()
    }

    pub fn same(self, a: Slot, b: Slot) -> bool {
        raw!(self.lua_rawequal(self.filled(a), self.filled(b))) != 0
    }

    #[inline]
    pub fn push_nil(self) {
        raw!(self.lua_pushnil());
    }

    #[inline]
    pub fn push_boolean(self, flag: bool) {
        raw!(self.lua_pushboolean(flag.into()));
    }

    #[inline]
    pub fn push_number(self, number: f64) {
        raw!(self.lua_pushnumber(number));
    }

    #[inline]
    pub fn push_vector(self, Vector { x, y, z }: Vector) {
        raw!(self.lua_pushvector(x, y, z));
    }

    pub fn push_string(self, text: &str) {
        // Luau allocates nothing for a string that it has not yet collected, and that must make no difference.
        self.core.note_operand(text.len());
        raw!(self.lua_pushlstring_(text.as_ptr().cast(), text.len()));
    }

    #[inline]
    pub fn push_handle(self, handle: Handle) {
        let (tag, bits) = handle.encode();
        raw!(self.lua_pushlightuserdatatagged(ptr::without_provenance_mut(bits as usize), tag));
    }

    /// Pushes what a slot holds; nil for one above the top.
    pub fn push_copy(self, slot: Slot) {
        if slot > self.top() { self.push_nil() } else { raw!(self.lua_pushvalue(self.filled(slot))) }
    }

    pub fn push_globals(self) -> Slot {
        raw!(self.lua_pushvalue(ffi::LUA_GLOBALSINDEX));
        self.top()
    }

    /// Lets Luau resolve globals once, when a file loads. They must not change afterwards.
    pub fn trust_globals(self) {
        raw!(self.lua_setsafeenv(ffi::LUA_GLOBALSINDEX, 1));
    }

    pub fn pin(self, slot: Slot) -> Pinned {
        Pinned(raw!(self.lua_ref(self.filled(slot))))
    }

    /// The pin must not be used again.
    pub fn unpin(self, pinned: Pinned) {
        raw!(self.lua_unref(pinned.0));
    }

    #[inline]
    pub fn push_pinned(self, pinned: Pinned) {
        raw!(self.lua_rawgeti_(ffi::LUA_REGISTRYINDEX, pinned.0));
    }

    pub fn fetch(self, pinned: Pinned) -> Slot {
        self.push_pinned(pinned);
        self.top()
    }

    pub(super) fn collect_garbage(self) -> Result<()> {
        raw!(self.lua_gc(ffi::LUA_GCCOLLECT, 0));
        Ok(())
    }

    pub(super) fn open_libraries(self) {
        raw!(self.luaL_openlibs());
        self.truncate(0);
    }

    pub(super) fn make_running_table(self) -> Pinned {
        let table = self.new_table(2, 0);
        for index in [1, 2] {
            self.push_boolean(false);
            self.set_item(table, index);
        }
        self.pin(table)
    }

    /// Pushes the table whose first item is the running agent. It must never be frozen or shown to a script.
    pub fn push_running_table(self) -> Slot {
        self.fetch(self.core.running.get())
    }
}
