//! One agent as plain data, whose indices are those of a [`Shape`].

use serde::{Deserialize, Serialize};

use super::Shape;
use crate::base::command::Ticket;
use crate::base::error::Result;
use crate::base::packed::Packed;
use crate::base::simd::has_lane;
use crate::base::value::Agent;
use crate::plan::PlanFailure;
use crate::runtime::brain::{Compiled, NodeId};
use crate::runtime::state::{Block, Pace};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Row {
    pub agent: Agent,
    /// One for each column.
    pub memory: Vec<Packed>,
    /// Depth first.
    pub running: Vec<Running>,
    pub backoffs: Vec<SavedBackoff>,
    pub draws: u32,
    pub serial: u32,
    /// `every`, and the times of the next and the last update.
    pub pace: Option<[f64; 3]>,
    /// It has not had its first tick.
    pub fresh: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Running {
    pub node: u16,
    /// One for each of the node's slots.
    pub slots: Vec<u64>,
    /// These two are its stash.
    pub words: Vec<u64>,
    pub values: Vec<Packed>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SavedBackoff {
    pub node: u16,
    pub target: Option<Agent>,
    pub until: f64,
    pub doublings: u8,
    pub unplanned: Option<PlanFailure>,
}

impl Row {
    pub fn read(brain: &Compiled, block: &Block, lane: usize) -> Self {
        let (extra, Pace { every, next, last }) = (block.extra(lane), block.pace(lane));
        let backoffs = extra.into_iter().flat_map(|extra| &extra.backoffs).map(|backoff| SavedBackoff {
            node: backoff.node.index() as u16,
            target: backoff.target,
            until: backoff.until,
            doublings: backoff.doublings,
            unplanned: backoff.unplanned,
        });
        Self {
            agent: block.agents[lane],
            memory: brain.layout.fields().map(|field| Packed(block.memory.get(field.column, lane))).collect(),
            running: Running::all(brain, block, lane),
            backoffs: backoffs.collect(),
            draws: block.counters[lane].draws,
            serial: block.counters[lane].serial,
            pace: (every != 0.0).then_some([every, next, last]),
            fresh: has_lane(block.fresh, lane),
        }
    }

    /// Refuses a row from a file that does not fit its shape.
    pub fn check(&self, shape: &Shape) -> Result<(), &'static str> {
        let fits = |running: &Running| {
            shape.nodes.get(usize::from(running.node)).is_some_and(|node| {
                node.slots.len() == running.slots.len() && (running.node == 0 || self.position(node.parent).is_some())
            })
        };
        let is_sound = |setback: &SavedBackoff| usize::from(setback.node) < shape.nodes.len() && setback.doublings < 32;
        let is_paced = |times: [f64; 3]| times[0] > 0.0 && times.iter().all(|time| !time.is_nan());
        if self.memory.len() != shape.columns.len() {
            Err("an agent's memory does not fit its brain")
        } else if !self.running.is_sorted_by(|a, b| a.node < b.node) || !self.running.iter().all(fits) {
            Err("an agent's running behaviours do not fit its brain")
        } else if !self.backoffs.iter().all(is_sound) || !self.pace.is_none_or(is_paced) {
            Err("an agent's timers are out of range")
        } else if self.serial >= Ticket::SERIALS {
            Err("a ticket is out of range")
        } else {
            Ok(())
        }
    }

    /// Where this node is in `running`, if it runs.
    pub fn position(&self, node: u16) -> Option<usize> {
        self.running.binary_search_by_key(&node, |running| running.node).ok()
    }
}

impl Running {
    pub fn all(brain: &Compiled, block: &Block, lane: usize) -> Vec<Self> {
        let words = block.words_of(brain, lane);
        let read = |id: NodeId| {
            let stash = block.extra(lane).and_then(|extra| extra.stashes.iter().find(|stash| stash.node == id));
            Self {
                node: id.index() as u16,
                slots: brain.node(id).slots.iter().map(|named| words[named.slot.0 as usize]).collect(),
                words: stash.map(|stash| stash.words.clone()).unwrap_or_default(),
                values: stash.into_iter().flat_map(|stash| &stash.values).cloned().map(Packed).collect(),
            }
        };
        block.running(brain, lane).map(read).collect()
    }
}
