//! The game's side of the inspector: what it has seen, and how it answers each request.

use std::path::PathBuf;

use gumption::inspect::{Dial, Notice};
use gumption::{Brain, Scene, Table, Tickets, Type, Value, World};

use crate::graph::{Direction, Graph};
use crate::notes::Notes;
use crate::options::Options;
use crate::past::Past;
use crate::request::{Change, Refusal, Request, Tune};
use crate::server::Reply;
use crate::source::parse_typed;
use crate::tuner::{Knob, Target, Tuner};
use crate::view::{self, Viewer};
use crate::watching::Watching;

/// What the world belongs to.
#[derive(Clone, Copy)]
pub(crate) enum Stage<'a> {
    /// A game with state of its own, which does not go back in time with the world.
    Game,
    Scene(&'a Scene),
    /// It can be looked at but not changed.
    Recording(Option<&'a Scene>),
}

impl<'a> Stage<'a> {
    fn scene(self) -> Option<&'a Scene> {
        match self {
            Self::Game => None,
            Self::Scene(scene) => Some(scene),
            Self::Recording(scene) => scene,
        }
    }
}

/// Each brain with the values of its `config`.
pub(crate) type Code = Vec<(Brain, Vec<Value>)>;

fn code_of(world: &World) -> Code {
    let config = |brain: &Brain| brain.config().map(|(key, _)| world.config(brain, key).unwrap_or_default()).collect();
    world.brains().map(|brain| (brain.clone(), config(brain))).collect()
}

pub(crate) struct Session {
    pub is_paused: bool,
    pub paused_because: Option<String>,
    pub speed: f64,
    /// While paused, the game may still tick up to this one.
    steps_until: u64,
    /// Goes up when a future is abandoned.
    pub branch: u64,
    pub notes: Notes,
    pub past: Past,
    pub tuner: Tuner,
    pub watching: Watching,
    pub viewer: Viewer,
    project: Option<PathBuf>,
    /// The tick and the brains as they were left, to notice what the game does to them. No tick while nobody looks.
    seen: (Option<u64>, Vec<Brain>),
    /// The latest code, while the world shows a past that may have run older.
    present_code: Code,
}

impl Session {
    pub fn new(options: Options, run: String) -> Self {
        Self {
            is_paused: false,
            paused_because: None,
            speed: 1.0,
            steps_until: 0,
            branch: 0,
            notes: Notes::default(),
            past: Past::new(options.past_seconds, options.past_bytes),
            tuner: Tuner::default(),
            watching: Watching::default(),
            viewer: Viewer::new(run),
            project: options.project,
            seen: (None, Vec::new()),
            present_code: Code::new(),
        }
    }

    pub fn should_tick(&self, world: &World) -> bool {
        !self.is_paused || world.ticks() < self.steps_until
    }

    pub fn pause_because(&mut self, reason: String) {
        (self.is_paused, self.steps_until, self.paused_because) = (true, 0, Some(reason));
    }

    /// Stops costing the game anything.
    pub fn look_away(&mut self, world: &mut World) {
        if self.seen.0.take().is_some() {
            world.overhear(false);
            self.watching.release(world);
            self.past.clear(world);
            self.branch += 1;
        }
    }

    /// Takes in what has happened since the last update.
    pub fn observe(&mut self, world: &mut World, stage: Stage<'_>) {
        world.overhear(true);
        self.notes.time = world.time();
        let is_new =
            |brain: &&Brain| !self.seen.1.contains(brain) && self.seen.1.iter().any(|old| old.name() == brain.name());
        let reloaded: Vec<Brain> = world.brains().filter(is_new).cloned().collect();
        let has_jumped =
            self.seen.0.is_some_and(|seen| world.ticks() < seen || (self.past.is_away() && world.ticks() != seen));
        if has_jumped {
            self.forget_future(world);
        } else if self.past.is_away() && !reloaded.is_empty() {
            self.present_code.retain(|(brain, _)| reloaded.iter().all(|new| new.name() != brain.name()));
            self.present_code.extend(code_of(world).into_iter().filter(|(brain, _)| reloaded.contains(brain)));
            self.go_on_from_here(world, stage);
        }
        for brain in &reloaded {
            for name in self.tuner.follow_reload(brain, world) {
                self.notes.warn(&format!("The unsaved {name} was dropped, because its file has changed it too."));
            }
        }
        for notice in world.drain_notices().collect::<Vec<_>>() {
            match notice {
                Notice::Heard(message) => self.watching.heard(&message, world),
                Notice::Logged(line) => self.notes.log(&line.text, line.agent),
                Notice::Failed(error) => self.notes.error(&error),
                _ => {}
            }
        }
        if let Some(reason) = self.watching.collect(world) {
            self.pause_because(reason);
        }
        if !self.past.is_away() {
            self.watching.review(world);
        }
    }

