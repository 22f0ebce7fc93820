//! Carries the changes of open tables back to every place that holds them.

use gumption_core::base::error::{Error, Result};
use gumption_core::base::limits::Limits;
use gumption_core::base::value::{Identity, Table, Value};
use gumption_core::runtime::state::TablePath;

use super::graph::{Graph, Id, contains_itself};
use super::memory::Reach;
use crate::bind::data::without_identities;

struct Commit<'g, 'a, 'w> {
    graph: &'g mut Graph,
    memory: &'g mut Reach<'a, 'w>,
    failure: Option<Error>,
}

impl Graph {
    /// An entry that cannot be kept stays as it was, and does not stop the others.
    #[inline]
    pub fn commit(&mut self, memory: &mut Reach<'_, '_>) -> Result<()> {
        if self.changed.is_empty() && self.pending.is_empty() {
            return Ok(());
        }
        self.commit += 1;
        // One that gets its number now has no places but those that are open.
        let is_aliased = |id: &Id| self[*id].table.alias().is_some();
        let aliased: Vec<Id> = self.changed.iter().copied().filter(is_aliased).collect();
        let mut commit = Commit { graph: self, memory, failure: None };
        commit.write();
        if !aliased.is_empty() {
            // The index speaks of memory as it is, so the other places can be looked for only now.
            let places: Vec<_> = aliased.iter().map(|id| commit.places_of(*id)).collect();
            aliased.into_iter().zip(places).for_each(|(id, places)| commit.open_places(id, places));
            commit.write();
        }
        let failure = commit.failure;
        while let Some(id) = self.moved.pop() {
            self[id].is_moved = false;
        }
        self.commit += 1;
        failure.map_or(Ok(()), Err)
    }
}

impl Commit<'_, '_, '_> {
    #[inline]
    fn write(&mut self) {
        while let Some(id) = self.graph.changed.pop() {
            self.build(id, 0);
        }
        while let Some(root) = self.graph.pending.pop() {
            let Some(held) = self.graph.roots.get_mut(&root).filter(|held| held.is_pending) else { continue };
            held.is_pending = false;
            let id = held.id;
            self.memory.table_mut(root).into_iter().for_each(|held| *held = self.graph[id].table.clone());
            if !self.graph.moved.is_empty() {
                self.note_moves(id, &mut (root, Vec::new()));
            }
        }
    }

    /// Brings the object's entries for its children up to date, and numbers it if it is now in several places.
    fn build(&mut self, id: Id, depth: u32) {
        let object = &mut self.graph[id];
        if !std::mem::take(&mut object.is_changed) {
            return;
        }
        (object.is_writable, object.is_building) = (false, true);
        if !object.children.is_empty() {
            for (key, child) in
                self.graph[id].children.select(|child| self.graph.is_newer(child) || self.graph[child].is_building)
            {
                if let Err(error) = self.update_entry(id, &key, child, depth) {
                    self.failure.get_or_insert(error);
                    self.graph.unlink(id, &key);
                    let old = self.graph[id].table.lookup(&key).and_then(Value::as_table).map(without_identities);
                    self.graph[id].table.set(&key, old.into());
                }
            }
        }
        if self.graph[id].place_count() > 1 && self.graph[id].table.alias().is_none() {
            let number = self.memory.whole(|state| state.new_alias());
            self.graph[id].table.set_identity(Some(Identity::Aliased(number)));
            self.graph.aliased.insert(number, id);
        }
        (self.graph[id].is_building, self.graph[id].built_in) = (false, self.graph.commit);
    }

    fn update_entry(&mut self, id: Id, key: &Value, child: Id, depth: u32) -> Result<()> {
        if self.graph[child].is_building {
            return Err(contains_itself());
        }
        if depth >= Limits::DEEPEST_DATA {
            return self.memory.limits().admit_extent(u32::MAX, 0);
        }
        self.build(child, depth + 1);
        let (table, inner) = (&self.graph[id].table, self.graph[child].table.clone());
        let size = (table.size() - table.lookup(key).map_or(0, Value::size)).saturating_add(inner.size());
        self.memory.limits().admit_extent(inner.nesting().depth() + 1, size)?;
        self.graph[id].table.set(key, inner.into());
        Ok(())
    }

    /// Tells the index of the numbered tables that have come to be at or below this path.
    fn note_moves(&mut self, id: Id, path: &mut TablePath) {
        let (graph, table): (&Graph, &Table) = (self.graph, &self.graph[id].table);
        if !table.nesting().has_aliased() || path.1.len() > Limits::DEEPEST_DATA as usize {
            return;
        }
        if graph[id].is_moved {
            return self.memory.whole(|state| state.note_aliases(path, table));
        }
        for (key, child) in graph[id].children.select(|child| graph[child].is_moved || graph.is_newer(child)) {
            path.1.push(key);
            self.note_moves(child, path);
            path.1.pop();
        }
    }

    fn places_of(&mut self, id: Id) -> Vec<TablePath> {
        let number = self.graph[id].table.alias();
        self.memory.whole(|state| number.map_or_else(Vec::new, |number| state.places_of(number)))
    }

    /// Opening a place marks it as changed if its copy is older. A table that is left in one place loses its number.
    fn open_places(&mut self, id: Id, places: Vec<TablePath>) {
        let (graph, memory) = (&mut *self.graph, &mut *self.memory);
        for (root, keys) in places {
            let top = graph.at_root(memory, root).unwrap_or_else(|| graph.open_root(memory, root));
            keys.iter().try_fold(top, |parent, key| graph.open_child(memory, parent, key));
        }
        if !graph.moved.is_empty() {
            // Whatever was moved into it is in all its places now.
            graph.mark_moved(id);
        }
        if let (0 | 1, Some(number)) = (graph[id].place_count(), graph[id].table.alias()) {
            graph.touch(memory, id);
            graph[id].table.set_identity(None);
            graph.aliased.remove(&number);
        }
    }
}
