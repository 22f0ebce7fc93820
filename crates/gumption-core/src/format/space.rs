//! The grid or mesh, paths and sounds as files hold them.

use std::sync::Arc;

use gumption_grid::Cell;
use gumption_mesh::Up;
use serde::{Deserialize, Serialize};

use super::SavedValue;
use crate::base::value::{Agent, Text, Vector};
use crate::runtime::spatial::{GridMap, MeshMap, PathFailure, Searching, Stage};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedSpace {
    pub grid: Option<Arc<GridMap>>,
    pub mesh: Option<Arc<MeshMap>>,
    pub up: Up,
    pub game_moves: bool,
    pub game_sees: bool,
    pub moves: Vec<SavedMove>,
    pub turns: Vec<SavedTurn>,
    pub queue: Vec<Agent>,
    pub searches: Vec<SavedSearch>,
    /// With whether each has become easier to cross.
    pub edits: Vec<(Cell, bool)>,
    pub noticed: Vec<SavedThing>,
    pub held: Vec<Agent>,
    pub sounds: Vec<SavedSound>,
    pub heard: usize,
    pub waiters: Vec<SavedWaiter>,
    pub waiter_rounds: u32,
}

/// A move or a seek that has nowhere to go.
#[derive(Serialize, Deserialize)]
pub struct SavedWaiter {
    pub agent: Agent,
    pub owner: u64,
    pub sought: Option<Arc<[Text]>>,
    pub claims: bool,
    #[serde(default)]
    pub slot: Option<Text>,
    /// A vector, an agent or nil.
    pub goal: SavedValue,
    pub within: f64,
    pub since: u64,
}

#[derive(Serialize, Deserialize)]
pub struct SavedMove {
    pub agent: Agent,
    pub owner: u64,
    pub sought: Option<Arc<[Text]>>,
    /// A vector, an agent or nil.
    pub goal: SavedValue,
    pub within: f64,
    #[serde(with = "StageNames")]
    pub stage: Stage,
    #[serde(with = "SearchingNames")]
    pub searching: Searching,
    pub is_stale: bool,
    pub aimed: Cell,
    pub cell: Cell,
    pub path: Vec<[i32; 2]>,
    pub next: usize,
    pub end: usize,
    pub cost_left: f64,
    #[serde(default)]
    pub slot: Option<Text>,
    #[serde(default)]
    pub advance: Option<SavedAdvance>,
    #[serde(default)]
    pub steering: SavedSteering,
    #[serde(default)]
    pub route: Option<SavedRoute>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SavedRoute {
    pub aimed: Vector,
    pub end: Vector,
    pub corner: Option<[f64; 2]>,
}

#[derive(Default, Serialize, Deserialize)]
pub enum SavedSteering {
    #[default]
    Arrive,
    Intercept,
    Follow {
        offset: Vector,
    },
    Flee,
    Flock {
        tags: Arc<[Text]>,
        radius: f64,
        separate: f64,
        align: f64,
        cohere: f64,
    },
}

#[derive(Serialize, Deserialize)]
pub struct SavedAdvance {
    pub least_left: f64,
    pub stalled: f64,
    pub goal: [f64; 2],
    pub must_look: bool,
    #[serde(default)]
    pub berth: f64,
}

#[derive(Serialize, Deserialize)]
pub struct SavedTurn {
    pub agent: Agent,
    pub owner: u64,
    pub goal: SavedValue,
    #[serde(with = "StageNames")]
    pub stage: Stage,
}

#[derive(Serialize, Deserialize)]
pub struct SavedSearch {
    pub agent: Option<Agent>,
    pub from: Cell,
    pub ends: Vec<SavedEnd>,
    pub reach: f64,
    pub granted: u64,
    pub revision: u64,
    pub pinned: Option<Arc<GridMap>>,
    #[serde(default)]
    pub pinned_mesh: Option<Arc<MeshMap>>,
    #[serde(default)]
    pub start: Option<Vector>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedEnd {
    pub cell: Cell,
    pub thing: Option<Agent>,
    pub aimed: Cell,
    #[serde(default)]
    pub route: Option<SavedRoute>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedThing {
    pub agent: Agent,
    pub cell: Cell,
    pub tags: u64,
}

#[derive(Serialize, Deserialize)]
pub struct SavedSound {
    pub name: Text,
    pub position: Vector,
    pub loudness: f64,
    pub time: f64,
    pub source: Option<Agent>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Stage")]
enum StageNames {
    Going,
    AtLink,
    Done,
    Failed(#[serde(with = "PathFailureNames")] PathFailure),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "PathFailure")]
enum PathFailureNames {
    Unreachable,
    Gone,
    Refused,
    Blocked,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Searching")]
enum SearchingNames {
    No,
    Queued,
    Begun,
}
