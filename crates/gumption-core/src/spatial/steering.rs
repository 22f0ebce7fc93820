//! Where a move is heading now: its goal, a place beside that, or where the two will meet. And a flock's way.

use std::cell::RefCell;

use glam::DVec2;
use gumption_crowd::{Body, Flocking};

use super::nearby::tagged;
use crate::base::value::{Agent, Vector};
use crate::runtime::brain::Tags;
use crate::runtime::spatial::{Found, Ground, NearestQuery, PathFollower, Plane, Steering, is_finite};
use crate::runtime::state::{Address, SlotPlace, State};

/// A member of a flock heeds this many of the nearest, so a dense flock costs no more a member than a thin one.
const MOST_MATES: usize = 8;

thread_local! {
    /// Kept only so that a search for mates need not allocate.
    static MATES: RefCell<Vec<Found>> = const { RefCell::new(Vec::new()) };
}

impl State {
    /// The agent's `velocity` key, which a body with a radius has and any brain may declare.
    pub(super) fn velocity_of(&self, agent: Agent) -> DVec2 {
        let read = |at: Address| {
            let own = self.body_at(at).and_then(|body| body.disc).map(|disc| disc.velocity);
            let column = own.or_else(|| self.populations[at.population].compiled().layout.find("velocity"))?;
            self.block(at).memory.get(column, at.lane).as_vector()
        };
        self.agents.find(agent).and_then(read).map_or(DVec2::ZERO, |velocity| self.space.up().planar(velocity))
    }

    /// A unit vector; along `x` for an agent without a body.
    fn facing_of(&self, agent: Agent) -> DVec2 {
        let read = |at: Address| Some(self.block(at).memory.numbers(self.body_at(at)?.heading)[at.lane]);
        let (sine, cosine) = libm::sincos(self.agents.find(agent).and_then(read).unwrap_or(0.0));
        DVec2::new(cosine, sine).normalize_or(DVec2::X)
    }

    fn shifted(&self, from: Vector, shift: DVec2) -> Option<Vector> {
        let up = self.space.up();
        match self.space.ground() {
            Some(ground) => ground.shifted(from, shift),
            None => Some(up.raised(up.planar(from) + shift, up.height(from))).filter(|to| is_finite(*to)),
        }
    }

    /// Where a wall is in the way, it makes do with less.
    fn shifted_at_most(&self, from: Vector, shift: DVec2) -> Vector {
        [1.0, 0.75, 0.5, 0.25].into_iter().find_map(|share| self.shifted(from, shift * share)).unwrap_or(from)
    }

    /// As [`Flocking::way`]. The index must be up to date, with trees for the tags.
    pub(super) fn flock_way(
        &self,
        ground: &Ground<'_>,
        (agent, body): (Agent, &Body),
        (tags, flocking): (&Tags, &Flocking),
        seconds: f64,
    ) -> Option<DVec2> {
        let counts = &|one: &Found| one.id != agent;
        let query =
            NearestQuery { count: MOST_MATES, counts, ..NearestQuery::new(self.position_of(agent)?, flocking.radius) };
        let way = body.intent.try_normalize().unwrap_or_else(|| self.facing_of(agent));
        MATES.with_borrow_mut(|found| {
            self.find_nearest(tagged(Some(tags)), &query, found);
            let mates = found.iter().map(|mate| (ground.up().planar(mate.position), self.velocity_of(mate.id)));
            flocking.way(ground, (body, way), mates, seconds)
        })
    }
}

/// The seconds after which one with this speed can meet another at `offset`. If it never can, those to get there.
fn time_to_meet(offset: DVec2, velocity: DVec2, speed: f64) -> f64 {
    let (along, spare) = (offset.dot(velocity), speed * speed - velocity.length_squared());
    let exact = offset.length_squared() / ((along * along + spare * offset.length_squared()).sqrt() - along);
    let direct = offset.length() / speed;
    if exact > 0.0 { exact.min(direct * 4.0) } else { direct }
}

impl PathFollower {
    /// The place that the agent's move is about now, or `None` if there is none.
    #[inline]
    pub(super) fn target(&self, state: &State, agent: Agent) -> Option<Vector> {
        let (goal, up) = (self.goal?.position(state)?, state.space.up());
        if let Some(slot) = self.slot_place(state, agent) {
            return Some(self.place_of_slot(state, agent, goal, slot));
        }
        let shift = match self.steering {
            Steering::Follow(offset) => {
                self.thing().map_or(DVec2::X, |one| state.facing_of(one)).rotate(up.planar(offset))
            }
            Steering::Intercept => self.lead(state, agent, up.planar(goal)).unwrap_or_default(),
            _ => return Some(goal),
        };
        Some(state.shifted_at_most(goal, shift))
    }

    /// The slot that the agent holds of the one that it is going to, if that has an offset.
    #[inline]
    pub(super) fn slot_place(&self, state: &State, agent: Agent) -> Option<SlotPlace> {
        state.claims.slots.place(self.thing().filter(|_| self.steering != Steering::Flee)?, agent, self.follows())
    }

    fn place_of_slot(&self, state: &State, agent: Agent, owner: Vector, slot: SlotPlace) -> Vector {
        let (up, facing) = (state.space.up(), self.thing().map_or(DVec2::X, |one| state.facing_of(one)));
        let shift = facing.rotate(up.planar(slot.offset));
        // No way leads out from a thing that is itself an obstacle, such as a table.
        let beside_obstacle = || {
            let ground = state.space.ground().filter(|ground| ground.is_wall(owner))?;
            ground.locate(up.raised(up.planar(owner) + shift, up.height(owner)))
        };
        state.shifted(owner, shift).or_else(beside_obstacle).unwrap_or_else(|| {
            let gap = (f64::from(state.radius_of(agent)) * 3.0).max(1.0);
            let in_file = -facing * gap * (slot.rank + 1) as f64;
            state.shifted_at_most(owner, if self.follows() { in_file } else { shift })
        })
    }

    /// How far the goal will have gone when the agent meets it.
    fn lead(&self, state: &State, agent: Agent, goal: DVec2) -> Option<DVec2> {
        let ((at, position), thing) = (state.find_body(agent)?, self.thing()?);
        let (offset, velocity) = (goal - state.space.up().planar(position), state.velocity_of(thing));
        let lead = velocity * time_to_meet(offset, velocity, state.body_at(at)?.speed_at(state, at, position));
        // The last of the way is to the goal itself, or the move could end where that has yet to come.
        let near = self.within + f64::from(state.radius_at(at) + state.radius_of(thing)) * 1.5 + 0.5;
        Some(lead).filter(|lead| (offset + *lead).length() > near)
    }
}
