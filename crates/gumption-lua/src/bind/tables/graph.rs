//! The tables of memory that the calls under way have opened, as the objects that Lua takes them for.
//!
//! Memory is a tree of values, and Lua's tables have identity. So a table that a script reads is opened: it becomes an
//! object that knows the places where it is. Writes go to the object, and `commit` carries them back to the places.

use gumption_core::base::error::{Error, Result};
use gumption_core::base::value::{Table, TableMarks, Value};
use gumption_core::runtime::state::TableRoot;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::children::Children;
use super::memory::Reach;

pub(crate) type Id = u32;

/// What a script puts in memory.
pub(crate) enum Stored {
    Value(Value),
    Object(Id),
}

pub(super) struct Object {
    /// Its entries for open children may be out of date until the commit.
    pub table: Table,
    pub children: Children,
    /// Once for each entry that holds it. It may be in places that are not open too, if its table has an alias number.
    pub parents: SmallVec<[Id; 2]>,
    pub roots: SmallVec<[TableRoot; 1]>,
    /// How many calls were under way when it was opened. It is closed with the innermost of them.
    pub level: u32,
    /// It or something in it differs from what its places hold. Then that is so for its parents too.
    pub is_changed: bool,
    /// The running call has been found to be allowed to write it.
    pub is_writable: bool,
    /// It has been put in a place, or its items have shifted, since the last commit.
    pub is_moved: bool,
    pub is_config: bool,
    /// Something other than a script has replaced the key that held it.
    pub is_replaced: bool,
    pub is_building: bool,
    /// The commit that last changed its table.
    pub built_in: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Held {
    pub id: Id,
    /// The key waits for the object's table, and holds a stand-in or an old copy meanwhile.
    pub is_pending: bool,
}

#[derive(Default)]
pub(super) struct Graph {
    pub objects: Vec<Object>,
    free: Vec<Id>,
    /// The objects of nested calls, the innermost call's last.
    nested: Vec<Id>,
    pub roots: FxHashMap<TableRoot, Held>,
    /// By the address of their table.
    configs: FxHashMap<usize, Id>,
    pub aliased: FxHashMap<u64, Id>,
    pub changed: Vec<Id>,
    pub moved: Vec<Id>,
    pub pending: Vec<TableRoot>,
    /// Counts the starts and the ends of commits.
    pub commit: u64,
    /// How many calls are under way.
    pub level: u32,
    pub empty: Table,
    /// A test or a scene has objects open while the world runs.
    pub is_suspended: bool,
}

impl std::ops::Index<Id> for Graph {
    type Output = Object;

    #[inline]
    fn index(&self, id: Id) -> &Object {
        &self.objects[id as usize]
    }
}

impl std::ops::IndexMut<Id> for Graph {
    #[inline]
    fn index_mut(&mut self, id: Id) -> &mut Object {
        &mut self.objects[id as usize]
    }
}

impl Object {
    pub fn place_count(&self) -> usize {
        self.parents.len() + self.roots.len()
    }
}

pub(super) fn contains_itself() -> Error {
    Error::invalid("a table in memory cannot contain itself; keep a name or an index in place of the link back")
}

/// Opening.
impl Graph {
    #[inline]
    pub fn add(&mut self, table: Table) -> Id {
        let object = Object {
            table,
            children: Children::default(),
            parents: SmallVec::new(),
            roots: SmallVec::new(),
            level: self.level,
            is_changed: false,
            is_writable: false,
            is_moved: false,
            is_config: false,
            is_replaced: false,
            is_building: false,
            built_in: u64::MAX,
        };
        let id = self.free.pop().unwrap_or(self.objects.len() as Id);
        match self.objects.get_mut(id as usize) {
            Some(freed) => *freed = object,
            None => self.objects.push(object),
        }
        if self.level > 1 {
            self.nested.push(id);
        }
        id
    }

    #[inline]
    fn open(&mut self, table: Table) -> Id {
        let Some(number) = table.alias() else { return self.add(table) };
        self.aliased.get(&number).copied().unwrap_or_else(|| {
            let id = self.add(table);
            self.aliased.insert(number, id);
            id
        })
    }

    /// Whether a place that has just been found to hold the object has an older copy.
    #[inline]
    pub fn is_newer(&self, id: Id) -> bool {
        self[id].is_changed || self[id].built_in == self.commit
    }

    /// The object that is open at this key, unless something other than a script has replaced it.
    #[inline]
    pub fn at_root(&mut self, memory: &Reach<'_, '_>, root: TableRoot) -> Option<Id> {
        let Held { id, is_pending } = *self.roots.get(&root)?;
        let own = &self[id].table;
        let is_it = |held: &Table| held.is_clone_of(own) || (own.alias().is_some() && held.alias() == own.alias());
        if is_pending || memory.table(root).is_some_and(is_it) {
            return Some(id);
        }
        self.clear_root(root);
        self[id].is_replaced = true;
        None
    }

