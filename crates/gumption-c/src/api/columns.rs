//! One key of many agents in one call.

use std::ffi::{c_char, c_void};

use gumption::{Agent, Vector};

use crate::handles::{GumptionAgent, GumptionBrain, GumptionKey, GumptionWorld};
use crate::keys::{Rows, Typed, Values};
use crate::pointers::{Array, Out, text};
use crate::registry::with;
use crate::status::{CallError, GumptionStatus};

/// The C type in which a key's values are read and written.
pub type GumptionKeyType = u32;

/// A number as `double`.
pub const GUMPTION_KEY_DOUBLE: GumptionKeyType = 1;
/// A number as `float`.
pub const GUMPTION_KEY_FLOAT: GumptionKeyType = 2;
/// A boolean as one byte, such as `bool`.
pub const GUMPTION_KEY_BOOL: GumptionKeyType = 3;
/// A vector as GumptionVector.
pub const GUMPTION_KEY_VECTOR: GumptionKeyType = 4;
/// An agent as GumptionAgent.
pub const GUMPTION_KEY_AGENT: GumptionKeyType = 5;

/// Looks a key of the brain's memory up once, for the four calls below. It lasts through reloads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_find_key(
    world: GumptionWorld,
    brain: GumptionBrain,
    name: *const c_char,
    key_type: GumptionKeyType,
    key: *mut GumptionKey,
) -> GumptionStatus {
    with(world, |session| {
        let (name, key) = unsafe { (text(name, "name")?, Out::new(key, "key")?) };
        let find = match key_type {
            GUMPTION_KEY_DOUBLE => Typed::<f64>::boxed,
            GUMPTION_KEY_FLOAT => Typed::<f32>::boxed,
            GUMPTION_KEY_BOOL => Typed::<bool>::boxed,
            GUMPTION_KEY_VECTOR => Typed::<Vector>::boxed,
            GUMPTION_KEY_AGENT => Typed::<Option<Agent>>::boxed,
            _ => return Err(CallError::invalid(format!("`key_type` is {key_type}; give one of GUMPTION_KEY_..."))),
        };
        let column = find(&session.brain(brain)?, name)?;
        key.put(session.keys.add((brain, name.into(), key_type), column));
        Ok(())
    })
}

/// Reads the key of `count` agents. The values lie `stride` bytes apart, so they can be fields of the game's structs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_read(
    world: GumptionWorld,
    agents: *const GumptionAgent,
    key: GumptionKey,
    values: *mut c_void,
    count: usize,
    stride: usize,
) -> GumptionStatus {
    with(world, |session| unsafe {
        let rows = Rows::Listed(Array::new(agents, count, "agents")?);
        session.keys.column(key)?.read(&session.world, rows, Values { start: values, count, stride })
    })
}

/// Writes the key of `count` agents. If one of them is gone, nothing is written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_write(
    world: GumptionWorld,
    agents: *const GumptionAgent,
    key: GumptionKey,
    values: *const c_void,
    count: usize,
    stride: usize,
) -> GumptionStatus {
    with(world, |session| unsafe {
        let rows = Rows::Listed(Array::new(agents, count, "agents")?);
        session.keys.column(key)?.write(&mut session.world, rows, Values { start: values.cast_mut(), count, stride })
    })
}

/// Reads the key of all the brain's agents, in the order of gumption_agents. `count` must be their number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_read_column(
    world: GumptionWorld,
    brain: GumptionBrain,
    key: GumptionKey,
    values: *mut c_void,
    count: usize,
    stride: usize,
) -> GumptionStatus {
    with(world, |session| {
        let (rows, values) = (Rows::All(session.brain(brain)?), Values { start: values, count, stride });
        unsafe { session.keys.column(key)?.read(&session.world, rows, values) }
    })
}

/// Writes the key of all the brain's agents, likewise. This is the fastest way in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_write_column(
    world: GumptionWorld,
    brain: GumptionBrain,
    key: GumptionKey,
    values: *const c_void,
    count: usize,
    stride: usize,
) -> GumptionStatus {
    with(world, |session| {
        let (rows, values) = (Rows::All(session.brain(brain)?), Values { start: values.cast_mut(), count, stride });
        unsafe { session.keys.column(key)?.write(&mut session.world, rows, values) }
    })
}
