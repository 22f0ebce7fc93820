//! Luau's stack in Gumption's terms: its values, errors and places.

use std::ffi::CStr;
use std::ops::Deref;

use gumption_core::base::diagnostic::Place;
use gumption_core::base::error::Result;
use gumption_core::base::value::Vector;
use gumption_luau::{Context, Item as Raw, Line, Slot, Stack};
use smallvec::SmallVec;

use crate::bind::handle::{Handle, VIEW};
use crate::store::Store;

/// How many values on top of the stack a native function returns.
pub(crate) type Returns = Result<i32>;

/// A function that scripts can call. Its `Err` is raised at the calling line.
pub(crate) type Native = fn(Lua<'_>) -> Returns;

/// A [`Stack`] with the store beside it. Any method that allocates or runs a script may raise a Lua error.
#[derive(Clone, Copy)]
pub(crate) struct Lua<'a> {
    stack: Stack<'a>,
    store: &'a Store,
}

impl<'a> Deref for Lua<'a> {
    type Target = Stack<'a>;

    #[inline(always)]
    fn deref(&self) -> &Stack<'a> {
        &self.stack
    }
}

/// What a slot holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Item {
    Nil,
    Boolean(bool),
    Number(f64),
    Vector(Vector),
    Handle(Handle),
    String,
    Table,
    /// A table in memory, with its userdata's payload.
    View(u64),
    Function,
    Other,
}

impl Item {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Nil => "nil",
            Self::Boolean(_) => "a boolean",
            Self::Number(_) => "a number",
            Self::Vector(_) => "a vector",
            Self::Handle(handle) => handle.noun(),
            Self::String => "a string",
            Self::Table | Self::View(_) => "a table",
            Self::Function => "a function",
            Self::Other => "an object",
        }
    }
}

impl<'a> Lua<'a> {
    #[inline(always)]
    pub(super) fn new(stack: Stack<'a>, store: &'a Store) -> Self {
        Self { stack, store }
    }

    #[inline(always)]
    pub fn store(self) -> &'a Store {
        self.store
    }

    /// What is in a slot; nil above the top.
    #[inline(always)]
    pub fn item(self, slot: Slot) -> Item {
        match self.stack.item(slot) {
            Raw::Nil => Item::Nil,
            Raw::Boolean(flag) => Item::Boolean(flag),
            Raw::Number(number) => Item::Number(number),
            Raw::Vector([x, y, z]) => Item::Vector(Vector { x, y, z }),
            Raw::Light(tag, bits) => Handle::decode(tag, bits as u64).map_or(Item::Other, Item::Handle),
            Raw::String => Item::String,
            Raw::Table => Item::Table,
            Raw::Function => Item::Function,
            Raw::Userdata(VIEW, payload) => Item::View(payload),
            Raw::Userdata(tag, bits) => Handle::decode(tag, bits).map_or(Item::Other, Item::Handle),
            Raw::Other => Item::Other,
        }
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

    #[inline]
    pub fn push_vector(self, Vector { x, y, z }: Vector) {
        self.stack.push_vector([x, y, z]);
    }

    pub fn push_native(self, native: Native) {
        self.push_nil();
        self.push_closure(c"?", native);
    }

    /// Replaces the top value by a function that can get it back with [`Stack::push_bound`].
    pub fn push_closure(self, name: &CStr, native: Native) {
        self.stack.push_closure::<Store>(name, native);
    }

    /// Counts work that Luau's own counting does not see.
    #[inline]
    pub fn charge(self, steps: usize) -> Result<()> {
        self.stack.charge(steps).map_err(|limit| self.store.explain(limit.into()))
    }

    /// Counts memory that Rust keeps for the state.
    pub fn retain(self, bytes: usize) -> Result<()> {
        self.stack.retain(bytes).map_err(|limit| self.store.explain(limit.into()))?;
        self.store.brains.note_retained(bytes);
        Ok(())
    }

    pub fn place(self, (name, line): Line) -> Option<Place> {
        self.store.files.place(&name, line)
    }

    /// The line that the innermost script function has reached.
    pub fn caller(self) -> Option<Place> {
        self.stack.callers().find_map(|line| self.place(line))
    }

    /// The line on which a script function begins.
    pub fn definition(self, function: Slot) -> Option<Place> {
        self.place(self.stack.definition(function)?)
    }
}
