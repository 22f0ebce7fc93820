//! Typed keys, and one key of many agents in one call.

use std::collections::BTreeMap;
use std::ffi::{c_char, c_void};

use gumption::{Agent, Brain, Key, KeyType, Vector, World};

use crate::handles::{self, GumptionAgent, GumptionBrain, GumptionKey, GumptionWorld, with};
use crate::pointers::{Array, Out, OutArray, text};
use crate::status::{Failure, GumptionStatus, Result};
use crate::value::GumptionVector;

/// The C type in which a key's values are read and written.
pub type GumptionFormat = u32;

/// A number as `double`.
pub const GUMPTION_AS_DOUBLE: GumptionFormat = 1;
/// A number as `float`.
pub const GUMPTION_AS_FLOAT: GumptionFormat = 2;
/// A boolean as one byte, such as `bool`.
pub const GUMPTION_AS_BOOL: GumptionFormat = 3;
/// A vector as GumptionVector.
pub const GUMPTION_AS_VECTOR: GumptionFormat = 4;
/// An agent as GumptionAgent.
pub const GUMPTION_AS_AGENT: GumptionFormat = 5;

/// A Rust type of key, and its form in C.
trait Element: KeyType + Copy + Send + 'static {
    type Raw: Copy;

    fn from_raw(raw: Self::Raw) -> Self;
    fn to_raw(self) -> Self::Raw;
}

macro_rules! elements {
    ($($rust:ty, $raw:ty, $from:expr, $to:expr;)*) => {$(
        impl Element for $rust {
            type Raw = $raw;

            fn from_raw(raw: $raw) -> Self {
                $from(raw)
            }

            fn to_raw(self) -> $raw {
                $to(self)
            }
        }
    )*};
}

elements! {
    f64, f64, f64::from, f64::from;
    f32, f32, f32::from, f32::from;
    bool, u8, |byte| byte != 0, u8::from;
    Vector, GumptionVector, Vector::from, GumptionVector::from;
    Option<Agent>, GumptionAgent, Agent::from_bits, handles::agent_bits;
}

/// Whose memory a call is about.
enum Rows {
    Listed(Array<GumptionAgent>),
    All(Brain),
}

/// The caller's values, before their type is known.
#[derive(Clone, Copy)]
struct Values {
    start: *mut c_void,
    count: usize,
    stride: usize,
}

trait Column: Send {
    unsafe fn read(&mut self, world: &World, rows: Rows, values: Values) -> Result;
    unsafe fn write(&mut self, world: &mut World, rows: Rows, values: Values) -> Result;
}

struct Typed<T> {
    key: Key<T>,
    /// Values wait here until all are known to be good, so that a failed call changes nothing.
    staged: Vec<T>,
}

impl<T: Element> Typed<T> {
    fn boxed(brain: &Brain, name: &str) -> Result<Box<dyn Column>> {
        Ok(Box::new(Self { key: brain.key(name)?, staged: Vec::new() }))
    }
}

impl<T: Element> Column for Typed<T> {
    unsafe fn read(&mut self, world: &World, rows: Rows, Values { start, count, stride }: Values) -> Result {
        let values = unsafe { OutArray::<T::Raw>::strided(start.cast(), count, stride, "values") }?;
        self.staged.clear();
        match rows {
            Rows::Listed(agents) => {
                for agent in agents.iter() {
                    self.staged.push(world.get(handles::agent(agent)?, &self.key)?);
                }
            }
            Rows::All(brain) => {
                self.staged.extend(world.read_column(&brain, &self.key)?);
                if self.staged.len() != count {
                    let (name, agents) = (brain.name(), self.staged.len());
                    return Err(Failure::invalid(format!(
                        "`{name}` has {agents} agents, but there is room for {count}"
                    )));
                }
            }
        }
        values.fill(self.staged.iter().map(|value| value.to_raw()));
        Ok(())
    }

    unsafe fn write(&mut self, world: &mut World, rows: Rows, Values { start, count, stride }: Values) -> Result {
        let values =
            unsafe { Array::<T::Raw>::strided(start.cast(), count, stride, "values") }?.iter().map(T::from_raw);
        match rows {
            Rows::Listed(agents) => {
                for agent in agents.iter() {
                    world.get(handles::agent(agent)?, &self.key)?;
                }
                for (agent, value) in agents.iter().zip(values) {
                    world.set(handles::agent(agent)?, &self.key, value)?;
                }
            }
            Rows::All(brain) => {
                if count > world.agent_count() {
                    let (name, agents) = (brain.name(), world.agents_of(&brain).count());
                    return Err(Failure::invalid(format!(
                        "`{name}` has {agents} agents, but {count} values were given"
                    )));
                }
                self.staged.clear();
                self.staged.extend(values);
                world.write_column(&brain, &self.key, &self.staged)?;
            }
        }
        Ok(())
    }
}

/// A world's keys. Asking for the same one again gives the same handle, so they do not pile up.
#[derive(Default)]
pub(crate) struct Keys {
    handles: BTreeMap<(GumptionBrain, String, GumptionFormat), GumptionKey>,
    columns: BTreeMap<GumptionKey, Box<dyn Column>>,
}

impl Keys {
    fn column(&mut self, key: GumptionKey) -> Result<&mut Box<dyn Column>> {
        self.columns.get_mut(&key).ok_or_else(|| handles::bad(key, "a key of this world"))
    }
}

/// Looks a key of the brain's memory up once, for the four calls below. It lasts through reloads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_find_key(
    world: GumptionWorld,
    brain: GumptionBrain,
    name: *const c_char,
    format: GumptionFormat,
    key: *mut GumptionKey,
) -> GumptionStatus {
    with(world, |session| {
        let (name, key) = unsafe { (text(name, "name")?, Out::new(key, "key")?) };
        let find = match format {
            GUMPTION_AS_DOUBLE => Typed::<f64>::boxed,
            GUMPTION_AS_FLOAT => Typed::<f32>::boxed,
            GUMPTION_AS_BOOL => Typed::<bool>::boxed,
            GUMPTION_AS_VECTOR => Typed::<Vector>::boxed,
            GUMPTION_AS_AGENT => Typed::<Option<Agent>>::boxed,
            _ => return Err(Failure::invalid(format!("{format} is not a format; give one of GUMPTION_AS_..."))),
        };
        let column = find(&session.brain(brain)?, name)?;
        let handle = *session.keys.handles.entry((brain, name.into(), format)).or_insert_with(handles::fresh);
        session.keys.columns.insert(handle, column);
        key.put(handle);
        Ok(())
    })
}

/// Reads the key of `count` agents. The values lie `stride` bytes apart, so they can be fields of the game's structs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_read(
    world: GumptionWorld,
    key: GumptionKey,
    agents: *const GumptionAgent,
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
    key: GumptionKey,
    agents: *const GumptionAgent,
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
    key: GumptionKey,
    brain: GumptionBrain,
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
    key: GumptionKey,
    brain: GumptionBrain,
    values: *const c_void,
    count: usize,
    stride: usize,
) -> GumptionStatus {
    with(world, |session| {
        let (rows, values) = (Rows::All(session.brain(brain)?), Values { start: values.cast_mut(), count, stride });
        unsafe { session.keys.column(key)?.write(&mut session.world, rows, values) }
    })
}
