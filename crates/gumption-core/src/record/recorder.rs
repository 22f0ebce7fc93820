//! Writes a recording as the inputs come.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Write;
use std::mem::take;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use xxhash_rust::xxh3::xxh3_64;

use super::checksums::Checksums;
use crate::base::command::Command;
use crate::base::error::{Error, Result};
use crate::base::limits::Limits;
use crate::base::value::Text;
use crate::format::{Format, Record, SavedWorld, SharedKey, Tuning, append};
use crate::inspect::Inspection;
use crate::runtime::brain::{Brain, Compiled, ScriptState};
use crate::runtime::state::State;
use crate::save::{replace, unwritable};
use crate::world::{Call, Input, InputSink, SceneScript, World};

/// Between ticks, no more bytes than this wait to be written to the file.
const MOST_WAITING: usize = 64 << 10;

/// It refers to scripts weakly, so that old code is freed after a reload.
#[derive(Default)]
struct Recorder {
    /// The records that are not yet in the file: all of them, if there is none.
    bytes: Vec<u8>,
    file: Option<(File, PathBuf)>,
    states: Vec<Sent>,
    brains: Vec<Weak<Compiled>>,
    scenes: Vec<(u32, Text)>,
    checksums: Checksums,
    /// The world as it was when the recording was paused.
    paused_at: Option<WorldIdentity>,
    /// What ended the recording early.
    failure: Option<Error>,
}

/// Equal for two worlds only if one can stand in for the other in a recording.
type WorldIdentity = (u64, Vec<Brain>, Limits, Vec<Text>);

fn identity_of(world: &World) -> WorldIdentity {
    let (brains, functions) = (world.brains().cloned().collect(), world.out.host.names().cloned().collect());
    (xxh3_64(&world.save()), brains, world.limits().clone(), functions)
}

/// How much of a script state is in the recording.
struct Sent {
    identity: Weak<dyn ScriptState>,
    files: BTreeSet<String>,
    loads: usize,
}

impl World {
    /// Records the world as it is now and every input from here on to a file, for `Replayer`. The file is replaced, and
    /// grows with each tick, so it plays up to the last one even after a crash. It includes the scripts' text.
    ///
    /// A recording in memory goes on in the file. If a later write fails, the recording ends with a warning.
    pub fn record_to(&mut self, path: impl AsRef<Path>) -> Result<()> {
        if let Some(sink) = self.journal.sink.as_mut().filter(|sink| sink.bytes().is_ok()) {
            return sink.move_to(path.as_ref());
        }
        // Windows may refuse to replace a file that is open.
        if self.journal.sink.as_ref().is_some_and(|sink| sink.is_in(path.as_ref())) {
            self.set_sink(None);
        }
        let mut recorder = Recorder::of(self);
        recorder.move_to(path.as_ref()).map(|()| self.set_sink(Some(recorder)))
    }

    /// As [`World::record_to`], but the recording grows in memory. It takes the place of any earlier one.
    pub fn start_recording(&mut self) {
        self.set_sink(Some(Recorder::of(self)));
    }

    /// The bytes of the recording in memory so far.
    pub fn recording(&self) -> Result<Vec<u8>> {
        self.journal.sink.as_ref().ok_or_else(|| Error::invalid("the world is not being recorded"))?.bytes()
    }

    /// Takes over the recording of a world that this one replaces, as in a restart. All that it holds stays in it.
    pub fn continue_recording(&mut self, earlier: &mut Self) {
        earlier.inspect_mut().pause_recording(true);
        self.set_sink(earlier.journal.sink.take());
        earlier.set_sink(None);
        self.inspect_mut().pause_recording(false);
    }

    /// Ends the recording, if there is one, and frees it. It fails if a part of it could not be written.
    pub fn finish_recording(&mut self) -> Result<()> {
        let written = self.journal.sink.as_mut().map_or(Ok(()), |sink| sink.flush());
        self.set_sink(None);
        written
    }

    /// [`World::finish_recording`] without its result.
    pub fn stop_recording(&mut self) {
        drop(self.finish_recording());
    }
}

impl Inspection<&mut World> {
    /// Keeps what a tool does out of the recording, such as a look at the past. If the world is as it was when the
    /// pause ends, nothing shows; otherwise the recording jumps to it. A tick of the game's own ends the pause too.
    pub fn pause_recording(&mut self, is_paused: bool) {
        self.world.with_sink(|sink, world| sink.set_paused(is_paused, world));
    }
}

impl InputSink for Recorder {
    fn write(&mut self, input: &Input, state: &State) -> Option<Error> {
        self.paused_at.is_none().then(|| self.attempt(|recorder| recorder.write_input(input, state)))?
    }

    fn set_paused(&mut self, is_paused: bool, world: &World) -> Option<Error> {
        if is_paused {
            self.paused_at.get_or_insert_with(|| identity_of(world));
            return None;
        }
        self.paused_at.take().filter(|then| *then != identity_of(world))?;
        self.attempt(|recorder| recorder.jump_to(world))
    }

    fn bytes(&self) -> Result<Vec<u8>> {
        let elsewhere = |(_, path): &(_, PathBuf)| Error::invalid(format!("the recording is in `{}`", path.display()));
        let refusal = self.failure.clone().or(self.file.as_ref().map(elsewhere));
        refusal.map_or_else(|| Ok(Format::RECORDING.seal(&self.bytes)), Err)
    }

    fn is_in(&self, path: &Path) -> bool {
        self.file.as_ref().is_some_and(|(_, own)| own == path)
    }

