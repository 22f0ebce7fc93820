//! The numbers that stand for worlds and for what is in them.

use std::sync::atomic::{AtomicU64, Ordering};

use gumption::Agent;

use crate::status::{CallError, GUMPTION_ERROR_BAD_HANDLE, GUMPTION_ERROR_NO_SUCH_AGENT, Result};

/// A project's scripts, its agents and all their running state.
pub type GumptionWorld = u64;
/// A brain of one world. It stands for the name, so it lasts through reloads and loads.
pub type GumptionBrain = u64;
/// A memory key with the C type of its values. It works for each brain of the world that has such a key.
pub type GumptionKey = u64;
/// A copy of a world's running state.
pub type GumptionSnapshot = u64;
/// An agent of one world, or 0 for none. It is the same in every run with the same inputs, and after a load.
pub type GumptionAgent = u64;
/// Names one start command until it is finished or cancelled. Never 0, and below 2^53.
pub type GumptionTicket = u64;

/// A handle that no other has or will have, of whatever kind or world, so that a mix-up is always noticed.
pub(crate) fn fresh() -> u64 {
    // Far from the numbers of agents and tickets, yet exact in a double.
    static NEXT: AtomicU64 = AtomicU64::new(1 << 52);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

pub(crate) fn bad(handle: u64, what: &str) -> CallError {
    CallError::new(GUMPTION_ERROR_BAD_HANDLE, format!("{handle} is not the handle of {what}"))
}

pub(crate) fn agent(bits: GumptionAgent) -> Result<Agent> {
    Agent::from_bits(bits)
        .ok_or_else(|| CallError::new(GUMPTION_ERROR_NO_SUCH_AGENT, "the agent is 0, which stands for none"))
}

pub(crate) fn agent_bits(agent: Option<Agent>) -> GumptionAgent {
    agent.map_or(0, Agent::to_bits)
}
