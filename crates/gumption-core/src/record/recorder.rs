//! Writes a recording as the inputs come.

use std::collections::BTreeSet;
use std::sync::{Arc, Weak};

use super::checksums::Checksums;
use crate::base::command::Command;
use crate::base::error::{Error, Result};
use crate::base::value::Text;
use crate::format::{Format, Record, SavedWorld, SharedKey, Tuning, append};
use crate::runtime::brain::{Brain, Compiled, ScriptState};
use crate::runtime::state::State;
use crate::world::{Call, Input, InputSink, SceneScript, World};

/// It refers to scripts weakly, so that old code is freed after a reload.
pub struct Recorder {
    bytes: Vec<u8>,
    states: Vec<Sent>,
    brains: Vec<Weak<Compiled>>,
    scenes: Vec<(u32, Text)>,
    checksums: Checksums,
    /// The first input that could not be written.
    failure: Option<Error>,
}

/// How much of a script state is in the recording.
struct Sent {
    identity: Weak<dyn ScriptState>,
    files: BTreeSet<String>,
    loads: usize,
}

impl World {
    /// Begins to record the world as it is now and every input from here on, in place of any earlier recording.
    pub fn start_recording(&mut self) {
        let mut recorder = Recorder {
            bytes: Vec::new(),
            states: Vec::new(),
            brains: Vec::new(),
            scenes: Vec::new(),
            checksums: Checksums::new(false),
            failure: None,
        };
        recorder.push(&Record::Start { release: env!("CARGO_PKG_VERSION").into(), has_version1_checks: false });
        recorder.failure = recorder.write_world(&self.state, &self.out.commands).err();
        for name in self.out.host.names().cloned() {
            recorder.write(&Call::Register { name }.alone(), &self.state);
        }
        self.journal.set_sink(Some(Box::new(recorder)));
    }

    /// The bytes of the recording so far, for `Replayer`. It includes the scripts' text.
    pub fn recording(&self) -> Result<Vec<u8>> {
        self.journal.sink().ok_or_else(|| Error::invalid("the world is not being recorded"))?.bytes()
    }

    /// Ends the recording and frees it.
    pub fn stop_recording(&mut self) {
        self.journal.set_sink(None);
    }
}

impl InputSink for Recorder {
    fn write(&mut self, input: &Input, state: &State) {
        if self.failure.is_none() {
            self.failure = self.write_input(input, state).err();
        }
    }

    fn bytes(&self) -> Result<Vec<u8>> {
        self.failure.clone().map_or_else(|| Ok(Format::RECORDING.seal(&self.bytes)), Err)
    }
}

impl Recorder {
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
        self.push(&Record::Call { call: input.call.clone(), brains, scene, answers });
        if input.is_tick() {
            let (hash, checksums) = Checksums::of(state, false);
            self.push(&Record::Check { hash, buckets: checksums.changes_since(&self.checksums).into() });
            self.checksums = checksums;
        }
        Ok(())
    }

    fn write_world(&mut self, state: &State, commands: &[Command]) -> Result<()> {
        let recorded = Record::World {
            limits: state.limits.by_name(),
            brains: state.known().map(|known| self.brain(&known.instance.brain)).collect::<Result<_>>()?,
            shared: state.shared.keys.iter().map(|(declared, _)| SharedKey::of(declared)).collect(),
            world: SavedWorld::of(state, commands).into(),
        };
        self.push(&recorded);
        Ok(())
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
        let namesakes = scripts.made_brains().into_iter().filter(|made| made.name() == brain.name());
        let is_written = |(_, made): &(usize, Brain)| Arc::ptr_eq(&made.compiled.table, &brain.compiled.table);
        let (nth, written) = namesakes.enumerate().find(is_written).ok_or_else(unrecordable)?;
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