    /// The key must not be open.
    #[inline]
    pub fn open_root(&mut self, memory: &mut Reach<'_, '_>, root: TableRoot) -> Id {
        self.index_aliases(memory);
        let id = self.open(memory.table(root).unwrap_or(&self.empty).clone());
        self.hold(root, id, self.is_newer(id));
        id
    }

    /// The index has to be made while every table is in its place.
    #[inline]
    pub fn index_aliases(&self, memory: &mut Reach<'_, '_>) {
        if self.pending.is_empty() && memory.state().needs_alias_index() {
            memory.whole(|state| state.ensure_alias_index());
        }
    }

    pub fn open_config(&mut self, table: &Table) -> Id {
        self.configs.get(&table.address()).copied().unwrap_or_else(|| {
            let id = self.add(table.clone());
            self[id].is_config = true;
            self.configs.insert(table.address(), id);
            id
        })
    }

    /// The object for the table under this key, if there is one.
    pub fn open_child(&mut self, memory: &mut Reach<'_, '_>, parent: Id, key: &Value) -> Option<Id> {
        if let Some(open) = self[parent].children.get(key) {
            return Some(open);
        }
        let child = self.open(self[parent].table.lookup(key)?.as_table()?.clone());
        self[child].is_config = self[parent].is_config;
        self[child].parents.push(parent);
        self[parent].children.insert(key, child);
        if self.is_newer(child) {
            self.touch(memory, parent);
        }
        Some(child)
    }

    #[inline]
    fn hold(&mut self, root: TableRoot, id: Id, is_pending: bool) {
        self[id].roots.push(root);
        self.roots.insert(root, Held { id, is_pending });
        if is_pending {
            self.pending.push(root);
        }
    }
}

/// Writing.
impl Graph {
    /// Shows the object and all that hold it, each once, until `visit` says to stop.
    #[inline]
    fn for_ancestors(&mut self, id: Id, mut visit: impl FnMut(&mut Self, Id) -> bool) {
        let (mut waiting, mut seen): (SmallVec<[Id; 4]>, _) = (smallvec![id], FxHashSet::default());
        while let Some(id) = waiting.pop().filter(|id| visit(self, *id)) {
            match self[id].parents[..] {
                // One way up cannot meet itself, since `link` refuses a circle and an alias number takes the other arm.
                [only] if seen.is_empty() && self[id].table.alias().is_none() => waiting.push(only),
                ref parents => waiting.extend(parents.iter().copied().filter(|parent| seen.insert(*parent))),
            }
        }
    }

    /// Refuses a write that the running code may not make, or that would be lost.
    pub fn expect_writable(&mut self, memory: &Reach<'_, '_>, id: Id) -> Result<()> {
        if let Reach::Agent(cx) = memory {
            cx.may_change("write memory")?;
        }
        if self[id].is_config {
            return Err(Error::invalid("`config` is read-only; change a copy from `table.clone`"));
        }
        let (mut is_own, mut is_foreign, mut is_replaced) = (false, false, false);
        self.for_ancestors(id, |graph, id| {
            for root in graph[id].roots.clone() {
                let is_held = graph.at_root(memory, root).is_some();
                *if memory.owns(root) { &mut is_own } else { &mut is_foreign } |= is_held;
            }
            is_replaced |= graph[id].is_replaced;
            !is_own
        });
        match (is_own, is_foreign, is_replaced) {
            (false, true, _) => Err(Error::invalid("cannot write a table of another agent; send it a message")),
            (false, _, true) => Err(Error::invalid("memory no longer holds this table; read its key again")),
            _ => Ok(()),
        }
    }

    #[inline]
    fn begin_write(&mut self, memory: &mut Reach<'_, '_>, id: Id) -> Result<()> {
        if !self[id].is_writable {
            self.expect_writable(memory, id)?;
            if self[id].table.marks().is_frozen {
                return Err(Error::invalid("attempt to modify a readonly table"));
            }
            self.touch(memory, id);
            self[id].is_writable = true;
        }
        Ok(())
    }

    /// Notes that the object is about to change.
    pub fn touch(&mut self, memory: &mut Reach<'_, '_>, id: Id) {
        let mut waiting: SmallVec<[Id; 4]> = smallvec![id];
        while let Some(id) = waiting.pop() {
            if std::mem::replace(&mut self[id].is_changed, true) {
                continue;
            }
            self.changed.push(id);
            waiting.extend_from_slice(&self[id].parents);
            for root in self[id].roots.clone() {
                if self.at_root(memory, root).is_some()
                    && !self.roots.insert(root, Held { id, is_pending: true }).is_some_and(|old| old.is_pending)
                {
                    self.pending.push(root);
                    // With the key's copy out of the way, the object's can change in place.
                    memory.table_mut(root).into_iter().for_each(|held| *held = self.empty.clone());
                }
            }
        }
    }

