//! A mesh as files hold it, with `z` up. All else about a mesh is worked out from this.

use glam::{DVec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::box_tree::Bounds;
use crate::options::{Area, Link};

/// Lengths below this are rounding, in a mesh that is in metres.
pub const TOLERANCE: f64 = 0.01;
pub const MOST_CORNERS: usize = 64;

/// A convex polygon.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outline {
    /// From `x` round towards `y`.
    pub corners: Vec<[f32; 3]>,
    /// Counts from 1, and 0 is none.
    pub area: u8,
    /// The other areas that it lies in, where they overlap.
    #[serde(default)]
    pub more_areas: Vec<u8>,
    /// Triangles that give the height within it. With none, a fan over its corners does.
    pub relief: Vec<[[f32; 3]; 3]>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MeshData {
    pub radius: f32,
    pub height: f32,
    pub climb: f32,
    pub outlines: Vec<Outline>,
    pub links: Vec<Link>,
}

impl MeshData {
    /// Polygons join if they differ by at most this in height. Baked heights are rough, but no two floors are this near.
    pub fn step(&self) -> f32 {
        self.climb.max(self.height * 0.4)
    }
}

#[inline]
pub fn flat([x, y, _]: [f32; 3]) -> DVec2 {
    DVec2::new(x.into(), y.into())
}

impl Outline {
    /// Puts the corners in order. It is `None` if they enclose nothing when seen from above.
    pub fn new(mut corners: Vec<[f32; 3]>, area: u8, relief: Vec<[[f32; 3]; 3]>) -> Option<Self> {
        corners.dedup_by_key(|corner| flat(*corner));
        if corners.len() > 1 && flat(corners[0]) == flat(corners[corners.len() - 1]) {
            corners.pop();
        }
        let mut outline = Self { corners, area, more_areas: Vec::new(), relief };
        let twice_area: f64 = outline.fan().map(|[a, b, c]| (flat(b) - flat(a)).perp_dot(flat(c) - flat(a))).sum();
        if twice_area < 0.0 {
            outline.corners.reverse();
        }
        (twice_area.abs() > 1e-6).then_some(outline)
    }

    pub fn areas(&self) -> impl Iterator<Item = u8> {
        [self.area].into_iter().filter(|area| *area > 0).chain(self.more_areas.iter().copied())
    }

    /// The index of the one that hinders most.
    pub fn ruling_area(&self, all: &[Area]) -> Option<usize> {
        let hindrance = |area: &Area| (!area.is_open, !area.is_open && !area.is_see_through, area.cost);
        self.areas().map(|area| usize::from(area) - 1).max_by_key(|index| hindrance(&all[*index]))
    }

    pub fn is_in(&self, area: u8) -> bool {
        self.areas().any(|own| own == area)
    }

    pub fn edges(&self) -> impl Iterator<Item = [[f32; 3]; 2]> {
        self.corners.iter().zip(self.corners.iter().cycle().skip(1)).map(|(a, b)| [*a, *b])
    }

    pub fn is_convex(&self) -> bool {
        self.edges().all(|[a, b]| {
            let inwards = (flat(b) - flat(a)).normalize_or_zero().perp();
            self.corners.iter().all(|corner| inwards.dot(flat(*corner) - flat(a)) > -TOLERANCE)
        })
    }

    fn fan(&self) -> impl Iterator<Item = [[f32; 3]; 3]> {
        self.corners.windows(2).skip(1).map(|pair| [self.corners[0], pair[0], pair[1]])
    }

    pub fn triangles(&self) -> impl Iterator<Item = [[f32; 3]; 3]> {
        self.relief.iter().copied().chain(self.fan().take_while(|_| self.relief.is_empty()))
    }

    pub fn bounds(&self) -> Bounds {
        let (own, relief) = (Bounds::of(self.corners.iter().copied()), Bounds::of(self.triangles().flatten()));
        own.with_heights_of(own.join(relief))
    }

    /// By the triangle that holds the point, or else by the one that comes nearest to that.
    pub fn height_at(&self, point: DVec2) -> f64 {
        let mut best = (f64::NEG_INFINITY, self.corners[0][2].into());
        for triangle in self.triangles() {
            let [a, b, c] = triangle.map(|corner| flat(corner) - point);
            let weights = glam::DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
            let weights = weights / weights.element_sum();
            if weights.is_finite() && weights.min_element() > best.0 {
                let inside = weights.max(glam::DVec3::ZERO);
                let heights = Vec3::from(triangle.map(|corner| corner[2])).as_dvec3();
                best = (weights.min_element(), heights.x + inside.dot(heights - heights.x) / inside.element_sum());
            }
            if best.0 >= 0.0 {
                break;
            }
        }
        best.1
    }
}
