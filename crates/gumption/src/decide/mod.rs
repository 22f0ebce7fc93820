//! One module for each way to choose, and the leaves that need no body.

pub(crate) mod act;
pub(crate) mod actions;
mod ballot;
mod contest;
mod curve;
pub(crate) mod layers;
pub(crate) mod leaves;
pub(crate) mod machine;
mod messages;
pub(crate) mod planner;
pub(crate) mod selector;
mod tally;
pub(crate) mod tree;
pub(crate) mod utility;

pub(crate) use ballot::Ballot;
pub(crate) use curve::{CURVES, Curve};
