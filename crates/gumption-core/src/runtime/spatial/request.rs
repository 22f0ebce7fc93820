//! What leaves ask of the space. Walks may run on many threads, so they only queue requests.

use super::{Destination, Steering, Waiter};
use crate::base::value::{Agent, Text};
use crate::runtime::brain::Tags;

pub enum Request {
    Go {
        goal: Destination,
        within: f64,
        steering: Steering,
    },
    Seek {
        tags: Tags,
        slot: Option<Text>,
        within: f64,
    },
    Stop,
    /// The behaviour for a link has succeeded.
    Cross,
    Look(Destination),
    StopLooking,
    /// A move has failed for want of a place to go.
    Nowhere,
    /// A leaf has not taken over, for want of somewhere to go.
    Wait(Waiter),
}

/// Each request with its agent and the word that names its leaf, in agent order.
pub(crate) type Requests = Vec<(Agent, u64, Request)>;
