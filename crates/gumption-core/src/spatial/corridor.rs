//! Following a corridor of polygons: where on it a body is, and the corner that it walks straight to.

use glam::DVec2;
use gumption_grid::Cell;
use gumption_mesh::{CornerKind, Spot};

use super::waypoint::Waypoint;
use crate::base::value::{Agent, Vector};
use crate::runtime::spatial::{Ground, MeshClearance, PathFollower, Plane, Steering};
use crate::runtime::state::State;

/// How many polygons back and on along its corridor a body is looked for.
const LOOKED_BACK: usize = 4;
const LOOKED_ON: usize = 32;

fn entry(cell: &Cell) -> u32 {
    cell.x as u32
}

impl PathFollower {
    /// The goal as a spot of the corridor's last polygon, if it is one to walk to and is in that.
    pub(super) fn spot_of_goal(&self, room: MeshClearance<'_>, last: Cell, goal: Vector) -> Option<Spot> {
        room.surface.spot_in(room.entry(last)?, room.up.upright(goal)).filter(|_| self.steering != Steering::Flee)
    }

    /// For a body that stands on this spot and keeps `berth` from corners. It is `None` while the body has no corridor.
    pub(super) fn next_corner(
        &mut self,
        room: MeshClearance<'_>,
        spot: Spot,
        goal: Vector,
        berth: f64,
    ) -> Option<Waypoint> {
        let (route, last) = (self.route?, *self.ahead().last()?);
        let near = self.next.saturating_sub(LOOKED_BACK)..self.end.min(self.next + LOOKED_ON);
        let find = |polygon| near.clone().find(|index| self.path[*index] == room.cell(polygon));
        let own = if self.path[self.next] == room.cell(spot.polygon) { Some(self.next) } else { find(spot.polygon) };
        // Beside its corridor, it goes on by the polygon next to it. Only one that is held up looks for another, since a
        // search from each place that a free walk passes could send it to and fro.
        self.is_stale |= own.is_none() && self.advance.is_none_or(|advance| advance.berth >= 1.0);
        let beside = || room.surface.neighbours(spot.polygon).filter_map(find).max();
        // Where a corridor doubles back beside itself, one that strays into the earlier part must not walk that again.
        let own = own.filter(|own| *own + 1 >= self.next || beside().is_none_or(|other| other <= *own + 1));
        let Some(next) = own.or_else(beside) else {
            self.drop_path();
            return None;
        };
        self.next = next;

        let at_goal = self.spot_of_goal(room, last, goal);
        let (from, end) =
            (spot.point.truncate(), at_goal.map_or(room.up.planar(route.end), |spot| spot.point.truncate()));
        let aside = own.is_none().then_some(spot.polygon);
        let Some(corner) =
            room.surface.corner(aside.into_iter().chain(self.ahead().iter().map(entry)), from, end, berth)
        else {
            self.drop_path();
            return None;
        };
        let index = self.next + corner.index - usize::from(aside.is_some());
        if corner.kind == CornerKind::End {
            self.cost_left = 0.0;
        } else if route.corner != Some(corner.point.into()) {
            let beyond = room.surface.corners((&self.path[index..self.end], entry), corner.point, end);
            let add = |(length, last): (f64, DVec2), Spot { point, .. }| {
                (length + last.distance(point.truncate()), point.truncate())
            };
            self.cost_left = beyond.fold((0.0, corner.point), add).0;
        }
        self.route.iter_mut().for_each(|route| route.corner = Some(corner.point.into()));
        Some(Waypoint {
            point: corner.point,
            beyond: self.cost_left,
            is_last: corner.kind == CornerKind::End && (at_goal.is_some() || goal == route.aimed),
            link: (corner.kind == CornerKind::Link).then_some(index),
        })
    }
}

impl State {
    /// The points that the agent has still to walk to: the centres of a grid's cells, or the corners on a mesh.
    pub fn waypoints(&self, agent: Agent) -> impl Iterator<Item = Vector> {
        let up = self.space.up();
        let corners = || {
            let (Ground::Mesh(room), follower) = (self.ground_for(agent)?, self.space.facts.followers.get(&agent)?)
            else {
                return None;
            };
            let [from, end] = [self.position_of(agent)?, follower.route?.end].map(|point| up.planar(point));
            let corners = room.surface.corners((follower.ahead(), entry), from, end);
            Some(corners.map(move |spot| up.placed(spot.point)))
        };
        self.space.path(agent).iter().map(move |cell| up.center(*cell)).chain(corners().into_iter().flatten())
    }
}
