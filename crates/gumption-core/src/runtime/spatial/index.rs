//! Which bodies are where. Each brain has its own tree, so that a search for beds meets no settler.

use gumption_mesh::Up;

use super::{KdTrees, Movements, Plane, PointId, TreePoint, is_finite};
use crate::base::simd::{has_lane, lanes_of};
use crate::base::value::{Agent, Vector};
use crate::runtime::brain::BodySpec;
use crate::runtime::state::Block;

impl PointId for Agent {
    #[inline]
    fn number(self) -> usize {
        self.index() as usize
    }
}

#[derive(Clone, Default)]
pub struct Index {
    /// Numbered as the populations are. They leave out bodies that have been removed or are at no finite position.
    pub trees: KdTrees<Agent>,
    /// One tree of the bodies with a radius that were at rest when the crowd last looked.
    pub resting: KdTrees<Agent>,
    /// By population. One that has never been searched has no tree to keep up.
    has_tree: Vec<bool>,
    /// By the agent's index.
    positions: Vec<Option<Vector>>,
    /// Every body has been entered, so only those whose vectors were written need another look.
    pub is_filled: bool,
    /// Only the block whose agents are taking their turns can have writes that the index lacks.
    pub follows_turns: bool,
    /// Bodies that are new, or that have tags and have changed cell, since `changes` last looked.
    pub moved: Vec<Agent>,
    pub movements: Option<Movements>,
}

impl Index {
    /// Takes note of the positions that have been written in the block.
    #[inline]
    pub fn update(&mut self, up: Up, population: usize, body: &BodySpec, block: &mut Block) {
        let written = std::mem::take(&mut block.memory.vectors_written) | if self.is_filled { 0 } else { u64::MAX };
        block.restless |= written;
        for lane in lanes_of(written & block.present()) {
            if has_lane(block.leaving, lane) {
                continue;
            }
            let (agent, position) = (block.agents[lane], block.memory.vector(body.position, lane));
            self.positions.resize(self.positions.len().max(agent.number() + 1), None);
            let old = self.positions[agent.number()].replace(position);
            if old == Some(position) {
                continue;
            }
            if old.is_none_or(|old| body.tags.bits != 0 && up.cell_of(old) != up.cell_of(position)) {
                self.moved.push(agent);
            }
            if let Some(movements) = &mut self.movements {
                (movements.any, movements.tags) = (true, movements.tags | body.tags.bits);
                let counts = |old: &Vector| movements.is_fine || up.cell_of(*old) != up.cell_of(position);
                movements.steps.extend(old.filter(counts).map(|old| (agent, old, position)));
            }
            if self.has_tree(population) {
                match point_of(block, lane, position) {
                    Some(point) => self.trees.put(population, point),
                    None => self.trees.remove(agent),
                }
            }
        }
    }

    /// Of a living agent that has a body and has not been removed.
    #[inline]
    pub fn position(&self, agent: Agent) -> Option<Vector> {
        *self.positions.get(agent.number())?
    }

    #[inline]
    pub fn has_tree(&self, population: usize) -> bool {
        self.has_tree.get(population) == Some(&true)
    }

    pub fn build_tree(&mut self, population: usize, body: &BodySpec, blocks: &[Block]) {
        self.has_tree.resize(self.has_tree.len().max(population + 1), false);
        self.has_tree[population] = true;
        let points = blocks.iter().flat_map(|block| {
            (0..block.len()).filter_map(|lane| point_of(block, lane, block.memory.vector(body.position, lane)))
        });
        self.trees.fill(population, points);
    }

    /// The agent has been removed, or its row is about to be dropped.
    pub fn forget(&mut self, agent: Agent) {
        self.trees.remove(agent);
        self.resting.remove(agent);
        self.positions.get_mut(agent.number()).map(Option::take);
        self.movements.iter_mut().for_each(|movements| movements.any = true);
    }
}

#[inline]
fn point_of(block: &Block, lane: usize, position: Vector) -> Option<TreePoint<Agent>> {
    let point = TreePoint { id: block.agents[lane], position, scale: 1.0 };
    (is_finite(position) && !has_lane(block.leaving, lane)).then_some(point)
}
