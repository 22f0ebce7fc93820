//! The changes that the runtime makes to a table in place. Each shows in every place that holds the table.

use std::collections::HashMap;

use super::{State, TablePath, TableRoot};
use crate::base::error::Result;
use crate::base::value::{Agent, Identity, Table, Value};

/// One change, for a script that had tables open meanwhile.
pub struct TableChange {
    /// Each place of the table, with what its root held before and after that place was written.
    pub places: Vec<(TablePath, [Table; 2])>,
    /// The index, from 0, of the item that was taken out.
    pub removed: Option<usize>,
}

/// `None` unless a script has asked for them. Copies of the state lack them.
#[derive(Default)]
pub struct TableChanges(pub Option<Vec<TableChange>>);

impl Clone for TableChanges {
    fn clone(&self) -> Self {
        Self(None)
    }
}

fn replace_inner(outer: &mut Table, keys: &[Value], new: &Table) {
    let Some((key, rest)) = keys.split_first() else { return *outer = new.clone() };
    if let Some(mut inner) = outer.lookup(key).and_then(Value::as_table).cloned() {
        replace_inner(&mut inner, rest, new);
        outer.set(key, inner.into());
    }
}

/// Every block and every table must be in its place. `by` is the agent that is being updated.
impl State {
    /// After an error nothing has changed.
    pub(crate) fn push_item(&mut self, root: TableRoot, item: Value) -> Result<()> {
        let Some(mut list) = self.table_at(root).cloned() else { return Ok(()) };
        list.push(item.without_aliases());
        let places = self.with_replaced(&(root, Vec::new()), &list);
        places.iter().try_for_each(|(_, [_, new])| self.limits.admit_extent(new.nesting().depth(), new.size()))?;
        self.apply(TableChange { places, removed: None }, None);
        Ok(())
    }

    /// Takes out the item at this index, counted from 0.
    pub(crate) fn remove_item(&mut self, root: TableRoot, index: usize, by: Agent) {
        let Some(mut list) = self.table_at(root).cloned() else { return };
        list.remove_item(index);
        let places = self.with_replaced(&(root, Vec::new()), &list);
        if list.has_aliased_items() {
            places.iter().for_each(|(path, _)| self.note_aliases(&mut path.clone(), &list));
        }
        self.apply(TableChange { places, removed: Some(index) }, Some(by));
    }

    /// Gives the table at `path`, as the key `to` must hold it for the two to be one table.
    pub(crate) fn share_table(&mut self, path: &TablePath, to: TableRoot, by: Agent) -> Option<Table> {
        let mut table = self.tables_along(path).nth(path.1.len())?.clone();
        if table.marks().identity.is_none() {
            self.ensure_alias_index();
            table.set_identity(Some(Identity::Aliased(self.new_alias())));
            let places = self.with_replaced(path, &table);
            places.iter().for_each(|(path, _)| self.note_aliases(&mut path.clone(), &table));
            self.apply(TableChange { places, removed: None }, Some(by));
        }
        self.note_aliases(&mut (to, Vec::new()), &table);
        Some(table)
    }

    /// The root's table, and each one on the way in, as far as the path leads.
    pub(crate) fn tables_along<'s>(&'s self, (root, keys): &'s TablePath) -> impl Iterator<Item = &'s Table> {
        let mut keys = keys.iter();
        std::iter::successors(self.table_at(*root), move |table| table.lookup(keys.next()?)?.as_table())
    }

    /// A table without a number is still in several places if one around it is.
    fn all_places(&mut self, path: &TablePath) -> Vec<TablePath> {
        let numbered = self.tables_along(path).enumerate().filter_map(|(depth, table)| Some((depth, table.alias()?)));
        let Some((depth, number)) = numbered.last() else { return vec![path.clone()] };
        self.ensure_alias_index();
        let mut places = self.places_of(number);
        places.iter_mut().for_each(|(_, keys)| keys.extend_from_slice(&path.1[depth..]));
        places
    }

    /// What the roots would hold with `new` in each place of the table at `path`.
    fn with_replaced(&mut self, path: &TablePath, new: &Table) -> Vec<(TablePath, [Table; 2])> {
        let (places, mut latest) = (self.all_places(path), HashMap::new());
        let replace = |path: TablePath| {
            let table = latest.entry(path.0).or_insert_with(|| self.table_at(path.0).cloned().unwrap_or_default());
            let old = Table::clone(table);
            replace_inner(table, &path.1, new);
            (path, [old, table.clone()])
        };
        places.into_iter().map(replace).collect()
    }

    fn apply(&mut self, change: TableChange, by: Option<Agent>) {
        for ((root, _), [_, new]) in &change.places {
            let held = match *root {
                // Others learn of it as of the agent's other writes.
                TableRoot::Agent(agent, column) if Some(agent) == by => {
                    self.agents.find(agent).and_then(|at| self.block_mut(at).memory.table_mut(column, at.lane))
                }
                root => self.table_at_mut(root),
            };
            held.into_iter().for_each(|held| *held = new.clone());
        }
        if let Some(noted) = &mut self.table_changes.0 {
            noted.push(change);
        }
    }
}