    /// Checks that the value can go into the object, and gives what its entry is to hold.
    #[inline]
    fn admit(
        &mut self,
        memory: &mut Reach<'_, '_>,
        id: Id,
        key: &Value,
        stored: Stored,
    ) -> Result<(Value, Option<Id>)> {
        self.begin_write(memory, id)?;
        let (value, child) = match stored {
            Stored::Value(value) => (value, None),
            Stored::Object(child) => {
                (self.refuse_circle(id, child).map(|()| self[child].table.clone())?.into(), Some(child))
            }
        };
        let table = &self[id].table;
        let depth = value.as_table().map_or(0, |inner| inner.nesting().depth() + 1);
        let size = table.size().saturating_add(value.size()).saturating_add(key.size() + Table::ENTRY_SIZE);
        memory.limits().admit_extent(depth, size).or_else(|_| {
            let replaced = table.lookup(key).map_or(0, |old| old.size() + key.size() + Table::ENTRY_SIZE);
            memory.limits().admit_extent(depth, if value == Value::Nil { 0 } else { size - replaced })
        })?;
        Ok((value, child))
    }

    fn refuse_circle(&mut self, parent: Id, child: Id) -> Result<()> {
        fn holds(table: &Table, number: u64) -> bool {
            let mut inner = table.entries().filter_map(|(_, value)| value.as_table());
            table.nesting().has_aliased() && (table.alias() == Some(number) || inner.any(|table| holds(table, number)))
        }
        let mut is_circle = parent == child;
        if !self[child].children.is_empty() || self[child].table.nesting().has_aliased() {
            self.for_ancestors(parent, |graph, id| {
                // What is open in the child may have left it since, which the way up shows for certain.
                let is_unopened = |number| !graph[child].is_changed && holds(&graph[child].table, number);
                is_circle = id == child || graph[id].table.alias().is_some_and(is_unopened);
                !is_circle
            });
        }
        if is_circle { Err(contains_itself()) } else { Ok(()) }
    }

    fn link(&mut self, memory: &mut Reach<'_, '_>, parent: Id, key: &Value, child: Id) {
        self[parent].children.insert(key, child);
        self[child].parents.push(parent);
        self.note_move(memory, child);
    }

    pub fn mark_moved(&mut self, id: Id) {
        if !std::mem::replace(&mut self[id].is_moved, true) {
            self.moved.push(id);
        }
    }

    /// Gives the items from this index on other positions. The alias index must learn of those.
    fn shift(&mut self, id: Id, index: usize, by: i32) {
        let Object { table, children, .. } = &mut self[id];
        children.shift(index..table.length(), by);
        if index + usize::from(by < 0) < table.length() && table.has_aliased_items() {
            self.mark_moved(id);
        }
    }

    fn note_move(&mut self, memory: &mut Reach<'_, '_>, id: Id) {
        self[id].is_replaced = false;
        self.mark_moved(id);
        // Each of its places will need its number.
        if self[id].place_count() > 1 && self[id].table.alias().is_none() {
            self.touch(memory, id);
        }
    }

    pub fn unlink(&mut self, parent: Id, key: &Value) {
        if let Some(child) = self[parent].children.remove(key) {
            self.forget_parent(child, parent);
        }
    }

    pub fn unlink_all(&mut self, parent: Id) {
        std::mem::take(&mut self[parent].children).ids().for_each(|child| self.forget_parent(child, parent));
    }

    fn forget_parent(&mut self, child: Id, parent: Id) {
        if let Some(at) = self[child].parents.iter().rposition(|other| *other == parent) {
            self[child].parents.swap_remove(at);
        }
    }

    /// `key` must be one.
    #[inline]
    pub fn set(&mut self, memory: &mut Reach<'_, '_>, id: Id, key: &Value, stored: Stored) -> Result<()> {
        let (value, child) = self.admit(memory, id, key, stored)?;
        if let Value::Table(_) = self[id].table.set(key, value) {
            self.unlink(id, key);
        }
        child.inspect(|child| self.link(memory, id, key, *child));
        Ok(())
    }

    /// Puts an item before the one at this index, counted from 0.
    pub fn insert(&mut self, memory: &mut Reach<'_, '_>, id: Id, index: usize, stored: Stored) -> Result<()> {
        let (item, child) = self.admit(memory, id, &Value::Nil, stored)?;
        self.shift(id, index, 1);
        self[id].table.insert_item(index, item);
        child.inspect(|child| self.link(memory, id, &((index + 1) as f64).into(), *child));
        Ok(())
    }

