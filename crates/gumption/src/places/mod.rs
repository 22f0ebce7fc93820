//! The part of the world's state that is about places, as plain data. `space` is what changes it.

mod index;
mod job;
mod journey;
mod map;
mod noise;
mod plane;
mod request;
mod scratch;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use gumption_grid::Cell;
use serde::{Deserialize, Serialize};

pub(crate) use index::Index;
pub(crate) use job::{DESKS, Desk, End, Job, Outcome};
pub(crate) use journey::{Gaze, Goal, Journey, Searching, Setback, Stage, is_within};
pub(crate) use map::Map;
pub(crate) use noise::Noise;
pub(crate) use plane::{
    Point, TOUCHING, bearing, cell_of, center, distance, flat, is_finite, least_cost, rings, square, turned,
};
pub(crate) use request::{Request, Requests};
pub(crate) use scratch::{Change, Found, Look};

use crate::value::Agent;
use scratch::Scratch;

/// The part of the world's state that is about places.
#[derive(Clone, Default)]
pub(crate) struct Space {
    pub map: Option<Arc<Map>>,
    pub facts: Facts,
    /// Follows from the agents' memory.
    pub index: Index,
    pub scratch: Scratch,
}

/// All that cannot be worked out again, bar the grid.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Facts {
    pub game_moves: bool,
    pub game_sees: bool,
    pub journeys: BTreeMap<Agent, Journey>,
    pub gazes: BTreeMap<Agent, Gaze>,
    /// Who waits for a search. An entry whose journey no longer does is skipped.
    pub queue: VecDeque<Agent>,
    pub jobs: [Job; DESKS],
    /// The cells edited since journeys were last reviewed, and whether each has become easier to cross.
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
        self.map.as_ref().map(|map| &map.grid)
    }

    /// Whether moves reach the game as commands.
    pub fn game_moves(&self) -> bool {
        self.facts.game_moves || self.map.is_none()
    }

    /// The cells that the agent has still to walk.
    pub fn path(&self, agent: Agent) -> &[Cell] {
        self.facts.journeys.get(&agent).map_or(&[], |journey| journey.ahead())
    }
}
