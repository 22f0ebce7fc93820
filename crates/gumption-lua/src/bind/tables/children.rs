//! The open tables directly inside one, by their keys.

use std::collections::{BTreeMap, VecDeque};

use gumption_core::base::value::{TableKey, Value};

use super::graph::Id;

#[derive(Default)]
pub(super) struct Children {
    /// By index from 0, in order. Loops go either way, and `table.remove` moves all that follow, so this is no map.
    positions: VecDeque<(u32, Id)>,
    others: BTreeMap<TableKey, Id>,
}

impl Children {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.positions.is_empty() && self.others.is_empty()
    }

    fn search(&self, index: usize) -> Result<usize, usize> {
        self.positions.binary_search_by_key(&index, |(at, _)| *at as usize)
    }

    #[inline]
    pub fn get(&self, key: &Value) -> Option<Id> {
        match key.as_position() {
            _ if self.is_empty() => None,
            Some(index) => Some(self.positions[self.search(index).ok()?].1),
            None => self.others.get(&TableKey(key.clone())).copied(),
        }
    }

    /// The key must have none.
    pub fn insert(&mut self, key: &Value, child: Id) {
        match key.as_position() {
            Some(index) => self.positions.insert(self.search(index).unwrap_or_else(|at| at), (index as u32, child)),
            None => _ = self.others.insert(TableKey(key.clone()), child),
        }
    }

    pub fn remove(&mut self, key: &Value) -> Option<Id> {
        match key.as_position() {
            Some(index) => Some(self.positions.remove(self.search(index).ok()?)?.1),
            None => self.others.remove(&TableKey(key.clone())),
        }
    }

    pub fn shift(&mut self, indices: std::ops::Range<usize>, by: i32) {
        let [start, end] = [indices.start, indices.end].map(|index| self.search(index).unwrap_or_else(|at| at));
        self.positions.range_mut(start..end).for_each(|(at, _)| *at = at.wrapping_add_signed(by));
    }

    pub fn retain(&mut self, keep: impl Fn(Id) -> bool) {
        self.positions.retain(|(_, child)| keep(*child));
        self.others.retain(|_, child| keep(*child));
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> {
        self.positions.iter().map(|(_, child)| *child).chain(self.others.values().copied())
    }

    /// The children that are `wanted`, with their keys.
    pub fn select(&self, wanted: impl Fn(Id) -> bool) -> Vec<(Value, Id)> {
        let listed = self.positions.iter().filter(|(_, child)| wanted(*child));
        let others = self.others.iter().filter(|(_, child)| wanted(**child));
        let listed = listed.map(|(index, child)| ((f64::from(*index) + 1.0).into(), *child));
        listed.chain(others.map(|(key, child)| (key.0.clone(), *child))).collect()
    }
}