    /// Notes how the world is left to the game.
    pub fn remember(&mut self, world: &mut World) {
        self.past.remember(world);
        self.seen.0 = Some(world.ticks());
        if !world.brains().eq(&self.seen.1) {
            self.seen.1 = world.brains().cloned().collect();
        }
    }

    pub fn answer(&mut self, request: Request, world: &mut World, stage: Stage<'_>) -> Result<Reply, Refusal> {
        match request {
            Request::Frame(request) => {
                self.viewer.follow(code_of(world));
                return Ok(Reply::new(view::frame(self, &request, world, stage.scene())));
            }
            Request::Catalog => {
                self.viewer.follow(code_of(world));
                return Ok(self.viewer.catalog(stage.scene()));
            }
            Request::Agents { search, offset, limit } => {
                self.viewer.follow(code_of(world));
                return Ok(Reply::new(self.viewer.listing(world, &search, offset, limit)));
            }
            Request::Diagram { brain, path } => {
                let brain = world.brain(&brain)?.clone();
                return Ok(Reply::later(move || {
                    Graph::of_machine(brain.behaviour(&path).ok_or("that machine is gone")?).lay_out(Direction::Down)
                }));
            }
            Request::WhatIf { agent, values } => {
                let mut supposed = Table::new();
                for (key, text) in values {
                    supposed.insert(key.as_str(), typed(&text, &world.value(agent.0, &key)?)?);
                }
                return Ok(Reply::new(view::scores(world, agent.0, &supposed)?));
            }
            Request::Pause { paused } => {
                if !paused && !matches!(stage, Stage::Recording(_)) {
                    self.go_on_from_here(world, stage);
                }
                (self.is_paused, self.steps_until, self.paused_because) = (paused, 0, None);
            }
            Request::Speed { speed } => self.speed = speed.clamp(0.01, 100.0),
            Request::Step { ticks } if ticks > 0 && !self.past.is_away() => {
                let until = self.steps_until.max(world.ticks()).saturating_add_signed(ticks.into());
                (self.is_paused, self.steps_until, self.paused_because) = (true, until, None);
            }
            Request::Step { ticks } => self.seek(world.ticks().saturating_add_signed(ticks.into()), world, stage)?,
            Request::Seek { tick } => self.seek(tick, world, stage)?,
            Request::Stop { stop, on } => self.watching.set_stop(stop, on, world)?,
            Request::Change(change) => {
                let said = self.change(change, world, stage);
                // The user's own write is no reason to pause.
                self.watching.changed_key(world);
                return said.map(Reply::new);
            }
        }
        Ok(Reply::new(()))
    }

    fn seek(&mut self, tick: u64, world: &mut World, stage: Stage<'_>) -> Result<(), Refusal> {
        (self.is_paused, self.steps_until, self.paused_because) = (true, 0, None);
        let outcome = self.visit(tick, world);
        if self.past.is_away() && matches!(stage, Stage::Game) {
            // The game carried these out the first time.
            world.drain_commands().for_each(drop);
            world.drain_inputs().for_each(drop);
        }
        outcome
    }

    fn visit(&mut self, tick: u64, world: &mut World) -> Result<(), Refusal> {
        if !self.past.is_away() {
            self.present_code = code_of(world);
        }
        let outcome = self.past.seek(tick, world);
        self.viewer.forget_world();
        self.watching.changed_key(world);
        outcome
    }

    /// Plays one tick of a recording's past again. Gives false if the world is at the present.
    pub fn play_past(&mut self, world: &mut World) -> bool {
        let was_away = self.past.is_away();
        if was_away {
            if let Err(Refusal(reason)) = self.visit(world.ticks() + 1, world) {
                self.pause_because(reason);
            }
            self.remember(world);
        }
        was_away
    }

