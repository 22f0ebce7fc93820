//! Makes a brain's [`Schema`], and checks one from a file.

use std::collections::BTreeSet;

use crate::base::digest::{mix, of_text};
use crate::base::error::Result;
use crate::base::value::Text;
use crate::format::{NodeSchema, Schema};
use crate::runtime::brain::{Compiled, Node};

impl Schema {
    pub fn of(brain: &Compiled) -> Self {
        let node = |node: &Node| NodeSchema {
            path: node.path.clone(),
            kind: node.kind.into(),
            parent: node.parent.map_or(0, |parent| parent.index() as u16),
            slots: node.slots.iter().map(|named| named.name.clone()).collect(),
            action: action(node),
        };
        Self {
            name: brain.name.clone(),
            sources: sources(brain),
            every: brain.every,
            columns: brain.layout.fields().map(|field| (field.declared.name.clone(), field.column.ty)).collect(),
            nodes: brain.nodes.iter().map(node).collect(),
        }
    }

    /// Refuses what no brain has, so that a schema from a file can be updated without care.
    pub fn check(&self) -> Result<(), &'static str> {
        const DEEPEST: usize = 256;
        let mut depths: Vec<usize> = Vec::new();
        for node in &self.nodes {
            let depth =
                if depths.is_empty() && node.parent == 0 { Some(&0) } else { depths.get(usize::from(node.parent)) };
            depths.push(depth.filter(|depth| **depth < DEEPEST).ok_or("a brain's behaviours do not form a tree")? + 1);
        }
        Ok(())
    }

    /// The nodes above this one, nearest first.
    pub fn above(&self, node: u16) -> impl Iterator<Item = u16> {
        let parent = |node: &u16| (*node != 0).then(|| self.nodes[usize::from(*node)].parent);
        std::iter::successors(parent(&node), parent)
    }
}

impl NodeSchema {
    pub fn slot(&self, name: &str) -> Option<usize> {
        self.slots.iter().position(|slot| **slot == *name)
    }
}

pub(crate) fn action(node: &Node) -> Option<(Text, u64)> {
    node.pending.as_ref().map(|pending| (pending.name.clone(), pending.signature))
}

pub(crate) fn sources(brain: &Compiled) -> u64 {
    let mut seen = BTreeSet::new();
    let places = brain.nodes.iter().filter_map(|node| node.place.as_ref()).filter(|place| seen.insert(place.file()));
    // Line ends differ between checkouts of the same files.
    places.flat_map(|place| place.source().lines()).fold(0, |digest, line| mix(digest) ^ of_text(line))
}
