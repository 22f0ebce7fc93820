//! What other agents' picks have reserved. Their columns are the only record.

use super::candidates::{Contender, position_of};
use crate::base::simd::lanes_of;
use crate::base::value::{Agent, Type, Vector};
use crate::runtime::brain::NodeId;
use crate::runtime::update::AgentContext;

/// Looking at so many blocks' reservations counts as a unit of work.
const WORK_A_BLOCK: usize = 2;

/// Each with its holder, and the distance to keep from it.
pub(super) struct Reservations(Vec<(Agent, Vector, f64)>);

impl Reservations {
    /// Those of places of this type that reach into the box. `own` is the radius that the asker would reserve.
    pub fn near(cx: &mut AgentContext<'_>, id: NodeId, ty: Type, own: f64, bounds: Option<[Vector; 2]>) -> Self {
        let (mut found, mut work) = (Vec::new(), 0);
        let Some([low, high]) = bounds else { return Self(found) };
        for (number, population) in cx.state().populations.iter().enumerate() {
            let brain = population.compiled();
            for reservation in brain.reservations.iter().filter(|one| one.place.ty == ty) {
                work += population.blocks.len() * WORK_A_BLOCK;
                for (index, block) in population.blocks.iter().enumerate() {
                    let block = if (number, index) == cx.home { &*cx.block } else { block };
                    let radii = block.memory.numbers(reservation.radius);
                    let reserving =
                        radii.iter().zip(0..).fold(0, |lanes, (radius, lane)| lanes | u64::from(*radius > 0.0) << lane);
                    for lane in lanes_of(reserving & block.present()) {
                        let Some(at) = position_of(cx, &block.memory.get(reservation.place, lane)) else { continue };
                        let (holder, radius) = (block.agents[lane], radii[lane].max(own));
                        let is_near = at.distance(at.zip(low, f32::max).zip(high, f32::min)) < radius;
                        if is_near && holder != cx.agent() && block.is_running(brain, lane, reservation.holder) {
                            found.push((holder, at, radius));
                        }
                    }
                }
            }
        }
        cx.may_work(id, work);
        Self(found)
    }

    /// Who has reserved something too near it.
    pub fn against(&self, candidate: &Contender) -> Option<Agent> {
        let position = candidate.position?;
        self.0.iter().find(|(_, at, radius)| at.distance(position) < *radius).map(|(holder, ..)| *holder)
    }
}
