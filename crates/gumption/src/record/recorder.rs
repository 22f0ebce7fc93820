//! Writes a recording as the inputs come.

use std::any::Any;
use std::collections::BTreeSet;
use std::sync::{Arc, Weak};

use super::entry::{Entry, SharedKey, Standing, Tuning};
use super::sketch::Sketch;
use crate::brain::{Brain, Compiled};
use crate::command::Command;
use crate::error::{Error, Result};
use crate::limits::NamedLimits;
use crate::save::{Format, Image, append};
use crate::script::{Scene, Scripts};
use crate::state::State;
use crate::value::Text;
use crate::world::{Call, Input, Scribe, World};

/// It refers to scripts weakly, so that old code is freed after a reload.
#[derive(Default)]
pub(super) struct Recorder {
    bytes: Vec<u8>,
    states: Vec<Sent>,
    brains: Vec<Weak<Compiled>>,
    scenes: Vec<(u32, Text)>,
    sketch: Sketch,
    /// The first input that could not be written.
    failure: Option<Error>,
}

/// How much of a script state is in the recording.
struct Sent {
    identity: Weak<dyn Any + Send + Sync>,
    files: BTreeSet<String>,
    loads: usize,
}

impl World {
    /// Begins to record the world as it is now and every input from here on, in place of any earlier recording.
    pub fn start_recording(&mut self) {
        let mut recorder = Recorder::default();
        recorder.push(&Entry::Release(env!("CARGO_PKG_VERSION").into()));
        recorder.failure = recorder.write_world(&self.state, &self.out.commands).err();
        self.out.host.names().for_each(|name| recorder.write(&Call::Register(name.clone()).alone(), &self.state));
        self.journal.set_scribe(Some(Box::new(recorder)));
    }

    /// The bytes of the recording so far, for [`Replayer`](crate::Replayer). It includes the scripts' text.
    pub fn recording(&self) -> Result<Vec<u8>> {
        let recorder =
            self.journal.scribe::<Recorder>().ok_or_else(|| Error::invalid("the world is not being recorded"))?;
        recorder.failure.clone().map_or_else(|| Ok(Format::RECORDING.seal(&recorder.bytes)), Err)
    }

    /// Ends the recording and frees it.
    pub fn stop_recording(&mut self) {
        self.journal.set_scribe(None);
    }
}

impl Scribe for Recorder {
    fn write(&mut self, input: &Input, state: &State) {
        if self.failure.is_none() {
            self.failure = self.write_input(input, state).err();
        }
    }
}

impl Recorder {
    fn write_input(&mut self, input: &Input, state: &State) -> Result<()> {
        if let Some(outcome) = &input.outcome {
            return self.write_world(&outcome.state, &outcome.commands);
        }
        // The game may still use a brain that was replaced before the recording began.
        let current = |brain| match state.find_population(brain) {
            Some(index) if !matches!(input.call, Call::Reload) => &state.populations[index].breed.brain,
            _ => brain,
        };
        let brains = input.brains.iter().map(|brain| self.brain(current(brain))).collect::<Result<_>>()?;
        let scene = input.scene.as_ref().and_then(|scene| Some(self.scene(scene.downcast_ref()?)));
        self.push(&Entry::Call { call: input.call.clone(), brains, scene, answers: input.answers.clone() });
        if input.is_tick() {
            let (hash, sketch) = Sketch::of(state);
            self.push(&Entry::Check { hash: hash.to_le_bytes(), buckets: sketch.changes_since(&self.sketch) });
            self.sketch = sketch;
        }
        Ok(())
    }

    fn write_world(&mut self, state: &State, commands: &[Command]) -> Result<()> {
        let standing = Standing {
            limits: NamedLimits::of(&state.limits),
            brains: state.known().map(|known| self.brain(&known.breed.brain)).collect::<Result<_>>()?,
            shared: state.shared.keys.iter().map(|(declared, _)| SharedKey::of(declared)).collect(),
            image: Image::of(state, commands),
        };
        self.push(&Entry::World(Box::new(standing)));
        Ok(())
    }

    fn push(&mut self, entry: &Entry) {
        self.bytes = append(std::mem::take(&mut self.bytes), entry);
    }

    /// The state's number, once all that it has read is in the recording.
    fn scripts(&mut self, scripts: &Scripts) -> u32 {
        let identity = scripts.identity();
        let number = self.states.iter().rposition(|sent| sent.identity.ptr_eq(&identity)).unwrap_or_else(|| {
            self.states.push(Sent { identity, files: BTreeSet::new(), loads: 0 });
            self.states.len() - 1
        });
        let sent = &mut self.states[number];
        let loads = scripts.loads_after(sent.loads);
        if !loads.is_empty() {
            sent.loads += loads.len();
            let files = scripts.inputs().into_iter().filter(|(path, _)| sent.files.insert(path.clone()));
            let files = files.map(|(path, bytes)| (path, bytes.to_vec())).collect();
            self.push(&Entry::Scripts {
                state: number as u32,
                limits: NamedLimits::of(&scripts.limits()),
                files,
                loads,
            });
        }
        number as u32
    }

    fn brain(&mut self, brain: &Brain) -> Result<u32> {
        if let Some(known) = self.brains.iter().rposition(|known| known.as_ptr() == Arc::as_ptr(&brain.compiled)) {
            return Ok(known as u32);
        }
        let unrecordable = || Error::invalid(format!("cannot record `{}`: no script has made it", brain.name()));
        let scripts = Scripts::of(brain).ok_or_else(unrecordable)?;
        let namesakes = scripts.made_brains().into_iter().filter(|made| made.name() == brain.name());
        let is_written = |(_, made): &(usize, Brain)| Arc::ptr_eq(&made.compiled.table, &brain.compiled.table);
        let (nth, written) = namesakes.enumerate().find(is_written).ok_or_else(unrecordable)?;
        let (state, tunings) = (self.scripts(&scripts), Tuning::between(&written, brain));
        self.push(&Entry::Brain { state, name: brain.name().into(), nth: nth as u32, tunings });
        self.brains.push(Arc::downgrade(&brain.compiled));
        Ok(self.brains.len() as u32 - 1)
    }

    fn scene(&mut self, scene: &Scene) -> u32 {
        let state = self.scripts(scene.scripts());
        let known = self.scenes.iter().rposition(|known| known.0 == state && *known.1 == *scene.name());
        known.unwrap_or_else(|| {
            self.push(&Entry::Scene { state, name: scene.name().into() });
            self.scenes.push((state, scene.name().into()));
            self.scenes.len() - 1
        }) as u32
    }
}
