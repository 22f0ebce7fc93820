//! The game's side of the inspector: what it has seen, and how it answers each request.

mod changes;
mod editing;
mod frame;
mod rewind;

use std::sync::{Arc, Mutex};

use gumption::inspect::Notice;
use gumption::{Brain, Scene, Table, World};
use serde::Serialize;

use self::changes::typed;
use self::editing::PendingWrite;
use crate::console::{Console, MOST_OF_A_KIND};
use crate::editor::Editor;
use crate::graph::{Direction, Graph};
use crate::options::Options;
use crate::past::Past;
use crate::request::{PageRequest, Refusal};
use crate::transport::PageReply;
use crate::tuner::Tuner;
use crate::undo::UndoHistory;
use crate::view::{self, LoadedBrains, Viewer};
use crate::watching::WatchList;

/// What the world belongs to.
#[derive(Clone, Copy)]
pub(crate) enum WorldOwner<'a> {
    /// A game with state of its own, which does not go back in time with the world.
    Game,
    Scene(&'a Scene),
    /// It can be looked at but not changed. So many ticks of it are left.
    Recording(Option<&'a Scene>, u64),
}

impl<'a> WorldOwner<'a> {
    fn scene(self) -> Option<&'a Scene> {
        match self {
            Self::Game => None,
            Self::Scene(scene) => Some(scene),
            Self::Recording(scene, _) => scene,
        }
    }
}

/// The page's Restart button.
#[derive(Clone, Default, Serialize)]
pub(crate) struct RestartButton {
    #[serde(skip)]
    pub is_asked: bool,
    /// Why the user should press it.
    pub advice: Option<String>,
}

fn code_of(world: &World) -> LoadedBrains {
    let config = |brain: &Brain| brain.config().map(|(key, _)| world.config(brain, key).unwrap_or_default()).collect();
    world.brains().map(|brain| (brain.clone(), config(brain))).collect()
}

pub(crate) struct InspectorState {
    /// Tells this run from an earlier one at the same address: a random text, and the count of resets.
    run: (String, u64),
    /// `None` if the game cannot restart.
    pub restart: Option<RestartButton>,
    pub is_paused: bool,
    paused_because: Option<String>,
    pub speed: f64,
    /// While paused, the game may still tick up to this one.
    steps_until: u64,
    /// Goes up when a future is abandoned.
    branch: u64,
    pub notes: Console,
    pub past: Past,
    pub tuner: Tuner,
    editor: Arc<Mutex<Editor>>,
    pending_write: Option<PendingWrite>,
    undo: UndoHistory,
    watching: WatchList,
    viewer: Viewer,
    /// The tick and the brains as they were left, to notice what the game does to them. No tick while nobody looks.
    seen: (Option<u64>, Vec<Brain>),
    /// The latest code, while the world shows a past that may have run older.
    present_code: LoadedBrains,
}

impl InspectorState {
    pub fn new(options: Options, run: String) -> Self {
        Self {
            run: (run, 0),
            restart: options.is_restartable.then(RestartButton::default),
            is_paused: false,
            paused_because: None,
            speed: 1.0,
            steps_until: 0,
            branch: 0,
            notes: Console::default(),
            past: Past::new(options.past_seconds, options.past_bytes),
            tuner: Tuner::default(),
            watching: WatchList::default(),
            viewer: Viewer::default(),
            editor: Arc::new(Editor::new(options.project).into()),
            pending_write: None,
            undo: UndoHistory::default(),
            seen: (None, Vec::new()),
            present_code: LoadedBrains::new(),
        }
    }

    pub fn should_tick(&self, world: &World) -> bool {
        !self.is_paused || world.ticks() < self.steps_until
    }

    pub fn pause_because(&mut self, reason: String) {
        (self.is_paused, self.steps_until, self.paused_because) = (true, 0, Some(reason));
    }

    /// Lets the game tick up to there, and no further.
    pub fn run_to(&mut self, tick: u64) {
        (self.is_paused, self.steps_until) = (true, tick);
    }

    pub fn is_running_to(&self, world: &World) -> bool {
        self.is_paused && world.ticks() < self.steps_until
    }

    /// Stops costing the game anything.
    pub fn look_away(&mut self, world: &mut World) {
        if self.seen.0.take().is_some() {
            world.inspect_mut().keep_notices(false);
            self.watching.release(world);
            self.past.clear(world);
            self.branch += 1;
        }
    }

    /// Forgets the world that was shown, but not what the user has set up: the pause, the stops and the tuned values.
    pub fn reset(&mut self, world: &mut World) {
        self.run.1 += 1;
        self.restart.iter_mut().for_each(|restart| *restart = RestartButton::default());
        (self.steps_until, self.paused_because, self.seen.0) = (0, None, None);
        self.notes = Console::default();
        self.past.clear(world);
        self.watching.begin_again(world);
        self.viewer.forget_world();
    }

