//! A behaviour's expressions, compiled.

use super::NodeId;
use crate::expr::Formula;

/// An expression in a behaviour.
#[derive(Clone)]
pub struct Reading {
    pub watch: Watch,
    pub formula: Formula,
    pub node: NodeId,
}

/// How a sleeping agent learns that a condition's result has changed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Watch {
    /// It need not: the result is constant, or is used only once.
    Never,
    /// It cannot, and stays awake.
    Poll,
    /// By the block's watch with this index.
    Index(usize),
}
