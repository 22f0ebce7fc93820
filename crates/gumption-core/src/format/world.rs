//! What a save and a saved agent hold. Reloads carry agents over as the same rows.

use serde::{Deserialize, Serialize};

use super::{SavedSpace, SavedValue};
use crate::base::command::CommandKind;
use crate::base::value::{Agent, Text, Type};
use crate::plan::PlanFailure;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedWorld {
    pub seed: u64,
    pub time: f64,
    pub ticks: u64,
    pub draws: u32,
    pub plan_searches: u32,
    pub oldest_pick: Option<f64>,
    pub queues: Vec<SavedQueue>,
    pub shared: Vec<(Text, SavedValue)>,
    /// In the order of their turns.
    pub groups: Vec<Group>,
    /// The handle that each free entry gives next, and its last ticket's serial number. The last is taken first.
    pub free: Vec<(Agent, u32)>,
    pub first_serial: u32,
    pub sent: u64,
    pub messages: Vec<SavedMessage>,
    pub leaving: Vec<Agent>,
    /// With the index of the group that each is joining.
    pub becoming: Vec<(Agent, u32)>,
    /// Those that the game had not drained.
    pub commands: Vec<SavedCommand>,
    pub scene: Option<Text>,
    /// The digest of the grid that the scene gave.
    pub scene_grid: u64,
    pub space: SavedSpace,
}

/// Those who wait for one of an agent's slots, in their order.
#[derive(Serialize, Deserialize)]
pub struct SavedQueue {
    pub owner: Agent,
    pub slot: Text,
    pub agents: Vec<Agent>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedAgent {
    /// The clock of the world that it left.
    pub time: f64,
    pub schema: Schema,
    pub row: Row,
    /// Those on their way to it.
    pub messages: Vec<SavedMessage>,
}

/// The agents of one brain.
#[derive(Serialize, Deserialize)]
pub struct Group {
    pub schema: Schema,
    pub config: Vec<ConfigOverride>,
    pub rows: Vec<Row>,
}

/// A `config` value that the game has set.
#[derive(Serialize, Deserialize)]
pub struct ConfigOverride {
    pub key: Text,
    /// The digest of the script's default at the time.
    pub default: u64,
    pub value: SavedValue,
}

/// The names of all that a brain keeps for an agent, so that a row can be read without that brain.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Schema {
    pub name: Text,
    /// Stands for the text of the files that its behaviours are written in.
    pub sources: u64,
    pub every: f64,
    /// The keys of `memory`, and then the hidden columns, whose names have a colon.
    pub columns: Vec<(Text, Type)>,
    /// Depth first.
    pub nodes: Vec<NodeSchema>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct NodeSchema {
    pub path: Text,
    pub kind: Text,
    /// The index of an earlier node. The brain's own is 0.
    pub parent: u16,
    pub slots: Vec<Text>,
    /// The name and the signature of its command.
    pub action: Option<(Text, u64)>,
}

/// One agent, by the indices of a [`Schema`].
#[derive(Serialize, Deserialize)]
pub struct Row {
    pub agent: Agent,
    /// One for each column. Nil in a column that holds no agents stands for its default.
    pub memory: Vec<SavedValue>,
    /// Depth first.
    pub running: Vec<RunningNode>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub backoffs: Vec<SavedBackoff>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub incidents: Vec<SavedIncident>,
    pub draws: u32,
    pub serial: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schedule: Option<SavedSchedule>,
    /// It has not had its first tick.
    pub fresh: bool,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RunningNode {
    pub node: u16,
    /// One for each of the node's slots.
    pub slots: Vec<u64>,
    /// These two are its stash.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub words: Vec<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<SavedValue>,
}

/// `every`, and the times of the next and the last update.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SavedSchedule {
    pub every: f64,
    pub next: f64,
    pub last: f64,
}

#[derive(Serialize, Deserialize)]
pub struct SavedBackoff {
    pub node: u16,
    pub target: Option<Agent>,
    pub until: f64,
    pub doublings: u8,
    pub unplanned: Option<SavedFailure>,
}

/// A behaviour's last failure, or a message that a transition of this state dropped, for `why`.
#[derive(Serialize, Deserialize)]
pub struct SavedIncident {
    pub node: u16,
    pub transition: Option<usize>,
    pub what: std::borrow::Cow<'static, str>,
    pub time: f64,
}

#[derive(Serialize, Deserialize)]
pub struct SavedFailure(#[serde(with = "PlanFailureNames")] pub PlanFailure);

#[derive(Serialize, Deserialize)]
#[serde(remote = "PlanFailure")]
enum PlanFailureNames {
    NoPlan,
    TooManyExpansions,
    TooLong,
    TooManyStates,
}

#[derive(Serialize, Deserialize)]
pub struct SavedMessage {
    pub due: f64,
    pub order: u64,
    /// A message that has neither this nor `near` is for all that listen.
    pub to: Option<Agent>,
    #[serde(default)]
    pub near: Option<std::sync::Arc<[Agent]>>,
    pub sender: Option<Agent>,
    pub name: Text,
    pub data: SavedValue,
    pub weight: u32,
}

#[derive(Serialize, Deserialize)]
pub struct SavedCommand {
    #[serde(with = "CommandKindNames")]
    pub kind: CommandKind,
    pub agent: Agent,
    pub name: Text,
    pub args: SavedValue,
    pub ticket: Option<u64>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "CommandKind")]
enum CommandKindNames {
    Start,
    Cancel,
    Event,
}
