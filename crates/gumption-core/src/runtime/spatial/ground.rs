//! The questions about places that a grid and a mesh both answer.

use glam::DVec2;
use gumption_crowd::{Body, Walls};
use gumption_grid::Cell;
use gumption_mesh::{Crossing, Spot, Surface, Up};

use super::clearance::WIDEST_APPROACH;
use super::{Clearance, Plane, TOUCHING, distance, is_finite};
use crate::base::value::Vector;

/// The ground as one body finds it.
#[derive(Clone, Copy)]
pub enum Ground<'a> {
    Grid(Clearance<'a>),
    Mesh(MeshClearance<'a>),
}

/// A mesh as a body of one radius finds it. Where paths and searches name a cell, `x` is a polygon of `surface`, or a way
/// across a link, and `y` is `width`.
#[derive(Clone, Copy)]
pub struct MeshClearance<'a> {
    /// The world's mesh.
    pub whole: &'a Surface,
    /// The one that the body's centre keeps to.
    pub surface: &'a Surface,
    /// Tells `surface` from those for other radii.
    pub width: i32,
    pub abilities: u64,
    pub up: Up,
}

impl<'a> MeshClearance<'a> {
    #[inline]
    pub fn cell(&self, entry: u32) -> Cell {
        Cell::new(entry as i32, self.width)
    }

    /// `None` for a cell from before the body's radius changed.
    #[inline]
    pub fn entry(&self, cell: Cell) -> Option<u32> {
        (cell.y == self.width).then_some(cell.x as u32)
    }

    #[inline]
    pub fn crossing(&self, cell: Cell) -> Option<&'a Crossing> {
        self.surface.crossing(self.entry(cell)?)
    }

    /// Where a body at this position stands, or can step to. It is quickest if that is in the cell `likely`.
    #[inline]
    pub fn foothold(&self, position: Vector, likely: Option<Cell>) -> Option<Spot> {
        self.surface.foothold(self.up.upright(position), likely.and_then(|cell| self.entry(cell)))
    }

    /// Where a path from a polygon to a goal ends.
    pub fn approach(&self, from: u32, goal: Vector, within: f64) -> Option<Spot> {
        self.surface.approach(from, self.abilities, self.up.upright(goal), within.min(WIDEST_APPROACH))
    }

    fn locate(&self, place: Vector) -> Option<Spot> {
        self.whole.locate(self.up.upright(place))
    }
}

