//! The game's functions, which scripts call as `host.name(...)`.

use std::collections::{BTreeMap, VecDeque};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::value::{Agent, Text, Value};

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
pub struct Host {
    functions: BTreeMap<Text, HostFunction>,
    pub tape: HostAnswers,
}

impl Host {
    pub fn names(&self) -> impl Iterator<Item = &Text> {
        self.functions.keys()
    }

    pub fn register(&mut self, name: &str, function: HostFunction) {
        self.functions.insert(name.into(), function);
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

/// What one call of a host function returned.
#[derive(Clone)]
pub struct Answer {
    pub function: Text,
    pub agent: Option<Agent>,
    pub result: Result<Value, String>,
}

/// What becomes of the calls of host functions.
#[derive(Default)]
pub enum HostAnswers {
    #[default]
    Off,
    Taking(Vec<Answer>),
    Giving(VecDeque<Answer>),
}

impl HostAnswers {
    /// The result from the tape, or else that of `call`.
    #[inline]
    pub fn answer(
        &mut self,
        function: &str,
        agent: Option<Agent>,
        call: impl FnOnce() -> Result<Value, String>,
    ) -> Result<Value, String> {
        // A tool that watched the first run may have made calls that this one does not.
        if let Self::Giving(answers) = self
            && let Some(at) = answers.iter().position(|one| *one.function == *function && one.agent == agent)
            && let Some(answer) = answers.remove(at)
        {
            return answer.result;
        }
        let result = call();
        if let Self::Taking(answers) = self {
            answers.push(Answer { function: function.into(), agent, result: result.clone() });
        }
        result
    }
}
