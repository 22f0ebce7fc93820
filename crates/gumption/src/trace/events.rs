//! The entries and exits of watched agents.

use std::sync::Arc;

use crate::brain::NodeId;
use crate::decide::{Reason, Walk};
use crate::diagnostic::Place;
use crate::error::Result;
use crate::simd::set_lane;
use crate::value::Agent;
use crate::world::World;

/// A behaviour of a watched agent entered or exited.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TraceEvent {
    /// Whose behaviour.
    pub agent: Agent,
    /// The number of the tick.
    pub tick: u64,
    /// The world's time, in seconds.
    pub time: f64,
    /// The behaviour's path: the names from below the brain down to it, joined by `/`. The brain's own is empty.
    pub path: Arc<str>,
    /// Why it exited, or `None` for an entry.
    pub exit: Option<Reason>,
    /// What led to it, in words that may change between releases.
    pub cause: String,
    /// The line that the cause is about.
    pub place: Option<Place>,
}

impl Walk<'_> {
    #[cold]
    pub(crate) fn record(&mut self, id: NodeId, exit: Option<Reason>) {
        let because = self.cause.as_deref().cloned().unwrap_or_default();
        self.out.trace.push(TraceEvent {
            agent: self.agent(),
            tick: self.state().ticks,
            time: self.now,
            path: self.brain.node(id).path.clone(),
            exit,
            cause: because.text,
            place: because.place,
        });
    }
}

impl World {
    /// Starts or stops recording the agent's entries and exits. Watching changes nothing that happens.
    pub fn watch(&mut self, agent: Agent, watched: bool) -> Result<()> {
        let at = self.state.locate(agent)?;
        set_lane(&mut self.state.block_mut(at).traced, at.lane, watched);
        Ok(())
    }

    /// The watched agents' events since the last call. If over 100,000 wait, the oldest are dropped.
    pub fn drain_trace(&mut self) -> impl ExactSizeIterator<Item = TraceEvent> + '_ {
        self.out.trace.drain(..)
    }
}
