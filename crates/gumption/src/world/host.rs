//! The game's functions, which scripts call as `host.name(...)`.

use std::collections::BTreeMap;

use super::World;
use crate::error::{Error, ErrorKind, Result};
use crate::save::{Call, Tape};
use crate::value::{Agent, Text, Value};

/// One call of a host function.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct HostCall<'a> {
    /// The agent whose script calls, unless a scene or a test does.
    pub agent: Option<Agent>,
    /// The arguments in order.
    pub arguments: &'a [Value],
}

type HostFunction = Box<dyn FnMut(HostCall<'_>) -> Result<Value, String> + Send + Sync>;

#[derive(Default)]
pub(crate) struct Host {
    functions: BTreeMap<Text, HostFunction>,
    pub tape: Tape,
}

impl Host {
    pub fn names(&self) -> impl Iterator<Item = &Text> {
        self.functions.keys()
    }

    /// Makes a name known whose answers will come from a tape.
    pub fn stand_in(&mut self, name: &Text) {
        self.functions
            .entry(name.clone())
            .or_insert_with(|| Box::new(|_| Err("the recorded run made no such call".into())));
    }

    pub fn call(&mut self, name: &str, agent: Option<Agent>, arguments: &[Value]) -> Result<Value> {
        let Some(function) = self.functions.get_mut(name) else {
            return Err(Error::unknown("host function", name, self.functions.keys().map(|known| &**known)));
        };
        self.tape
            .answer(name, agent, || function(HostCall { agent, arguments }))
            .map_err(|cause| Error::new(ErrorKind::Script, format!("`host.{name}`: {cause}")))
    }
}

impl World {
    /// Lets scripts call `host.name(...)`, in place of any function of that name. It runs on the thread that ticks,
    /// and an `Err` is a script error in the caller.
    pub fn register(
        &mut self,
        name: &str,
        function: impl FnMut(HostCall<'_>) -> Result<Value, String> + Send + Sync + 'static,
    ) {
        self.out.host.functions.insert(name.into(), Box::new(function));
        self.note(self.journal.draft(|| Call::Register(name.into()).alone()));
    }
}