    fn move_to(&mut self, path: &Path) -> Result<()> {
        self.file = Some((replace(path, &self.bytes()?).map_err(unwritable(path))?, path.into()));
        self.bytes = Vec::new();
        Ok(())
    }

    /// Each part of the file is an envelope of its own, so those that are whole can be read without the rest.
    fn flush(&mut self) -> Result<()> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let Some((file, path)) = self.file.as_mut().filter(|_| !self.bytes.is_empty()) else { return Ok(()) };
        file.write_all(&Format::RECORDING.seal(&take(&mut self.bytes))).map_err(unwritable(path))
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        drop(self.flush());
    }
}

impl Recorder {
    fn of(world: &World) -> Box<Self> {
        let mut recorder = Box::<Self>::default();
        recorder.push(&Record::Start { release: env!("CARGO_PKG_VERSION").into(), has_version1_checks: false });
        recorder.failure = recorder.jump_to(world).err();
        recorder
    }

    /// Gives the failure that ends the recording, once.
    fn attempt(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Option<Error> {
        let failure = self.failure.is_none().then(|| write(self))?.err()?;
        Some(self.failure.insert(failure).clone())
    }

    fn jump_to(&mut self, world: &World) -> Result<()> {
        self.write_world(&world.state, &world.out.commands)?;
        let mut names = world.out.host.names().cloned();
        names.try_for_each(|name| self.write_input(&Call::Register { name }.alone(), &world.state))
    }

    fn write_input(&mut self, input: &Input, state: &State) -> Result<()> {
        if let Some(outcome) = &input.outcome {
            return self.write_world(&outcome.state, &outcome.commands);
        }
        // The game may still use a brain that was replaced before the recording began.
        let current = |brain| match state.find_population(brain) {
            Some(index) if !matches!(input.call, Call::Reload) => &state.populations[index].instance.brain,
            _ => brain,
        };
        let brains = input.brains.iter().map(|brain| self.brain(current(brain))).collect::<Result<_>>()?;
        let scene = input.scene.as_ref().map(|scene| self.scene(&**scene));
        let answers = input.answers.iter().map(Into::into).collect();
        self.push(&Record::Call { call: input.call.clone(), brains, scene, answers, stops: input.stops.clone() });
        if input.is_tick() {
            let (hash, checksums) = Checksums::of(state, false);
            self.push(&Record::Check { hash, buckets: checksums.changes_since(&self.checksums).into() });
            self.checksums = checksums;
        }
        if input.is_tick() || self.bytes.len() > MOST_WAITING { self.flush() } else { Ok(()) }
    }

    fn write_world(&mut self, state: &State, commands: &[Command]) -> Result<()> {
        let recorded = Record::World {
            limits: state.limits.by_name(),
            brains: state.known().map(|known| self.brain(&known.instance.brain)).collect::<Result<_>>()?,
            shared: state.shared.keys.iter().map(|(declared, _)| SharedKey::of(declared)).collect(),
            world: SavedWorld::of(state, commands).into(),
        };
        self.push(&recorded);
        self.flush()
    }

    fn push(&mut self, entry: &Record) {
        append(&mut self.bytes, entry);
    }

    /// The state's number, once all that it has read is in the recording.
    fn scripts(&mut self, scripts: &Arc<dyn ScriptState>) -> u32 {
        let identity = Arc::downgrade(scripts);
        let number = self.states.iter().rposition(|sent| sent.identity.ptr_eq(&identity)).unwrap_or_else(|| {
            self.states.push(Sent { identity, files: BTreeSet::new(), loads: 0 });
            self.states.len() - 1
        });
        let sent = &mut self.states[number];
        let loads = scripts.loads_after(sent.loads);
        if !loads.is_empty() {
            sent.loads += loads.len();
            let files = scripts.inputs().into_iter().filter(|(path, _)| sent.files.insert(path.clone()));
            let files = files.map(|(path, bytes)| (path, bytes.to_vec().into())).collect();
            self.push(&Record::Scripts { state: number as u32, limits: scripts.limits().by_name(), files, loads });
        }
        number as u32
    }

    fn brain(&mut self, brain: &Brain) -> Result<u32> {
        if let Some(known) = self.brains.iter().rposition(|known| known.as_ptr() == Arc::as_ptr(&brain.compiled)) {
            return Ok(known as u32);
        }
        let unrecordable = || Error::invalid(format!("cannot record `{}`: no script has made it", brain.name()));
        let scripts = brain.scripts.clone().ok_or_else(unrecordable)?;
        let namesakes = scripts.namesakes(brain.name()).into_iter().enumerate();
        let is_written = |(_, made): &(usize, Brain)| Arc::ptr_eq(&made.compiled.table, &brain.compiled.table);
        let (nth, written) =
            namesakes.filter_map(|(nth, made)| Some((nth, made?))).find(is_written).ok_or_else(unrecordable)?;
        let (state, tunings) = (self.scripts(&scripts), Tuning::between(&written, brain));
        self.push(&Record::Brain { state, name: brain.name().into(), nth: nth as u32, tunings });
        self.brains.push(Arc::downgrade(&brain.compiled));
        Ok(self.brains.len() as u32 - 1)
    }

    fn scene(&mut self, scene: &dyn SceneScript) -> u32 {
        let state = self.scripts(&scene.script_state());
        let known = self.scenes.iter().rposition(|known| known.0 == state && *known.1 == *scene.name());
        known.unwrap_or_else(|| {
            self.push(&Record::Scene { state, name: scene.name().into() });
            self.scenes.push((state, scene.name().into()));
            self.scenes.len() - 1
        }) as u32
    }
}
