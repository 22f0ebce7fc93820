//! Searches for paths: those under way, and their working memory.

use std::collections::VecDeque;

use gumption_grid::{Cell, Search};

use gumption_mesh::MeshSearch;

use super::{Map, Route};
use crate::base::value::{Agent, Vector};

pub(crate) const CONCURRENT_SEARCHES: usize = 8;

/// A cell in which a path may end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct End {
    pub cell: Cell,
    /// What a seek would choose by ending here.
    pub thing: Option<Agent>,
    /// The cell of the goal itself.
    pub aimed: Cell,
    /// Only on a mesh.
    pub route: Option<Route>,
}

/// A search that is under way, as plain data: its query, and the work that it has been granted.
#[derive(Clone, Default)]
pub struct Job {
    /// `None` between searches.
    pub agent: Option<Agent>,
    pub from: Cell,
    /// On a mesh, the point in that polygon.
    pub start: Option<Vector>,
    pub ends: Vec<End>,
    /// No thing more than this many cells away is among `ends`.
    pub reach: f64,
    pub granted: u64,
    pub revision: u64,
    /// A search that an edit has made begin again keeps the map of that moment, so that edits cannot starve it.
    pub pinned: Option<Map>,
}

impl Job {
    pub fn clear(&mut self) {
        self.ends.clear();
        *self = Self { ends: std::mem::take(&mut self.ends), ..Self::default() };
    }
}

/// How a search ended: with cells that lead to an end, or with no way.
pub struct SearchOutcome {
    pub agent: Agent,
    pub found: Option<(Vec<Cell>, End)>,
}

/// The working memory for one job after another.
#[derive(Default)]
pub struct SearchBuffers {
    pub search: Search,
    pub mesh_search: MeshSearch,
    /// The search is where the job says it is. After a load it must first be redone.
    pub is_current: bool,
    pub cells: Vec<Cell>,
    /// The agents to search for in this round, and how many of them have been begun.
    pub waiting: Vec<Agent>,
    pub begun: usize,
    /// The work left in this round; below 0 if it was overdrawn.
    pub allowance: i64,
    pub outcomes: VecDeque<SearchOutcome>,
}
