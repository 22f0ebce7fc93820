//! K-d trees of points that move.
//!
//! Answers rest on the nodes' bounding boxes alone. The splits only keep the boxes apart, and a subtree whose sides
//! have become uneven is built anew, so a change takes amortised logarithmic time. A tree's shape depends on history
//! that is not saved, so whoever visits it must sort or not care.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::ops::ControlFlow;

use crate::base::value::Vector;

const LEAF_SIZE: usize = 16;
const NONE: u32 = u32::MAX;

/// What a point stands for. Of points that are equally near, the least comes first.
pub trait PointId: Copy + Ord {
    /// A small number. If the point is ever moved or removed, no other in the same trees may have it.
    fn number(self) -> usize;
}

#[derive(Clone, Copy)]
pub struct TreePoint<Id> {
    pub id: Id,
    /// Finite.
    pub position: Vector,
    /// Distances from it count this many times.
    pub scale: f32,
}

impl<Id: PointId> TreePoint<Id> {
    /// The order along an axis. It is total, so that even points in one spot split evenly.
    #[inline]
    fn compare(&self, other: &Self, axis: u8) -> Ordering {
        let (own, others) = (parts(self.position), parts(other.position));
        let along = |axis: usize| own[axis].total_cmp(&others[axis]);
        along(axis.into()).then_with(|| along(0).then(along(1)).then(along(2)).then(self.id.cmp(&other.id)))
    }
}

#[inline]
fn parts(vector: Vector) -> [f32; 3] {
    [vector.x, vector.y, vector.z]
}

/// A box that has some points in it, and perhaps room to spare.
#[derive(Clone, Copy)]
pub struct Extent {
    pub low: Vector,
    pub high: Vector,
    /// None of the points has a smaller one.
    pub scale: f32,
}

impl Extent {
    #[inline]
    pub fn at(position: Vector, scale: f32) -> Self {
        Self { low: position, high: position, scale }
    }

    #[inline]
    fn contains(&self, at: Vector) -> bool {
        let Self { low, high, .. } = self;
        low.x <= at.x && at.x <= high.x && low.y <= at.y && at.y <= high.y && low.z <= at.z && at.z <= high.z
    }

    /// The least distance between the boxes. It rounds as [`Vector::distance`] does, so no two points are nearer.
    #[inline]
    pub fn distance(&self, other: &Self) -> f64 {
        let gaps = self.low.zip(other.high, |a, b| a - b).zip(other.low.zip(self.high, |a, b| a - b), greater);
        let [x, y, z] = parts(gaps).map(|gap| f64::from(greater(0.0, gap)));
        (x * x + y * y + z * z).sqrt()
    }
}

/// Gives `b` if either is NaN, so that nothing is near a place that is not a number.
#[inline]
fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// A point with its scaled distance from somewhere. The nearer is the lesser.
#[derive(Clone, Copy)]
pub struct Neighbour<Id> {
    pub distance: f64,
    pub id: Id,
    pub position: Vector,
}

impl<Id: Ord> Ord for Neighbour<Id> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.distance.total_cmp(&other.distance).then_with(|| self.id.cmp(&other.id))
    }
}

impl<Id: Ord> PartialOrd for Neighbour<Id> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<Id: Ord> PartialEq for Neighbour<Id> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<Id: Ord> Eq for Neighbour<Id> {}

/// A search for the points that are nearest to a place.
pub struct NearestQuery<'a, Id> {
    pub around: Vector,
    pub radius: f64,
    /// At least 1.
    pub count: usize,
    /// Only points that come after this one count, so that a search can go on where another ended.
    pub after: Option<Neighbour<Id>>,
    /// Whether any point in a box could count.
    pub may_count: &'a dyn Fn(&Extent) -> bool,
    pub counts: &'a dyn Fn(&Neighbour<Id>) -> bool,
}

