//! Turns the contents of a version 1 file, which release 0.1.0 wrote, into those of version 2.
//!
//! Version 1 is postcard, which holds fields and variants by position. These types are read in that order and written
//! under the names of version 2, so a field that is added there needs no change here. **Never reorder them.**

use std::collections::BTreeMap;

use serde::de::{DeserializeOwned, Error as _};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::ByteBuf;

use super::{Format, append};
use crate::base::error::Result;

pub(super) fn upgrade(format: Format, mut old: &[u8]) -> Result<Vec<u8>> {
    let mut new = Vec::new();
    match format {
        Format::WORLD => append(&mut new, &take::<World>(format, &mut old)?),
        Format::AGENT => append(&mut new, &take::<OneAgent>(format, &mut old)?),
        _ => {
            while !old.is_empty() {
                append(&mut new, &take::<Record>(format, &mut old)?);
            }
        }
    }
    if old.is_empty() { Ok(new) } else { Err(format.damaged("it goes on after its end")) }
}

fn take<T: DeserializeOwned>(format: Format, bytes: &mut &[u8]) -> Result<T> {
    let (item, rest) = postcard::take_from_bytes(bytes).map_err(|_| format.damaged("its contents cannot be read"))?;
    *bytes = rest;
    Ok(item)
}

/// What a version 1 save knows the scene's grid by.
pub fn grid_digest(grid: &gumption_grid::Grid) -> Option<u64> {
    let grid: Grid = rmp_serde::from_slice(&rmp_serde::to_vec_named(grid).ok()?).ok()?;
    Some(xxhash_rust::xxh3::xxh3_64(&postcard::to_stdvec(&grid).ok()?))
}

type Agent = u64;
type Limits = BTreeMap<String, u64>;

#[derive(Serialize, Deserialize)]
struct World {
    seed: u64,
    time: f64,
    ticks: u64,
    draws: u32,
    plan_searches: u32,
    shared: Vec<(String, Value)>,
    groups: Vec<Group>,
    free: Vec<(Agent, u32)>,
    first_serial: u32,
    sent: u64,
    messages: Vec<Message>,
    leaving: Vec<Agent>,
    becoming: Vec<(Agent, u32)>,
    commands: Vec<Command>,
    scene: Option<String>,
    scene_grid: u64,
    space: Space,
}

#[derive(Serialize, Deserialize)]
struct OneAgent {
    time: f64,
    schema: Schema,
    row: Row,
    messages: Vec<Message>,
}

#[derive(Serialize, Deserialize)]
struct Group {
    schema: Schema,
    config: Vec<Config>,
    rows: Vec<Row>,
}

#[derive(Serialize, Deserialize)]
struct Config {
    key: String,
    default: u64,
    value: Value,
}

#[derive(Serialize, Deserialize)]
struct Message {
    due: f64,
    order: u64,
    to: Option<Agent>,
    sender: Option<Agent>,
    name: String,
    data: Value,
    weight: u32,
}

#[derive(Serialize, Deserialize)]
struct Command {
    kind: CommandKind,
    agent: Agent,
    name: String,
    args: Value,
    ticket: Option<u64>,
}

#[derive(Serialize, Deserialize)]
enum CommandKind {
    Start,
    Cancel,
    Event,
}

#[derive(Serialize, Deserialize)]
struct Schema {
    name: String,
    sources: u64,
    every: f64,
    columns: Vec<(String, Type)>,
    nodes: Vec<Node>,
}

#[derive(Serialize, Deserialize)]
enum Type {
    Number,
    Boolean,
    String,
    Vector,
    Table,
    Agent,
}

#[derive(Serialize, Deserialize)]
struct Node {
    path: String,
    kind: String,
    parent: u16,
    slots: Vec<String>,
    action: Option<(String, u64)>,
}

#[derive(Serialize, Deserialize)]
struct Row {
    agent: Agent,
    memory: Vec<Value>,
    running: Vec<Running>,
    backoffs: Vec<Backoff>,
    draws: u32,
    serial: u32,
    schedule: Option<Schedule>,
    fresh: bool,
}

#[derive(Serialize, Deserialize)]
struct Schedule {
    every: f64,
    next: f64,
    last: f64,
}

#[derive(Serialize, Deserialize)]
struct Running {
    node: u16,
    slots: Vec<u64>,
    words: Vec<u64>,
    values: Vec<Value>,
}

#[derive(Serialize, Deserialize)]
struct Backoff {
    node: u16,
    target: Option<Agent>,
    until: f64,
    doublings: u8,
    unplanned: Option<PlanFailure>,
}

