//! A map from agents that keeps neighbours side by side. A pass over a `BTreeMap` of large values misses the cache at
//! nearly every entry.

use std::collections::BTreeMap;

use super::value::Agent;

#[derive(Clone)]
pub struct AgentMap<T>(BTreeMap<u64, Page<T>>);

/// The entries of up to 64 handles in a row. It is never empty.
#[derive(Clone)]
struct Page<T> {
    present: u64,
    entries: Vec<(Agent, T)>,
}

/// The number of the agent's page, and its bit there.
#[inline]
fn split(agent: Agent) -> (u64, u64) {
    (agent.to_bits() / 64, 1 << (agent.to_bits() % 64))
}

impl<T> Page<T> {
    #[inline]
    fn search(&self, bit: u64) -> Result<usize, usize> {
        let position = (self.present & (bit - 1)).count_ones() as usize;
        if self.present & bit != 0 { Ok(position) } else { Err(position) }
    }
}

impl<T> Default for AgentMap<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> AgentMap<T> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub fn get(&self, agent: &Agent) -> Option<&T> {
        let (number, bit) = split(*agent);
        let page = self.0.get(&number)?;
        Some(&page.entries[page.search(bit).ok()?].1)
    }

    #[inline]
    pub fn get_mut(&mut self, agent: &Agent) -> Option<&mut T> {
        let (number, bit) = split(*agent);
        let page = self.0.get_mut(&number)?;
        page.search(bit).ok().map(|position| &mut page.entries[position].1)
    }

    pub fn insert(&mut self, agent: Agent, value: T) -> Option<T> {
        let (number, bit) = split(agent);
        let page = self.0.entry(number).or_insert_with(|| Page { present: 0, entries: Vec::with_capacity(1) });
        match page.search(bit) {
            Ok(position) => return Some(std::mem::replace(&mut page.entries[position].1, value)),
            Err(position) => page.entries.insert(position, (agent, value)),
        }
        page.present |= bit;
        None
    }

    pub fn remove(&mut self, agent: &Agent) -> Option<T> {
        let (number, bit) = split(*agent);
        let page = self.0.get_mut(&number)?;
        let (_, value) = page.entries.remove(page.search(bit).ok()?);
        page.present &= !bit;
        if page.present == 0 {
            self.0.remove(&number);
        }
        Some(value)
    }

    pub fn retain(&mut self, mut keeps: impl FnMut(&Agent, &mut T) -> bool) {
        self.0.retain(|_, page| {
            page.entries.retain_mut(|(agent, value)| keeps(agent, value));
            page.present = page.entries.iter().map(|(agent, _)| split(*agent).1).sum();
            page.present != 0
        });
    }

    /// In the order of the handles.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (&Agent, &T)> {
        self.0.values().flat_map(|page| &page.entries).map(|(agent, value)| (agent, value))
    }

    #[inline]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&Agent, &mut T)> {
        self.0.values_mut().flat_map(|page| &mut page.entries).map(|(agent, value)| (&*agent, value))
    }

    /// The entries in runs of up to 64, none of them empty, in the order of the handles. Change no handle.
    pub fn pages_mut(&mut self) -> impl ExactSizeIterator<Item = &mut [(Agent, T)]> {
        self.0.values_mut().map(|page| &mut page.entries[..])
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.iter().map(|(_, value)| value)
    }
}

impl<T> FromIterator<(Agent, T)> for AgentMap<T> {
    fn from_iter<I: IntoIterator<Item = (Agent, T)>>(entries: I) -> Self {
        let mut map = Self::default();
        entries.into_iter().for_each(|(agent, value)| drop(map.insert(agent, value)));
        map
    }
}