impl<Id: Copy> NearestQuery<'_, Id> {
    /// For the nearest one of all.
    pub fn new(around: Vector, radius: f64) -> Self {
        Self { around, radius, count: 1, after: None, may_count: &|_| true, counts: &|_| true }
    }

    /// Makes it ask for twice as many of those that come after its answer. Gives false if there are no more.
    pub fn go_on(&mut self, found: &[Neighbour<Id>]) -> bool {
        let was_full = found.len() == self.count;
        (self.after, self.count) = (found.last().copied(), self.count * 2);
        was_full
    }
}

#[derive(Clone, Copy)]
struct TreeNode<Id> {
    extent: Extent,
    /// No point in it has a lesser one.
    least: Id,
    len: u32,
    parent: u32,
    content: Content<Id>,
}

#[derive(Clone, Copy)]
enum Content<Id> {
    /// Its points begin at this index.
    Leaf(u32),
    /// Points before the pivot go to the child at `first`, and the others to the one after it.
    Split { first: u32, axis: u8, pivot: TreePoint<Id> },
}

impl<Id: PointId> TreeNode<Id> {
    fn of(point: &TreePoint<Id>, parent: u32, content: Content<Id>) -> Self {
        Self { extent: Extent::at(point.position, point.scale), least: point.id, len: 0, parent, content }
    }

    #[inline]
    fn count_in(&mut self, point: &TreePoint<Id>) {
        let Extent { low, high, scale } = self.extent;
        let (low, high) = (low.zip(point.position, f32::min), high.zip(point.position, f32::max));
        self.extent = Extent { low, high, scale: scale.min(point.scale) };
        (self.least, self.len) = (self.least.min(point.id), self.len + 1);
    }
}

/// Numbered trees that share their storage, so that copying them all is cheap.
#[derive(Clone)]
pub struct KdTrees<Id> {
    roots: Vec<u32>,
    /// In pairs. A root leaves the second of its pair unused.
    nodes: Vec<TreeNode<Id>>,
    /// In runs of `LEAF_SIZE`.
    points: Vec<TreePoint<Id>>,
    free_nodes: Vec<u32>,
    free_points: Vec<u32>,
    /// By a point's number: its leaf, and its index in `points`.
    homes: Vec<(u32, u32)>,
    /// The points of the subtree that is being built.
    loose: Vec<TreePoint<Id>>,
}

impl<Id> Default for KdTrees<Id> {
    fn default() -> Self {
        let (roots, nodes, points, free_nodes, free_points, homes, loose) = Default::default();
        Self { roots, nodes, points, free_nodes, free_points, homes, loose }
    }
}

/// A run of places in `all` that nothing uses.
fn allocate<T: Copy>(all: &mut Vec<T>, free: &mut Vec<u32>, count: usize, filler: T) -> u32 {
    free.pop().unwrap_or_else(|| {
        all.resize(all.len() + count, filler);
        free.reserve(all.capacity() / count);
        (all.len() - count) as u32
    })
}

impl<Id: PointId> KdTrees<Id> {
    pub fn clear(&mut self) {
        self.roots.clear();
        self.nodes.clear();
        self.points.clear();
        self.free_nodes.clear();
        self.free_points.clear();
        self.homes.clear();
    }

    /// Adds points that are in no tree, by building the tree anew.
    pub fn fill(&mut self, tree: usize, points: impl Iterator<Item = TreePoint<Id>>) {
        self.loose.extend(points);
        let Some(point) = self.loose.first() else { return };
        if self.root(tree).is_none() {
            let run = allocate(&mut self.points, &mut self.free_points, LEAF_SIZE, *point);
            let leaf = TreeNode::of(point, NONE, Content::Leaf(run));
            self.roots.resize(self.roots.len().max(tree + 1), NONE);
            self.roots[tree] = allocate(&mut self.nodes, &mut self.free_nodes, 2, leaf);
            self.nodes[self.roots[tree] as usize] = leaf;
        }
        self.rebuild(self.roots[tree]);
    }

    /// Adds a point, or moves one that is in this tree.
    #[inline]
    pub fn put(&mut self, tree: usize, point: TreePoint<Id>) {
        match self.home(point.id) {
            Some((leaf, index)) if self.nodes[leaf as usize].extent.contains(point.position) => {
                self.points[index as usize] = point;
            }
            _ => {
                self.remove(point.id);
                self.insert(tree, point);
            }
        }
    }