#[derive(Serialize, Deserialize)]
enum PlanFailure {
    NoPlan,
    TooManyExpansions,
    TooLong,
    TooManyStates,
}

#[derive(Serialize, Deserialize)]
struct Space {
    grid: Option<Grid>,
    game_moves: bool,
    game_sees: bool,
    moves: Vec<PathFollower>,
    turns: Vec<Facing>,
    queue: Vec<Agent>,
    searches: [Job; 8],
    edits: Vec<(Cell, bool)>,
    noticed: Vec<Thing>,
    held: Vec<Agent>,
    sounds: Vec<Sound>,
    heard: u64,
}

#[derive(Serialize, Deserialize)]
struct Grid {
    width: u32,
    height: u32,
    moves: Moves,
    revision: u64,
    walls: Vec<u8>,
    costs: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
enum Moves {
    Four,
    Eight,
}

#[derive(Serialize, Deserialize)]
struct Cell {
    x: i32,
    y: i32,
}

#[derive(Serialize, Deserialize)]
struct Vector {
    x: f32,
    y: f32,
    z: f32,
}

#[derive(Serialize, Deserialize)]
struct PathFollower {
    agent: Agent,
    owner: u64,
    sought: Option<Tags>,
    goal: Option<Destination>,
    within: f64,
    stage: Stage,
    searching: Searching,
    is_stale: bool,
    aimed: Cell,
    cell: Cell,
    path: Vec<[i32; 2]>,
    next: u64,
    end: u64,
    cost_left: f64,
}

/// The names, and bits that follow from them.
#[derive(Deserialize)]
struct Tags(Vec<String>, #[expect(dead_code)] u64);

impl Serialize for Tags {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Destination {
    Vector([f32; 3]),
    Agent(Agent),
}

#[derive(Serialize, Deserialize)]
enum Stage {
    Going,
    Done,
    Failed(MoveFailure),
}

#[derive(Serialize, Deserialize)]
enum MoveFailure {
    Unreachable,
    Gone,
    Refused,
}

#[derive(Serialize, Deserialize)]
enum Searching {
    No,
    Queued,
    Begun,
}

#[derive(Serialize, Deserialize)]
struct Facing {
    agent: Agent,
    owner: u64,
    goal: Destination,
    stage: Stage,
}

#[derive(Serialize, Deserialize)]
struct Job {
    agent: Option<Agent>,
    from: Cell,
    ends: Vec<End>,
    reach: f64,
    granted: u64,
    revision: u64,
    pinned: Option<Grid>,
}

#[derive(Serialize, Deserialize)]
struct End {
    cell: Cell,
    thing: Option<Agent>,
    aimed: Cell,
}

#[derive(Serialize, Deserialize)]
struct Thing {
    agent: Agent,
    cell: Cell,
    tags: u64,
}

#[derive(Serialize, Deserialize)]
struct Sound {
    name: String,
    position: Vector,
    loudness: f64,
    time: f64,
    source: Option<Agent>,
}

#[derive(Serialize, Deserialize)]
enum Record {
    #[serde(serialize_with = "write_start")]
    Start(String),
    Call {
        call: Box<Call>,
        brains: Vec<u32>,
        scene: Option<u32>,
        answers: Vec<Answer>,
    },
    Check {
        #[serde(serialize_with = "write_hash")]
        hash: [u8; 8],
        #[serde(serialize_with = "write_buckets")]
        buckets: Vec<[u8; 6]>,
    },
    World {
        limits: Limits,
        brains: Vec<u32>,
        shared: Vec<SharedKey>,
        world: Box<World>,
    },
    Scripts {
        state: u32,
        limits: Limits,
        files: Vec<(String, ByteBuf)>,
        loads: Vec<(String, Option<String>)>,
    },
    Brain {
        state: u32,
        name: String,
        nth: u32,
        tunings: Vec<Tuning>,
    },
    Scene {
        state: u32,
        name: String,
    },
}

fn write_start<S: Serializer>(release: &str, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct StartRecord<'a> {
        release: &'a str,
        has_version1_checks: bool,
    }
    StartRecord { release, has_version1_checks: true }.serialize(serializer)
}

fn write_hash<S: Serializer>(hash: &[u8; 8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u64(u64::from_le_bytes(*hash))
}

fn write_buckets<S: Serializer>(buckets: &[[u8; 6]], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(buckets.as_flattened())
}

#[derive(Serialize, Deserialize)]
struct SharedKey {
    name: String,
    default: Value,
    meter: Option<Meter>,
}

#[derive(Serialize, Deserialize)]
struct Meter {
    rate: f64,
    min: f64,
    max: f64,
}

#[derive(Serialize, Deserialize)]
struct Tuning {
    path: String,
    #[serde(serialize_with = "write_dial")]
    dial: u32,
    value: Value,
}

/// 0 was the weight, and then came a range and a curve for each consideration.
fn write_dial<S: Serializer>(number: &u32, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    enum Dial {
        Weight,
        Range(u32),
        Curve(u32),
    }
    let dial = match *number {
        0 => Dial::Weight,
        odd if odd % 2 == 1 => Dial::Range(odd / 2),
        even => Dial::Curve(even / 2 - 1),
    };
    dial.serialize(serializer)
}

#[derive(Serialize, Deserialize)]
struct Answer {
    function: String,
    agent: Option<Agent>,
    result: Result<Value, String>,
}

#[derive(Serialize, Deserialize)]
enum Call {
    Tick { dt: f64 },
    Scene(SceneCall),
    Jump,
    Reload,
    Register { name: String },
    SetLimits { limits: Limits },
    Random,
    AddBrain,
    Spawn { memory: Value },
    LoadAgent { saved: ByteBuf, handles: Vec<(Agent, Agent)> },
    Remove { agent: Agent },
    SetBrain { agent: Agent },
    SetEvery { agent: Agent, seconds: f64 },
    Write { agent: Agent, key: String, value: Value },
    WriteColumn { key: String, values: Vec<Value> },
    SetShared { key: String, value: Value },
    SetConfig { key: String, value: Value },
    Send { agent: Agent, name: String, data: Value, delay: f64 },
    Broadcast { name: String, data: Value },
    Ask { agent: Agent, name: String, data: Value },
    Finish { ticket: u64, succeeded: bool },
    DrainCommands,
    Space(Edit),
}

#[derive(Serialize, Deserialize)]
enum SceneCall {
    Tick {
        dt: f64,
    },
    /// It has its place in the order, but no game could make this call.
    Unused,
    Prepare,
    Start,
    Reload,
    UseTool {
        name: String,
        x: i32,
        y: i32,
    },
    Report,
}

#[derive(Serialize, Deserialize)]
enum Edit {
    Grid(Option<Grid>),
    Wall { cell: Cell, is_wall: bool },
    Cost { cell: Cell, cost: u8 },
    GameMoves(bool),
    GameSees(bool),
    Noise { position: Vector, loudness: f64, name: String },
    Broadcast { around: Vector, radius: f64, name: String, data: Value },
}

/// A value was a flat list of these.
#[derive(Deserialize)]
enum ValuePart {
    Nil,
    Boolean(bool),
    Whole(i32),
    Number(f64),
    String(String),
    Vector([f32; 3]),
    Agent(Agent),
    /// Followed by the items, and then by the key and the value of each field.
    Table {
        items: u32,
        fields: u32,
    },
}

/// A part, with the values inside it if it is a table.
struct Value(ValuePart, Vec<Value>);

impl Value {
    fn take(parts: &mut impl Iterator<Item = ValuePart>, depth: usize) -> Option<Self> {
        const DEEPEST: usize = 256;
        let part = parts.next().filter(|_| depth <= DEEPEST)?;
        let count =
            if let ValuePart::Table { items, fields } = part { u64::from(items) + 2 * u64::from(fields) } else { 0 };
        Some(Self(part, (0..count).map(|_| Self::take(parts, depth + 1)).collect::<Option<_>>()?))
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut parts = Vec::<ValuePart>::deserialize(deserializer)?.into_iter();
        Self::take(&mut parts, 0).filter(|_| parts.len() == 0).ok_or_else(|| D::Error::custom("not a value"))
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            ValuePart::Nil => serializer.serialize_unit(),
            ValuePart::Boolean(flag) => serializer.serialize_bool(*flag),
            ValuePart::Whole(number) => serializer.serialize_i32(*number),
            ValuePart::Number(number) => serializer.serialize_f64(*number),
            ValuePart::String(text) => serializer.serialize_str(text),
            ValuePart::Vector(vector) => Destination::Vector(*vector).serialize(serializer),
            ValuePart::Agent(agent) => Destination::Agent(*agent).serialize(serializer),
            ValuePart::Table { items, .. } => {
                let mut array = serializer.serialize_seq(Some(1 + self.1.len()))?;
                array.serialize_element(&BTreeMap::from([("items", items)]))?;
                self.1.iter().try_for_each(|inner| array.serialize_element(inner))?;
                array.end()
            }
        }
    }
}
