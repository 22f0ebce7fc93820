//! Buffers that the space keeps from tick to tick.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gumption_crowd::{Crowd, Step};
use gumption_grid::Cell;

use super::{KdTrees, Neighbour, PathFailure, PointId, SearchBuffers};
use crate::base::value::{Agent, Vector};
use crate::runtime::state::Address;
use crate::runtime::update::Backlog;

/// Kept from tick to tick only so that a tick need not allocate or search again. A copy starts empty.
#[derive(Default)]
pub struct Scratch {
    pub search_buffers: Vec<SearchBuffers>,
    pub batch: Vec<Agent>,
    pub path_backlog: Backlog,
    pub changes: Vec<CellChange>,
    /// The moves that need a path, or that have failed.
    pub reviewed: Vec<(Agent, Option<PathFailure>)>,
    pub held: Vec<Agent>,
    /// The version of the claims that were last compared with that.
    pub claims_seen: Option<u64>,
    pub found: Vec<Found>,
    pub sight: SightBuffers,
    pub hearing: HearingBuffers,
    pub crowd: CrowdBuffers,
}

/// A step of the crowd. Each body has the same place in `crowd`, `rows` and `strides`.
#[derive(Default)]
pub struct CrowdBuffers {
    pub crowd: Crowd,
    pub rows: CrowdRows,
    pub strides: Vec<Stride>,
    pub resting: Vec<Agent>,
}

#[derive(Default)]
pub struct CrowdRows {
    /// The bodies with a move, the others that are not at rest, and those at rest that are near them.
    pub all: Vec<Row>,
    /// How many of them each page of moves has.
    pub by_page: Vec<usize>,
}

pub struct Row {
    pub agent: Agent,
    pub at: Address,
    /// The place of its move in that page.
    pub entry: usize,
}

/// What a step makes of a body.
#[derive(Clone, Copy, Default)]
pub struct Stride {
    pub step: Step,
    pub position: Vector,
    /// The one that it turns towards.
    pub heading: Option<f64>,
    /// Its move may have ended or come to a link.
    pub may_end: bool,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// A thing that a seek could not have chosen here before: it is new, has moved or has been released.
#[derive(Clone, Copy)]
pub struct CellChange {
    pub thing: Agent,
    pub cell: Cell,
    pub tags: u64,
}

/// A body that a search has found.
pub type Found = Neighbour<Agent>;

#[derive(Default)]
pub struct SightBuffers {
    pub looks: Vec<Look>,
    pub groups: BinaryHeap<Reverse<LookGroup>>,
    pub seen: Vec<Found>,
    pub backlog: Backlog,
}

/// One sight of one agent that is due. Looks sort by group, and in it by who has waited longest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Look {
    /// Its population, and the area that it is in.
    pub group: (usize, Cell),
    /// The bits of a time of at least 0, which sort as it does.
    pub due: u64,
    pub agent: Agent,
    pub sight: usize,
}

/// The looks `next..end` of one group. The least group goes next.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct LookGroup {
    /// What it has had of this tick's budget.
    pub work: i64,
    /// When its last look fell due. A group that is passed over keeps that time, and one that is served gets later ones.
    pub latest: u64,
    pub next: usize,
    pub end: usize,
}

#[derive(Default)]
pub struct HearingBuffers {
    /// The sounds of this tick, by their places in the queue: a tree for each choice of names.
    pub sounds: KdTrees<usize>,
    pub found: Vec<Neighbour<usize>>,
    pub listeners: Vec<Listener>,
}

impl PointId for usize {
    fn number(self) -> usize {
        self
    }
}

/// One hearing of one agent that is looking for the loudest sound of this tick.
pub struct Listener {
    pub agent: Agent,
    pub position: Vector,
    pub hearing: usize,
    pub tree: usize,
    /// The last sound that it has traced.
    pub traced: Option<Neighbour<usize>>,
    /// The level and the place in the queue of the loudest so far.
    pub loudest: Option<(f64, usize)>,
}
