//! Luau's stack, for safe code.

use std::ffi::c_int;
use std::{ptr, slice};

use crate::ffi;
use crate::state::Core;

/// A position on the stack, from 1. The arguments of a native function come first. A slot above the top reads as nil;
/// any other misuse of one panics.
pub type Slot = i32;

/// A value that the state keeps until it is unpinned or closed. The default is nil.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pinned(c_int);

/// What a slot holds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Item {
    Nil,
    Boolean(bool),
    Number(f64),
    Vector([f32; 3]),
    /// The tag and the bits from [`Stack::push_light`].
    Light(u8, usize),
    /// The tag and the payload from [`Stack::new_userdata`].
    Userdata(u8, u64),
    String,
    Table,
    Function,
    Other,
}

impl Item {
    /// What to call it in a message.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Nil => "nil",
            Self::Boolean(_) => "a boolean",
            Self::Number(_) => "a number",
            Self::Vector(_) => "a vector",
            Self::String => "a string",
            Self::Table => "a table",
            Self::Function => "a function",
            Self::Light(..) | Self::Userdata(..) | Self::Other => "an object",
        }
    }
}

/// The state, inside a protected call. Any method that allocates or runs a script may raise a Lua error.
#[derive(Clone, Copy)]
pub struct Stack<'a>(pub(crate) &'a Core);

/// Luau would take a slot below 1 for one that counts from the top, or for the registry.
#[inline(always)]
pub(crate) fn positive(slot: Slot) -> Slot {
    assert!(slot > 0, "slots count from 1");
    slot
}

