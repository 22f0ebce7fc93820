//! Notes the game's calls while anyone wants them, and costs one branch a call while nobody does.

use std::any::Any;
use std::mem::replace;

use super::{Input, World};
use crate::error::Result;
use crate::state::State;
use crate::walk::Tape;

#[derive(Default)]
pub(crate) struct Journal {
    /// Someone wants inputs, and no noted call is under way.
    listening: bool,
    kept: Option<Vec<Input>>,
    scribe: Option<Box<dyn Scribe>>,
}

/// Writes inputs down as they come.
pub(crate) trait Scribe: Any + Send + Sync {
    /// Takes a call that has just been made, and has left `state`.
    fn write(&mut self, input: &Input, state: &State);
}

impl Journal {
    /// The call that is about to be made, if anyone wants it. Give it to [`World::note`] once it has succeeded.
    #[inline(always)]
    pub fn draft(&self, describe: impl FnOnce() -> Input) -> Option<Box<Input>> {
        if self.listening { Some(boxed(describe)) } else { None }
    }

    pub fn scribe<T: Scribe>(&self) -> Option<&T> {
        (self.scribe.as_deref()? as &dyn Any).downcast_ref()
    }

    pub fn set_scribe(&mut self, scribe: Option<Box<dyn Scribe>>) {
        self.scribe = scribe;
        self.listen();
    }

    fn listen(&mut self) {
        self.listening = self.kept.is_some() || self.scribe.is_some();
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

    /// Runs `step`, and gives the calls that it made too.
    pub(crate) fn with_inputs<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> (T, Vec<Input>) {
        let earlier = self.journal.kept.replace(Vec::new());
        self.journal.listen();
        let outcome = step(self);
        let inputs = replace(&mut self.journal.kept, earlier).unwrap_or_default();
        self.journal.kept.iter_mut().for_each(|kept| kept.extend_from_slice(&inputs));
        self.journal.listen();
        (outcome, inputs)
    }

    #[inline(always)]
    pub(crate) fn note(&mut self, draft: Option<Box<Input>>) {
        if let Some(input) = draft {
            self.file(*input);
        }
    }

    #[cold]
    fn file(&mut self, input: Input) {
        if let Some(scribe) = &mut self.journal.scribe {
            scribe.write(&input, &self.state);
        }
        self.journal.kept.iter_mut().for_each(|kept| kept.push(input.clone()));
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

    pub(crate) fn unheard<T>(&mut self, tape: Tape, call: impl FnOnce(&mut Self) -> T) -> (T, Tape) {
        let (listening, outer) = (replace(&mut self.journal.listening, false), replace(&mut self.out.host.tape, tape));
        let outcome = call(self);
        self.journal.listening = listening;
        (outcome, replace(&mut self.out.host.tape, outer))
    }
}