    pub fn remove(&mut self, memory: &mut Reach<'_, '_>, id: Id, index: usize) -> Result<()> {
        self.begin_write(memory, id)?;
        self.unlink(id, &((index + 1) as f64).into());
        self.shift(id, index, -1);
        self[id].table.remove_item(index);
        Ok(())
    }

    pub fn clear(&mut self, memory: &mut Reach<'_, '_>, id: Id) -> Result<()> {
        self.begin_write(memory, id)?;
        let mut empty = Table::new();
        empty.set_marks(self[id].table.marks().clone());
        self.replace(memory, id, empty, Vec::new())
    }

    pub fn mark(&mut self, memory: &mut Reach<'_, '_>, id: Id, change: impl FnOnce(&mut TableMarks)) -> Result<()> {
        self.begin_write(memory, id)?;
        let mut marks = self[id].table.marks().clone();
        change(&mut marks);
        self[id].table.set_marks(marks);
        self[id].is_writable = false;
        Ok(())
    }

    /// Gives the object other entries, of which `children` are objects.
    pub fn replace(
        &mut self,
        memory: &mut Reach<'_, '_>,
        id: Id,
        mut table: Table,
        children: Vec<(Value, Id)>,
    ) -> Result<()> {
        memory.limits().admit_extent(table.nesting().depth(), table.size())?;
        children.iter().try_for_each(|(_, child)| self.refuse_circle(id, *child))?;
        self.touch(memory, id);
        self.unlink_all(id);
        table.set_identity(self[id].table.alias().map(gumption_core::base::value::Identity::Aliased));
        self[id].table = table;
        children.iter().for_each(|(key, child)| self.link(memory, id, key, *child));
        Ok(())
    }

    pub fn set_root(&mut self, memory: &mut Reach<'_, '_>, root: TableRoot, id: Id) {
        self.index_aliases(memory);
        self.hold(root, id, true);
        self.note_move(memory, id);
    }

    /// The key has been given another table.
    pub fn clear_root(&mut self, root: TableRoot) {
        if let Some(Held { id, .. }) = self.roots.remove(&root) {
            self[id].roots.retain(|other| *other != root);
        }
    }
}

/// Closing. All must have been committed.
impl Graph {
    /// Takes every object for one that memory no longer holds.
    pub fn disconnect(&mut self) {
        self.roots.clear();
        self.aliased.clear();
        for object in &mut self.objects {
            object.is_replaced |= !std::mem::take(&mut object.roots).is_empty();
        }
    }

    #[inline]
    pub fn close_all(&mut self) {
        /// Clearing a map takes time by its capacity, so one that a long call has grown is not kept.
        fn clear<K, V>(map: &mut FxHashMap<K, V>) {
            if map.capacity() > 64 { *map = FxHashMap::default() } else { map.clear() }
        }
        self.objects.clear();
        self.free.clear();
        self.nested.clear();
        clear(&mut self.roots);
        clear(&mut self.configs);
        clear(&mut self.aliased);
    }

    /// Closes and gives the objects of a nested call, but for those that have come to hold an outer call's.
    pub fn close_nested(&mut self) -> Vec<Id> {
        let level = self.level;
        let first = self.nested.iter().rposition(|id| self[*id].level < level).map_or(0, |last| last + 1);
        let mut closed = self.nested.split_off(first);
        let holds_outer = |id: &Id| self[*id].children.ids().any(|child| self[child].level < level);
        let mut kept: Vec<Id> = closed.iter().copied().filter(holds_outer).collect();
        while let Some(id) = kept.pop() {
            if self[id].level == level {
                self[id].level -= 1;
                self.nested.extend((level > 2).then_some(id));
                kept.extend_from_slice(&self[id].parents);
            }
        }
        closed.retain(|id| self[*id].level == level);
        let parents = closed.iter().flat_map(|id| self[*id].parents.iter().copied());
        for parent in parents.filter(|parent| self[*parent].level < level).collect::<FxHashSet<Id>>() {
            let mut children = std::mem::take(&mut self[parent].children);
            children.retain(|child| self[child].level < level);
            self[parent].children = children;
        }
        self.configs.retain(|_, id| self.objects[*id as usize].level < level);
        for id in &closed {
            let object = &mut self.objects[*id as usize];
            object.roots.drain(..).for_each(|root| _ = self.roots.remove(&root));
            object.table.alias().inspect(|number| _ = self.aliased.remove(number));
            (object.table, object.children) = (self.empty.clone(), Children::default());
        }
        self.free.extend_from_slice(&closed);
        closed
    }
}
