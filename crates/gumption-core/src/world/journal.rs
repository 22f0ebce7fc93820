//! Notes the game's calls while anyone wants them, and costs one branch a call while nobody does.

use std::mem::replace;
use std::path::Path;

use super::{Input, World};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Error, Result};
use crate::base::report::ScriptError;
use crate::runtime::state::State;
use crate::runtime::update::{HostAnswers, Watchdog};

#[derive(Default)]
pub struct Journal {
    /// Someone wants inputs, and no noted call is under way.
    listening: bool,
    kept: Option<Vec<Input>>,
    pub(crate) sink: Option<Box<dyn InputSink>>,
}

/// Writes inputs down as they come. The methods that give an error do so once, when it ends the recording.
pub trait InputSink: Send + Sync {
    /// Takes a call that has just been made, and has left `state`.
    fn write(&mut self, input: &Input, state: &State) -> Option<Error>;

    fn set_paused(&mut self, is_paused: bool, world: &World) -> Option<Error>;

    /// All that it has written, if that is in memory.
    fn bytes(&self) -> Result<Vec<u8>>;

    fn is_in(&self, path: &Path) -> bool;

    fn move_to(&mut self, path: &Path) -> Result<()>;

    fn flush(&mut self) -> Result<()>;
}

impl Journal {
    /// The call that is about to be made, if anyone wants it. Give it to [`World::note`] once it has succeeded.
    #[inline(always)]
    pub fn draft(&self, describe: impl FnOnce() -> Input) -> Option<Box<Input>> {
        if self.listening { Some(boxed(describe)) } else { None }
    }

    fn listen(&mut self) {
        self.listening = self.kept.is_some() || self.sink.is_some();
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

    pub(crate) fn set_sink(&mut self, sink: Option<Box<dyn InputSink>>) {
        self.journal.sink = sink;
        self.journal.listen();
    }

    pub(crate) fn with_sink(&mut self, call: impl FnOnce(&mut dyn InputSink, &Self) -> Option<Error>) {
        let Some(mut sink) = self.journal.sink.take() else { return };
        let warn = |error| Diagnostic::warning(format!("the recording has ended early: {error}"), None);
        let warning = call(&mut *sink, self).map(|error| ScriptError::new(warn(error), None, None));
        self.out.warnings.extend(warning);
        self.journal.sink = Some(sink);
    }

    #[cold]
    fn file(&mut self, input: Input) {
        self.with_sink(|sink, world| sink.write(&input, &world.state));
        self.journal.kept.iter_mut().for_each(|kept| kept.push(input.clone()));
    }

    /// Makes a call that runs scripts, and notes it with the answers of host functions but without the calls inside it.
    #[inline]
    #[doc(hidden)]
    pub fn noting<T>(&mut self, draft: Option<Box<Input>>, call: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let Some(mut input) = draft else { return call(self) };
        if input.is_tick() {
            self.with_sink(|sink, world| sink.set_paused(false, world));
        }
        let (outcome, tape, watchdog) = self.unheard(HostAnswers::Taking(Vec::new()), Watchdog::recording(), call);
        if let (Ok(_), HostAnswers::Taking(answers)) = (&outcome, tape) {
            (input.answers, input.stops) = (answers, watchdog.into_stops());
            self.file(*input);
        }
        outcome
    }

    pub(crate) fn unheard<T>(
        &mut self,
        tape: HostAnswers,
        watchdog: Watchdog,
        call: impl FnOnce(&mut Self) -> T,
    ) -> (T, HostAnswers, Watchdog) {
        let (listening, outer) = (replace(&mut self.journal.listening, false), replace(&mut self.out.host.tape, tape));
        let outer_watchdog = replace(&mut self.out.watchdog, watchdog);
        let outcome = call(self);
        self.journal.listening = listening;
        (outcome, replace(&mut self.out.host.tape, outer), replace(&mut self.out.watchdog, outer_watchdog))
    }
}
