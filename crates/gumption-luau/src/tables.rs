//! Tables, by their slots. All of this ignores metamethods.

use std::ffi::c_int;

use crate::{Slot, Stack, ffi};

impl Stack<'_> {
    #[inline(always)]
    fn table(self, slot: Slot) -> Slot {
        assert!(self.kind(slot) == ffi::TTABLE, "slot {slot} is not a table");
        slot
    }

    /// Pushes a table with room for this many items and other entries.
    #[inline]
    pub fn new_table(self, items: usize, fields: usize) -> Slot {
        let [items, fields] = [items, fields].map(|count| count.min(1 << 24) as c_int);
        raw!(self.lua_createtable(items, fields));
        self.top()
    }

    /// Pushes a shallow, unfrozen copy.
    pub fn clone_table(self, table: Slot) -> Slot {
        raw!(self.lua_clonetable(self.table(table)));
        self.note_copy(table, self.top())
    }

    pub(crate) fn note_copy(self, table: Slot, copy: Slot) -> Slot {
        self.0.order.borrow_mut().copy(self.identity(table), self.identity(copy));
        copy
    }

    /// Replaces the key on top by its value.
    #[inline]
    pub fn get(self, table: Slot) -> Slot {
        raw!(self.lua_rawget(self.table(table)));
        self.top()
    }

    /// Pushes a field.
    #[inline]
    pub fn get_field(self, table: Slot, name: &str) -> Slot {
        self.push_string(name);
        self.get(table)
    }

    /// Pushes an item.
    #[inline]
    pub fn get_item(self, table: Slot, index: i32) -> Slot {
        raw!(self.lua_rawgeti(self.table(table), index));
        self.top()
    }

    /// Pops a key and the value above it into the table.
    #[inline]
    pub fn set(self, table: Slot) {
        self.filled(table + 2);
        raw!(self.lua_rawset(self.table(table)));
    }

    /// Pops a value into the table.
    pub fn set_field(self, table: Slot, name: &str) {
        self.filled(self.table(table) + 1);
        self.push_string(name);
        raw!(self.lua_insert(-2));
        raw!(self.lua_rawset(table));
    }

    /// Pops a value into the table.
    #[inline]
    pub fn set_item(self, table: Slot, index: i32) {
        raw!(self.lua_rawseti(self.table(table), index));
    }

    /// Pushes the key and the value of the first entry from this cursor on, and gives the cursor after it. Cursors
    /// begin at 0, and the list part comes first.
    #[inline]
    pub fn next_entry(self, table: Slot, cursor: u32) -> Option<u32> {
        u32::try_from(raw!(self.lua_rawiter(self.table(table), c_int::try_from(cursor).ok()?))).ok()
    }

    /// Visits the slots of each key and value.
    pub fn for_each<E>(self, table: Slot, mut visit: impl FnMut(Slot, Slot) -> Result<(), E>) -> Result<(), E> {
        let (top, mut cursor) = (self.top(), 0);
        while let Some(next) = self.next_entry(table, cursor) {
            visit(top + 1, top + 2)?;
            self.truncate(top);
            cursor = next;
        }
        Ok(())
    }

    /// Makes the table read-only for good.
    pub fn freeze(self, table: Slot) {
        raw!(self.lua_setreadonly(self.table(table), 1));
        self.0.order.borrow_mut().freeze(self.identity(table));
    }

    /// Whether the table is read-only.
    #[inline]
    pub fn is_frozen(self, table: Slot) -> bool {
        raw!(self.lua_getreadonly(self.table(table))) != 0
    }

    /// Pushes the metatable, if there is one.
    #[inline]
    pub fn metatable(self, slot: Slot) -> Option<Slot> {
        (raw!(self.lua_getmetatable(crate::stack::positive(slot))) != 0).then(|| self.top())
    }

    /// Pops a table and makes it the metatable of the value, or of the value's whole type.
    pub fn set_metatable(self, slot: Slot) {
        self.table(self.top());
        raw!(self.lua_setmetatable(self.filled(slot)));
    }
}

/// The two things that a stand-in for a table needs metamethods for.
impl Stack<'_> {
    /// Replaces the key on top by `value[key]` as a script would read it.
    pub fn push_indexed(self, value: Slot) {
        self.filled(crate::stack::positive(value) + 1);
        raw!(self.lua_gettable(value));
    }

    /// As `==`, for slots that are in use.
    pub fn equal(self, a: Slot, b: Slot) -> bool {
        raw!(self.lua_equal(self.filled(a), self.filled(b))) != 0
    }
}
