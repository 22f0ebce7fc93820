//! The level's own triangles, which stop sight. The mesh cannot say what does: it also ends at drops and low fences.

use std::ops::ControlFlow;

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::box_tree::{Bounds, BoxTree};

/// Boxes are this much too large, so that rounding loses no hit.
const SLACK: f32 = 0.01;

/// With `z` up.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Triangles {
    pub vertices: Vec<[f32; 3]>,
    pub corners: Vec<[u32; 3]>,
}

#[derive(Debug, Default)]
pub struct Obstacles {
    pub triangles: Triangles,
    pub tree: BoxTree,
}

impl Obstacles {
    pub fn new(triangles: Triangles) -> Self {
        let mut obstacles = Self { triangles, tree: BoxTree::default() };
        let bounds = |index| Bounds::of(obstacles.triangle(index)).grown(Vec3::splat(SLACK));
        obstacles.tree = BoxTree::new(&Vec::from_iter((0..obstacles.triangles.corners.len()).map(bounds)));
        obstacles
    }

    #[inline]
    pub fn triangle(&self, index: usize) -> [[f32; 3]; 3] {
        self.triangles.corners[index].map(|corner| self.triangles.vertices[corner as usize])
    }

    /// Visits how far along the segment, from 0 to 1, each triangle is that it passes through.
    #[inline]
    pub fn cast(&self, from: DVec3, to: DVec3, mut hit: impl FnMut(f64) -> ControlFlow<()>) -> ControlFlow<()> {
        let (line, start) = (to - from, from.as_vec3());
        let per_step = line.as_vec3().recip().clamp(Vec3::splat(-1e30), Vec3::splat(1e30));
        let visit = |index| {
            let [a, b, c] = self.triangle(index).map(|corner| DVec3::from(Vec3::from(corner)));
            let (first, second, offset) = (b - a, c - a, from - a);
            let (across, turned) = (line.cross(second), offset.cross(first));
            let scale = first.dot(across).recip();
            let (u, v, along) = (offset.dot(across) * scale, line.dot(turned) * scale, second.dot(turned) * scale);
            let is_hit = u >= -1e-9 && v >= -1e-9 && u + v <= 1.0 + 1e-9 && along > 0.0 && along < 1.0;
            if is_hit { hit(along) } else { ControlFlow::Continue(()) }
        };
        self.tree.visit(|bounds| bounds.is_crossed(start, per_step), visit)
    }
}
