//! Divides a region into convex polygons. The baker's own way paves over a region's holes, and gives up on an outline
//! that touches itself.

use std::cmp::Reverse;
use std::collections::BTreeMap;

pub const MOST_CORNERS: usize = 8;

type Point = [f64; 2];

fn turn([a, b, c]: [Point; 3]) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

/// Twice the area, and below 0 if the ring runs from the second axis round towards the first.
pub fn signed_area(ring: &[Point]) -> f64 {
    ring.windows(2).map(|pair| turn([ring[0], pair[0], pair[1]])).sum()
}

/// `points` has the outline, and then each hole from its index in `holes`. The polygons' signed areas are below 0.
pub fn convex_polygons(points: &[Point], holes: &[usize]) -> Vec<Vec<usize>> {
    let mut triangles = Vec::new();
    earcut::Earcut::new().earcut_slice(points, holes, &mut triangles);
    earcut::refine(&mut triangles, points);
    let wound = |&[a, b, c]: &[usize; 3]| match turn([a, b, c].map(|at| points[at])) {
        0.0 => None,
        area => Some(if area < 0.0 { vec![a, b, c] } else { vec![c, b, a] }),
    };
    let mut polygons = Vec::from_iter(triangles.as_chunks().0.iter().filter_map(wound));
    let edges_of = |corners: &[usize]| {
        Vec::from_iter((0..corners.len()).map(|at| (corners[at], corners[(at + 1) % corners.len()])))
    };
    let mut owners = BTreeMap::new();
    for (index, corners) in polygons.iter().enumerate() {
        owners.extend(edges_of(corners).into_iter().map(|edge| (edge, index)));
    }
    let mut inner = Vec::from_iter(owners.keys().copied().filter(|&(a, b)| a < b && owners.contains_key(&(b, a))));
    inner.sort_by_key(|&(a, b)| {
        Reverse([0, 1].map(|axis| points[a][axis] - points[b][axis]).iter().map(|gap| (gap * gap) as u64).sum::<u64>())
    });
    for (a, b) in inner {
        let [first, second] = [owners[&(a, b)], owners[&(b, a)]];
        // All of one polygon but a corner, beginning after the shared edge.
        let from = |index: usize, start: usize| {
            let corners: &[usize] = &polygons[index];
            corners
                .iter()
                .cycle()
                .skip(corners.iter().position(|at| *at == start).unwrap_or(0))
                .take(corners.len().saturating_sub(1))
                .copied()
        };
        let both = Vec::from_iter(from(first, b).chain(from(second, a)));
        let is_convex = (0..both.len()).all(|at| turn([0, 1, 2].map(|on| points[both[(at + on) % both.len()]])) <= 0.0);
        if first != second && both.len() <= MOST_CORNERS && is_convex {
            owners.extend(edges_of(&both).into_iter().map(|edge| (edge, first)));
            (polygons[first], polygons[second]) = (both, Vec::new());
        }
    }
    polygons.retain(|corners| corners.len() >= 3);
    polygons
}
