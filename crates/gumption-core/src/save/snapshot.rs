//! Takes snapshots, and goes back to them.

use std::sync::Arc;

use super::world::Assembled;
use super::{Tickets, tickets};
use crate::base::error::Result;
use crate::base::simd::{lanes_of, set_lane};
use crate::format::SavedWorld;
use crate::runtime::state::{Population, Snapshot, State};
use crate::world::migrate::Changes;
use crate::world::{Call, Input, World};

impl World {
    /// A copy of the whole world, for [`World::restore`].
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { state: Arc::new(self.state.clone()), commands: self.out.commands.as_slice().into() }
    }

    /// Goes back to a snapshot without running any script. Brains that were reloaded since keep their new code, and
    /// only then does the result list any changes. After an error nothing has changed.
    pub fn restore(&mut self, snapshot: &Snapshot, tickets: Tickets) -> Result<Changes> {
        self.expect_rest("restore a snapshot")?;
        let is_outdated = |then: &Population| {
            let brain = &then.instance.brain;
            self.state.known().any(|now| now.instance.brain != *brain && now.once_ran(brain))
        };
        if !snapshot.state.populations.iter().any(is_outdated) {
            return Ok(self.take_over(self.copy_of(snapshot), tickets));
        }
        let mut present = State { limits: snapshot.state.limits.clone(), ..State::new(0) };
        present.shared = self.state.shared.clone();
        present.dormant = self.state.known().map(Population::emptied).collect();
        add_dormant(&mut present, &snapshot.state);
        let assembled = SavedWorld::of(&snapshot.state, &snapshot.commands).assemble(&present)?;
        Ok(self.take_over(assembled, tickets))
    }

    /// Becomes exactly the world of the snapshot, with the code of that moment and [`Tickets::Keep`]. It is meant for
    /// tools that travel in time; a game wants [`World::restore`].
    pub fn rewind(&mut self, snapshot: &Snapshot) {
        self.take_over(self.copy_of(snapshot), Tickets::Keep);
    }

    fn copy_of(&self, snapshot: &Snapshot) -> Assembled {
        let mut state = State::clone(&snapshot.state);
        add_dormant(&mut state, &self.state);
        Assembled { state, commands: snapshot.commands.to_vec(), changes: Changes::default() }
    }

    /// Puts another state in place of the present one.
    #[doc(hidden)]
    pub fn take_over(&mut self, assembled: Assembled, tickets: Tickets) -> Changes {
        let Assembled { mut state, commands, changes } = assembled;
        match tickets {
            Tickets::Restart => tickets::restart(&self.state, &mut state, &mut self.out.commands, commands),
            Tickets::Keep => self.out.commands = commands,
        }
        // Who is watched is the tool's business, not the world's.
        state.populations.iter_mut().flat_map(|population| &mut population.blocks).for_each(|block| block.traced = 0);
        for block in self.state.populations.iter().flat_map(|population| &population.blocks) {
            for lane in lanes_of(block.traced) {
                if let Some(at) = state.agents.find(block.agents[lane]) {
                    set_lane(&mut state.block_mut(at).traced, at.lane, true);
                }
            }
        }
        self.state = state;
        self.note(self.journal.draft(|| Input { outcome: Some(self.snapshot()), ..Call::Jump.alone() }));
        changes
    }
}

/// Keeps known the brains of `other` that `state` has no version of.
fn add_dormant(state: &mut State, other: &State) {
    let are_versions = |a: &Population, b: &Population| {
        a.instance.brain == b.instance.brain || a.once_ran(&b.instance.brain) || b.once_ran(&a.instance.brain)
    };
    for population in other.known() {
        if !state.known().any(|known| are_versions(known, population)) {
            state.dormant.push(population.emptied());
        }
    }
}
