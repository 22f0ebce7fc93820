//! The methods of `world` that save, load and reload.

use std::sync::Arc;

use super::methods::Method;
use super::tables;
use super::world_methods::{expect_test, settled};
use crate::vm::{Lua, Returns};
use gumption_core::base::error::Error;
use gumption_core::save::Tickets;

pub(crate) const METHODS: &[Method] =
    &[("save", &[], save), ("load", &["save", "options"], load), ("hash", &[], hash), ("reload", &["brain"], reload)];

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
    settled(lua, |world| world.load(&save.0, if keeps { Tickets::Keep } else { Tickets::Restart }))?;
    tables::disconnect(lua);
    Ok(0)
}

/// A string, since a Lua number cannot hold 64 bits.
fn hash(lua: Lua<'_>) -> Returns {
    lua.give(format!("{:016x}", settled(lua, |world| Ok(world.hash()))?))
}

fn reload(lua: Lua<'_>) -> Returns {
    expect_test(lua, "reload")?;
    let brain = lua.brain(2, "the argument")?;
    let changes = settled(lua, |world| world.reload(&brain))?;
    tables::disconnect(lua);
    lua.give(changes.to_string())
}
