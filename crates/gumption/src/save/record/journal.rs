//! Notes the game's calls while anyone wants them, and costs one branch a call while nobody does.

use std::collections::VecDeque;
use std::mem::replace;

use serde::{Deserialize, Serialize};

use super::input::{Call, Input};
use crate::error::Result;
use crate::save::{Difference, Packed};
use crate::value::{Agent, Text, Value};
use crate::world::World;

#[derive(Default)]
pub(crate) struct Journal {
    /// Someone wants inputs, and no noted call is under way.
    listening: bool,
    kept: Option<Vec<Input>>,
    #[cfg(feature = "lua")]
    pub(super) recorder: Option<Box<super::recorder::Recorder>>,
}

/// What one call of a host function returned.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Answer {
    function: Text,
    agent: Option<Agent>,
    result: Result<Packed, String>,
}

/// What becomes of the calls of host functions.
#[derive(Default)]
pub(crate) enum Tape {
    #[default]
    Off,
    Taking(Vec<Answer>),
    Giving(VecDeque<Answer>),
}

impl Tape {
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
            return answer.result.map(|value| value.0);
        }
        let result = call();
        if let Self::Taking(answers) = self {
            answers.push(Answer { function: function.into(), agent, result: result.clone().map(Packed) });
        }
        result
    }
}

impl Journal {
    /// The call that is about to be made, if anyone wants it. Give it to [`World::note`] once it has succeeded.
    #[inline(always)]
    pub fn draft(&self, describe: impl FnOnce() -> Input) -> Option<Box<Input>> {
        if self.listening { Some(boxed(describe)) } else { None }
    }

    pub(super) fn listen(&mut self) {
        self.listening = self.kept.is_some();
        #[cfg(feature = "lua")]
        {
            self.listening |= self.recorder.is_some();
        }
    }
}

#[cold]
#[inline(never)]
fn boxed(describe: impl FnOnce() -> Input) -> Box<Input> {
    Box::new(describe())
}

impl World {
    /// With `true`, every call that changes the world is kept for [`World::drain_inputs`]. A [`Snapshot`] and the
    /// inputs since, given to [`World::rewind`] and [`World::apply`], make any later moment again.
    ///
    /// [`Snapshot`]: crate::Snapshot
    pub fn keep_inputs(&mut self, keep: bool) {
        self.journal.kept = keep.then(|| self.journal.kept.take().unwrap_or_default());
        self.journal.listen();
    }

    /// The inputs since the last call, in order. They pile up until they are drained.
    pub fn drain_inputs(&mut self) -> impl Iterator<Item = Input> + '_ {
        self.journal.kept.iter_mut().flat_map(|kept| kept.drain(..))
    }

    /// Runs `step`, such as a tick, and then repeats its inputs on a copy of the world as it was. A difference means
    /// that some script keeps state outside memory. Host functions are called only once, but `print` comes twice.
    pub fn verify(&mut self, step: impl FnOnce(&mut Self) -> Result<()>) -> Result<Option<Difference>> {
        let mut twin = Self::new(0);
        twin.rewind(&self.snapshot());
        self.out.host.names().for_each(|name| twin.out.host.stand_in(name));
        let earlier = self.journal.kept.replace(Vec::new());
        self.journal.listen();
        let outcome = step(self);
        let inputs = replace(&mut self.journal.kept, earlier).unwrap_or_default();
        self.journal.kept.iter_mut().for_each(|kept| kept.extend_from_slice(&inputs));
        self.journal.listen();
        outcome?;
        inputs.iter().try_for_each(|input| twin.apply(input))?;
        Ok(twin.difference(&self.snapshot()).or_else(|| twin.difference_in_commands(&self.out.commands)))
    }

    #[inline(always)]
    pub(crate) fn note(&mut self, draft: Option<Box<Input>>) {
        if let Some(input) = draft {
            self.file(*input);
        }
    }

    #[cold]
    fn file(&mut self, input: Input) {
        #[cfg(feature = "lua")]
        if let Some(recorder) = &mut self.journal.recorder {
            recorder.write(&input, &self.state);
        }
        self.journal.kept.iter_mut().for_each(|kept| kept.push(input.clone()));
    }

    /// Notes that the world has been replaced as a whole.
    pub(crate) fn note_jump(&mut self) {
        self.note(self.journal.draft(|| Input { outcome: Some(self.snapshot()), ..Call::Jump.alone() }));
    }

    /// Makes a call that runs scripts, and notes it with the answers of host functions but without the calls inside it.
    #[inline]
    pub(crate) fn noting<T>(
        &mut self,
        draft: Option<Box<Input>>,
        call: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let Some(mut input) = draft else { return call(self) };
        let (outcome, tape) = self.unheard(Tape::Taking(Vec::new()), call);
        if let (Ok(_), Tape::Taking(answers)) = (&outcome, tape) {
            input.answers = answers;
            self.file(*input);
        }
        outcome
    }

    pub(super) fn unheard<T>(&mut self, tape: Tape, call: impl FnOnce(&mut Self) -> T) -> (T, Tape) {
        let (listening, outer) = (replace(&mut self.journal.listening, false), replace(&mut self.out.host.tape, tape));
        let outcome = call(self);
        self.journal.listening = listening;
        (outcome, replace(&mut self.out.host.tape, outer))
    }
}
