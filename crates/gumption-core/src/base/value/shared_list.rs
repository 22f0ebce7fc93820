//! A list whose copies share all that they have not changed: a B-tree that counts its elements.
//!
//! After a snapshot, a write copies one path and not the list. Each node remembers what it adds to the hash.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use super::table::Nesting;

/// The most elements in a leaf, and children of a branch.
const WIDTH: usize = 32;
/// The digest is a polynomial in this, so that it does not depend on where the leaves were split.
const BASE: u64 = 0x9E37_79B9_7F4A_7C15;

pub(super) trait Element: Clone {
    fn digest(&self) -> u64;

    fn nesting(&self) -> Nesting;
}

pub(super) struct SharedList<T> {
    node: Node<T>,
    /// These two are 0 until they are asked for.
    digest: AtomicU64,
    nesting: AtomicU32,
}

#[derive(Clone)]
enum Node<T> {
    Leaf(Vec<T>),
    /// Each child, which is not empty, with the position where it ends.
    Branch(Vec<(usize, Arc<SharedList<T>>)>),
}

impl<T: Clone> Clone for SharedList<T> {
    fn clone(&self) -> Self {
        Self {
            node: self.node.clone(),
            digest: self.digest.load(Relaxed).into(),
            nesting: self.nesting.load(Relaxed).into(),
        }
    }
}

impl<T> Default for SharedList<T> {
    fn default() -> Self {
        Self::of(Node::Leaf(Vec::new()))
    }
}

impl<T: Element> From<Vec<T>> for SharedList<T> {
    fn from(elements: Vec<T>) -> Self {
        fn groups<E>(all: Vec<E>) -> impl Iterator<Item = Vec<E>> {
            let mut all = all.into_iter();
            std::iter::from_fn(move || (all.len() > 0).then(|| all.by_ref().take(WIDTH).collect()))
        }
        if elements.len() <= WIDTH {
            return Self::of(Node::Leaf(elements));
        }
        let mut level: Vec<Self> = groups(elements).map(|leaf| Self::of(Node::Leaf(leaf))).collect();
        while level.len() > WIDTH {
            level = groups(level).map(|group| Self::branch(group.into_iter().map(Arc::new))).collect();
        }
        Self::branch(level.into_iter().map(Arc::new))
    }
}

/// The child that holds this position, and the position within it. The last child also takes the end.
#[inline]
fn child_at<C>(children: &[(usize, C)], index: usize) -> (usize, usize) {
    // A list that has only grown has full leaves, so the first guess is right just above them.
    let is_guessed =
        |at: usize| at < children.len() && index < children[at].0 && (at == 0 || children[at - 1].0 <= index);
    let at = match index / WIDTH {
        guess if is_guessed(guess) => guess,
        _ => children.partition_point(|(end, _)| *end <= index).min(children.len() - 1),
    };
    (at, index - at.checked_sub(1).map_or(0, |before| children[before].0))
}

impl<T> SharedList<T> {
    fn of(node: Node<T>) -> Self {
        Self { node, digest: 0.into(), nesting: 0.into() }
    }

    #[inline]
    pub fn len(&self) -> usize {
        match &self.node {
            Node::Leaf(elements) => elements.len(),
            Node::Branch(children) => children.last().map_or(0, |(end, _)| *end),
        }
    }

