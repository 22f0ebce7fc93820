//! What leaves ask of the space. Walks may run on many threads, so they only queue requests.

use super::Goal;
use crate::brain::Tags;
use crate::value::Agent;

pub(crate) enum Request {
    Go {
        goal: Goal,
        within: f64,
    },
    Seek {
        tags: Tags,
        within: f64,
    },
    Stop,
    Look(Goal),
    StopLooking,
    /// A move has failed for want of a place to go.
    Nowhere,
}

/// Each request with its agent and the word that names its leaf, in agent order.
pub(crate) type Requests = Vec<(Agent, u64, Request)>;
