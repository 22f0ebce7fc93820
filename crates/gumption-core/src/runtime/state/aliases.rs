//! Where the tables are that have been put in more than one place.
//!
//! Each place holds a whole copy with the same [`Identity::Aliased`] number, so everything but a write can treat
//! memory as a tree. This index finds the copies for a write. It is a cache, which copies of the state lack.

use std::collections::{BTreeMap, BTreeSet};

use super::State;
use crate::base::memory::Column;
use crate::base::value::{Agent, Identity, Nesting, Table, Value};

/// A key of some memory that holds a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TableRoot {
    Agent(Agent, Column),
    /// An index into the shared memory.
    World(usize),
}

/// A root, and the keys that lead from its table to one inside.
pub type TablePath = (TableRoot, Vec<Value>);

/// An agent, or `None` for the world.
type Holder = Option<Agent>;

#[derive(Default)]
pub struct Aliases(Option<Box<AliasIndex>>);

impl Clone for Aliases {
    fn clone(&self) -> Self {
        Self(None)
    }
}

/// It lists every place, and perhaps some that are out of date.
#[derive(Default)]
struct AliasIndex {
    holders: BTreeMap<u64, BTreeSet<Holder>>,
    paths: BTreeMap<Holder, BTreeMap<u64, Vec<TablePath>>>,
    last_number: u64,
    /// How many more paths it takes before it is made anew, without those that are out of date.
    room: usize,
}

impl TableRoot {
    fn holder(self) -> Holder {
        if let Self::Agent(agent, _) = self { Some(agent) } else { None }
    }
}

impl AliasIndex {
    fn add(&mut self, path: &mut TablePath, table: &Table) {
        if !table.nesting().has_aliased() {
            return;
        }
        if let Some(number) = table.alias() {
            self.last_number = self.last_number.max(number);
            self.holders.entry(number).or_default().insert(path.0.holder());
            let known = self.paths.entry(path.0.holder()).or_default().entry(number).or_default();
            // Looking at the latest few keeps this linear. A path that is listed twice does no harm.
            if !known.iter().rev().take(4).any(|other| other == path) {
                known.push(path.clone());
            }
        }
        for (key, inner) in table.entries().filter_map(|(key, value)| Some((key, value.as_table()?))) {
            path.1.push(key);
            self.add(path, inner);
            path.1.pop();
        }
    }

    fn scan(&mut self, state: &State, holder: Holder) {
        self.paths.remove(&holder);
        for root in state.table_roots(holder) {
            state.table_at(root).inspect(|table| self.add(&mut (root, Vec::new()), table));
        }
    }
}

