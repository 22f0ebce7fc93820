//! The bodies of a brain's nodes.

use std::any::Any;
use std::sync::Arc;

use super::{Body, TriggerPart};
use crate::brain::{Compiled, Node, NodeId};
use crate::expr::Columns;
use crate::state::{Evaluated, Sleep};

pub(crate) struct Program {
    /// One for each node.
    pub bodies: Vec<Box<dyn Body>>,
    pub watchers: Vec<Arc<dyn Watcher>>,
}

/// What sleeping agents watch besides conditions, such as a chooser's scores.
pub(crate) trait Watcher: Send + Sync {
    /// Evaluates the block, and gives the lanes that must wake.
    fn upsets(&self, columns: &mut Columns<'_>, sleep: &Sleep, evaluated: &mut Evaluated) -> u64;
}

/// Nodes with their bodies, of a brain that may still be being compiled.
#[derive(Clone, Copy)]
pub(crate) struct Tree<'a> {
    pub nodes: &'a [Node],
    pub bodies: &'a [Box<dyn Body>],
}

impl<'a> Tree<'a> {
    /// The node's body, if it is of this kind.
    pub fn body_as<T: Body>(self, id: NodeId) -> Option<&'a T> {
        (&*self.bodies[id.index()] as &dyn Any).downcast_ref()
    }

    /// Adds all that must hold for this behaviour to take over in a selector.
    pub fn trigger(self, id: NodeId, parts: &mut Vec<TriggerPart>) {
        if self.nodes[id.index()].has_gate {
            parts.push(TriggerPart::Gate(id));
        }
        self.bodies[id.index()].trigger(self, parts);
    }

    /// Whether its whole body is nothing, a step, a check or a set.
    pub fn is_instant(self, id: NodeId) -> bool {
        self.nodes[id.index()].on_update.is_none() && self.bodies[id.index()].is_instant(self)
    }
}

impl Compiled {
    #[inline]
    pub fn program(&self) -> &Program {
        self.program.downcast_ref().expect("only `compile` makes brains, and it gives each a program")
    }

    pub fn tree(&self) -> Tree<'_> {
        Tree { nodes: &self.nodes, bodies: &self.program().bodies }
    }

    /// The node's body, if it is of this kind.
    pub fn body_as<T: Body>(&self, id: NodeId) -> Option<&T> {
        self.tree().body_as(id)
    }
}
