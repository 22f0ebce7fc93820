//! Makes the tables that loaded code holds read-only, so that all state is in the world.

use std::collections::HashSet;

use crate::vm::{Item, Lua, Pinned, Role, Slot};
use gumption_core::base::error::Result;

/// Keeps the value for good. What it can reach is frozen once the outermost load has ended, since until then files may
/// still fill each other's tables.
pub(crate) fn later(lua: Lua<'_>, slot: Slot) -> Pinned {
    let pinned = lua.pin(slot);
    lua.store().unfrozen.borrow_mut().push(pinned);
    lua.store().has_unfrozen.set(true);
    pinned
}

/// Freezes every table that can be reached from what was kept: through keys, values, metatables and upvalues.
pub(crate) fn pending(lua: Lua<'_>) -> Result<()> {
    let (store, top) = (lua.store(), lua.top());
    if !store.has_unfrozen.replace(false) {
        return Ok(());
    }
    let running = lua.identity(lua.push_running_table());
    let mut queue = Queue { lua, list: lua.new_table(0, 0), length: 0, seen: HashSet::from([running]) };
    for root in store.unfrozen.take() {
        queue.add(lua.fetch(root));
        lua.truncate(queue.list);
    }
    while let Some(slot) = queue.take() {
        if lua.item(slot) == Item::Table {
            queue.freeze(slot)?;
        } else if !belongs_to_running_test(lua, slot) {
            (1..).map_while(|nth| lua.push_upvalue(slot, nth)).for_each(|_| queue.add(lua.top()));
        }
        lua.truncate(queue.list);
    }
    lua.truncate(top);
    Ok(())
}

/// A test may collect what its callbacks see in a table of its own.
fn belongs_to_running_test(lua: Lua<'_>, function: Slot) -> bool {
    lua.role() == Role::Test && lua.definition(function).is_some_and(|place| lua.store().tests.is_running(place.file()))
}

/// A list in Lua, so that a long chain of tables takes no stack.
struct Queue<'a> {
    lua: Lua<'a>,
    list: Slot,
    length: i32,
    seen: HashSet<usize>,
}

impl Queue<'_> {
    fn add(&mut self, slot: Slot) {
        if matches!(self.lua.item(slot), Item::Table | Item::Function) && self.seen.insert(self.lua.identity(slot)) {
            self.length += 1;
            self.lua.push_copy(slot);
            self.lua.set_item(self.list, self.length);
        }
    }

    fn take(&mut self) -> Option<Slot> {
        self.length -= 1;
        (self.length >= 0).then(|| self.lua.get_item(self.list, self.length + 1))
    }

    fn freeze(&mut self, table: Slot) -> Result<()> {
        let lua = self.lua;
        if !lua.is_frozen(table) {
            // `setmetatable` refuses weak tables, but a metatable could have been given its mode afterwards.
            if lua.item(lua.get_field(table, "__mode")) != Item::Nil {
                lua.push_nil();
                lua.set_field(table, "__mode");
            }
            lua.freeze(table);
        }
        if let Some(metatable) = lua.metatable(table) {
            self.add(metatable);
        }
        lua.for_each(table, |key, value| {
            self.add(key);
            self.add(value);
            Ok(())
        })
    }
}