    fn insert(&mut self, tree: usize, point: TreePoint<Id>) {
        let Some(mut at) = self.root(tree) else { return self.fill(tree, [point].into_iter()) };
        loop {
            let node = self.nodes[at as usize];
            match node.content {
                Content::Split { first, axis, pivot } if !self.is_uneven(at) => {
                    self.nodes[at as usize].count_in(&point);
                    at = first + u32::from(point.compare(&pivot, axis).is_ge());
                }
                Content::Leaf(first) if (1..LEAF_SIZE as u32).contains(&node.len) => {
                    self.nodes[at as usize].count_in(&point);
                    return self.store(point, at, first + node.len);
                }
                _ => {
                    self.loose.push(point);
                    return self.rebuild(at);
                }
            }
        }
    }

    /// Does nothing if the point is in no tree.
    #[inline]
    pub fn remove(&mut self, id: Id) {
        if let Some(home) = self.home(id) {
            self.remove_from(home, id);
        }
    }

    pub fn is_empty(&self, tree: usize) -> bool {
        self.root(tree).is_none_or(|root| self.nodes[root as usize].len == 0)
    }

    fn remove_from(&mut self, (leaf, index): (u32, u32), id: Id) {
        if let Some(last) = self.points_of(&self.nodes[leaf as usize]).last() {
            self.store(*last, leaf, index);
        }
        self.homes[id.number()].0 = NONE;
        let (mut at, mut highest_uneven) = (leaf, None);
        while at != NONE {
            self.nodes[at as usize].len -= 1;
            highest_uneven = if self.is_uneven(at) { Some(at) } else { highest_uneven };
            at = self.nodes[at as usize].parent;
        }
        if let Some(at) = highest_uneven {
            self.rebuild(at);
        }
    }

    #[inline]
    fn root(&self, tree: usize) -> Option<u32> {
        self.roots.get(tree).copied().filter(|root| *root != NONE)
    }

    #[inline]
    fn home(&self, id: Id) -> Option<(u32, u32)> {
        self.homes.get(id.number()).copied().filter(|(leaf, _)| *leaf != NONE)
    }

    /// A split has none of its own.
    #[inline]
    fn points_of(&self, node: &TreeNode<Id>) -> &[TreePoint<Id>] {
        let Content::Leaf(first) = node.content else { return &[] };
        &self.points[first as usize..][..node.len as usize]
    }

    fn store(&mut self, point: TreePoint<Id>, leaf: u32, index: u32) {
        self.homes.resize(self.homes.len().max(point.id.number() + 1), (NONE, 0));
        (self.points[index as usize], self.homes[point.id.number()]) = (point, (leaf, index));
    }

    /// Whether it is a split with too few points on one side.
    #[inline]
    fn is_uneven(&self, at: u32) -> bool {
        let TreeNode { len, content: Content::Split { first, .. }, .. } = self.nodes[at as usize] else { return false };
        let left = self.nodes[first as usize].len;
        left.min(len - left) * 6 < len || len <= LEAF_SIZE as u32 / 2
    }

    /// Builds a subtree anew from its own points and the loose ones, of which there must be at least one in all.
    fn rebuild(&mut self, at: u32) {
        self.dismantle(at);
        let mut loose = std::mem::take(&mut self.loose);
        self.build(at, self.nodes[at as usize].parent, &mut loose);
        loose.clear();
        self.loose = loose;
    }

    fn dismantle(&mut self, at: u32) {
        let node = self.nodes[at as usize];
        match node.content {
            Content::Leaf(first) => {
                self.loose.extend_from_slice(&self.points[first as usize..][..node.len as usize]);
                self.free_points.push(first);
            }
            Content::Split { first, .. } => {
                self.dismantle(first);
                self.dismantle(first + 1);
                self.free_nodes.push(first);
            }
        }
    }

