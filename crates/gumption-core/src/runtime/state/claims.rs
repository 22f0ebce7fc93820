//! Who holds whom. The holders' `claim` slots are the record, and this is their index.

use std::collections::BTreeMap;

use crate::base::value::Agent;

/// For each claimed agent, its holder and how many of the holder's behaviours claim it.
#[derive(Clone, Default)]
pub struct Claims(BTreeMap<Agent, (Agent, u32)>);

impl Claims {
    pub fn holder(&self, wanted: Agent) -> Option<Agent> {
        self.0.get(&wanted).map(|claim| claim.0)
    }

    /// Gives false if another agent holds it.
    pub fn take(&mut self, wanted: Agent, by: Agent) -> bool {
        let (holder, count) = self.0.entry(wanted).or_insert((by, 0));
        *count += u32::from(*holder == by);
        *holder == by
    }

    pub fn release(&mut self, held: Agent) {
        if let Some((holder, count @ 2..)) = self.0.remove(&held) {
            self.0.insert(held, (holder, count - 1));
        }
    }

    /// Each claimed agent with its holder.
    pub fn iter(&self) -> impl Iterator<Item = (Agent, Agent)> {
        self.0.iter().map(|(held, claim)| (*held, claim.0))
    }
}
