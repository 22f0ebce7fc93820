//! A tree of bounding boxes over items that never move.

use std::ops::ControlFlow;

use glam::{DVec3, Vec3};

const LEAF: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub low: Vec3,
    pub high: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { low: Vec3::INFINITY, high: Vec3::NEG_INFINITY };

    pub fn of(points: impl IntoIterator<Item = [f32; 3]>) -> Self {
        points.into_iter().map(Vec3::from).fold(Self::EMPTY, |all, low| all.join(Self { low, high: low }))
    }

    pub fn around(point: DVec3, reach: DVec3) -> Self {
        Self { low: (point - reach).as_vec3(), high: (point + reach).as_vec3() }
    }

    pub fn join(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn with_heights_of(self, other: Self) -> Self {
        Self { low: self.low.with_z(other.low.z), high: self.high.with_z(other.high.z) }
    }

    pub fn grown(self, by: Vec3) -> Self {
        Self { low: self.low - by, high: self.high + by }
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        (self.low.cmple(other.high) & self.high.cmpge(other.low)).all()
    }

    /// Whether a segment meets it. `per_step` is the reciprocal of the segment, kept finite.
    #[inline]
    pub fn is_crossed(&self, from: Vec3, per_step: Vec3) -> bool {
        let (a, b) = ((self.low - from) * per_step, (self.high - from) * per_step);
        a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(1.0)
    }
}

#[derive(Clone, Copy, Debug)]
struct BoxNode {
    bounds: Bounds,
    /// The node after its last descendant.
    skip: u32,
    /// Its items run from here to the next node's `first`, so only a leaf has any.
    first: u32,
}

/// Its shape, and so the order of a visit, depends on the boxes alone.
#[derive(Clone, Debug, Default)]
pub struct BoxTree {
    /// Depth first, and then one that marks the end.
    nodes: Vec<BoxNode>,
    items: Vec<u32>,
}

impl BoxTree {
    pub fn new(boxes: &[Bounds]) -> Self {
        let (mut nodes, mut items) = (Vec::new(), Vec::from_iter(0..boxes.len() as u32));
        add(&mut nodes, boxes, &mut items, 0);
        nodes.push(BoxNode { bounds: Bounds::EMPTY, skip: 0, first: items.len() as u32 });
        Self { nodes, items }
    }

    pub fn bounds(&self) -> Bounds {
        self.nodes.first().map_or(Bounds::EMPTY, |root| root.bounds)
    }

    /// Visits the items of each leaf that `enters` accepts, along with all above it.
    #[inline]
    pub fn visit(
        &self,
        enters: impl Fn(&Bounds) -> bool,
        mut visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut at = 0;
        while let Some([node, next]) = self.nodes.get(at..at + 2) {
            if enters(&node.bounds) {
                self.items[node.first as usize..next.first as usize]
                    .iter()
                    .try_for_each(|item| visit(*item as usize))?;
                at += 1;
            } else {
                at = node.skip as usize;
            }
        }
        ControlFlow::Continue(())
    }

    /// Visits every item that meets the box, and a few others.
    #[inline]
    pub fn visit_near(&self, near: Bounds, mut visit: impl FnMut(usize)) {
        _ = self.visit(
            |bounds| bounds.meets(&near),
            |item| {
                visit(item);
                ControlFlow::Continue(())
            },
        );
    }
}

fn add(nodes: &mut Vec<BoxNode>, boxes: &[Bounds], items: &mut [u32], first: usize) {
    let (at, bounds) = (nodes.len(), items.iter().fold(Bounds::EMPTY, |all, item| all.join(boxes[*item as usize])));
    nodes.push(BoxNode { bounds, skip: 0, first: first as u32 });
    if items.len() <= LEAF {
        items.sort_unstable();
    } else {
        let middle = |item: u32| boxes[item as usize].low + boxes[item as usize].high;
        let spread = Bounds::of(items.iter().map(|item| middle(*item).into()));
        let (axis, half) = ((spread.high - spread.low).max_position(), items.len() / 2);
        items.select_nth_unstable_by(half, |a, b| middle(*a)[axis].total_cmp(&middle(*b)[axis]).then(a.cmp(b)));
        let (before, after) = items.split_at_mut(half);
        add(nodes, boxes, before, first);
        add(nodes, boxes, after, first + half);
    }
    nodes[at].skip = nodes.len() as u32;
}
