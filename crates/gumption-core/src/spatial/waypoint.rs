//! The point that a body with a radius walks straight to: the furthest along its path that it can.

use glam::DVec2;
use gumption_crowd::{Body, can_pass, clear_of_walls};
use gumption_grid::Cell;

use crate::runtime::spatial::{Advance, Clearance, PathFollower};

/// A body that has been pushed off its line looks this many cells along it for walls, and this many back along its path
/// for another line.
const CHECKED_AHEAD: f64 = 3.0;
const CHECKED_BACK: usize = 6;

pub(super) struct Waypoint {
    pub point: DVec2,
    /// What there is to walk from there on.
    pub beyond: f64,
    /// The body can come no nearer to its goal.
    pub is_last: bool,
    /// The place in the path of the link that begins there.
    pub link: Option<usize>,
}

impl PathFollower {
    pub(super) fn advance_towards(&mut self, goal: DVec2) -> &mut Advance {
        self.advance.get_or_insert(Advance {
            least_left: f64::INFINITY,
            stalled: 0.0,
            goal: goal.into(),
            must_look: true,
            berth: 0.0,
        })
    }

    /// `None` while it has no path.
    pub(super) fn waypoint(&mut self, room: Clearance<'_>, body: &Body, goal: DVec2) -> Option<Waypoint> {
        let centre = |cell: Cell| DVec2::from(room.centre(cell));
        let next = centre(*self.ahead().first()?);
        let must_look = std::mem::take(&mut self.advance_towards(goal).must_look);
        if must_look {
            self.look_back(room, body);
        }
        if must_look || next.distance_squared(body.position) < 4.0 {
            self.look_on(room, body);
        }
        let point = centre(self.path[self.next]);
        // From afar the goal is in nearly the same direction as its cell.
        let is_far = point.distance_squared(body.position) > CHECKED_AHEAD * CHECKED_AHEAD;
        if self.next + 1 < self.end && self.cost_left.is_finite() {
            return Some(Waypoint { point, beyond: self.cost_left.max(0.0), is_last: false, link: None });
        } else if is_far || !self.cost_left.is_finite() {
            return Some(Waypoint { point, beyond: point.distance(goal), is_last: false, link: None });
        }

        let is_current = Cell::containing(goal.into()) == self.aimed;
        let spot = clear_of_walls(room.grid, goal, body.radius);
        let is_open = |from| can_pass(room.grid, from, spot, body.radius, u8::MAX);
        Some(match is_open(body.position) {
            true => Waypoint { point: spot, beyond: 0.0, is_last: true, link: None },
            false if is_open(point) => Waypoint { point, beyond: point.distance(spot), is_last: false, link: None },
            false => Waypoint { point, beyond: 0.0, is_last: is_current, link: None },
        })
    }

    /// Makes an earlier cell the next if a wall has come into the line. If none will do, it asks for a new path.
    fn look_back(&mut self, room: Clearance<'_>, body: &Body) {
        let is_open = |index: usize, reach: f64| {
            let to = body.position.move_towards(room.centre(self.path[index]).into(), reach);
            can_pass(room.grid, body.position, to, body.radius, u8::MAX)
        };
        if self.next == 0 && DVec2::from(room.centre(self.path[0])).distance(body.position) < 1.5 + room.slack() {
            return;
        }
        if is_open(self.next, CHECKED_AHEAD) {
            return;
        }
        match (0..self.next).rev().take(CHECKED_BACK).find(|index| is_open(*index, f64::INFINITY)) {
            Some(index) => self.go_back_to(room.grid, index),
            None => self.is_stale = true,
        }
    }

    /// Skips the cells that a straight line makes needless. It crosses none that is dearer than the cheapest of those.
    fn look_on(&mut self, room: Clearance<'_>, body: &Body) {
        let mut cheapest = room.grid.cost(Cell::containing(body.position.into()));
        let (mut stride, mut is_growing) = (1, true);
        while stride > 0 && self.next + 1 < self.end {
            let further = (self.next + stride).min(self.end - 1);
            let dearest =
                self.path[self.next..=further].iter().map(|cell| room.grid.cost(*cell)).fold(cheapest, u8::min);
            let is_on_next = || DVec2::from(room.centre(self.path[self.next])).distance(body.position) < 0.05;
            let to = room.centre(self.path[further]).into();
            if can_pass(room.grid, body.position, to, body.radius, dearest) || (stride == 1 && is_on_next()) {
                (self.next..further).for_each(|_| self.advance(room.grid));
                cheapest = dearest;
            } else {
                is_growing = false;
            }
            stride = if is_growing { stride * 2 } else { stride / 2 };
        }
    }
}
