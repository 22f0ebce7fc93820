//! Brings the tables that a test or a scene has open up to date with what the runtime has changed in place.

use gumption_core::base::value::{Table, Value};
use gumption_core::runtime::state::{TableChange, TablePath};

use super::graph::{Graph, Id};
use super::memory::Reach;

impl Graph {
    /// All had been committed when the changes were made.
    #[cold]
    pub fn catch_up(&mut self, memory: &mut Reach<'_, '_>) {
        if memory.state().table_changes.0.as_ref().is_none_or(Vec::is_empty) {
            return;
        }
        let changes = memory.whole(|state| state.table_changes.0.replace(Vec::new()));
        for TableChange { places, removed } in changes.into_iter().flatten() {
            let mut changed: Vec<Id> = places.iter().filter_map(|(path, roots)| self.renew(path, roots)).collect();
            changed.sort_unstable();
            changed.dedup();
            for (id, index) in changed.into_iter().filter_map(|id| Some((id, removed?))) {
                self.unlink(id, &((index + 1) as f64).into());
                self[id].children.shift(index..usize::MAX, -1);
            }
        }
    }

    /// Gives the open objects along the path their new tables, and returns the one at its end.
    fn renew(&mut self, (root, keys): &TablePath, [old, new]: &[Table; 2]) -> Option<Id> {
        let mut open = self.roots.get(root).map(|held| held.id).filter(|id| self[*id].table.is_clone_of(old));
        let (mut table, mut keys) = (new, keys.iter());
        loop {
            open = open.or_else(|| self.aliased.get(&table.alias()?).copied());
            if let Some(id) = open {
                self[id].table = table.clone();
                self.aliased.extend(table.alias().map(|number| (number, id)));
            }
            let Some(key) = keys.next() else { return open };
            table = table.lookup(key).and_then(Value::as_table)?;
            open = open.and_then(|id| self[id].children.get(key));
        }
    }
}
