//! What a body needs to know of walls, and how a grid answers that.

use glam::DVec2;
use gumption_grid::{Cell, Grid};

use crate::Body;

/// A body may be this much wider than a gap, so that one which fits exactly is not held up by rounding.
const WALL_SLACK: f64 = 0.002;

/// The ground as one body finds it.
pub trait Walls {
    /// Visits the direction of each wall within `reach` of the body's edge, and the gap, which is below 0 if they overlap.
    fn visit(&self, body: &Body, reach: f64, visit: impl FnMut(DVec2, f64));

    /// Whether the body can go straight to a point. If it is `choosy`, no ground on the way may be dearer than its own.
    fn lets_pass(&self, body: &Body, to: DVec2, is_choosy: bool) -> bool;

    /// Bodies that are this far apart in height are on different floors.
    fn headroom(&self) -> f32;
}

impl Walls for Grid {
    #[inline]
    fn visit(&self, body: &Body, reach: f64, mut visit: impl FnMut(DVec2, f64)) {
        if body.radius + reach <= 1.0 && self.is_open_around(cell_at(body.position)) {
            return;
        }
        let gap = |distance| distance - body.radius + WALL_SLACK;
        visit_walls(self, body.position, body.radius + reach, |normal, distance| visit(normal, gap(distance)));
    }

    fn lets_pass(&self, body: &Body, to: DVec2, is_choosy: bool) -> bool {
        let dearest = if is_choosy { self.cost(cell_at(body.position)) } else { u8::MAX };
        self.cost(cell_at(to)) <= dearest && can_pass(self, body.position, to, body.radius, dearest)
    }

    fn headroom(&self) -> f32 {
        f32::INFINITY
    }
}

#[inline]
fn cell_at(point: DVec2) -> Cell {
    Cell::containing(point.into())
}

/// From a point to the nearest point of a cell.
#[inline]
fn offset_to(cell: Cell, point: DVec2) -> DVec2 {
    let centre = DVec2::from(cell.center()) - point;
    DVec2::ZERO.clamp(centre - 0.5, centre + 0.5)
}

/// Visits the direction and distance of each face and outer corner of a wall within reach. A point in a wall has none.
#[inline]
fn visit_walls(grid: &Grid, point: DVec2, reach: f64, mut visit: impl FnMut(DVec2, f64)) {
    let (low, high, own) = (cell_at(point - reach), cell_at(point + reach), cell_at(point));
    if grid.is_wall(own) {
        return;
    }
    for y in low.y..=high.y {
        for cell in (low.x..=high.x).map(|x| Cell::new(x, y)).filter(|cell| grid.is_wall(*cell)) {
            // The seam between two cells of a straight wall must not catch a body that slides along it.
            let (across, down) = ((own.x - cell.x).signum(), (own.y - cell.y).signum());
            let is_hidden = |x, y| (x, y) != (0, 0) && grid.is_wall(Cell::new(cell.x + x, cell.y + y));
            let offset = offset_to(cell, point);
            let distance = offset.length();
            if distance < reach && !is_hidden(across, 0) && !is_hidden(0, down) {
                let outwards = || -DVec2::new(across.into(), down.into()).normalize();
                visit(if distance > 0.0 { offset / distance } else { outwards() }, distance);
            }
        }
    }
}

/// Where a disc comes to lie if it is put at a point outside the walls and they push it out. It may fit nowhere near.
pub fn clear_of_walls(grid: &Grid, mut point: DVec2, radius: f64) -> DVec2 {
    for _ in 0..4 {
        let mut deepest = (DVec2::ZERO, radius - WALL_SLACK);
        visit_walls(grid, point, deepest.1, |normal, distance| {
            if distance < deepest.1 {
                deepest = (normal, distance);
            }
        });
        if deepest.0 == DVec2::ZERO {
            break;
        }
        point -= deepest.0 * (radius - deepest.1);
    }
    point
}

/// Whether a disc can go straight between two points, over no cell that costs more than `dearest`. It may graze a wall,
/// along which it would slide. The look begins at `to`, so it is quickest when that is where the walls are.
pub fn can_pass(grid: &Grid, from: DVec2, to: DVec2, radius: f64, dearest: u8) -> bool {
    let (first, last, radius) = (cell_at(from), cell_at(to), radius - (radius * 0.1).min(0.05));
    if grid.is_wall(first) || grid.is_wall(last) {
        return false;
    }
    let line = to - from;
    let (length, direction) = (line.length(), line.normalize_or(DVec2::X));
    let half_cell = (direction.x.abs() + direction.y.abs()) * 0.5;
    let is_in_the_way = |cell: Cell| {
        let centre = DVec2::from(cell.center()) - from;
        let is_crossed =
            || direction.perp_dot(centre).abs() < half_cell - 1e-9 && (0.0..=length).contains(&direction.dot(centre));
        if !grid.is_wall(cell) {
            return grid.cost(cell) > dearest && cell != first && cell != last && is_crossed();
        }
        let is_near = |corner: DVec2| {
            (0.0..=length).contains(&direction.dot(corner)) && direction.perp_dot(corner).abs() < radius
        };
        let corners = [[-0.5, -0.5], [-0.5, 0.5], [0.5, -0.5], [0.5, 0.5]].map(|corner| centre + DVec2::from(corner));
        is_crossed() || corners.into_iter().any(is_near) || offset_to(cell, to).length() < radius
    };

    // Slices across the longer axis, each a few cells high.
    let (long, short) = if line.x.abs() >= line.y.abs() { (0, 1) } else { (1, 0) };
    let (slope, forwards) = (direction[short] / direction[long], direction[long].signum());
    let spread = radius / direction[long].abs() + 0.5 * slope.abs();
    let whole = |at: f64| Cell::containing([at, 0.0]).x;
    let (start, end) = (whole(from[long] - forwards * radius), whole(to[long] + forwards * radius));
    !(0..=(end - start).abs()).map(|back| end - back * forwards as i32).any(|along| {
        let middle = from[short] + (f64::from(along) - from[long]) * slope;
        let cell = |across| if long == 0 { Cell::new(along, across) } else { Cell::new(across, along) };
        (whole(middle - spread)..=whole(middle + spread)).map(cell).any(is_in_the_way)
    })
}
