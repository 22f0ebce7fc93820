//! Keeps the images of the scripts' constants in memory true when the scripts change.

use std::collections::BTreeMap;

use super::State;
use crate::base::value::{Agent, Identity, Nesting, Table, Text};

impl State {
    /// For these agents, or `None` for the shared memory. An image of a constant that is gone stays as it is.
    pub(crate) fn renew_constants(&mut self, holders: impl IntoIterator<Item = Option<Agent>>) {
        let mut known: BTreeMap<(Option<usize>, Text), Option<Table>> = BTreeMap::new();
        for holder in holders {
            let has_constant = |root: &_| self.table_at(*root).is_some_and(|table| table.nesting().has_constant());
            for root in self.table_roots(holder).filter(has_constant).collect::<Vec<_>>() {
                let own = holder.and_then(|agent| Some(self.agents.find(agent)?.population));
                let look_up = |name: &str| {
                    let populations = own.map(|own| &self.populations[own]).into_iter().chain(self.known());
                    populations
                        .filter_map(|one| one.instance.brain.scripts.as_ref())
                        .find_map(|scripts| scripts.constant(name))
                };
                let old = self.table_at(root).cloned().unwrap_or_default();
                let new = old.map_tables(Nesting::has_constant, true, &mut |table| match &table.marks().identity {
                    Some(Identity::Constant(name)) => {
                        known.entry((own, name.clone())).or_insert_with(|| look_up(name)).clone().unwrap_or(table)
                    }
                    _ => table,
                });
                self.table_at_mut(root).into_iter().for_each(|held| *held = new.clone());
            }
        }
    }
}
