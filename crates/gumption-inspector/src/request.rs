//! What the page asks. `page/protocol.js` describes the answers.

use std::collections::BTreeMap;

use gumption::{Agent, Table, Value};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::editor::EditRequest;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase")]
pub(crate) enum PageRequest {
    Frame(FrameRequest),
    Catalog,
    Agents {
        search: String,
        offset: usize,
        limit: usize,
        /// An agent whose row is wanted.
        find: Option<AgentText>,
    },
    Diagram {
        brain: String,
        path: String,
    },
    WhatIf {
        agent: AgentText,
        values: BTreeMap<String, String>,
    },
    Language,
    Outline {
        brain: String,
        seen: Option<u64>,
    },
    Edit(EditRequest),
    /// The present values of expressions, as the behaviour with this path sees them.
    Evaluate {
        agent: AgentText,
        path: String,
        texts: Vec<String>,
    },
    Pause {
        paused: bool,
    },
    Restart,
    Speed {
        speed: f64,
    },
    Step {
        ticks: i32,
    },
    Seek {
        tick: u64,
    },
    Stop {
        stop: PauseCondition,
        on: bool,
    },
    #[serde(untagged)]
    Change(ChangeRequest),
}

/// A request that alters the world or its code.
#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase")]
pub(crate) enum ChangeRequest {
    Tool {
        name: String,
        x: i32,
        y: i32,
        /// Only on a mesh.
        height: Option<f32>,
    },
    /// To the shared memory if there is no agent.
    Write {
        agent: Option<AgentText>,
        key: String,
        text: String,
    },
    Send {
        agent: AgentText,
        name: String,
        text: String,
    },
    Config {
        brain: String,
        key: String,
        text: String,
    },
    Tune(Tune),
    Save,
    Undo {
        #[serde(default, rename = "redo")]
        is_redo: bool,
    },
    Discard,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct FrameRequest {
    pub area: Option<Area>,
    pub agent: Option<AgentText>,
    /// The path of the behaviour that is being asked about.
    pub behaviour: Option<String>,
    /// Other behaviours whose reasons are on show.
    pub explain: Vec<usize>,
    /// The `ai.pick` whose candidates are wanted.
    pub pick: Option<usize>,
    pub is_tuning: bool,
    /// The influence to show, and the height of the floor on show.
    pub influence: Option<String>,
    pub height: f32,
    pub seen_grid: Option<String>,
    pub seen_mesh: Option<String>,
    pub seen_note: u64,
    pub seen_change: u64,
}

#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Area {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
    /// Pixels a cell.
    pub scale: f32,
}

#[derive(Deserialize)]
pub(crate) struct Tune {
    pub brain: String,
    pub path: String,
    #[serde(default)]
    pub consideration: usize,
    pub weight: Option<f64>,
    #[serde(flatten)]
    pub now: ConsiderationData,
    /// As the page showed it.
    #[serde(default)]
    pub had: ConsiderationData,
}

#[derive(Default, Deserialize)]
pub(crate) struct ConsiderationData {
    pub range: Option<[f64; 2]>,
    pub curve: Option<CurveData>,
}

#[derive(Default, Deserialize, Serialize)]
pub(crate) struct CurveData {
    kind: String,
    parameters: BTreeMap<String, f64>,
    points: Vec<[f64; 2]>,
}

impl CurveData {
    pub fn of(value: &Value) -> Option<Self> {
        let table = value.as_table()?;
        let point = |point: &Value| {
            let [x, y] = point.as_table()?.items() else { return None };
            Some([x.as_number()?, y.as_number()?])
        };
        Some(Self {
            kind: table.get("kind")?.as_str()?.strip_prefix("curve.")?.into(),
            parameters: table
                .fields()
                .filter_map(|(key, value)| Some((key.as_str()?.into(), value.as_number()?)))
                .collect(),
            points: table.items().iter().filter_map(point).collect(),
        })
    }

    pub fn to_value(&self) -> Value {
        let points: Table = self.points.iter().map(|point| Table::from_iter(*point)).collect();
        let table = self.parameters.iter().fold(points, |table, (key, value)| table.with(key, *value));
        table.with("kind", format!("curve.{}", self.kind)).into()
    }
}

/// Something to pause for: a behaviour's entry, or a change of a key.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub(crate) struct PauseCondition {
    pub agent: AgentText,
    pub path: Option<String>,
    pub key: Option<String>,
}

/// An agent as text such as `#12`, since JavaScript's numbers cannot hold every handle.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct AgentText(pub Agent);

impl Serialize for AgentText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for AgentText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(serde::de::Error::custom)
    }
}

/// Why a request was not carried out, in words for the user.
#[derive(Debug)]
pub(crate) struct Refusal(pub String);

impl From<gumption::Error> for Refusal {
    fn from(error: gumption::Error) -> Self {
        Self(error.diagnostics().iter().map(|each| each.message()).collect::<Vec<_>>().join("\n"))
    }
}

impl From<String> for Refusal {
    fn from(reason: String) -> Self {
        Self(reason)
    }
}

impl From<&str> for Refusal {
    fn from(reason: &str) -> Self {
        Self(reason.into())
    }
}
