//! Tables, by their slots. All of this ignores metamethods.

use std::ffi::c_int;

use mlua::ffi;

use super::{Item, Lua, Slot};
use gumption_core::base::error::Result;

impl Lua<'_> {
    /// Checks that there is a table in the slot, with `above` values over it.
    fn table(self, slot: Slot, above: i32) -> Slot {
        assert!(
            slot >= 1 && slot + above <= self.top() && self.item(slot) == Item::Table,
            "slot {slot} is not a table"
        );
        slot
    }

    pub fn new_table(self, items: usize, fields: usize) -> Slot {
        let [items, fields] = [items, fields].map(|count| count.min(1 << 24) as c_int);
        raw!(self.lua_createtable(items, fields));
        self.top()
    }

    /// Pushes a shallow, unfrozen copy.
    pub fn clone_table(self, table: Slot) -> Slot {
        raw!(self.lua_clonetable(self.table(table, 0)));
        self.top()
    }

    /// Replaces the key on top by its value.
    pub fn get(self, table: Slot) -> Slot {
        raw!(self.lua_rawget(self.table(table, 1)));
        self.top()
    }

    pub fn get_field(self, table: Slot, name: &str) -> Slot {
        self.push_string(name);
        self.get(table)
    }

    pub fn get_item(self, table: Slot, index: i32) -> Slot {
        raw!(self.lua_rawgeti_(self.table(table, 0), index));
        self.top()
    }

    /// Pops a key and the value above it into the table.
    pub fn set(self, table: Slot) {
        raw!(self.lua_rawset(self.table(table, 2)));
    }

    /// Pops a value into the table.
    pub fn set_field(self, table: Slot, name: &str) {
        self.table(table, 1);
        self.push_string(name);
        raw!(self.lua_insert(-2));
        self.set(table);
    }

    /// Pops a value into the table.
    pub fn set_item(self, table: Slot, index: i32) {
        raw!(self.lua_rawseti_(self.table(table, 1), index));
    }

    /// Visits the slots of each key and value, the list part first.
    pub fn for_each(self, table: Slot, mut visit: impl FnMut(Slot, Slot) -> Result<()>) -> Result<()> {
        let (top, mut cursor) = (self.top(), 0);
        self.charge_sweep(self.table(table, 0))?;
        loop {
            cursor = raw!(self.lua_rawiter(self.table(table, 0), cursor));
            if cursor < 0 {
                return Ok(());
            }
            visit(top + 1, top + 2)?;
            self.truncate(top);
        }
    }

    pub fn freeze(self, table: Slot) {
        raw!(self.lua_setreadonly(self.table(table, 0), 1));
    }

    pub fn is_frozen(self, table: Slot) -> bool {
        raw!(self.lua_getreadonly(self.table(table, 0))) != 0
    }

    /// Pushes the metatable, if there is one.
    pub fn metatable(self, slot: Slot) -> Option<Slot> {
        (raw!(self.lua_getmetatable(self.filled(slot))) != 0).then(|| self.top())
    }

    /// Pops a table and makes it the metatable of the value, or of the value's whole type.
    pub fn set_metatable(self, slot: Slot) {
        self.table(self.top(), 0);
        raw!(self.lua_setmetatable(self.filled(slot)));
    }
}
