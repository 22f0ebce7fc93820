//! Plane geometry. It reaches a world's state, so sines come from `libm` and not from the platform.

use std::f64::consts::FRAC_PI_2;

pub type Point2 = [f64; 2];

/// Maps `[x, y]` to `origin + x * right + y * down`.
#[derive(Clone, Copy)]
pub struct Affine {
    pub right: Point2,
    pub down: Point2,
    pub origin: Point2,
}

impl Affine {
    pub const IDENTITY: Self = Self::scale([1.0, 1.0]);

    pub const fn linear(right: Point2, down: Point2) -> Self {
        Self { right, down, origin: [0.0; 2] }
    }

    pub const fn scale([x, y]: Point2) -> Self {
        Self::linear([x, 0.0], [0.0, y])
    }

    /// Clockwise, where y points down.
    pub fn rotation(degrees: f64) -> Self {
        let (sin, cos) = libm::sincos(degrees.to_radians());
        Self::linear([cos, sin], [-sin, cos])
    }

    pub fn apply(self, [x, y]: Point2) -> Point2 {
        [0, 1].map(|axis| self.origin[axis] + x * self.right[axis] + y * self.down[axis])
    }

    pub fn without_shift(self) -> Self {
        Self::linear(self.right, self.down)
    }

    pub fn then(self, next: Self) -> Self {
        let turn = |axis| next.without_shift().apply(axis);
        Self { right: turn(self.right), down: turn(self.down), origin: next.apply(self.origin) }
    }

    pub fn then_shift(self, by: Point2) -> Self {
        Self { origin: [self.origin[0] + by[0], self.origin[1] + by[1]], ..self }
    }

    pub fn inverse(self) -> Self {
        let ([a, b], [c, d]) = (self.right, self.down);
        let area = a * d - b * c;
        let back = Self::linear([d / area, -b / area], [-c / area, a / area]);
        back.then_shift(back.apply(self.origin).map(|at| -at))
    }
}

/// Takes away rounding noise, which would decide the cell of a point that was put exactly between two.
pub fn snap(value: f64) -> f64 {
    let near = (value * 1024.0).round() / 1024.0;
    // Adding zero turns -0 into 0.
    if (value - near).abs() < 1e-9 { near + 0.0 } else { value }
}

/// The lowest and highest corner of the box around some points.
pub fn bounds(points: impl IntoIterator<Item = Point2>) -> Option<[Point2; 2]> {
    points.into_iter().map(|point| [point; 2]).reduce(|[low, high], [point, _]| {
        [[0, 1].map(|axis| low[axis].min(point[axis])), [0, 1].map(|axis| high[axis].max(point[axis]))]
    })
}

pub fn middle([low, high]: [Point2; 2]) -> Point2 {
    [0, 1].map(|axis| (low[axis] + high[axis]) / 2.0)
}

/// A polygon, or an open line.
pub struct Outline {
    pub points: Vec<Point2>,
    pub is_closed: bool,
}

impl Outline {
    pub fn polygon(points: impl Into<Vec<Point2>>) -> Self {
        Self { points: points.into(), is_closed: true }
    }

    pub fn rectangle([width, height]: Point2) -> Self {
        Self::polygon([[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]])
    }

    /// A rectangle whose corners are quarters of an ellipse, true to about a tenth of a unit.
    pub fn rounded(size: Point2, radii: Point2) -> Self {
        let steps = (2.0 * radii[0].max(radii[1]).sqrt()).ceil().clamp(4.0, 1024.0) as u32;
        let quarter = (0..=steps).map(|step| libm::sincos(FRAC_PI_2 * f64::from(step) / f64::from(steps)));
        let quarter: Vec<_> = quarter.collect();
        let corner = |signs: Point2| {
            quarter.iter().map(move |&(sin, cos)| {
                let along = if signs[0] == signs[1] { [cos, sin] } else { [sin, cos] };
                let inset = |axis: usize| radii[axis] * (1.0 - along[axis]);
                [0, 1].map(|axis| size[axis] / 2.0 + signs[axis] * (size[axis].abs() / 2.0 - inset(axis)))
            })
        };
        let corners = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]];
        Self::polygon(corners.into_iter().flat_map(corner).collect::<Vec<_>>())
    }

    pub fn transformed(mut self, by: Affine) -> Self {
        for point in &mut self.points {
            *point = by.apply(*point);
        }
        self
    }
}
