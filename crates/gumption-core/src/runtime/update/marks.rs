//! What each behaviour has done in this update, so that a further walk does not do it again.

use super::AgentContext;
use crate::runtime::brain::NodeId;

#[derive(Clone, Copy)]
pub enum Mark {
    /// Its chooser has entered it.
    Entered = 1,
    /// Its body has ended and may begin again.
    Restarted = 2,
    /// Its body has had its last pass of the tick.
    Finished = 4,
    /// Its body waits for the next tick.
    Updated = 8,
    /// Its `on_update` has been called.
    Called = 16,
    /// It is a pick that has found nothing to take over for.
    FoundNothing = 32,
}

/// A word for each behaviour: the number of the update that last marked it, above the marks. So nothing is ever cleared.
#[derive(Default)]
pub struct Marks {
    words: Vec<u64>,
    update: u64,
    /// The waits of scripts that have been counted, and the update in which they were.
    waits: Vec<(NodeId, u64)>,
    update_of_waits: u64,
}

impl Marks {
    const NEXT_UPDATE: u64 = 64;

    pub(super) fn make_room(&mut self, nodes: usize) {
        if self.words.len() < nodes {
            self.words.resize(nodes, 0);
        }
    }

    #[inline]
    pub(super) fn begin_update(&mut self) {
        self.update += Self::NEXT_UPDATE;
    }
}

impl AgentContext<'_> {
    #[inline]
    pub fn mark(&mut self, id: NodeId, mark: Mark) {
        let Marks { words, update, .. } = &mut self.out.marks;
        words[id.index()] = words[id.index()].max(*update) | mark as u64;
    }

    #[inline]
    pub fn has_mark(&self, id: NodeId, mark: Mark) -> bool {
        let Marks { words, update, .. } = &self.out.marks;
        words[id.index()] >= *update && words[id.index()] & mark as u64 != 0
    }

    pub(super) fn unmark(&mut self, id: NodeId, marks: &[Mark]) {
        marks.iter().for_each(|mark| self.out.marks.words[id.index()] &= !(*mark as u64));
    }

    /// Sets the mark, unless an earlier walk has: then this gives false, and the agent stays awake for the next tick.
    #[inline]
    pub fn once_a_tick(&mut self, id: NodeId, mark: Mark) -> bool {
        let is_repeat = !self.is_first_walk && self.has_mark(id, mark);
        self.stays_awake |= is_repeat;
        self.mark(id, mark);
        !is_repeat
    }

    /// Whether the wait with this key has been counted in this update. Past a bound, every wait has.
    #[inline]
    pub fn is_counted(&self, id: NodeId, wait: u64) -> bool {
        const MOST_WAITS: usize = 256;
        let Marks { update, waits, update_of_waits, .. } = &self.out.marks;
        update == update_of_waits && (waits.len() >= MOST_WAITS || waits.contains(&(id, wait)))
    }

    /// Gives false if it had been counted already.
    #[inline]
    pub fn count_wait(&mut self, id: NodeId, wait: u64) -> bool {
        let is_first = !self.is_counted(id, wait);
        let Marks { update, waits, update_of_waits, .. } = &mut self.out.marks;
        if std::mem::replace(update_of_waits, *update) != *update {
            waits.clear();
        }
        waits.extend(is_first.then_some((id, wait)));
        is_first
    }

    /// Whether a chooser that can come back to this child may enter it.
    #[inline]
    pub fn may_enter(&mut self, child: NodeId) -> bool {
        self.once_a_tick(child, Mark::Entered)
    }
}
