//! Plays a recording back, tick by tick.

use std::fmt;
use std::sync::Arc;

use gumption_core::base::error::{Error, ErrorKind, Result};
use gumption_core::base::limits::Limits;
use gumption_core::base::source::{MemorySource, Source};
use gumption_core::format::{Format, Record, SavedAnswer, SavedLimits, SharedKey, Tuning};
use gumption_core::record::checksums::Checksums;
use gumption_core::runtime::brain::{Brain, Load};
use gumption_core::runtime::state::{BrainInstance, Population, Shared, State};
use gumption_core::save::{Difference, Tickets};
use gumption_core::world::{Call, Input, World};
use gumption_lua::{Scene, Scripts};

/// Makes the calls of a recording again, and checks the world after each tick.
///
/// It is a position in the recording. A clone of it and a [`Snapshot`](gumption_core::Snapshot) make a point to go back to.
#[derive(Clone)]
pub struct Replayer {
    contents: Arc<Vec<u8>>,
    is_cut_off: bool,
    position: usize,
    ticks: u64,
    played: u64,
    release: String,
    /// Read in place of the recorded files.
    source: Option<Arc<dyn Source>>,
    states: Vec<Loaded>,
    brains: Vec<Brain>,
    scenes: Vec<Scene>,
    scene: Option<Scene>,
    /// Of the recorded world at the last check.
    checksums: Checksums,
}

#[derive(Clone)]
struct Loaded {
    files: MemorySource,
    scripts: Scripts,
    /// Held, so that they are not freed before the recording asks for them.
    from_texts: Vec<Brain>,
    paths: Vec<String>,
    /// A load may have failed for the game too, so this counts only if something is missing.
    failure: Option<Error>,
}

/// How one [`Replayer::step`] went.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ReplayStep {
    /// A tick ran and left the recorded hash.
    Matched,
    /// A tick ran and left another hash. This is one thing that differs; see [`Difference::is_first`].
    Differs(Box<Difference>),
    /// No tick is left.
    Ended,
}

fn damaged(reason: &str) -> Error {
    Format::RECORDING.damaged(reason)
}

fn numbered<T>(all: &[T], number: u32) -> Result<&T> {
    all.get(number as usize).ok_or_else(|| damaged("it refers to something that it does not hold"))
}

/// A recording brings its own scripts, so it may not also lift the limits that keep them from hanging the replay.
fn bounded(asked: &SavedLimits) -> Limits {
    let asked = Limits::from_names(asked);
    const LEEWAY: u32 = 16;
    let (mut limits, usual) = (asked.clone(), Limits::default());
    limits.steps_per_callback = asked.steps_per_callback.min(usual.steps_per_callback * u64::from(LEEWAY));
    limits.steps_per_tick = asked.steps_per_tick.min(usual.steps_per_tick * u64::from(LEEWAY));
    limits.steps_per_load = asked.steps_per_load.min(usual.steps_per_load * u64::from(LEEWAY));
    limits.lua_memory = asked.lua_memory.min(usual.lua_memory.saturating_mul(LEEWAY as usize));
    limits.data_size = asked.data_size.min(usual.data_size * LEEWAY as usize);
    limits.waiting_messages = asked.waiting_messages.min(usual.waiting_messages * LEEWAY as usize);
    limits.outputs_per_agent = asked.outputs_per_agent.min(usual.outputs_per_agent * LEEWAY);
    limits.work_per_update = asked.work_per_update.min(usual.work_per_update * LEEWAY);
    limits.spawns_per_tick = asked.spawns_per_tick.min(usual.spawns_per_tick * LEEWAY);
    limits.call_depth = asked.call_depth.min(usual.call_depth * LEEWAY);
    limits
}

impl Replayer {
    /// Opens what [`World::record_to`] wrote or [`World::recording`] gave. It runs the scripts that are in the recording, in the sandbox.
    pub fn new(recording: &[u8]) -> Result<Self> {
        let (contents, is_cut_off) = Format::RECORDING.open_all(recording)?;
        let (mut rest, mut ticks, mut release) = (&contents[..], 0, String::new());
        while !rest.is_empty() {
            match Format::RECORDING.take(&mut rest)? {
                Record::Start { release: version, .. } => release = version,
                Record::Check { .. } => ticks += 1,
                _ => {}
            }
        }
        Ok(Self {
            contents: contents.into(),
            is_cut_off,
            position: 0,
            played: 0,
            ticks,
            release,
            source: None,
            states: Vec::new(),
            brains: Vec::new(),
            scenes: Vec::new(),
            scene: None,
            checksums: Checksums::default(),
        })
    }

    /// Reads scripts and maps from this source in place of those in the recording, to see what an edit changes.
    #[must_use]
    pub fn with_source(self, source: impl Source + 'static) -> Self {
        Self { source: Some(Arc::new(source)), ..self }
    }

    /// How many ticks the whole recording has.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// How many of those have not been played yet.
    pub fn ticks_left(&self) -> u64 {
        self.ticks.saturating_sub(self.played)
    }

    /// The [`VERSION`](crate::VERSION) that made the recording. With another one, hashes may differ.
    pub fn release(&self) -> &str {
        &self.release
    }

    /// Whether the file ends in the middle of a write, as after a crash. It plays up to the last whole tick.
    pub fn is_cut_off(&self) -> bool {
        self.is_cut_off
    }

    /// The scene that was last used, if any.
    pub fn scene(&self) -> Option<&Scene> {
        self.scene.as_ref()
    }

