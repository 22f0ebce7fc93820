//! The records that a recording is a list of.

use std::collections::BTreeMap;
use std::sync::Arc;

use gumption_grid::Cell;
use gumption_mesh::Up;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{SavedValue, SavedWorld};
use crate::base::value::{Agent, Text, Vector};
use crate::runtime::spatial::{GridMap, Map, MeshMap};

/// By name. One that is missing has its default, and one that is unknown is passed over.
pub type SavedLimits = BTreeMap<String, u64>;

/// Script states, brains and scenes are each numbered from 0 in the order that they first appear.
#[derive(Serialize, Deserialize)]
pub enum Record {
    /// With the version of the library that wrote the recording.
    Start {
        release: String,
        #[serde(default)]
        has_version1_checks: bool,
    },
    Call {
        call: Call,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        brains: Vec<u32>,
        #[serde(skip_serializing_if = "Option::is_none")]
        scene: Option<u32>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        answers: Vec<SavedAnswer>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        stops: Vec<ClockStop>,
    },
    /// The world's hash after a tick, and those of its checksums that have changed since the last check.
    Check { hash: u64, buckets: ByteBuf },
    /// The world becomes exactly this one.
    World { limits: SavedLimits, brains: Vec<u32>, shared: Vec<SharedKey>, world: Box<SavedWorld> },
    /// A new script state, or what an earlier one has read and loaded since. A load has its text if the game gave that.
    Scripts { state: u32, limits: SavedLimits, files: Vec<(String, ByteBuf)>, loads: Vec<(String, Option<String>)> },
    /// The `nth` brain of this name that the state has made, counting from 0, with the values that a tool has changed.
    Brain { state: u32, name: Text, nth: u32, tunings: Vec<Tuning> },
    /// The scene of this name that the state has made.
    Scene { state: u32, name: Text },
}

/// One call of the game's that changes the world.
#[derive(Clone, Serialize, Deserialize)]
pub enum Call {
    Tick { dt: f64 },
    Scene(SceneCall),
    // A load, a restore or a rewind.
    Jump,
    Reload,
    Register { name: Text },
    SetLimits { limits: SavedLimits },
    Random,
    AddBrain,
    Spawn { memory: SavedValue },
    LoadAgent { saved: ByteBuf, handles: Vec<(Agent, Agent)> },
    Remove { agent: Agent },
    SetBrain { agent: Agent },
    SetEvery { agent: Agent, seconds: f64 },
    Write { agent: Agent, key: Text, value: SavedValue },
    WriteColumn { key: Text, values: Vec<SavedValue> },
    // Without an agent it is to a key of the shared memory.
    Append { agent: Option<Agent>, key: Text, value: SavedValue },
    SetShared { key: Text, value: SavedValue },
    SetConfig { key: Text, value: SavedValue },
    Send { agent: Agent, name: Text, data: SavedValue, delay: f64 },
    Broadcast { name: Text, data: SavedValue },
    Ask { agent: Agent, name: Text, data: SavedValue },
    Finish { ticket: u64, succeeded: bool },
    // It matters to a scene, which would have seen the commands.
    DrainCommands,
    Space(Box<Edit>),
}

/// The scene's functions are run again, so what they do is not recorded.
#[derive(Clone, Serialize, Deserialize)]
pub enum SceneCall {
    Tick { dt: f64 },
    Prepare,
    Start,
    Reload,
    UseTool { name: Text, x: i32, y: i32 },
    UseToolAt { name: Text, place: Vector },
    Report,
}

/// A change to the space.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Edit {
    Grid(Option<Arc<GridMap>>),
    Mesh(Arc<MeshMap>),
    Up(Up),
    Area { name: Text, is_open: Option<bool>, cost: Option<u8> },
    Wall { cell: Cell, is_wall: bool },
    Cost { cell: Cell, cost: u8 },
    GameMoves(bool),
    GameSees(bool),
    Noise { position: Vector, loudness: f64, name: Text },
    Broadcast { around: Vector, radius: f64, name: Text, data: SavedValue },
}

impl From<Option<Map>> for Edit {
    fn from(map: Option<Map>) -> Self {
        match Map::split(map) {
            (_, Some(mesh)) => Self::Mesh(mesh),
            (grid, None) => Self::Grid(grid),
        }
    }
}

/// What one call of a host function returned.
#[derive(Serialize, Deserialize)]
pub struct SavedAnswer {
    pub function: Text,
    pub agent: Option<Agent>,
    pub result: Result<SavedValue, String>,
}

/// A call of a script that the clock stopped: its number among those of the input, from 1, and the step it had reached.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct ClockStop {
    pub call: u64,
    pub step: u64,
}

/// The declaration of a `world` key.
#[derive(Serialize, Deserialize)]
pub struct SharedKey {
    pub name: Text,
    pub default: SavedValue,
    pub meter: Option<SavedMeter>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedMeter {
    pub rate: f64,
    pub min: f64,
    pub max: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Tuning {
    pub path: Text,
    pub dial: SavedDial,
    pub value: SavedValue,
}

/// With the index of a consideration.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum SavedDial {
    Weight,
    Range(usize),
    Curve(usize),
}
