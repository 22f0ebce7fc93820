//! The shortest line through a corridor: a list of polygons that touch, and of the crossings of links between them.

use glam::DVec2;

use crate::data::TOLERANCE;
use crate::graph::Spot;
use crate::stitch::Side;
use crate::surface::Surface;

/// Why a straight line ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CornerKind {
    /// The way bends.
    Turn,
    /// A link begins.
    Link,
    /// The corridor ends.
    End,
}

/// The end of a straight line.
#[derive(Clone, Copy, Debug)]
pub struct Corner {
    /// Seen from above.
    pub point: DVec2,
    /// The place in the corridor of what comes after it, or at the end of the last polygon.
    pub index: usize,
    /// Why it ends there.
    pub kind: CornerKind,
}

impl Surface {
    /// The first corner for one who stands in the corridor's first polygon, and keeps `berth` from the ends of each
    /// opening. It is `None` if the corridor is broken. Closed polygons count as open.
    pub fn corner(
        &self,
        mut corridor: impl Iterator<Item = u32>,
        from: DVec2,
        end: DVec2,
        berth: f64,
    ) -> Option<Corner> {
        let mut polygon = corridor.next().filter(|first| (*first as usize) < self.costs.len())?;
        // The edges of what can be seen through all openings so far, the first being a quarter turn before the second.
        let (mut edges, mut index): (Option<[(DVec2, usize); 2]>, _) = (None, 0);
        loop {
            let (opening, stop) = match corridor.next().map(|next| (next, self.crossing(next))) {
                None => ([end; 2], Some((CornerKind::End, index))),
                Some((_, Some(link))) => ([link.from.point.truncate(); 2], Some((CornerKind::Link, index + 1))),
                Some((next, None)) => {
                    let side = self.graph.sides(polygon).iter().find(|side| side.neighbour == next)?;
                    (polygon, index) = (next, index + 1);
                    self.costs.get(polygon as usize)?;
                    if edges.is_none() && side.closest(from).distance_squared(from) < TOLERANCE * TOLERANCE {
                        continue;
                    }
                    (narrowed(side, berth), None)
                }
            };
            let [first, second] = edges.get_or_insert(opening.map(|point| (point, index)));
            let turn = |a: DVec2, b: DVec2| (a - from).perp_dot(b - from);
            if turn(first.0, opening[0]) >= 0.0 {
                if turn(second.0, opening[0]) > 0.0 {
                    return Some(Corner { point: second.0, index: second.1, kind: CornerKind::Turn });
                }
                *first = (opening[0], index);
            }
            if turn(second.0, opening[1]) <= 0.0 {
                if turn(first.0, opening[1]) < 0.0 {
                    return Some(Corner { point: first.0, index: first.1, kind: CornerKind::Turn });
                }
                *second = (opening[1], index);
            }
            if let Some((kind, index)) = stop {
                return Some(Corner { point: opening[0], index, kind });
            }
        }
    }

    /// Each spot at which the shortest line bends, takes or leaves a link, or ends. It stops where the corridor is broken.
    pub fn corners<T>(
        &self,
        (mut corridor, number): (&[T], impl Fn(&T) -> u32),
        mut from: DVec2,
        end: DVec2,
    ) -> impl Iterator<Item = Spot> {
        std::iter::from_fn(move || {
            if let Some(link) = self.crossing(number(corridor.first()?)) {
                (corridor, from) = (&corridor[1..], link.to.point.truncate());
                return Some(link.to);
            }
            let corner = self.corner(corridor.iter().map(&number), from, end, 0.0)?;
            let entry = number(&corridor[corner.index]);
            (corridor, from) =
                (if corner.kind == CornerKind::End { &[] } else { &corridor[corner.index..] }, corner.point);
            Some(self.crossing(entry).map_or_else(|| self.graph.spot(entry, from), |link| link.from))
        })
    }
}

#[inline]
fn narrowed(&Side { a, b, .. }: &Side, berth: f64) -> [DVec2; 2] {
    if berth == 0.0 {
        return [a, b];
    }
    let shift = (b - a) * (berth / a.distance(b)).min(0.4);
    [a + shift, b - shift]
}