impl State {
    /// The keys that scripts can keep tables in.
    pub(crate) fn table_roots(&self, holder: Holder) -> impl Iterator<Item = TableRoot> + use<'_> {
        let at = holder.and_then(|agent| Some((agent, self.agents.find(agent)?)));
        let own = at.into_iter().flat_map(|(agent, at)| {
            self.populations[at.population]
                .compiled()
                .table_columns
                .iter()
                .map(move |column| TableRoot::Agent(agent, *column))
        });
        own.chain((0..if holder.is_none() { self.shared.keys.len() } else { 0 }).map(TableRoot::World))
    }

    /// The world, and every agent that could hold a table.
    pub(crate) fn table_holders(&self) -> impl Iterator<Item = Holder> {
        let populations = self.populations.iter().filter(|population| !population.compiled().table_columns.is_empty());
        populations.flat_map(|population| population.agents()).map(Some).chain([None])
    }

    pub fn table_at(&self, root: TableRoot) -> Option<&Table> {
        match root {
            TableRoot::World(index) => self.shared.keys.get(index)?.1.as_table(),
            TableRoot::Agent(agent, column) => {
                let at = self.agents.find(agent)?;
                self.block(at).memory.table(column, at.lane)
            }
        }
    }

    /// The table in place, with whatever watches it told of a change.
    pub fn table_at_mut(&mut self, root: TableRoot) -> Option<&mut Table> {
        match root {
            TableRoot::World(index) => {
                self.shared.version += 1;
                self.shared.keys.get_mut(index)?.1.as_table_mut()
            }
            TableRoot::Agent(agent, column) => {
                let at = self.agents.find(agent)?;
                self.table_writes += 1;
                let block = self.block_mut(at);
                block.sleep.dirty = true;
                block.memory.table_mut(column, at.lane)
            }
        }
    }

    #[inline]
    pub fn needs_alias_index(&self) -> bool {
        self.aliases.0.as_ref().is_none_or(|index| index.room == 0)
    }

    /// Every block and every table must be in its place.
    pub fn ensure_alias_index(&mut self) {
        if self.needs_alias_index() {
            self.index_aliases_without(None);
        }
    }

    fn index_aliases_without(&mut self, left_out: Option<Agent>) {
        const LEAST_ROOM: usize = 4096;
        let last_number = self.aliases.0.as_ref().map_or(0, |old| old.last_number);
        let mut index = AliasIndex { last_number, ..AliasIndex::default() };
        let holders = self.table_holders().filter(|holder| holder.is_none() || *holder != left_out);
        holders.for_each(|holder| index.scan(self, holder));
        index.room = LEAST_ROOM + self.agents.len() + index.holders.len();
        self.aliases.0 = Some(Box::new(index));
    }

    /// A number that no table has. The index must have been made.
    pub fn new_alias(&mut self) -> u64 {
        let index = self.aliases.0.get_or_insert_default();
        index.last_number = index.last_number.wrapping_add(1);
        index.last_number
    }

    /// Notes that this table, and so all inside it, is now at this path.
    pub fn note_aliases(&mut self, path: &mut TablePath, table: &Table) {
        if let Some(index) = &mut self.aliases.0 {
            index.room = index.room.saturating_sub(1);
            index.add(path, table);
        }
    }

    /// Every place that holds the table with this number. The index must have been made.
    pub fn places_of(&mut self, number: u64) -> Vec<TablePath> {
        let Some(mut index) = self.aliases.0.take() else { return Vec::new() };
        let holds = |path: &TablePath| self.tables_along(path).nth(path.1.len()).and_then(Table::alias) == Some(number);
        let (mut places, mut holders) = (Vec::new(), index.holders.remove(&number).unwrap_or_default());
        holders.retain(|holder| {
            let listed = |index: &AliasIndex| index.paths.get(holder)?.get(&number).cloned();
            let paths = listed(&index).filter(|paths| paths.iter().all(holds)).or_else(|| {
                index.scan(self, *holder);
                listed(&index)
            });
            paths.map(|paths| places.extend(paths)).is_some()
        });
        index.holders.insert(number, holders);
        self.aliases.0 = Some(index);
        places
    }

    /// Gives new numbers to the tables of an agent that has come from another world or time.
    pub(crate) fn renumber_aliases(&mut self, agent: Agent) {
        let has_aliases = |root: &TableRoot| self.table_at(*root).is_some_and(|table| table.nesting().has_aliased());
        let roots: Vec<TableRoot> = self.table_roots(Some(agent)).filter(has_aliases).collect();
        if !roots.is_empty() && self.needs_alias_index() {
            self.index_aliases_without(Some(agent));
        }
        let mut numbers = BTreeMap::new();
        for root in roots {
            let old = self.table_at(root).cloned().unwrap_or_default();
            let new = old.map_tables(Nesting::has_aliased, false, &mut |mut table| {
                if let Some(old) = table.alias() {
                    table
                        .set_identity(Some(Identity::Aliased(*numbers.entry(old).or_insert_with(|| self.new_alias()))));
                }
                table
            });
            self.note_aliases(&mut (root, Vec::new()), &new);
            self.table_at_mut(root).into_iter().for_each(|held| *held = new.clone());
        }
    }
}

impl Value {
    /// A copy of which no table is also somewhere else.
    pub(crate) fn without_aliases(self) -> Self {
        let part = &mut |mut table: Table| {
            if table.alias().is_some() {
                table.set_identity(None);
            }
            table
        };
        if let Self::Table(table) = &self { table.map_tables(Nesting::has_aliased, false, part).into() } else { self }
    }
}
