//! Finding bodies by place and tag. The index must be up to date for all but the `&mut` calls.

use gumption_grid::Cell;

use crate::base::error::{Error, Result};
use crate::base::simd::{has_lane, lanes_of};
use crate::base::value::{Agent, Text, Value, Vector};
use crate::runtime::brain::Tags;
use crate::runtime::spatial::{Found, Point, cell_of, flat, is_finite};
use crate::runtime::state::{Population, State};

/// With no tags, every body matches.
fn matches(population: &Population, tags: Option<&Tags>) -> bool {
    population.compiled().body.as_ref().is_some_and(|body| tags.is_none_or(|tags| body.tags.meets(tags)))
}

pub(super) fn check_radius(radius: f64) -> Result<()> {
    if radius >= 0.0 { Ok(()) } else { Err(Error::invalid(format!("a radius must be at least 0, not {radius}"))) }
}

impl State {
    /// Brings the index up to date with whatever has been written to `position`. No result depends on when it is called.
    pub fn index_bodies(&mut self) {
        let index = &mut self.space.index;
        let unseen = if std::mem::replace(&mut index.is_filled, true) { 0 } else { u64::MAX };
        for (number, population) in self.populations.iter_mut().enumerate() {
            let Some(body) = &population.instance.brain.compiled.body else { continue };
            for block in population.blocks.iter_mut().filter(|block| block.memory.vectors_written | unseen != 0) {
                let written = std::mem::take(&mut block.memory.vectors_written) | unseen;
                for lane in lanes_of(written & block.present()) {
                    index.put(
                        block.agents[lane],
                        number,
                        block.memory.vector(body.position, lane),
                        body.tags.bits != 0,
                    );
                }
            }
        }
    }

    /// Visits the population's bodies that are at most `reach` from a point along both axes, bar removed ones.
    fn visit_square(&self, number: usize, around: Point, reach: f64, mut visit: impl FnMut(Agent, Vector)) {
        let population = &self.populations[number];
        let Some(body) = &population.compiled().body else { return };
        let is_inside = |position| flat(position).iter().zip(around).all(|(at, middle)| (at - middle).abs() <= reach);
        let Some(entries) = self.space.index.around(number, around, reach, population.len()) else {
            for block in &population.blocks {
                let staying = lanes_of(block.present() & !block.leaving);
                let bodies = staying.map(|lane| (block.agents[lane], block.memory.vector(body.position, lane)));
                bodies
                    .filter(|(_, position)| is_inside(*position))
                    .for_each(|(agent, position)| visit(agent, position));
            }
            return;
        };
        entries.filter(|(_, position)| is_inside(*position)).for_each(|(agent, position)| {
            // An agent that has become something without a body leaves its entry behind.
            let at = self.agents.find(agent).filter(|at| at.population == number);
            if at.is_some_and(|at| !has_lane(self.block(at).leaving, at.lane)) {
                visit(agent, position);
            }
        });
    }

    /// Visits the matching bodies that are at most `reach` from a point along both axes, in no fixed order.
    pub(super) fn visit_tagged(
        &self,
        tags: Option<&Tags>,
        around: Point,
        reach: f64,
        mut visit: impl FnMut(Agent, Vector),
    ) {
        for number in (0..self.populations.len()).filter(|number| matches(&self.populations[*number], tags)) {
            self.visit_square(number, around, reach, &mut visit);
        }
    }

    /// Fills `found` with the bodies within a radius, of the populations that `wants` accepts, nearest first.
    pub(super) fn gather(
        &self,
        around: Vector,
        radius: f64,
        wants: impl Fn(&Population) -> bool,
        found: &mut Vec<Found>,
    ) {
        found.clear();
        for number in (0..self.populations.len()).filter(|number| wants(&self.populations[*number])) {
            // Distances are taken between `f32`s, and may round down into the radius.
            self.visit_square(number, flat(around), radius * 1.000_001, |agent, position| {
                let distance = around.distance(position);
                if distance <= radius && is_finite(position) {
                    found.push(Found { distance, agent, position });
                }
            });
        }
        found.sort_unstable_by(Found::order);
    }

    pub(super) fn gather_tagged(&self, around: Vector, radius: f64, tags: Option<&Tags>, found: &mut Vec<Found>) {
        self.gather(around, radius, |population| matches(population, tags), found);
    }

    /// The matching bodies within a radius, nearest first.
    pub fn nearby(&mut self, around: Vector, radius: f64, tags: Option<&Tags>) -> Result<&[Found]> {
        check_radius(radius)?;
        self.index_bodies();
        let mut found = std::mem::take(&mut self.space.scratch.found);
        self.gather_tagged(around, radius, tags, &mut found);
        self.space.scratch.found = found;
        Ok(&self.space.scratch.found)
    }

    /// The matching bodies in a cell, in the order of their handles.
    pub fn bodies_in(&mut self, cell: Cell, tags: Option<&Tags>) -> Vec<Agent> {
        self.index_bodies();
        let mut agents = Vec::new();
        self.visit_tagged(tags, cell.center(), 0.5, |agent, at| agents.extend((cell_of(at) == cell).then_some(agent)));
        agents.sort_unstable();
        agents
    }

    /// Whether a seeker may choose the thing: it is there, has one of the tags, and nobody else holds it.
    pub(super) fn is_available(&self, thing: Agent, tags: &Tags, seeker: Agent) -> bool {
        let is_there = self.agents.find(thing).is_some_and(|at| {
            matches(&self.populations[at.population], Some(tags)) && !has_lane(self.block(at).leaving, at.lane)
        });
        is_there && self.is_free_for(thing, seeker)
    }

    pub(super) fn is_free_for(&self, thing: Agent, seeker: Agent) -> bool {
        thing != seeker && self.claims.holder(thing).is_none_or(|holder| holder == seeker)
    }

    /// Sends a message to each other body within a radius whose brain listens. If that is too many, none is sent.
    pub fn broadcast_within(
        &mut self,
        (around, radius): (Vector, f64),
        sender: Option<Agent>,
        name: &Text,
        data: &Value,
    ) -> Result<()> {
        check_radius(radius)?;
        self.limits.admit(data)?;
        self.index_bodies();
        let mut found = std::mem::take(&mut self.space.scratch.found);
        self.gather(around, radius, |population| population.listens(name), &mut found);
        found.retain(|one| Some(one.agent) != sender);
        let sent = self.expect_room_for_mail(found.len()).and_then(|()| {
            found.iter().try_for_each(|one| self.post(Some(one.agent), sender, name.clone(), data.clone(), 0.0))
        });
        self.space.scratch.found = found;
        sent
    }
}
