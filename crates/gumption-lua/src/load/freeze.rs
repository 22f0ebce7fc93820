//! Makes the tables that loaded code holds read-only, so that all state is in the world, and names them on the way.

use std::collections::VecDeque;

use gumption_core::base::error::Result;
use gumption_core::base::value::{Text, is_name};
use rustc_hash::FxHashSet;

use super::names;
use super::rewrite::is_helper;
use crate::vm::{Item, Lua, Pinned, Role, Slot};

/// Keeps the value. What it can reach is frozen once the outermost load has ended, since until then files may still
/// fill each other's tables.
pub(crate) fn later(lua: Lua<'_>, slot: Slot) -> Pinned {
    let file = lua.store().modules.innermost().unwrap_or_default();
    lua.store().unfrozen.borrow_mut().push((lua.pin(slot), format!("{file}:return")));
    lua.store().has_unfrozen.set(true);
    let pinned = lua.pin(slot);
    lua.store().brains.note_pinned(pinned);
    pinned
}

/// Freezes every table that can be reached from what was kept: through keys, values, metatables and upvalues.
pub(crate) fn pending(lua: Lua<'_>) -> Result<()> {
    if lua.store().has_unfrozen.replace(false) {
        let (roots, mut search) = (lua.store().unfrozen.take(), Search::new(lua, true));
        for (root, name) in roots {
            search.from(lua.fetch(root), name)?;
            lua.unpin(root);
        }
        search.end()?;
    }
    Ok(())
}

/// The same in the middle of a test, unless that is loading a file.
pub(crate) fn in_test(lua: Lua<'_>) -> Result<()> {
    if lua.store().modules.innermost().is_none() { pending(lua) } else { Ok(()) }
}

/// Names a metatable before its file has ended, by the locals that lead to it, and keeps it.
pub(super) fn name_class(lua: Lua<'_>, metatable: Slot) -> Result<()> {
    if !lua.store().classes.borrow_mut().insert(lua.identity(metatable)) {
        return Ok(());
    }
    let mut search = Search::new(lua, false);
    for (root, name) in lua.store().unfrozen.borrow().clone() {
        search.from(lua.fetch(root), name)?;
    }
    for depth in 1..=lua.stack_depth() {
        let Some((file, _)) = lua.activation(depth).and_then(|call| call.line) else { continue };
        for local in (1..).map_while(|nth| lua.push_local(depth, nth)) {
            if !is_helper(&local) {
                search.from(lua.top(), format!("{file}:{local}"))?;
            }
            lua.truncate(search.list);
        }
        if let Some(function) = lua.push_function_at(depth) {
            search.from(function, String::new())?;
        }
    }
    lua.push_copy(metatable);
    search.from(lua.top(), format!("{}:metatable", lua.store().modules.innermost().unwrap_or_default()))?;
    search.end()?;
    later(lua, metatable);
    Ok(())
}

/// Breadth first, with its queue in Lua, so that a long chain of tables takes no stack.
struct Search<'a> {
    lua: Lua<'a>,
    list: Slot,
    added: i32,
    /// The name of each value in the list that has yet to be visited.
    waiting: VecDeque<Text>,
    seen: FxHashSet<usize>,
    freezes: bool,
    /// What only a running test's functions hold. It may collect there what its callbacks see, so that is only named.
    of_test: Vec<Pinned>,
}

impl<'a> Search<'a> {
    fn new(lua: Lua<'a>, freezes: bool) -> Self {
        let list = lua.new_table(0, 0);
        Self { lua, list, added: 0, waiting: VecDeque::new(), seen: FxHashSet::default(), freezes, of_test: Vec::new() }
    }

    /// Pops a value, and visits all that it reaches.
    fn from(&mut self, root: Slot, name: String) -> Result<()> {
        let lua = self.lua;
        self.add(root, true, || name);
        lua.truncate(self.list);
        while let Some(name) = self.waiting.pop_front() {
            let slot = lua.get_item(self.list, self.added - self.waiting.len() as i32);
            if lua.item(slot) == Item::Table {
                self.visit_table(slot, &name)?
            } else {
                self.visit_function(slot)
            }
            lua.truncate(self.list);
        }
        Ok(())
    }

    fn end(mut self) -> Result<()> {
        self.freezes = false;
        for function in std::mem::take(&mut self.of_test) {
            self.visit_function(self.lua.fetch(function));
            self.lua.unpin(function);
            self.lua.push_nil();
            self.from(self.lua.top(), String::new())?;
        }
        self.lua.truncate(self.list - 1);
        Ok(())
    }

    /// `is_word` says that the name is worth keeping beside an earlier one.
    fn add(&mut self, slot: Slot, is_word: bool, name: impl FnOnce() -> String) {
        let (lua, item) = (self.lua, self.lua.item(slot));
        if !matches!(item, Item::Table | Item::Function) {
            return;
        }
        let is_done = item == Item::Table && names::look_up(lua, slot).is_some_and(|known| known.is_frozen);
        let is_new = !is_done && self.seen.insert(lua.identity(slot));
        let name = (item == Item::Table && (is_new || is_word))
            .then(|| names::give(lua, slot, name(), is_done || (is_new && self.freezes)));
        if is_new {
            self.added += 1;
            self.waiting.push_back(name.unwrap_or_default());
            lua.push_copy(slot);
            lua.set_item(self.list, self.added);
        }
    }

    fn visit_function(&mut self, function: Slot) {
        let lua = self.lua;
        let Some(place) = lua.definition(function) else { return };
        if self.freezes && lua.role() == Role::Test && lua.store().tests.is_running(place.file()) {
            return self.of_test.push(lua.pin(function));
        }
        for name in (1..).map_while(|nth| lua.push_upvalue(function, nth)).filter(|name| !is_helper(name)) {
            self.add(lua.top(), true, || format!("{}:{name}", place.file()));
        }
    }

    fn visit_table(&mut self, table: Slot, name: &str) -> Result<()> {
        let lua = self.lua;
        if self.freezes && !lua.is_frozen(table) {
            // `setmetatable` refuses weak tables, but a metatable could have been given its mode afterwards.
            if lua.item(lua.get_field(table, "__mode")) != Item::Nil {
                lua.push_nil();
                lua.set_field(table, "__mode");
            }
            lua.freeze(table);
        }
        if let Some(metatable) = lua.metatable(table) {
            self.add(metatable, false, || format!("{name}:metatable"));
        }
        lua.for_each(table, |key, value| {
            self.add(key, false, || format!("{name}:key"));
            self.add(value, lua.item(key) == Item::String, || match (lua.string::<String>(key), lua.item(key)) {
                (Some(field), _) if is_name(&field) => format!("{name}.{field}"),
                (_, Item::Table | Item::Function) => format!("{name}[]"),
                _ => format!("{name}[{}]", lua.display(key)),
            });
            Ok(())
        })
    }
}
