//! A brain's nodes together with their logic.

use std::any::Any;

use super::{NodeLogic, TriggerPart};
use crate::expr::Columns;
use crate::runtime::brain::{Compiled, Node, NodeId};
use crate::runtime::state::{Evaluated, Sleep};

/// What sleeping agents watch besides conditions, such as a chooser's scores.
pub trait Watcher: Send + Sync {
    /// Evaluates the block, and gives the lanes that must wake.
    fn lanes_to_wake(&self, columns: &mut Columns<'_>, sleep: &Sleep, evaluated: &mut Evaluated) -> u64;
}

/// Nodes with their logic, of a brain that may still be being compiled.
#[derive(Clone, Copy)]
pub struct Tree<'a> {
    pub nodes: &'a [Node],
    pub logic: &'a [Box<dyn NodeLogic>],
}

impl<'a> Tree<'a> {
    /// The node's logic, if it is of this kind.
    pub fn logic_as<T: NodeLogic>(self, id: NodeId) -> Option<&'a T> {
        (&*self.logic[id.index()] as &dyn Any).downcast_ref()
    }

    /// Adds all that must hold for this behaviour to take over in a selector.
    pub fn trigger(self, id: NodeId, parts: &mut Vec<TriggerPart>) {
        if self.nodes[id.index()].has_gate {
            parts.push(TriggerPart::Gate(id));
        }
        self.logic[id.index()].trigger(self, parts);
    }

    /// Whether its whole body is nothing, a step, a check or a set.
    pub fn is_instant(self, id: NodeId) -> bool {
        self.nodes[id.index()].on_update.is_none() && self.logic[id.index()].is_instant(self)
    }
}

impl Compiled {
    pub fn tree(&self) -> Tree<'_> {
        Tree { nodes: &self.nodes, logic: &self.logic }
    }

    /// The node's logic, if it is of this kind.
    pub fn logic_as<T: NodeLogic>(&self, id: NodeId) -> Option<&T> {
        self.tree().logic_as(id)
    }
}
