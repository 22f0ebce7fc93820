//! Buffers that the space keeps from tick to tick.

use gumption_grid::Cell;

use super::{Neighbour, SearchBuffers};
use crate::base::value::Agent;

/// Kept from tick to tick only so that a tick need not allocate or search again. A copy starts empty.
#[derive(Default)]
pub struct Scratch {
    pub search_buffers: Vec<SearchBuffers>,
    pub batch: Vec<Agent>,
    pub changes: Vec<CellChange>,
    pub held: Vec<Agent>,
    pub found: Vec<Found>,
    pub looks: Vec<Look>,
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

/// One sight of one agent that is due.
pub struct Look {
    pub due: f64,
    pub agent: Agent,
    pub sight: usize,
}
