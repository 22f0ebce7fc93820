//! The brains that a state has made, and freeing those that nobody holds.
//!
//! A file's brains stay, since `require` must give them again. But what a text, a test or an exported function defines
//! is out of every other script's reach once it has ended. That is a [`Group`], and goes with its last brain.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Weak};

use gumption_core::base::value::Text;
use gumption_core::runtime::brain::{Brain, Compiled, ScriptState};

use crate::store::Store;
use crate::vm::{CallContext, Pinned, VmHandle};

/// None of them keeps the state alive.
#[derive(Default)]
pub(crate) struct Brains {
    made: RefCell<Vec<Made>>,
    groups: RefCell<BTreeMap<u32, Group>>,
    /// The number of the group that is being defined, or 0.
    open: Cell<u32>,
    last_number: Cell<u32>,
    /// How many groups were still held when that was last looked at.
    held: Cell<usize>,
}

struct Made {
    name: Text,
    /// `None` has been freed.
    compiled: Option<Arc<Compiled>>,
    group: Weak<()>,
}

#[derive(Default)]
struct Group {
    /// Each [`Brain`] outside the state has a share of it.
    token: Arc<()>,
    pinned: Vec<Pinned>,
    bytes: usize,
    brains: Range<usize>,
    sites: Range<usize>,
    sketches: Range<usize>,
}

impl Brains {
    pub fn add(&self, brain: Brain) -> u32 {
        let mut group = Weak::new();
        self.in_open_group(|open| group = Arc::downgrade(&open.token));
        let mut made = self.made.borrow_mut();
        made.push(Made { name: brain.compiled.name.clone(), compiled: Some(brain.compiled), group });
        made.len() as u32 - 1
    }

    /// With `scripts` it is fit to be kept outside the state.
    pub fn get(&self, index: u32, scripts: Option<Arc<dyn ScriptState>>) -> Option<Brain> {
        let made = &self.made.borrow()[index as usize];
        Some(Brain { compiled: made.compiled.clone()?, group: scripts.as_ref().and(made.group.upgrade()), scripts })
    }

    pub fn count(&self) -> u32 {
        self.made.borrow().len() as u32
    }

    /// The indices of all that have had this name.
    pub fn namesakes(&self, name: &str) -> Vec<u32> {
        self.made.borrow().iter().zip(0..).filter(|(made, _)| *made.name == *name).map(|(_, index)| index).collect()
    }

    pub fn clear(&self) {
        drop(self.made.take());
    }

    fn in_open_group(&self, change: impl FnOnce(&mut Group)) {
        self.groups.borrow_mut().get_mut(&self.open.get()).map(change);
    }

    pub fn note_pinned(&self, pinned: Pinned) {
        self.in_open_group(|group| group.pinned.push(pinned));
    }

    pub fn note_retained(&self, bytes: usize) {
        self.in_open_group(|group| group.bytes += bytes);
    }

    pub fn open_group(&self) -> u32 {
        self.open.get()
    }

    /// Keeps a group for good, because something that lasts may lead into it.
    #[inline]
    pub fn keep_group(&self, number: u32) {
        if number != 0 {
            self.groups.borrow_mut().remove(&number);
        }
    }
}

/// Runs `define`, and makes a group of what it defines.
pub(crate) fn as_group<T>(vm_handle: &VmHandle, define: impl FnOnce() -> T) -> T {
    let counts = |store: &Store| {
        (store.brains.count() as usize, store.files.sites.borrow().len(), store.sketches.all.borrow().len())
    };
    // The lock is held throughout, so that no other thread's definitions come in between.
    vm_handle.store(|store| {
        let all = &store.brains;
        if all.open.get() != 0 {
            return define();
        }
        if all.groups.borrow().len() > 2 * all.held.get() {
            free_unheld(vm_handle, store);
        }
        let (number, before) = (all.last_number.get().saturating_add(1), counts(store));
        all.last_number.set(number);
        all.groups.borrow_mut().insert(number, Group::default());
        all.open.set(number);
        let (outcome, after) = (define(), counts(store));
        all.in_open_group(|group| {
            (group.brains, group.sites, group.sketches) = (before.0..after.0, before.1..after.1, before.2..after.2);
        });
        all.open.set(0);
        outcome
    })
}

fn free_unheld(vm_handle: &VmHandle, store: &Store) {
    let is_unheld = |_: &u32, group: &mut Group| Arc::strong_count(&group.token) == 1;
    let unheld: Vec<_> = store.brains.groups.borrow_mut().extract_if(.., is_unheld).collect();
    store.brains.held.set(store.brains.groups.borrow().len());
    for (_, group) in unheld.into_iter().filter(|(_, group)| group.bytes > 0) {
        store.brains.made.borrow_mut()[group.brains].iter_mut().for_each(|made| made.compiled = None);
        store.sketches.all.borrow_mut()[group.sketches].fill_with(|| None);
        store.files.free(group.sites);
        // This fails only for a state that nobody can use any more.
        _ = vm_handle.enter(CallContext::Export, |lua| {
            group.pinned.iter().for_each(|pinned| lua.unpin(*pinned));
            lua.release(group.bytes);
            Ok(())
        });
    }
}