impl Stack<'_> {
    #[inline(always)]
    pub(crate) fn thread(self) -> ffi::Thread {
        self.0.thread.get()
    }

    /// The last slot in use, which at the start of a native function is the number of arguments.
    #[inline]
    pub fn top(self) -> Slot {
        raw!(self.lua_gettop())
    }

    /// Drops every slot above this one, or fills up to it with nil.
    #[inline]
    pub fn truncate(self, top: Slot) {
        raw!(self.lua_settop(top.max(0)));
    }

    /// Drops this many values.
    #[inline]
    pub fn pop(self, count: i32) {
        self.truncate(self.top() - count);
    }

    /// Pops a value into a slot below it.
    #[inline]
    pub fn replace(self, slot: Slot) {
        self.filled(positive(slot) + 1);
        raw!(self.lua_replace(slot));
    }

    /// Moves the top value to this slot and drops everything above.
    #[inline]
    pub fn keep_top_at(self, slot: Slot) {
        if positive(slot) < self.top() {
            raw!(self.lua_replace(slot));
            self.truncate(slot);
        }
    }

    #[inline]
    pub(crate) fn filled(self, slot: Slot) -> Slot {
        assert!((1..=self.top()).contains(&slot), "slot {slot} is empty");
        slot
    }

    #[inline(always)]
    pub(crate) fn kind(self, slot: Slot) -> c_int {
        if slot > 0 { raw!(self.lua_type(slot)) } else { 0 }
    }

    /// What is in a slot.
    #[inline(always)]
    pub fn item(self, slot: Slot) -> Item {
        match self.kind(slot) {
            ..=0 => Item::Nil,
            ffi::TBOOLEAN => Item::Boolean(raw!(self.lua_toboolean(slot)) != 0),
            ffi::TNUMBER => Item::Number(raw!(self.lua_tonumberx(slot, ptr::null_mut()))),
            // SAFETY: the slot holds a vector.
            ffi::TVECTOR => Item::Vector(unsafe { *ffi::lua_tovector(self.thread(), slot) }),
            ffi::TLIGHTUSERDATA => {
                Item::Light(raw!(self.lua_lightuserdatatag(slot)) as u8, raw!(self.lua_tolightuserdata(slot)).addr())
            }
            ffi::TUSERDATA => {
                let tag = raw!(self.lua_userdatatag(slot)) as u8;
                self.payload(slot, tag).map_or(Item::Other, |payload| Item::Userdata(tag, payload))
            }
            ffi::TSTRING => Item::String,
            ffi::TTABLE => Item::Table,
            ffi::TFUNCTION => Item::Function,
            _ => Item::Other,
        }
    }

    /// The number in a slot. A string is not taken for one.
    #[inline(always)]
    pub fn number_at(self, slot: Slot) -> Option<f64> {
        (self.kind(slot) == ffi::TNUMBER).then(|| raw!(self.lua_tonumberx(slot, ptr::null_mut())))
    }

    /// Lends the bytes of a string.
    #[inline]
    pub fn bytes<T>(self, slot: Slot, read: impl FnOnce(&[u8]) -> T + Send) -> Option<T> {
        let mut length = 0;
        let start = raw!(self.lua_tolstringatom(positive(slot), &raw mut length, ptr::null_mut()));
        // SAFETY: the slot keeps the string alive. A `Stack` is not `Send`, so `read` cannot use one to drop it.
        (!start.is_null()).then(|| read(unsafe { slice::from_raw_parts(start.cast(), length) }))
    }

    /// A copy of a string, or `None` if the slot holds anything else or the string is not UTF-8.
    pub fn string<T: for<'s> From<&'s str>>(self, slot: Slot) -> Option<T> {
        self.bytes(slot, |bytes| std::str::from_utf8(bytes).ok().map(T::from))?
    }

    /// The length of a string or table, ignoring metamethods; else 0.
    #[inline]
    pub fn length(self, slot: Slot) -> usize {
        if matches!(self.kind(slot), ffi::TSTRING | ffi::TTABLE) { raw!(self.lua_objlen(slot)) as usize } else { 0 }
    }

    /// The value as `tostring` shows it.
    pub fn display(self, slot: Slot) -> String {
        if let Some(name) = self.name_in_place_of_address(slot).or((slot > self.top()).then_some("nil")) {
            return name.into();
        }
        raw!(self.luaL_tolstring(positive(slot), ptr::null_mut()));
        let text = self.bytes(self.top(), |bytes| String::from_utf8_lossy(bytes).into_owned());
        self.pop(1);
        text.unwrap_or_default()
    }

    /// What to show for a value that Luau would show by its address.
    pub(crate) fn name_in_place_of_address(self, slot: Slot) -> Option<&'static str> {
        let name = match self.item(slot) {
            Item::Table => "table",
            Item::Function => "function",
            Item::Light(..) | Item::Userdata(..) | Item::Other => "userdata",
            _ => return None,
        };
        if raw!(self.luaL_getmetafield(slot, c"__tostring".as_ptr())) == 0 {
            return Some(name);
        }
        self.pop(1);
        None
    }

    /// Tells tables, functions and userdata apart while they live. Never let it decide an order.
    #[inline]
    pub fn identity(self, slot: Slot) -> usize {
        raw!(self.lua_topointer(positive(slot))).addr()
    }

    /// As `rawequal`, for slots that are in use.
    #[inline]
    pub fn same(self, a: Slot, b: Slot) -> bool {
        raw!(self.lua_rawequal(positive(a), positive(b))) != 0
    }

    /// Pushes nil.
    #[inline]
    pub fn push_nil(self) {
        raw!(self.lua_pushnil());
    }

    /// Pushes a boolean.
    #[inline]
    pub fn push_boolean(self, flag: bool) {
        raw!(self.lua_pushboolean(flag.into()));
    }

    /// Pushes a number.
    #[inline]
    pub fn push_number(self, number: f64) {
        raw!(self.lua_pushnumber(number));
    }

    /// Pushes a vector.
    #[inline]
    pub fn push_vector(self, [x, y, z]: [f32; 3]) {
        raw!(self.lua_pushvector(x, y, z));
    }

    /// Pushes a string.
    #[inline]
    pub fn push_string(self, text: &str) {
        raw!(self.lua_pushlstring(text.as_ptr().cast(), text.len()));
    }

    /// Pushes what a slot holds.
    #[inline]
    pub fn push_copy(self, slot: Slot) {
        raw!(self.lua_pushvalue(positive(slot)));
    }

    /// Pushes the table of globals.
    pub fn push_globals(self) -> Slot {
        raw!(self.lua_pushvalue(ffi::GLOBALS));
        self.top()
    }

    /// Lets Luau resolve globals once, when a file loads. They must not change afterwards.
    pub fn trust_globals(self) {
        raw!(self.lua_setsafeenv(ffi::GLOBALS, 1));
    }

    /// Keeps the value in a slot.
    pub fn pin(self, slot: Slot) -> Pinned {
        let place = raw!(self.lua_ref(positive(slot)));
        let mut pins = self.0.pins.borrow_mut();
        let length = pins.len().max(place as usize + 1);
        pins.resize(length, false);
        pins[place as usize] = true;
        Pinned(place)
    }

    /// The pin must not be used again, or it gives some other value.
    pub fn unpin(self, pinned: Pinned) {
        if self.0.pins.borrow_mut().get_mut(pinned.0 as usize).is_some_and(std::mem::take) {
            raw!(self.lua_unref(pinned.0));
        }
    }

    /// Pushes a value that was kept.
    #[inline]
    pub fn push_pinned(self, pinned: Pinned) {
        raw!(self.lua_rawgeti(ffi::REGISTRY, pinned.0));
    }

    /// The same, and gives its slot.
    #[inline]
    pub fn fetch(self, pinned: Pinned) -> Slot {
        self.push_pinned(pinned);
        self.top()
    }
}
