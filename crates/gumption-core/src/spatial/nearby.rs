//! Finding bodies by place and tag. The `&self` calls need [`State::prepare_search`] first.

use std::mem::take;
use std::ops::ControlFlow;

use gumption_crowd::Walls;

use crate::base::error::{Error, Result};
use crate::base::simd::has_lane;
use crate::base::value::{Agent, Text, Value, Vector};
use crate::runtime::brain::{TagSet, Tags};
use crate::runtime::spatial::{Extent, Found, NearestQuery, Plane, Point, TreePoint};
use crate::runtime::state::{Population, Recipients, State};
use crate::runtime::update::{AgentContext, Reach};

/// Accepts the populations whose bodies have one of the tags. With no tags, every body matches.
pub(crate) fn tagged<T: TagSet + ?Sized>(tags: Option<&T>) -> impl Fn(&Population) -> bool + Copy {
    move |population| {
        population.compiled().body.as_ref().is_some_and(|body| tags.is_none_or(|tags| tags.meets(&body.tags)))
    }
}

#[inline]
fn check_radius(radius: f64) -> Result<()> {
    if radius >= 0.0 { Ok(()) } else { Err(Error::invalid(format!("a radius must be at least 0, not {radius}"))) }
}

impl State {
    /// Brings the index up to date with whatever has been written to `position`. No result depends on when it is called.
    pub fn index_bodies(&mut self) {
        let (up, index) = (self.space.up(), &mut self.space.index);
        for (number, population) in self.populations.iter_mut().enumerate() {
            let Some(body) = &population.instance.brain.compiled.body else { continue };
            population.blocks.iter_mut().for_each(|block| index.update(up, number, body, block));
        }
        index.is_filled = true;
    }

    /// Gives a tree to each wanted population that has bodies and lacks one. The index must be up to date.
    pub(super) fn build_trees(&mut self, wants: impl Fn(&Population) -> bool) {
        for (number, population) in self.populations.iter().enumerate() {
            if let Some(body) = &population.compiled().body
                && !self.space.index.has_tree(number)
                && wants(population)
            {
                self.space.index.build_tree(number, body, &population.blocks);
            }
        }
    }

    pub(super) fn prepare_search(&mut self, wants: impl Fn(&Population) -> bool) {
        self.index_bodies();
        self.build_trees(wants);
    }

    /// The numbers of the wanted populations.
    #[inline]
    fn wanted(&self, wants: impl Fn(&Population) -> bool) -> impl Iterator<Item = usize> {
        (0..self.populations.len()).filter(move |number| wants(&self.populations[*number]))
    }

    /// Visits the wanted bodies that are at most `reach` from a point along both axes, in no fixed order.
    #[inline]
    pub(super) fn visit_square(
        &self,
        wants: impl Fn(&Population) -> bool,
        around: Point,
        reach: f64,
        mut visit: impl FnMut(Agent, Vector),
    ) {
        // Rounded outwards, so that boxes can be tested as they are stored.
        let [left, top] = around.map(|middle| ((middle - reach) as f32).next_down());
        let [right, bottom] = around.map(|middle| ((middle + reach) as f32).next_up());
        let up = self.space.up();
        let meets = |extent: &Extent| {
            let [low, high] = [extent.low, extent.high].map(|corner| up.parts(corner));
            (low[0] <= right) & (high[0] >= left) & (low[1] <= bottom) & (high[1] >= top)
        };
        let is_inside = |position| {
            let [across, down] = up.flat(position);
            ((across - around[0]).abs() <= reach) & ((down - around[1]).abs() <= reach)
        };
        for number in self.wanted(wants) {
            let _ = self.space.index.trees.visit(number, meets, |&TreePoint { id, position, .. }| {
                if is_inside(position) {
                    visit(id, position);
                }
                ControlFlow::Continue(())
            });
        }
    }

    /// Visits the wanted bodies within a radius, in no fixed order.
    #[inline]
    pub(super) fn visit_within(
        &self,
        wants: impl Fn(&Population) -> bool,
        around: Vector,
        radius: f64,
        mut visit: impl FnMut(Found),
    ) {
        // Distances are taken between `f32`s, and may round down into the radius.
        self.visit_square(wants, self.space.up().flat(around), radius * 1.000_001, |id, position| {
            let distance = around.distance(position);
            if distance <= radius {
                visit(Found { distance, id, position });
            }
        });
    }

    /// The wanted bodies within a radius, nearest first.
    #[inline]
    fn gather(&mut self, wants: impl Fn(&Population) -> bool, around: Vector, radius: f64) -> &[Found] {
        let mut found = take(&mut self.space.scratch.found);
        found.clear();
        self.visit_within(wants, around, radius, |one| found.push(one));
        // Distances are not negative, so their bits sort as they do.
        found.sort_unstable_by_key(|one| (one.distance.to_bits(), one.id));
        self.space.scratch.found = found;
        &self.space.scratch.found
    }

    /// Fills `found` with the wanted bodies that the query asks for, nearest first.
    pub(super) fn find_nearest(
        &self,
        wants: impl Fn(&Population) -> bool,
        query: &NearestQuery<'_, Agent>,
        found: &mut Vec<Found>,
    ) {
        self.space.index.trees.find_nearest(self.wanted(wants), query, found);
    }