impl Ground<'_> {
    #[inline]
    pub fn up(&self) -> Up {
        match self {
            Self::Grid(room) => room.up,
            Self::Mesh(room) => room.up,
        }
    }

    pub fn contains(&self, place: Vector) -> bool {
        match self {
            Self::Grid(room) => room.grid.contains(room.up.cell_of(place)),
            Self::Mesh(room) => room.locate(place).is_some(),
        }
    }

    #[inline]
    pub fn is_wall(&self, place: Vector) -> bool {
        match self {
            Self::Grid(room) => room.grid.is_wall(room.up.cell_of(place)),
            Self::Mesh(room) => room.locate(place).is_none_or(|spot| room.whole.cost(spot.polygon).is_none()),
        }
    }

    #[inline]
    pub fn cost(&self, place: Vector) -> u8 {
        match self {
            Self::Grid(room) => room.grid.cost(room.up.cell_of(place)),
            Self::Mesh(room) => {
                room.locate(place).and_then(|spot| room.whole.area_of(spot.polygon)).map_or(1, |area| area.cost)
            }
        }
    }

    /// The name of the area of a mesh that holds the place.
    pub fn area(&self, place: Vector) -> Option<&str> {
        let Self::Mesh(room) = self else { return None };
        Some(&room.whole.area_of(room.locate(place)?.polygon)?.name)
    }

    /// The place as it is on open ground: on a mesh, at the floor's height and clear of walls.
    pub fn locate(&self, place: Vector) -> Option<Vector> {
        match self {
            Self::Grid(_) => (!self.is_wall(place)).then_some(place),
            Self::Mesh(room) => {
                let spot = room.surface.locate(room.up.upright(place))?;
                room.surface.cost(spot.polygon).map(|_| room.up.placed(spot.point))
            }
        }
    }

    #[inline]
    pub fn line_of_sight(&self, from: Vector, to: Vector) -> bool {
        match self {
            Self::Grid(room) => room.grid.line_of_sight(room.up.flat(from), room.up.flat(to)),
            Self::Mesh(room) => room.whole.line_of_sight(room.up.upright(from), room.up.upright(to)),
        }
    }

    pub fn walls_between(&self, from: Vector, to: Vector) -> u32 {
        match self {
            Self::Grid(room) => room.grid.walls_between(room.up.flat(from), room.up.flat(to)),
            Self::Mesh(room) => room.whole.walls_between(room.up.upright(from), room.up.upright(to)),
        }
    }

    /// Near enough, with no wall between.
    #[inline]
    pub fn is_within(&self, within: f64, position: Vector, goal: Vector) -> bool {
        distance(self.up().flat(position), self.up().flat(goal)) <= within + TOUCHING
            && match self {
                Self::Grid(_) => self.line_of_sight(position, goal),
                Self::Mesh(room) => room.whole.is_within(within, room.up.upright(position), room.up.upright(goal)),
            }
    }

    /// Where a point gets to that goes straight on by `shift`, if it meets no wall.
    pub fn shifted(&self, from: Vector, shift: DVec2) -> Option<Vector> {
        let to = self.up().planar(from) + shift;
        let to = match self {
            Self::Grid(room) => Some(room.up.raised(to, room.up.height(from)))
                .filter(|to| room.grid.can_walk_straight(room.up.planar(from).into(), room.up.planar(*to).into())),
            Self::Mesh(room) => Some(room.up.placed(room.whole.walk(room.locate(from)?, to, u8::MAX)?.point)),
        };
        to.filter(|to| is_finite(*to))
    }

    /// The cell in which a body at this position stands, or to which it can step.
    #[inline]
    pub fn foothold(&self, position: Vector) -> Option<Cell> {
        match self {
            Self::Grid(room) => room.foothold(room.up.flat(position)),
            Self::Mesh(room) => room.foothold(position, None).map(|spot| room.cell(spot.polygon)),
        }
    }

    /// Whether a path leads from a foothold to within so far of the goal. This takes no search.
    pub fn leads(&self, from: Cell, goal: Vector, within: f64) -> bool {
        match self {
            Self::Grid(room) => {
                room.cells.connected(from, room.up.cell_of(goal))
                    || room.approaches(from, goal, within).next().is_some()
            }
            Self::Mesh(room) => room.approach(from.x as u32, goal, within).is_some(),
        }
    }

    /// Whether a body that is not in a wall can get from one place to the other.
    pub fn can_reach(&self, from: Vector, to: Vector) -> bool {
        !self.is_wall(from) && !self.is_wall(to) && self.foothold(from).is_some_and(|from| self.leads(from, to, 0.0))
    }

    /// Whether the same places can be reached from both footholds.
    pub fn are_joined(&self, a: Cell, b: Cell) -> bool {
        match self {
            Self::Grid(room) => room.cells.connected(a, b),
            Self::Mesh(room) => room.surface.are_joined(a.x as u32, b.x as u32),
        }
    }

    /// No point of the ground is further from another along an axis.
    pub fn extent(&self) -> f64 {
        match self {
            Self::Grid(room) => room.grid.width().max(room.grid.height()).into(),
            Self::Mesh(room) => {
                let [low, high] = room.whole.bounds();
                (high - low).max_element() + WIDEST_APPROACH
            }
        }
    }
}

/// On a mesh, a body's `place` is its polygon, or a number that is none while it is off the ground.
impl Walls for Ground<'_> {
    #[inline]
    fn visit(&self, body: &Body, reach: f64, visit: impl FnMut(DVec2, f64)) {
        match self {
            Self::Grid(room) => room.grid.visit(body, reach, visit),
            Self::Mesh(room) if room.surface.cost(body.place).is_none() => {}
            Self::Mesh(room) => {
                room.surface.visit_walls(body.place, (body.position, body.aim - body.position), reach, visit)
            }
        }
    }

    fn lets_pass(&self, body: &Body, to: DVec2, is_choosy: bool) -> bool {
        match self {
            Self::Grid(room) => room.grid.lets_pass(body, to, is_choosy),
            Self::Mesh(room) => room.surface.cost(body.place).is_some_and(|own| {
                let from = Spot { polygon: body.place, point: body.position.extend(body.height.into()) };
                room.surface.walk(from, to, if is_choosy { own } else { u8::MAX }).is_some()
            }),
        }
    }

    #[inline]
    fn headroom(&self) -> f32 {
        match self {
            Self::Grid(room) => room.grid.headroom(),
            Self::Mesh(room) => 0.9 * room.whole.height() as f32,
        }
    }
}