    /// The elements from this position to the end of its leaf.
    #[inline]
    pub fn run(&self, mut index: usize) -> &[T] {
        let mut within = self;
        loop {
            match &within.node {
                Node::Leaf(elements) => return elements.get(index..).unwrap_or_default(),
                Node::Branch(children) => {
                    let (at, rest) = child_at(children, index);
                    (within, index) = (&children[at].1, rest);
                }
            }
        }
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<&T> {
        self.run(index).first()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &T> + Clone {
        let mut run = [].iter();
        (0..self.len()).map(move |index| {
            if run.len() == 0 {
                run = self.run(index).iter();
            }
            run.next().expect("no leaf is empty")
        })
    }

    /// The position of the first element that is not `before`, and that element. They must be in order.
    #[inline]
    pub fn search(&self, before: impl Fn(&T) -> bool) -> (usize, Option<&T>) {
        let (mut within, mut start) = (self, 0);
        loop {
            match &within.node {
                Node::Leaf(elements) => {
                    let at = elements.partition_point(&before);
                    return (start + at, elements.get(at));
                }
                Node::Branch(children) => {
                    let ends_before = |(_, child): &(_, Arc<Self>)| child.get(child.len() - 1).is_some_and(&before);
                    let at = children[..children.len() - 1].partition_point(ends_before);
                    start += at.checked_sub(1).map_or(0, |before| children[before].0);
                    within = &children[at].1;
                }
            }
        }
    }
}

impl<T: Element> SharedList<T> {
    fn branch(children: impl IntoIterator<Item = Arc<Self>>) -> Self {
        let mut end = 0;
        let with_end = |child: Arc<Self>| {
            end += child.len();
            (end, child)
        };
        Self::of(Node::Branch(children.into_iter().map(with_end).collect()))
    }

    #[inline]
    fn node_mut(&mut self) -> &mut Node<T> {
        (*self.digest.get_mut(), *self.nesting.get_mut()) = (0, 0);
        &mut self.node
    }

    #[inline]
    pub fn get_mut(&mut self, mut index: usize) -> &mut T {
        let mut within = self;
        loop {
            match within.node_mut() {
                Node::Leaf(elements) => return &mut elements[index],
                Node::Branch(children) => {
                    let (at, rest) = child_at(children, index);
                    (within, index) = (Arc::make_mut(&mut children[at].1), rest);
                }
            }
        }
    }

    #[inline]
    pub fn insert(&mut self, index: usize, element: T) {
        if let Some(right) = self.insert_or_split(index, element) {
            *self = Self::branch([std::mem::take(self), right].map(Arc::new));
        }
    }

    /// Gives the upper part if it had to split. Appending leaves full nodes behind.
    fn insert_or_split(&mut self, index: usize, element: T) -> Option<Self> {
        let keep = if index == self.len() { WIDTH } else { WIDTH / 2 };
        match self.node_mut() {
            Node::Leaf(elements) if elements.len() < WIDTH => {
                elements.insert(index, element);
                None
            }
            Node::Leaf(elements) => {
                let mut right = elements.split_off(keep);
                if index < keep {
                    elements.insert(index, element)
                } else {
                    right.insert(index - keep, element)
                }
                Some(Self::of(Node::Leaf(right)))
            }
            Node::Branch(children) => {
                let (at, rest) = child_at(children, index);
                children[at..].iter_mut().for_each(|(end, _)| *end += 1);
                let right = Arc::make_mut(&mut children[at].1).insert_or_split(rest, element)?;
                let end = children[at].0;
                children[at].0 -= right.len();
                children.insert(at + 1, (end, Arc::new(right)));
                (children.len() > WIDTH).then(|| Self::branch(children.drain(keep..).map(|(_, child)| child)))
            }
        }
    }

    pub fn remove(&mut self, index: usize) -> T {
        let removed = self.remove_below(index);
        while let Node::Branch(children) = &mut self.node
            && children.len() <= 1
        {
            *self = children.pop().map(|(_, only)| Arc::unwrap_or_clone(only)).unwrap_or_default();
        }
        removed
    }

    fn remove_below(&mut self, index: usize) -> T {
        match self.node_mut() {
            Node::Leaf(elements) => elements.remove(index),
            Node::Branch(children) => {
                let (at, rest) = child_at(children, index);
                let removed = Arc::make_mut(&mut children[at].1).remove_below(rest);
                children[at..].iter_mut().for_each(|(end, _)| *end -= 1);
                if children[at].1.len() == 0 {
                    children.remove(at);
                }
                removed
            }
        }
    }

    pub fn digest(&self) -> u64 {
        if let known @ 1.. = self.digest.load(Relaxed) {
            return known;
        }
        let append = |sum: u64, (count, digest)| sum.wrapping_mul(BASE.wrapping_pow(count)).wrapping_add(digest);
        let digest = match &self.node {
            Node::Leaf(elements) => elements.iter().map(|element| (1, element.digest())).fold(0, append),
            Node::Branch(children) => {
                children.iter().map(|(_, child)| (child.len() as u32, child.digest())).fold(0, append)
            }
        };
        self.digest.store(digest, Relaxed);
        digest
    }

    pub fn nesting(&self) -> Nesting {
        if let known @ 1.. = self.nesting.load(Relaxed) {
            return Nesting(known - 1);
        }
        let nesting = match &self.node {
            Node::Leaf(elements) => elements.iter().map(T::nesting).fold(Nesting(0), Nesting::join),
            Node::Branch(children) => children.iter().map(|(_, child)| child.nesting()).fold(Nesting(0), Nesting::join),
        };
        self.nesting.store(nesting.0 + 1, Relaxed);
        nesting
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::digest::mix;
    use crate::base::value::Value;

    #[test]
    fn it_does_what_a_vector_does_and_leaves_its_copies_alone() {
        let (mut tree, mut plain) = (SharedList::<Value>::default(), Vec::new());
        let mut copies = Vec::new();
        for step in 0..30_000u32 {
            let (draw, grows) = (mix(step.into()) as usize, step < 12_000);
            let index = [0, plain.len(), draw / 64 % (plain.len() + 1)][draw % 3];
            match (draw / 4 % 4, index < plain.len()) {
                (0, true) => (*tree.get_mut(index), plain[index]) = (step.into(), step.into()),
                (_, true) if !grows => assert_eq!(tree.remove(index), plain.remove(index)),
                _ if grows => {
                    tree.insert(index, step.into());
                    plain.insert(index, step.into());
                }
                _ => {}
            }
            if step % 1500 == 0 {
                tree.digest();
                copies.push((tree.clone(), plain.clone()));
            }
        }
        assert_eq!(tree.len(), plain.len());
        for (tree, plain) in copies {
            assert!(tree.iter().eq(&plain));
            assert_eq!(tree.digest(), SharedList::from(plain).digest());
        }
    }
}