    fn nearest_but(
        &mut self,
        wants: impl Fn(&Population) -> bool,
        (around, radius): (Vector, f64),
        except: Option<Agent>,
    ) -> Option<Agent> {
        let (mut found, counts) = (take(&mut self.space.scratch.found), &|one: &Found| Some(one.id) != except);
        let query = NearestQuery { counts, ..NearestQuery::new(around, radius) };
        self.find_nearest(wants, &query, &mut found);
        self.space.scratch.found = found;
        self.space.scratch.found.first().map(|one| one.id)
    }

    /// The matching bodies within a radius, nearest first.
    pub fn nearby<T: TagSet + ?Sized>(&mut self, around: Vector, radius: f64, tags: Option<&T>) -> Result<&[Found]> {
        check_radius(radius)?;
        self.prepare_search(tagged(tags));
        Ok(self.gather(tagged(tags), around, radius))
    }

    /// The first of [`State::nearby`] that is not `except`.
    pub fn nearest<T: TagSet + ?Sized>(
        &mut self,
        around: Vector,
        radius: f64,
        tags: Option<&T>,
        except: Option<Agent>,
    ) -> Result<Option<Agent>> {
        check_radius(radius)?;
        self.prepare_search(tagged(tags));
        Ok(self.nearest_but(tagged(tags), (around, radius), except))
    }

    /// The matching bodies in the cell that holds a place, in the order of their handles. On a mesh, only those on its floor.
    pub fn bodies_in<T: TagSet + ?Sized>(&mut self, place: Vector, tags: Option<&T>) -> Vec<Agent> {
        self.prepare_search(tagged(tags));
        let (up, mut agents) = (self.space.up(), Vec::new());
        let (cell, headroom) =
            (up.cell_of(place), self.space.ground().map_or(f32::INFINITY, |ground| ground.headroom()));
        self.visit_square(tagged(tags), cell.center(), 0.5, |agent, at| {
            agents.extend(
                (up.cell_of(at) == cell && (up.height(at) - up.height(place)).abs() <= headroom).then_some(agent),
            )
        });
        agents.sort_unstable();
        agents
    }

    /// Whether a seeker may choose the thing: it is there, has one of the tags, and others leave room.
    pub(super) fn is_available(&self, thing: Agent, (tags, slot): (&Tags, Option<&Text>), seeker: Agent) -> bool {
        let is_there = self.agents.find(thing).is_some_and(|at| {
            tagged(Some(tags))(&self.populations[at.population]) && !has_lane(self.block(at).leaving, at.lane)
        });
        is_there && self.is_free_for(thing, slot, seeker)
    }

    pub(super) fn is_free_for(&self, thing: Agent, slot: Option<&Text>, seeker: Agent) -> bool {
        thing != seeker && self.claims.is_free(thing, slot, Some(seeker))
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
        let listens = |population: &Population| population.listens(name);
        self.prepare_search(listens);
        let mut near = Vec::new();
        self.visit_within(listens, around, radius, |one| near.extend(Some(one.id).filter(|id| Some(*id) != sender)));
        if near.is_empty() {
            return Ok(());
        }
        near.sort_unstable();
        self.post(Recipients::Several(near.into()), sender, name.clone(), data.clone(), 0.0)
    }
}

/// The same questions from an agent's function. They leave its block where it is, and look at no other for writes.
impl AgentContext<'_> {
    /// The state without this block, ready to be searched.
    #[inline]
    pub(super) fn searchable(&mut self, wants: impl Fn(&Population) -> bool + Copy) -> Result<&mut State> {
        let (state, index) = (self.state(), &self.state().space.index);
        let mut populations = state.populations.iter().enumerate();
        if !index.follows_turns || populations.any(|(number, all)| !index.has_tree(number) && wants(all)) {
            self.with_state(|state| state.prepare_search(wants));
        }
        self.index_own_block();
        self.state_mut().ok_or_else(|| Error::invalid("this brain may only touch its own memory"))
    }

    /// A brain that is not social sees the bodies as they were when the turns began.
    #[inline]
    pub(super) fn index_own_block(&mut self) {
        if let (Reach::Whole(state), Some(body)) = (&mut self.reach, &self.brain.body) {
            state.space.index.update(state.space.up(), self.home.0, body, self.block);
        }
    }

    /// As [`State::position_of`].
    #[inline]
    pub fn position_of(&self, agent: Agent) -> Option<Vector> {
        let state = self.state();
        let at = state.agents.find(agent)?;
        let block = if (at.population, at.block) == self.home { &*self.block } else { state.block(at) };
        state.populations[at.population].compiled().position_in(block, at.lane)
    }

    /// As [`State::nearby`].
    #[inline]
    pub fn nearby<T: TagSet + ?Sized>(&mut self, around: Vector, radius: f64, tags: Option<&T>) -> Result<&[Found]> {
        check_radius(radius)?;
        Ok(self.searchable(tagged(tags))?.gather(tagged(tags), around, radius))
    }

    /// As [`State::nearest`].
    pub fn nearest<T: TagSet + ?Sized>(
        &mut self,
        around: Vector,
        radius: f64,
        tags: Option<&T>,
        except: Option<Agent>,
    ) -> Result<Option<Agent>> {
        check_radius(radius)?;
        Ok(self.searchable(tagged(tags))?.nearest_but(tagged(tags), (around, radius), except))
    }
}
