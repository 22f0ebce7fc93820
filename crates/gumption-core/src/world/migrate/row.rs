//! Reads an agent into a [`Row`], and checks one from a file.

use smallvec::SmallVec;

use crate::base::command::Ticket;
use crate::base::error::Result;
use crate::base::simd::has_lane;
use crate::base::value::Value;
use crate::format::{Row, RunningNode, SavedBackoff, SavedFailure, SavedIncident, SavedSchedule, SavedValue, Schema};
use crate::runtime::brain::{Compiled, NodeId};
use crate::runtime::state::{Block, Incident, Pace};

impl Row {
    pub fn read(brain: &Compiled, block: &Block, lane: usize) -> Self {
        let (extra, Pace { every, next, last }) = (block.extra(lane), block.pace(lane));
        let backoffs = extra.into_iter().flat_map(|extra| &extra.backoffs).map(|backoff| SavedBackoff {
            node: backoff.node.index() as u16,
            target: backoff.target,
            until: backoff.until,
            doublings: backoff.doublings,
            unplanned: backoff.unplanned.map(SavedFailure),
        });
        let incidents = extra.into_iter().flat_map(|extra| &extra.incidents).cloned().map(
            |Incident { node, transition, what, time }| SavedIncident {
                node: node.index() as u16,
                transition,
                what,
                time,
            },
        );
        // The arguments of an action that is not running are set anew when it starts. They can be most of a row.
        let idle = brain.ids().filter(|id| !block.is_running(brain, lane, *id));
        let unused: SmallVec<[_; 32]> = idle.filter_map(|id| brain.node(id).pending.as_ref()?.computed_args).collect();
        let value = |column| if unused.contains(&column) { Value::Nil } else { block.memory.get(column, lane) };
        Self {
            agent: block.agents[lane],
            memory: brain.layout.fields().map(|field| SavedValue(value(field.column))).collect(),
            running: RunningNode::all(brain, block, lane),
            backoffs: backoffs.collect(),
            incidents: incidents.collect(),
            draws: block.counters[lane].draws,
            serial: block.counters[lane].serial,
            schedule: (every != 0.0).then_some(SavedSchedule { every, next, last }),
            fresh: has_lane(block.fresh, lane),
        }
    }

    /// Refuses a row from a file that does not fit its schema.
    pub fn check(&self, schema: &Schema) -> Result<(), &'static str> {
        let fits = |running: &RunningNode| {
            schema.nodes.get(usize::from(running.node)).is_some_and(|node| {
                node.slots.len() == running.slots.len() && (running.node == 0 || self.position(node.parent).is_some())
            })
        };
        let is_sound =
            |backoff: &SavedBackoff| usize::from(backoff.node) < schema.nodes.len() && backoff.doublings < 32;
        let is_paced = |SavedSchedule { every, next, last }| every > 0.0 && !next.is_nan() && !last.is_nan();
        if self.memory.len() != schema.columns.len() {
            Err("an agent's memory does not fit its brain")
        } else if !self.running.is_sorted_by(|a, b| a.node < b.node) || !self.running.iter().all(fits) {
            Err("an agent's running behaviours do not fit its brain")
        } else if !self.backoffs.iter().all(is_sound) || !self.schedule.is_none_or(is_paced) {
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

impl RunningNode {
    pub fn all(brain: &Compiled, block: &Block, lane: usize) -> Vec<Self> {
        let words = block.words_of(brain, lane);
        let read = |id: NodeId| {
            let stash = block.stash(lane, id);
            Self {
                node: id.index() as u16,
                slots: brain.node(id).slots.iter().map(|named| words[named.slot.0 as usize]).collect(),
                words: stash.map(|stash| stash.words.clone()).unwrap_or_default(),
                values: stash.into_iter().flat_map(|stash| &stash.values).cloned().map(SavedValue).collect(),
            }
        };
        block.running(brain, lane).map(read).collect()
    }
}
