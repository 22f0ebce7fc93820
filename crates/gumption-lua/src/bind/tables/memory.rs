//! The world's memory, as a behaviour or as a test or scene reaches it.

use gumption_core::base::limits::Limits;
use gumption_core::base::value::Table;
use gumption_core::runtime::state::{State, TableRoot};
use gumption_core::runtime::update::AgentContext;

pub(super) enum Reach<'a, 'w> {
    Agent(&'a mut AgentContext<'w>),
    World(&'a mut State),
}

impl Reach<'_, '_> {
    #[inline]
    pub fn table(&self, root: TableRoot) -> Option<&Table> {
        match self {
            Self::Agent(cx) => cx.table_at(root),
            Self::World(state) => state.table_at(root),
        }
    }

    #[inline]
    pub fn table_mut(&mut self, root: TableRoot) -> Option<&mut Table> {
        match self {
            Self::Agent(cx) => cx.table_at_mut(root),
            Self::World(state) => state.table_at_mut(root),
        }
    }

    /// It may lack the running agent's block.
    #[inline]
    pub fn state(&self) -> &State {
        match self {
            Self::Agent(cx) => cx.state(),
            Self::World(state) => state,
        }
    }

    #[inline]
    pub fn limits(&self) -> &Limits {
        &self.state().limits
    }

    /// Lends the state with every block in its place.
    pub fn whole<T: Default>(&mut self, change: impl FnOnce(&mut State) -> T) -> T {
        match self {
            Self::Agent(cx) => cx.with_state(change).unwrap_or_default(),
            Self::World(state) => change(state),
        }
    }

    /// Whether the running code may write what this root holds.
    #[inline]
    pub fn owns(&self, root: TableRoot) -> bool {
        !matches!((self, root), (Self::Agent(cx), TableRoot::Agent(agent, _)) if agent != cx.agent())
    }
}
