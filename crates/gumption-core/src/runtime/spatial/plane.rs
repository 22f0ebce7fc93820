//! The world seen from above. A cell's centre is at its whole coordinates.

use std::f64::consts::{SQRT_2, TAU};

use glam::{DVec2, DVec3};
use gumption_grid::{Cell, Moves};
use gumption_mesh::Up;

use crate::base::value::Vector;

pub(crate) type Point = [f64; 2];

/// Positions are `f32`s, so two that are this near count as one.
pub(crate) const TOUCHING: f64 = 1e-4;

/// Between the world's vectors and the plane of the ground.
pub trait Plane: Copy {
    /// The two parts that lie in the plane, and then the height.
    fn parts(self, vector: Vector) -> [f32; 3];

    fn vector(self, parts: [f32; 3]) -> Vector;

    #[inline]
    fn flat(self, position: Vector) -> Point {
        let [across, down, _] = self.parts(position);
        [across.into(), down.into()]
    }

    #[inline]
    fn height(self, position: Vector) -> f32 {
        self.parts(position)[2]
    }

    /// Zero for a vector that is not finite.
    #[inline]
    fn planar(self, vector: Vector) -> DVec2 {
        if is_finite(vector) { self.flat(vector).into() } else { DVec2::ZERO }
    }

    #[inline]
    fn raised(self, point: DVec2, height: f32) -> Vector {
        // Adding 0 makes -0 into 0.
        self.vector([point.x as f32 + 0.0, point.y as f32 + 0.0, height])
    }

    /// As a mesh takes it.
    #[inline]
    fn upright(self, position: Vector) -> DVec3 {
        self.parts(position).map(f64::from).into()
    }

    /// From a point of a mesh.
    #[inline]
    fn placed(self, point: DVec3) -> Vector {
        self.raised(point.truncate(), point.z as f32)
    }

    #[inline]
    fn cell_of(self, position: Vector) -> Cell {
        Cell::containing(self.flat(position))
    }

    fn center(self, cell: Cell) -> Vector {
        self.vector([cell.x as f32, cell.y as f32, 0.0])
    }
}

impl Plane for Up {
    #[inline]
    fn parts(self, Vector { x, y, z }: Vector) -> [f32; 3] {
        self.swap([x, y, z])
    }

    #[inline]
    fn vector(self, parts: [f32; 3]) -> Vector {
        let [x, y, z] = self.swap(parts);
        Vector::new(x, y, z)
    }
}

#[inline]
pub(crate) fn is_finite(position: Vector) -> bool {
    position.x.is_finite() & position.y.is_finite() & position.z.is_finite()
}

#[inline]
pub(crate) fn distance(a: Point, b: Point) -> f64 {
    let (x, y) = (a[0] - b[0], a[1] - b[1]);
    (x * x + y * y).sqrt()
}

/// How many rings of cells out from one cell the other lies.
pub(crate) fn rings(a: Cell, b: Cell) -> f64 {
    a.x.abs_diff(b.x).max(a.y.abs_diff(b.y)).into()
}

/// No path between the cells costs less than this.
pub(crate) fn least_cost(moves: Moves, a: Cell, b: Cell) -> f64 {
    let (x, y) = (f64::from(a.x.abs_diff(b.x)), f64::from(a.y.abs_diff(b.y)));
    if moves == Moves::Four { x + y } else { x.max(y) + x.min(y) * (SQRT_2 - 1.0) }
}

/// The cells of the square that reaches so many rings out from a cell.
pub(crate) fn square(around: Cell, rings: i32) -> impl Iterator<Item = Cell> {
    let row = move |y| (-rings..=rings).map(move |x| Cell::new(around.x.saturating_add(x), around.y.saturating_add(y)));
    (-rings..=rings).flat_map(row)
}

/// The heading from one point to another, unless they are the same.
pub(crate) fn bearing(from: Point, to: Point) -> Option<f64> {
    (distance(from, to) > TOUCHING).then(|| libm::atan2(to[1] - from[1], to[0] - from[0]))
}

/// The heading after turning the shorter way by at most `most` radians.
pub(crate) fn turned(heading: f64, wanted: f64, most: f64) -> f64 {
    if heading == wanted || !heading.is_finite() {
        return wanted;
    }
    let left = libm::remainder(wanted - heading, TAU);
    if left.abs() <= most + 1e-9 { wanted } else { libm::remainder(heading + most.copysign(left), TAU) }
}
