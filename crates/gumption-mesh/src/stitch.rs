//! Finds which polygons touch. They need share no vertices, and a corner of one may lie in the middle of another's edge,
//! as it does between the tiles of an engine's mesh.

use glam::{DVec2, Vec3};

use crate::box_tree::{Bounds, BoxTree};
use crate::data::{Outline, TOLERANCE, flat};
use crate::error::{Result, ensure};

/// The neighbour across a wall.
pub const NOWHERE: u32 = u32::MAX;
/// Edges that are no further apart than this are one line.
const EXACT: f64 = TOLERANCE / 20.0;
/// Only polygons that are heaped on each other have so many edges near one.
const MOST_LOOKS: usize = 2_000;

/// A stretch of a polygon's edge with one neighbour. The polygon is a quarter turn on from the way from `a` to `b`.
#[derive(Clone, Copy, Debug)]
pub struct Side {
    pub a: DVec2,
    pub b: DVec2,
    pub neighbour: u32,
}

/// The sides of all polygons in order, and where those of each end. Two join if they differ by at most `step` in height.
pub fn stitch(outlines: &[Outline], step: f32) -> Result<(Vec<Side>, Vec<u32>)> {
    let owned = outlines.iter().zip(0..).flat_map(|(outline, owner)| outline.edges().map(move |edge| (edge, owner)));
    let edges: Vec<([[f32; 3]; 2], u32)> = owned.collect();
    let whole = Vec::from_iter(outlines.iter().map(Outline::bounds));
    let bounds = |&(edge, owner): &([[f32; 3]; 2], u32)| Bounds::of(edge).with_heights_of(whole[owner as usize]);
    let tree = BoxTree::new(&Vec::from_iter(edges.iter().map(bounds)));
    let (mut sides, mut ends, mut shared, mut looks) = (Vec::<Side>::new(), Vec::new(), Vec::new(), 0);
    for (outline, owner) in outlines.iter().zip(0..) {
        let first = sides.len();
        let mut push = |side: Side| match sides[first..].last_mut() {
            Some(last) if last.neighbour == side.neighbour && side.neighbour != NOWHERE => last.b = side.b,
            _ => sides.push(side),
        };
        for edge in outline.edges() {
            let near = bounds(&(edge, owner)).grown(Vec3::splat(TOLERANCE as f32).with_z(step));
            tree.visit_near(near, |index| {
                let (other, neighbour) = edges[index];
                let is_level =
                    |at| (outline.height_at(at) - outlines[neighbour as usize].height_at(at)).abs() <= step.into();
                shared.extend(
                    overlap(edge, other, is_level).filter(|_| neighbour != owner).map(|span| (span, neighbour)),
                );
                looks += 1;
            });
            ensure!(looks <= MOST_LOOKS * edges.len(), "too many of its polygons lie on each other");
            // Beside a sliver, the polygon beyond it is within the tolerance too.
            let exact =
                Vec::from_iter(shared.iter().filter(|one: &&(Shared, u32)| one.0.is_exact).map(|one| one.0.span));
            shared.retain_mut(|(one, _)| one.is_exact || one.keep_outside(&exact));
            shared.sort_by(|a, b| a.0.span[0].total_cmp(&b.0.span[0]).then(a.1.cmp(&b.1)));
            let [a, b] = edge.map(flat);
            let (length, mut done) = (a.distance(b), 0.0);
            let at = |along: f64| if along == length { b } else { a + (b - a) * (along / length) };
            for (Shared { span: [start, end], .. }, neighbour) in shared.drain(..) {
                if start > done + TOLERANCE {
                    push(Side { a: at(std::mem::replace(&mut done, start)), b: at(start), neighbour: NOWHERE });
                }
                if end > done {
                    let end = if end > length - TOLERANCE { length } else { end };
                    push(Side { a: at(std::mem::replace(&mut done, end)), b: at(end), neighbour });
                }
            }
            if done < length {
                push(Side { a: at(done), b, neighbour: NOWHERE });
            }
        }
        if let [start, .., last] = &mut sides[first..]
            && start.neighbour == last.neighbour
            && start.neighbour != NOWHERE
        {
            start.a = last.a;
            sides.pop();
        }
        ends.push(sides.len() as u32);
    }
    // Rounding may have let only one of two polygons see the other.
    let range = |owner: u32| {
        owner.checked_sub(1).map_or(0, |before| ends[before as usize]) as usize..ends[owner as usize] as usize
    };
    for (owner, index) in (0..ends.len() as u32).flat_map(|owner| range(owner).map(move |index| (owner, index))) {
        let neighbour = sides[index].neighbour;
        if neighbour != NOWHERE && sides[range(neighbour)].iter().all(|back| back.neighbour != owner) {
            sides[index].neighbour = NOWHERE;
        }
    }
    Ok((sides, ends))
}

/// From where to where along an edge another runs back beside it.
struct Shared {
    span: [f64; 2],
    /// They differ by no more than rounding.
    is_exact: bool,
}

impl Shared {
    /// Gives up the ends that others cover, and says whether any is left.
    fn keep_outside(&mut self, others: &[[f64; 2]]) -> bool {
        let covering = |at: f64| others.iter().find(|[start, end]| *start - EXACT <= at && at <= *end + EXACT);
        let (whole, [start, end]) = (self.span, &mut self.span);
        while let Some(other) = covering(*start + 2.0 * EXACT).filter(|other| other[1] > *start) {
            *start = other[1];
        }
        while let Some(other) = covering(*end - 2.0 * EXACT).filter(|other| other[0] < *end) {
            *end = other[0];
        }
        *end - *start > TOLERANCE || whole == [*start, *end]
    }
}

fn overlap(edge: [[f32; 3]; 2], other: [[f32; 3]; 2], is_level: impl Fn(DVec2) -> bool) -> Option<Shared> {
    let ([a, b], [c, d]) = (edge.map(flat), other.map(flat));
    let (length, direction) = (a.distance(b), (b - a).try_normalize()?);
    let [from, to] = [d, c].map(|end| direction.dot(end - a));
    let span = [from.max(0.0), to.min(length)];
    let gap = |along: f64| (a + direction * along).distance(d.lerp(c, (along - from) / (to - from)));
    let is_beside = |along: f64| gap(along) <= TOLERANCE && is_level(a + direction * along);
    (span[1] - span[0] > TOLERANCE.min(length / 2.0) && span.into_iter().all(is_beside))
        .then(|| Shared { span, is_exact: span.into_iter().all(|along| gap(along) <= EXACT) })
}
