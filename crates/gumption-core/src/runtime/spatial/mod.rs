//! The part of the world's state that is about places, as plain data. `space` is what changes it.

mod clearance;
mod ground;
mod index;
mod job;
mod kd_tree;
mod lengths;
mod map;
mod noise;
mod path_follower;
mod plane;
mod request;
mod scratch;
mod waiters;

use std::collections::{BTreeMap, VecDeque};

use gumption_grid::Cell;
use gumption_mesh::Up;

pub use clearance::Clearance;
pub(crate) use clearance::{LARGEST_RADIUS, WIDEST_APPROACH};
pub use ground::{Ground, MeshClearance};
pub use index::Index;
pub(crate) use job::CONCURRENT_SEARCHES;
pub use job::End;
pub use job::Job;
pub use job::SearchBuffers;
pub use job::SearchOutcome;
pub use kd_tree::{Extent, KdTrees, NearestQuery, Neighbour, PointId, TreePoint};
pub use lengths::PathLengths;
pub use map::{GridMap, Map, MeshMap};
pub use noise::Noise;
pub use path_follower::Destination;
pub use path_follower::Facing;
pub use path_follower::PathFailure;
pub use path_follower::Searching;
pub use path_follower::Stage;
pub(crate) use path_follower::is_within;
pub use path_follower::{Advance, PathFollower, Route, Steering};
pub use plane::Plane;
pub(crate) use plane::{Point, TOUCHING, bearing, distance, is_finite, least_cost, rings, square, turned};
pub use request::Request;
pub(crate) use request::Requests;
pub use scratch::{
    CellChange, CrowdBuffers, CrowdRows, Found, HearingBuffers, Listener, Look, LookGroup, Row, SightBuffers, Stride,
};
pub use waiters::{Movements, ThingScan, ThingScans, WaitWatch, Waiter, WaiterKey, Waiters, Wanted};

use crate::base::agent_map::AgentMap;
use crate::base::value::Agent;
use scratch::Scratch;

/// The part of the world's state that is about places.
#[derive(Clone, Default)]
pub struct Space {
    pub map: Option<Map>,
    pub facts: SpatialState,
    pub waiters: Waiters,
    /// Follows from the agents' memory.
    pub index: Index,
    pub scratch: Scratch,
    /// Counts the changes of the ground, for those who cache what they have asked of it.
    pub edits: u64,
}

/// All that cannot be worked out again, bar the map.
#[derive(Clone, Default)]
pub struct SpatialState {
    /// A mesh has its own, which counts instead.
    pub up: Up,
    pub game_moves: bool,
    pub game_sees: bool,
    pub followers: AgentMap<PathFollower>,
    pub facings: BTreeMap<Agent, Facing>,
    /// Who waits for a search. An entry whose journey no longer does is skipped.
    pub queue: VecDeque<Agent>,
    pub jobs: [Job; CONCURRENT_SEARCHES],
    /// The cells edited since moves were last reviewed, and whether each has become easier to cross. On a mesh they only say
    /// that some area has changed.
    pub edits: Vec<(Cell, bool)>,
    /// The cell and the tags' bits of each thing at that review, and the things that were claimed then.
    pub noticed: BTreeMap<Agent, (Cell, u64)>,
    pub held: Vec<Agent>,
    /// Oldest first. The first `heard` have reached their listeners and are kept only to be drawn.
    pub sounds: VecDeque<Noise>,
    pub heard: usize,
}

impl Space {
    pub fn grid(&self) -> Option<&gumption_grid::Grid> {
        self.map.as_ref()?.grid()
    }

    #[inline]
    pub fn up(&self) -> Up {
        self.map.as_ref().and_then(Map::mesh).map_or(self.facts.up, |mesh| mesh.up())
    }

    /// As a point finds it that can take every link.
    #[inline]
    pub fn ground(&self) -> Option<Ground<'_>> {
        Some(self.map.as_ref()?.ground(self.facts.up, None))
    }

    /// Whether moves reach the game as commands.
    pub fn game_moves(&self) -> bool {
        self.facts.game_moves || self.map.is_none()
    }

    /// The cells of a grid that the agent has still to walk.
    pub fn path(&self, agent: Agent) -> &[Cell] {
        self.facts.followers.get(&agent).filter(|_| self.grid().is_some()).map_or(&[], |follower| follower.ahead())
    }
}
