//! Memory, shared memory and config, by name.

use std::ffi::c_char;

use gumption::{Table, Value};

use crate::handles::{self, GumptionAgent, GumptionBrain, GumptionWorld};
use crate::pointers::{Out, optional_text, text};
use crate::registry::with;
use crate::session::WorldData;
use crate::status::{GumptionStatus, Result};
use crate::value::GumptionValue;

/// The body of a function that lends one value.
pub(super) unsafe fn lend(
    world: GumptionWorld,
    function: &'static str,
    value: *mut GumptionValue,
    find: impl FnOnce(&mut WorldData) -> Result<Value>,
) -> GumptionStatus {
    with(world, |session| {
        let (out, found) = (unsafe { Out::new(value, "value") }?, find(session)?);
        out.put(session.arenas.renew(function).value(&found));
        Ok(())
    })
}

fn whole<'a>(memory: impl Iterator<Item = (&'a str, Value)>) -> Value {
    Table::from_entries(memory.map(|(key, value)| (key.into(), value)).collect()).into()
}

/// Lends one key of the agent's memory, or with a null `key` a table of all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_get(
    world: GumptionWorld,
    agent: GumptionAgent,
    key: *const c_char,
    value: *mut GumptionValue,
) -> GumptionStatus {
    let find = |session: &mut WorldData| match unsafe { optional_text(key, "key") }? {
        Some(key) => Ok(session.world.value(handles::agent(agent)?, key)?),
        None => Ok(whole(session.world.memory(handles::agent(agent)?)?)),
    };
    unsafe { lend(world, "get", value, find) }
}

/// Writes one key of the agent's memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_set(
    world: GumptionWorld,
    agent: GumptionAgent,
    key: *const c_char,
    value: *const GumptionValue,
) -> GumptionStatus {
    with(world, |session| {
        let (key, value) = unsafe { (text(key, "key")?, session.reader().read(value, "value")?) };
        Ok(session.world.set_value(handles::agent(agent)?, key, value)?)
    })
}

/// Lends one key of the memory that brains declare under `world`, or with a null `key` a table of all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_get_shared(
    world: GumptionWorld,
    key: *const c_char,
    value: *mut GumptionValue,
) -> GumptionStatus {
    let find = |session: &mut WorldData| match unsafe { optional_text(key, "key") }? {
        Some(key) => Ok(session.world.shared(key)?),
        None => Ok(whole(session.world.shared_memory())),
    };
    unsafe { lend(world, "get_shared", value, find) }
}

/// Writes one key of the shared memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_set_shared(
    world: GumptionWorld,
    key: *const c_char,
    value: *const GumptionValue,
) -> GumptionStatus {
    with(world, |session| {
        let (key, value) = unsafe { (text(key, "key")?, session.reader().read(value, "value")?) };
        Ok(session.world.set_shared(key, value)?)
    })
}

/// Adds an entry to the end of a list in the agent's memory, such as an order for `ai.queue`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_append(
    world: GumptionWorld,
    agent: GumptionAgent,
    key: *const c_char,
    value: *const GumptionValue,
) -> GumptionStatus {
    with(world, |session| {
        let (key, value) = unsafe { (text(key, "key")?, session.reader().read(value, "value")?) };
        Ok(session.world.append(handles::agent(agent)?, key, value)?)
    })
}

/// Adds an entry to the end of a list in the shared memory, such as a job.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_append_shared(
    world: GumptionWorld,
    key: *const c_char,
    value: *const GumptionValue,
) -> GumptionStatus {
    with(world, |session| {
        let (key, value) = unsafe { (text(key, "key")?, session.reader().read(value, "value")?) };
        Ok(session.world.append_shared(key, value)?)
    })
}

/// Lends one key of the brain's `config`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_get_config(
    world: GumptionWorld,
    brain: GumptionBrain,
    key: *const c_char,
    value: *mut GumptionValue,
) -> GumptionStatus {
    let find =
        |session: &mut WorldData| Ok(session.world.config(&session.brain(brain)?, unsafe { text(key, "key") }?)?);
    unsafe { lend(world, "get_config", value, find) }
}

/// Changes one key of the brain's `config` for all its agents.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_set_config(
    world: GumptionWorld,
    brain: GumptionBrain,
    key: *const c_char,
    value: *const GumptionValue,
) -> GumptionStatus {
    with(world, |session| {
        let (key, value) = unsafe { (text(key, "key")?, session.reader().read(value, "value")?) };
        Ok(session.world.set_config(&session.brain(brain)?, key, value)?)
    })
}

/// Lends the brain's `look` table.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_look(
    world: GumptionWorld,
    brain: GumptionBrain,
    value: *mut GumptionValue,
) -> GumptionStatus {
    unsafe { lend(world, "look", value, |session| Ok(session.brain(brain)?.look().clone().into())) }
}
