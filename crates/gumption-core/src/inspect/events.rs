//! The entries and exits of watched agents.

use crate::base::error::Result;
use crate::base::report::TraceEvent;
use crate::base::simd::set_lane;
use crate::base::value::Agent;
use crate::world::World;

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
