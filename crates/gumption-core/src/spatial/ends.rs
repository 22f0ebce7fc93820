//! Lists the places in which a search may end: at a goal, at any of the things that a seek may choose, or far from a threat.

use super::nearby::tagged;
use crate::base::value::{Agent, Vector};
use crate::runtime::spatial::{
    End, Ground, Job, MeshClearance, PathFollower, Plane, Route, Steering, distance, rings, square,
};
use crate::runtime::state::State;

/// A seek looks this many cells around first, and then four times as far each time.
const FIRST_REACH: f64 = 8.0;
/// The greatest `distance` of `ai.flee`.
pub(super) const FURTHEST_FLIGHT: f64 = 500.0;
/// What finding a place on a mesh counts as.
const WORK_TO_LOCATE: i64 = 4;

impl MeshClearance<'_> {
    fn end(&self, spot: gumption_mesh::Spot, thing: Option<Agent>, aimed: Vector) -> End {
        let route = Some(Route { aimed, end: self.up.placed(spot.point), corner: None });
        End { cell: self.cell(spot.polygon), thing, aimed: self.up.cell_of(aimed), route }
    }
}

impl Job {
    /// Adds the goal's cell, or if that cannot be reached, each cell that can and is near enough. Gives the work done.
    fn add_goal(&mut self, ground: Ground<'_>, thing: Option<Agent>, goal: Vector, within: f64) -> i64 {
        let aimed = ground.up().cell_of(goal);
        let end = |cell| End { cell, thing, aimed, route: None };
        match ground {
            Ground::Grid(room) if room.cells.connected(self.from, aimed) => {
                self.ends.push(end(aimed));
                1
            }
            Ground::Grid(room) => {
                self.ends.extend(room.approaches(self.from, goal, within).map(end));
                i64::from(2 * room.approach_rings(within) + 1).pow(2)
            }
            Ground::Mesh(room) => {
                self.ends
                    .extend(room.approach(self.from.x as u32, goal, within).map(|spot| room.end(spot, thing, goal)));
                WORK_TO_LOCATE
            }
        }
    }

    /// Adds what can be reached on a ring round the threat. The ring is wider than it need be if it can, so that the way
    /// does not end in a corner. Gives the work done.
    fn add_refuges(&mut self, ground: Ground<'_>, threat: Vector, least: f64) -> i64 {
        let (up, mut work) = (ground.up(), 0);
        let (least, aimed) = (least.min(FURTHEST_FLIGHT) + 0.01, up.cell_of(threat));
        for inner in [least * 1.25 + 3.0, least] {
            match ground {
                Ground::Grid(room) => {
                    // No step is long enough to cross the ring.
                    let (ring, rings) = (inner..inner + 1.5, inner as i32 + 3);
                    let on_ring = square(aimed, rings)
                        .filter(|cell| ring.contains(&distance(room.centre(*cell), up.flat(threat))));
                    let reached = on_ring.filter(|cell| room.cells.connected(self.from, *cell));
                    self.ends.extend(reached.map(|cell| End { cell, thing: None, aimed, route: None }));
                    work += i64::from(rings).pow(2);
                }
                Ground::Mesh(room) => {
                    room.surface.visit_ring(
                        up.planar(threat),
                        inner,
                        up.planar(self.start.unwrap_or(threat)),
                        |spot| {
                            let is_reached = room.surface.leads(self.from.x as u32, spot.polygon, room.abilities);
                            self.ends.extend(is_reached.then(|| room.end(spot, None, threat)));
                            work += WORK_TO_LOCATE;
                        },
                    );
                }
            }
            if !self.ends.is_empty() {
                break;
            }
        }
        work
    }

    /// Lists the ends, and gives the work done. A seek takes only the things near the nearest, so it need not know of
    /// thousands of others.
    pub(super) fn aim(
        &mut self,
        state: &State,
        ground: Ground<'_>,
        agent: Agent,
        follower: &PathFollower,
        least_reach: f64,
    ) -> i64 {
        self.ends.clear();
        (self.reach, self.granted) = (f64::INFINITY, 0);
        // A seek that has a slot with a place keeps to that.
        let Some(tags) = follower.sought.as_ref().filter(|_| follower.slot_place(state, agent).is_none()) else {
            return follower.target(state, agent).map_or(0, |goal| match follower.steering {
                Steering::Flee => self.add_refuges(ground, goal, follower.within),
                _ => self.add_goal(ground, None, goal, follower.within),
            });
        };
        let (from, side) = (self.start.map_or(self.from, |start| ground.up().cell_of(start)), ground.extent());
        let (mut reach, mut work) = (least_reach.max(FIRST_REACH), 0);
        loop {
            state.visit_square(tagged(Some(tags)), from.center(), reach + 0.5, |thing, position| {
                let is_free = state.is_free_for(thing, follower.slot.as_ref(), agent);
                work += if is_free { self.add_goal(ground, Some(thing), position, follower.within) } else { 1 };
            });
            if !self.ends.is_empty() || reach >= side {
                break;
            }
            reach *= 4.0;
        }
        let nearest = self.ends.iter().map(|end| rings(from, end.aimed)).fold(f64::INFINITY, f64::min);
        reach = reach.min(least_reach.max(nearest * 2.0 + 4.0));
        if reach < side {
            self.reach = reach;
            self.ends.retain(|end| rings(from, end.aimed) <= reach.ceil());
        }
        self.ends.sort_unstable_by_key(|end| (end.cell, end.thing, end.aimed));
        work
    }
}
