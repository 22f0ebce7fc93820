//! Tells the bodies with a radius that are at rest from those that are not, so that a tick need not visit them.
//!
//! Whether a body is at rest follows from its memory alone. The index only remembers where to look.

use std::mem::take;
use std::ops::ControlFlow;

use glam::DVec2;

use super::changes::MOST_CHANGES;
use crate::base::simd::{has_lane, lanes_of};
use crate::base::value::{Agent, Vector};
use crate::runtime::spatial::{Extent, Plane, TreePoint, is_finite};
use crate::runtime::state::{Address, State};

impl State {
    /// `None` if no agent has a body with a radius.
    pub(super) fn widest_radius(&self) -> Option<f64> {
        let present = self.populations.iter().filter(|population| !population.blocks.is_empty());
        present.filter_map(|one| Some(f64::from(one.compiled().body.as_ref()?.disc.as_ref()?.radius))).reduce(f64::max)
    }

    /// Visits the bodies that are not at rest, in the order of their rows, and enters the others among the resting.
    /// The index must be up to date.
    pub(super) fn visit_restless(&mut self, mut visit: impl FnMut(Agent, Address)) {
        let (up, resting) = (self.space.up(), &mut self.space.index.resting);
        for (number, population) in self.populations.iter_mut().enumerate() {
            let Some(body) = &population.instance.brain.compiled.body else { continue };
            let Some(disc) = &body.disc else { continue };
            for (index, block) in population.blocks.iter_mut().enumerate() {
                for lane in lanes_of(take(&mut block.restless) & block.present() & !block.leaving) {
                    let (agent, read) = (block.agents[lane], |column| block.memory.vector(column, lane));
                    let position = read(body.position);
                    let is_still = [disc.velocity, disc.intent].map(read) == [Vector::default(); 2];
                    if !is_finite(position) {
                        resting.remove(agent);
                    } else if is_still && read(disc.stepped) == disc.stepped_at(up, position) {
                        resting.put(0, TreePoint { id: agent, position, scale: 1.0 });
                    } else {
                        resting.remove(agent);
                        block.restless |= 1 << lane;
                        visit(agent, Address { population: number, block: index, lane });
                    }
                }
            }
        }
    }

    /// Visits the resting bodies whose centres are within reach, in no fixed order.
    #[inline]
    pub(super) fn visit_resting(&self, around: DVec2, reach: f64, mut visit: impl FnMut(Agent)) {
        let up = self.space.up();
        let point = |position| DVec2::from(up.flat(position));
        let is_near = |point: DVec2| point.distance_squared(around) <= reach * reach;
        let enters = |extent: &Extent| is_near(around.max(point(extent.low)).min(point(extent.high)));
        _ = self.space.index.resting.visit(0, enters, |&TreePoint { id, position, .. }| {
            if is_near(point(position)) {
                visit(id);
            }
            ControlFlow::Continue(())
        });
    }

    /// Ends a body's rest, as if it had just been put where it is.
    fn disturb(&mut self, at: Address) {
        if let Some(disc) = self.body_at(at).and_then(|body| body.disc)
            && !has_lane(self.block(at).leaving, at.lane)
        {
            self.block_mut(at).write(disc.stepped, at.lane, Vector::default().into());
        }
    }

    pub(super) fn disturb_all(&mut self) {
        for population in 0..self.populations.len() {
            for block in 0..self.populations[population].blocks.len() {
                let lanes = self.populations[population].blocks[block].len();
                (0..lanes).for_each(|lane| self.disturb(Address { population, block, lane }));
            }
        }
    }

    /// A wall that is built against a body pushes it away. The index must be up to date.
    pub(super) fn disturb_at_new_walls(&mut self) {
        if self.space.facts.edits.is_empty() {
            return;
        }
        let Some(widest) = self.widest_radius() else { return };
        if self.space.facts.edits.len() > MOST_CHANGES || self.space.grid().is_none() {
            return self.disturb_all();
        }
        self.visit_restless(|_, _| ());
        let mut near = take(&mut self.space.scratch.crowd.resting);
        for (cell, _) in &self.space.facts.edits {
            self.visit_resting(cell.center().into(), widest + 1.5, |agent| near.push(agent));
        }
        for agent in near.drain(..) {
            self.agents.find(agent).into_iter().for_each(|at| self.disturb(at));
        }
        self.space.scratch.crowd.resting = near;
    }
}
