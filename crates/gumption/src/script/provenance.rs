//! What saves, reloads and recordings need to know of the scripts that made a brain.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use super::Scripts;
use super::vm::Vm;
use crate::brain::{Brain, Maker};
use crate::diagnostic::Place;

impl Scripts {
    /// The state that the brain's functions live in.
    pub(crate) fn of(brain: &Brain) -> Option<Self> {
        Some(Self { vm: (brain.keep_alive.clone()? as Arc<dyn Any + Send + Sync>).downcast().ok()? })
    }

    /// Tells this state from every other without keeping it alive.
    pub(crate) fn identity(&self) -> Weak<dyn Any + Send + Sync> {
        Arc::<Vm>::downgrade(&self.vm)
    }

    /// Every brain that it has made, in order.
    pub(crate) fn made_brains(&self) -> Vec<Brain> {
        self.door().store(|store| (0..store.brains.borrow().len() as u32).map(|index| store.brain(index)).collect())
    }

    /// Every file that it has read, by path.
    pub(crate) fn inputs(&self) -> BTreeMap<String, Arc<[u8]>> {
        self.door().store(|store| store.files.inputs.borrow().clone())
    }

    /// What the game has loaded, leaving out the first `count` loads.
    pub(crate) fn loads_after(&self, count: usize) -> Vec<(String, Option<String>)> {
        self.door().store(|store| store.files.loads.borrow()[count..].to_vec())
    }
}

impl Maker for Vm {
    fn same_code(&self, old: &Brain, new: &Brain) -> bool {
        let (Some(old_scripts), Some(new_scripts)) = (Scripts::of(old), Scripts::of(new)) else { return false };
        if Arc::ptr_eq(&old_scripts.vm, &new_scripts.vm) {
            return Arc::ptr_eq(&old.compiled.table, &new.compiled.table);
        }
        let (before, now) = (old_scripts.inputs(), new_scripts.inputs());
        old.place().map(Place::source) == new.place().map(Place::source)
            && now.iter().all(|(path, bytes)| before.get(path).is_none_or(|old| old == bytes))
    }
}
