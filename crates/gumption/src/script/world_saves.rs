//! The methods of `world` that save, load and reload, and what saves need to know of scripts.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use super::Scripts;
use super::access::Methods;
use super::vm::{Lua, Returns, Vm};
use super::world_methods::{expect_test, settled};
use crate::brain::Brain;
use crate::brain::Maker;
use crate::diagnostic::Place;
use crate::error::Error;
use crate::save::Tickets;

pub(super) const METHODS: Methods = &[("save", save), ("load", load), ("hash", hash), ("reload", reload)];

/// The bytes of a file, since a snapshot holds brains, which would keep the state that holds it alive for ever.
#[derive(Clone)]
struct Save(Arc<[u8]>);

fn save(lua: Lua<'_>) -> Returns {
    expect_test(lua, "save")?;
    let bytes = settled(lua, |world| Ok(world.save()))?;
    let size = bytes.len();
    lua.push_object(Save(bytes.into()), size);
    Ok(1)
}

fn load(lua: Lua<'_>) -> Returns {
    expect_test(lua, "load")?;
    let options = lua.record(3, "the options")?;
    // A scene keeps its side of the tickets in the world.
    let mut keeps = lua.store().tests.scene.borrow().is_some();
    for (key, value) in options.fields() {
        if key.as_str() != Some("rollback") {
            return Err(Error::unknown("option", key.as_str().unwrap_or_default(), ["rollback"]));
        }
        keeps = value.as_bool().ok_or_else(|| Error::invalid("`rollback` must be true or false"))?;
    }
    let save = lua.object::<Save>(2).ok_or_else(|| lua.mismatch(2, "the argument", "what `world:save()` returned"))?;
    settled(lua, |world| world.load(&save.0, if keeps { Tickets::Keep } else { Tickets::Restart })).map(|_| 0)
}

/// A string, since a Lua number cannot hold 64 bits.
fn hash(lua: Lua<'_>) -> Returns {
    lua.give(format!("{:016x}", settled(lua, |world| Ok(world.hash()))?))
}

fn reload(lua: Lua<'_>) -> Returns {
    expect_test(lua, "reload")?;
    let brain = lua.brain(2, "the argument")?;
    lua.give(settled(lua, |world| world.reload(&brain))?.to_string())
}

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

    pub(super) fn note_load(&self, path: &str, text: Option<&str>) {
        self.door().store(|store| {
            let mut loads = store.files.loads.borrow_mut();
            if text.is_some() || !loads.iter().any(|load| load.0 == path && load.1.is_none()) {
                loads.push((path.into(), text.map(Into::into)));
            }
        });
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