    fn go_on_from_here(&mut self, world: &mut World, stage: Stage<'_>) {
        let Some(present) = self.past.present() else { return };
        let mut outcome = Ok(());
        if matches!(stage, Stage::Game) {
            // The game is still carrying out the present's actions. This cancels those and starts the earlier ones.
            let here = world.snapshot();
            world.rewind(present);
            outcome = world.restore(&here, Tickets::Restart).map(drop);
        }
        for (brain, config) in std::mem::take(&mut self.present_code) {
            outcome = outcome.and(install(&brain, config, world));
        }
        if let Err(error) = outcome {
            self.notes.warn(&format!("The latest code does not fit this moment: {}", Refusal::from(error).0));
        }
        self.forget_future(world);
    }

    fn forget_future(&mut self, world: &mut World) {
        self.past.forget_future(world);
        self.watching.forget_future(world);
        self.viewer.forget_world();
        (self.branch, self.steps_until) = (self.branch + 1, 0);
    }

    /// Gives a sentence for the user, if there is something to say.
    fn change(&mut self, change: Change, world: &mut World, stage: Stage<'_>) -> Result<Option<String>, Refusal> {
        const NO_PROJECT: &str =
            "there are no files to save to: the scripts are built in, or the game named no project folder";
        if matches!(stage, Stage::Recording(_)) {
            return Err("a recording can be looked at, but not changed".into());
        }
        if !matches!(change, Change::Save) {
            self.go_on_from_here(world, stage);
            self.viewer.forget_report();
        }
        match change {
            Change::Tool { name, x, y } => {
                stage.scene().ok_or("only a scene has tools")?.use_tool(world, &name, x, y)?
            }
            Change::Write { agent: Some(agent), key, text } => {
                world.set_value(agent.0, &key, typed(&text, &world.value(agent.0, &key)?)?)?;
            }
            Change::Write { agent: None, key, text } => world.set_shared(&key, typed(&text, &world.shared(&key)?)?)?,
            Change::Send { agent, name, text } => {
                world.send(
                    agent.0,
                    &name,
                    if text.trim().is_empty() { Value::Nil } else { typed(&text, &Value::Nil)? },
                )?;
            }
            Change::Config { brain, key, text } => {
                let value = typed(&text, &world.config(world.brain(&brain)?, &key)?)?;
                self.tuner.set(Target { brain, knob: Knob::Config(key) }, value, world)?;
            }
            Change::Tune(Tune { brain, path, consideration, weight, range, curve }) => {
                let dials = [
                    (Dial::Weight, weight.map(Value::from)),
                    (Dial::Range(consideration), range.map(|range| Table::from_iter(range).into())),
                    (Dial::Curve(consideration), curve.map(|curve| curve.to_value())),
                ];
                for (dial, value) in dials.into_iter().filter_map(|(dial, value)| Some((dial, value?))) {
                    self.tuner.set(
                        Target { brain: brain.clone(), knob: Knob::Dial(path.clone(), dial) },
                        value,
                        world,
                    )?;
                }
            }
            Change::Discard => self.tuner.discard(world)?,
            Change::Save => return self.tuner.save(self.project.as_deref().ok_or(NO_PROJECT)?).map(Some),
            Change::Undo => return self.tuner.undo(self.project.as_deref().ok_or(NO_PROJECT)?, world).map(Some),
        }
        Ok(None)
    }
}

fn install(brain: &Brain, config: Vec<Value>, world: &mut World) -> gumption::Result<()> {
    match world.brain(brain.name()) {
        Ok(running) if running != brain => drop(world.reload(brain)?),
        _ => world.add_brain(brain)?,
    }
    brain.config().zip(config).try_for_each(|((key, _), value)| world.set_config(brain, key, value))
}

/// What the user typed in place of this value. A string needs no quotes.
fn typed(text: &str, replaced: &Value) -> Result<Value, Refusal> {
    if replaced.type_of() == Some(Type::String) {
        return Ok(text.into());
    }
    let example = match replaced.type_of() {
        Some(Type::Number) => "`12.5`",
        Some(Type::Boolean) => "`true` or `false`",
        Some(Type::Vector) => "`3, 4`",
        Some(Type::Table) => "`{ 1, 2, name = \"x\" }`",
        _ => "`12.5`, `\"text\"`, `{ a = 1 }`, `#12` or `nil`",
    };
    let as_vector = || replaced.as_vector().and_then(|_| parse_typed(&format!("vector.create({text})")));
    let value = parse_typed(text).or_else(as_vector);
    value.ok_or_else(|| format!("`{}` is not a value; write one such as {example}", view::shortened(text, 40)).into())
}
