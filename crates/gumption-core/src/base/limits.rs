//! Bounds on what scripts may use.

use std::collections::BTreeMap;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::value::Value;

/// Bounds on what scripts may use. All but `milliseconds_per_call` count work or size, so a script fails the same way
/// on every run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Loop passes and calls in one callback. Default 1,000,000. Each callback that runs out halves it for the rest of
    /// that brain's callbacks in the tick, down to 1,000.
    pub steps_per_callback: u64,
    /// Steps in one tick after which no more callbacks of a brain begin. Default 100,000,000.
    pub steps_per_tick: u64,
    /// Time by the clock for one callback or a scene's `on_update`; 0 turns the watchdog off. Loading and other calls
    /// get ten times as much, and a microsecond for each step. Default 1,000.
    pub milliseconds_per_call: u32,
    /// Loop passes and calls while a file loads, or in a test or a scene's function. Default 200,000,000.
    pub steps_per_load: u64,
    /// Bytes that one Lua state may hold, garbage included. Default 256 MiB.
    pub lua_memory: usize,
    /// How deep Lua calls may nest. Default 200.
    pub call_depth: u32,
    /// How deep tables may nest in memory and messages, at most 200. Default 32.
    pub data_depth: u32,
    /// Size of one value in memory or a message: 16 an entry, plus the bytes of its strings. Default 64 MiB.
    pub data_size: usize,
    /// Messages, events, log lines and spawns by one agent in one tick. Default 1,000.
    pub outputs_per_agent: u32,
    /// Behaviours started, targets scored, and plan and path expansions by one agent in one update. Default 1,000,000.
    pub work_per_update: u32,
    /// Messages waiting in the whole world, a broadcast counting once for every 32 listeners. Default 1,000,000.
    pub waiting_messages: usize,
    /// Spawns by all agents in one tick. Default 10,000.
    pub spawns_per_tick: u32,
    /// Living agents, at most 16,000,000. Default 4,000,000.
    pub agents: u32,
    /// Plan-search expansions a tick, shared among the agents that search. Each gets at least 16, so that none
    /// starves. Default 100,000.
    pub plan_work_per_tick: u32,
    /// Path-search work a tick, shared among the agents that search. Default 200,000.
    pub path_work_per_tick: u32,
    /// Looks and traced lines a tick, shared among the agents that sense. Default 50,000.
    pub sense_work_per_tick: u32,
    /// Candidates, traced lines and searched cells a tick, shared among the agents that pick. Default 100,000.
    pub pick_work_per_tick: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            steps_per_callback: 1_000_000,
            steps_per_tick: 100_000_000,
            milliseconds_per_call: 1_000,
            steps_per_load: 200_000_000,
            lua_memory: 256 << 20,
            call_depth: 200,
            data_depth: 32,
            data_size: 64 << 20,
            outputs_per_agent: 1_000,
            work_per_update: 1_000_000,
            waiting_messages: 1_000_000,
            spawns_per_tick: 10_000,
            agents: 4_000_000,
            plan_work_per_tick: 100_000,
            path_work_per_tick: 200_000,
            sense_work_per_tick: 50_000,
            pick_work_per_tick: 100_000,
        }
    }
}

macro_rules! by_name {
    ($($field:ident),*) => {
        impl Limits {
            /// Each limit, by the name of its field.
            pub fn iter(&self) -> impl Iterator<Item = (&'static str, u64)> + use<> {
                let Self { $($field),* } = *self;
                [$((stringify!($field), $field as u64)),*].into_iter()
            }

            /// Sets a limit by the name of its field. It fails if there is none, or if the value does not fit it.
            pub fn set(&mut self, name: &str, value: u64) -> Result<()> {
                let too_large = || Error::invalid(format!("{value} is too large for the limit `{name}`"));
                match name {
                    $(stringify!($field) => self.$field = value.try_into().ok().ok_or_else(too_large)?,)*
                    _ => return Err(Error::unknown("limit", name, self.iter().map(|(name, _)| name))),
                }
                Ok(())
            }
        }
    };
}

by_name!(
    steps_per_callback,
    steps_per_tick,
    milliseconds_per_call,
    steps_per_load,
    lua_memory,
    call_depth,
    data_depth,
    data_size,
    outputs_per_agent,
    work_per_update,
    waiting_messages,
    spawns_per_tick,
    agents,
    plan_work_per_tick,
    path_work_per_tick,
    sense_work_per_tick,
    pick_work_per_tick
);

impl Limits {
    #[doc(hidden)]
    pub fn by_name(&self) -> BTreeMap<String, u64> {
        self.iter().map(|(name, value)| (name.into(), value)).collect()
    }

    /// Another release may have had other limits, so a name or a value that does not fit is passed over.
    #[doc(hidden)]
    pub fn from_names(values: &BTreeMap<String, u64>) -> Self {
        let mut limits = Self::default();
        values.iter().for_each(|(name, value)| drop(limits.set(name, *value)));
        limits
    }

    #[doc(hidden)]
    pub fn reached(what: &str, limit: impl std::fmt::Display, field: &str) -> Error {
        Error::new(ErrorKind::Limit, format!("{what} (the limit `{field}` is {limit})"))
    }

    /// However high a game sets `data_depth`, a value must fit on the stack and in a save.
    #[doc(hidden)]
    pub const DEEPEST_DATA: u32 = 200;

    #[doc(hidden)]
    pub fn deepest_data(&self) -> u32 {
        self.data_depth.min(Self::DEEPEST_DATA)
    }

    /// Refuses a value that is too deep or too large to keep.
    #[doc(hidden)]
    pub fn admit(&self, value: &Value) -> Result<()> {
        self.admit_extent(value.as_table().map_or(0, |table| table.nesting().depth()), value.size())
    }

    /// The same for any value of this depth and size.
    #[doc(hidden)]
    #[inline]
    pub fn admit_extent(&self, depth: u32, size: usize) -> Result<()> {
        if depth > self.deepest_data() {
            return Err(Self::reached("tables are nested too deeply", self.deepest_data(), "data_depth"));
        }
        if size > self.data_size {
            return Err(Self::reached("the value is too large", self.data_size, "data_size"));
        }
        Ok(())
    }
}