    /// Takes in what has happened since the last update.
    pub fn observe(&mut self, world: &mut World, stage: WorldOwner<'_>) {
        world.inspect_mut().keep_notices(true);
        self.notes.time = world.time();
        let is_new =
            |brain: &&Brain| !self.seen.1.contains(brain) && self.seen.1.iter().any(|old| old.name() == brain.name());
        let reloaded: Vec<Brain> =
            if world.brains().eq(&self.seen.1) { Vec::new() } else { world.brains().filter(is_new).cloned().collect() };
        // Tuned values are carried over a reload, so a save must have settled which those are.
        self.finish_write(!reloaded.is_empty() && self.is_saving());
        let has_jumped =
            self.seen.0.is_some_and(|seen| world.ticks() < seen || (self.past.is_away() && world.ticks() != seen));
        if has_jumped {
            self.forget_future(world);
        } else if self.past.is_away() && !reloaded.is_empty() {
            reloaded.iter().for_each(|brain| self.note_reload_in_past(brain));
            self.go_on_from_here(world, stage);
        }
        for brain in &reloaded {
            self.undo.follow_reload(brain);
            self.tuner.follow_reload(brain, world).iter().for_each(|said| self.notes.warn(said));
        }
        self.take_notices(world.inspect_mut().drain_notices().collect(), world);
        if let Some(reason) = self.watching.collect(world) {
            self.pause_because(reason);
        }
        if !self.past.is_away() {
            self.watching.review(world);
        }
    }

    /// A crowd can log or fail thousands of times in a tick, so only what the console would keep is made into notes.
    fn take_notices(&mut self, notices: Vec<Notice>, world: &World) {
        let (mut lines, mut errors) = (Vec::new(), Vec::new());
        for notice in notices {
            match notice {
                Notice::Heard(message) => self.watching.heard(&message, world),
                Notice::Logged(line) => lines.push(line),
                Notice::Failed(error) => drop(error.merge_into(&mut errors)),
                Notice::Reloaded => errors.drain(..).for_each(|error| self.notes.error(&error, true)),
                _ => {}
            }
        }
        lines[lines.len().saturating_sub(MOST_OF_A_KIND)..]
            .iter()
            .for_each(|line| self.notes.log(&line.text, line.agent));
        errors.iter().for_each(|error| self.notes.error(error, false));
    }

    /// Notes how the world is left to the game.
    pub fn remember(&mut self, world: &mut World) {
        self.past.remember(world);
        self.seen.0 = Some(world.ticks());
        if !world.brains().eq(&self.seen.1) {
            self.seen.1 = world.brains().cloned().collect();
        }
    }

    pub fn answer(
        &mut self,
        request: PageRequest,
        world: &mut World,
        stage: WorldOwner<'_>,
    ) -> Result<PageReply, Refusal> {
        self.finish_write(false);
        match request {
            PageRequest::Frame(request) => {
                self.viewer.follow(code_of(world));
                return Ok(PageReply::new(self.frame(&request, world, stage)));
            }
            PageRequest::Catalog => {
                self.viewer.follow(code_of(world));
                return Ok(self.viewer.catalog(stage.scene()));
            }
            PageRequest::Agents { search, offset, limit, find } => {
                self.viewer.follow(code_of(world));
                return Ok(PageReply::new(self.viewer.listing(
                    world,
                    &search,
                    offset..offset.saturating_add(limit),
                    find,
                )));
            }
            PageRequest::Diagram { brain, path } => {
                let brain = world.brain(&brain)?.clone();
                return Ok(PageReply::later(move || {
                    Graph::of_machine(brain.behaviour(&path).ok_or("that machine is gone")?).lay_out(Direction::Down)
                }));
            }
            PageRequest::WhatIf { agent, values } => {
                let mut supposed = Table::new();
                for (key, text) in values {
                    supposed.insert(key.as_str(), typed(&text, &world.value(agent.0, &key)?, world)?);
                }
                return Ok(PageReply::new(view::scores(world, agent.0, &supposed)?));
            }
            PageRequest::Language => return Ok(Editor::language()),
            PageRequest::Outline { brain, seen } => {
                return Ok(self.with_editor(world, stage, move |editor| Ok(editor.outline(&brain, seen))));
            }
            PageRequest::Edit(request) => return Ok(self.edit(request, world, stage)),
            PageRequest::Evaluate { agent, path, texts } => {
                return Ok(PageReply::new(view::evaluate(world, agent.0, &path, &texts)?));
            }
            PageRequest::Pause { paused } => {
                if !paused && !matches!(stage, WorldOwner::Recording(..)) {
                    self.go_on_from_here(world, stage);
                }
                (self.is_paused, self.steps_until, self.paused_because) = (paused, 0, None);
            }
            PageRequest::Restart => self.restart.as_mut().ok_or("this game cannot restart")?.is_asked = true,
            PageRequest::Speed { speed } => self.speed = speed.clamp(0.01, 100.0),
            PageRequest::Step { ticks } if ticks > 0 && !self.past.is_away() => {
                let until = self.steps_until.max(world.ticks()).saturating_add_signed(ticks.into());
                (self.is_paused, self.steps_until, self.paused_because) = (true, until, None);
            }
            PageRequest::Step { ticks } => {
                self.seek(world.ticks().saturating_add_signed(ticks.into()), world, stage)?
            }
            PageRequest::Seek { tick } => self.seek(tick, world, stage)?,
            PageRequest::Stop { stop, on } => self.watching.set_stop(stop, on, world)?,
            PageRequest::Change(change) => {
                let said = self.change(&change, world, stage);
                // The user's own write is no reason to pause.
                self.watching.changed_key(world);
                return said;
            }
        }
        Ok(PageReply::new(()))
    }
}