    fn build(&mut self, at: u32, parent: u32, points: &mut [TreePoint<Id>]) {
        let mut node = TreeNode::of(&points[0], parent, Content::Leaf(0));
        points.iter().for_each(|point| node.count_in(point));
        node.content = if points.len() <= LEAF_SIZE {
            let first = allocate(&mut self.points, &mut self.free_points, LEAF_SIZE, points[0]);
            (first..).zip(points).for_each(|(index, point)| self.store(*point, at, index));
            Content::Leaf(first)
        } else {
            let [x, y, z] = parts(node.extent.high.zip(node.extent.low, |high, low| high - low));
            let (axis, middle) = (if z > x.max(y) { 2 } else { u8::from(y > x) }, points.len() / 2);
            let pivot = *points.select_nth_unstable_by(middle, |a, b| a.compare(b, axis)).1;
            let first = allocate(&mut self.nodes, &mut self.free_nodes, 2, node);
            self.build(first, at, &mut points[..middle]);
            self.build(first + 1, at, &mut points[middle..]);
            Content::Split { first, axis, pivot }
        };
        self.nodes[at as usize] = node;
    }

    /// Visits the points of each leaf whose box passes the test, as do those around it, until `visit` breaks off.
    #[inline]
    pub fn visit(
        &self,
        tree: usize,
        enters: impl Fn(&Extent) -> bool,
        mut visit: impl FnMut(&TreePoint<Id>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.root(tree).map_or(ControlFlow::Continue(()), |root| self.visit_below(root, &enters, &mut visit))
    }

    fn visit_below(
        &self,
        mut at: u32,
        enters: &impl Fn(&Extent) -> bool,
        visit: &mut impl FnMut(&TreePoint<Id>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        loop {
            let node = &self.nodes[at as usize];
            let Content::Split { first, .. } = node.content else {
                return self.points_of(node).iter().try_for_each(|point| (*visit)(point));
            };
            let pair = &self.nodes[first as usize..][..2];
            at = match [enters(&pair[0].extent), enters(&pair[1].extent)] {
                [false, false] => return ControlFlow::Continue(()),
                [true, true] => self.visit_below(first, enters, visit).map_continue(|()| first + 1)?,
                [_, second] => first + u32::from(second),
            };
        }
    }

    /// Fills `found` with the points of these trees that the query asks for, nearest first.
    pub fn find_nearest(
        &self,
        trees: impl Iterator<Item = usize>,
        query: &NearestQuery<'_, Id>,
        found: &mut Vec<Neighbour<Id>>,
    ) {
        found.clear();
        let mut heap = BinaryHeap::from(std::mem::take(found));
        for root in trees.filter_map(|tree| self.root(tree)) {
            self.find_below(&self.nodes[root as usize], query, &mut heap);
        }
        *found = heap.into_sorted_vec();
    }

    fn find_below(&self, node: &TreeNode<Id>, query: &NearestQuery<'_, Id>, found: &mut BinaryHeap<Neighbour<Id>>) {
        let has_room = |found: &BinaryHeap<Neighbour<Id>>, one: &Neighbour<Id>| {
            one.distance <= query.radius && (found.len() < query.count || found.peek().is_some_and(|last| one < last))
        };
        if let Content::Split { first, .. } = node.content {
            let around = Extent::at(query.around, 1.0);
            let [a, b] = [first, first + 1].map(|child| {
                let child = &self.nodes[child as usize];
                let distance = child.extent.distance(&around) * f64::from(child.extent.scale);
                (Neighbour { distance, id: child.least, position: query.around }, child)
            });
            for (at_best, child) in if a.0 <= b.0 { [a, b] } else { [b, a] } {
                if has_room(found, &at_best) && (query.may_count)(&child.extent) {
                    self.find_below(child, query, found);
                }
            }
        }
        for &TreePoint { id, position, scale } in self.points_of(node) {
            let one = Neighbour { distance: query.around.distance(position) * f64::from(scale), id, position };
            if has_room(found, &one) && query.after.is_none_or(|after| after < one) && (query.counts)(&one) {
                if found.len() == query.count {
                    found.pop();
                }
                found.push(one);
            }
        }
    }
}