    /// Makes the calls up to and with the next tick. The first step replaces whatever the world held.
    pub fn step(&mut self, world: &mut World) -> Result<ReplayStep> {
        let contents = self.contents.clone();
        let mut rest = &contents[self.position..];
        while !rest.is_empty() {
            let entry = Format::RECORDING.take(&mut rest)?;
            self.position = contents.len() - rest.len();
            match entry {
                Record::Start { has_version1_checks, .. } => self.checksums = Checksums::new(has_version1_checks),
                Record::Call { mut call, brains, scene, answers, stops } => {
                    if let Call::SetLimits { limits } = &mut call {
                        *limits = bounded(limits).by_name();
                    }
                    let scene = scene.map(|number| numbered(&self.scenes, number).cloned()).transpose()?;
                    self.scene = scene.clone().or(self.scene.take());
                    let scene = scene.map(|scene| Arc::new(scene) as _);
                    let answers = answers.into_iter().map(SavedAnswer::answer).collect();
                    let input = Input { call, brains: self.brains(&brains)?, scene, outcome: None, answers, stops };
                    world.apply(&input).map_err(|error| {
                        let tick = world.ticks();
                        Error::new(
                            error.kind(),
                            format!("a call that was recorded after tick {tick} now fails: {error}"),
                        )
                    })?;
                }
                Record::Check { hash, buckets } => {
                    self.checksums.update(&buckets);
                    self.played += 1;
                    let difference = (world.hash() != hash).then(|| self.checksums.difference(&world.state)).flatten();
                    return Ok(difference.map_or(ReplayStep::Matched, |found| ReplayStep::Differs(found.into())));
                }
                Record::World { limits, brains, shared, world: saved } => {
                    world.take_over(saved.assemble(&self.empty_state(&limits, &brains, shared)?)?, Tickets::Keep);
                }
                Record::Scripts { state, limits, files, loads } => {
                    let loaded = self.state(state, &limits)?;
                    files.into_iter().for_each(|(path, bytes)| loaded.files.insert(&path, bytes.into_vec()));
                    loads.into_iter().for_each(|load| loaded.load(load));
                }
                Record::Brain { state, name, nth, tunings } => {
                    self.brains.push(numbered(&self.states, state)?.brain(&name, nth, &tunings)?);
                }
                Record::Scene { state, name } => self.scenes.push(numbered(&self.states, state)?.scene(&name)?),
            }
        }
        Ok(ReplayStep::Ended)
    }

    fn brains(&self, numbers: &[u32]) -> Result<Vec<Brain>> {
        numbers.iter().map(|number| numbered(&self.brains, *number).cloned()).collect()
    }

    /// A world without agents that has these limits, brains and `world` keys.
    fn empty_state(&self, limits: &SavedLimits, brains: &[u32], shared: Vec<SharedKey>) -> Result<State> {
        let mut state = State { limits: bounded(limits), ..State::new(0) };
        if brains.len().max(shared.len()) > State::MOST_BRAINS {
            return Err(damaged("it has too many brains or keys"));
        }
        for key in shared {
            state.shared.declare(&key.declaration())?;
        }
        for brain in self.brains(brains)? {
            state.dormant.push(Population::new(Arc::new(BrainInstance::new(&brain, &mut Shared::default())?)));
        }
        Ok(state)
    }

    /// The script state of this number, which may be the next new one.
    fn state(&mut self, number: u32, limits: &SavedLimits) -> Result<&mut Loaded> {
        if number as usize == self.states.len() {
            let files = MemorySource::new();
            let source = self.source.clone().unwrap_or_else(|| Arc::new(files.clone()));
            let mut limits = bounded(limits);
            // What loaded for the game must load here, however slow this machine is.
            limits.milliseconds_per_call = 0;
            let scripts = Scripts::with_limits(source, limits);
            self.states.push(Loaded { files, scripts, from_texts: Vec::new(), paths: Vec::new(), failure: None });
        }
        numbered(&self.states, number)?;
        Ok(&mut self.states[number as usize])
    }
}

impl Loaded {
    fn load(&mut self, (path, text): Load) {
        let outcome = match text {
            Some(text) => self.scripts.brain_from_text(&path, &text).map(|brain| self.from_texts.push(brain)),
            None => self.scripts.load_all(&path).map(|_| self.paths.push(path)),
        };
        self.failure = self.failure.take().or(outcome.err());
    }

    fn lacks(&self, what: &str, name: &str) -> Error {
        let lacking = || {
            Error::new(
                ErrorKind::UnknownName,
                format!("the recording needs the {what} `{name}`, which its scripts do not make"),
            )
        };
        self.failure.clone().unwrap_or_else(lacking)
    }

    fn brain(&self, name: &str, nth: u32, tunings: &[Tuning]) -> Result<Brain> {
        let written = self.scripts.nth_brain(name, nth as usize);
        tunings.iter().try_fold(written.ok_or_else(|| self.lacks("brain", name))?, |brain, tuning| {
            let behaviour = brain.behaviour(&tuning.path).ok_or_else(|| self.lacks("behaviour", &tuning.path))?;
            behaviour.tuned(tuning.dial.dial(), &tuning.value.0)
        })
    }

    fn scene(&self, name: &str) -> Result<Scene> {
        let mut scenes = self.paths.iter().filter_map(|path| self.scripts.scene(path).ok());
        scenes.find(|scene| scene.name() == name).ok_or_else(|| self.lacks("scene", name))
    }
}

impl fmt::Debug for Replayer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replayer").field("ticks", &self.ticks).finish_non_exhaustive()
    }
}
