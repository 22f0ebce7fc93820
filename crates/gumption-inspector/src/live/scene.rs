//! A scene that runs in real time, is reloaded when its files change, and begins again when the page asks.

use std::fmt::Display;
use std::time::Duration;

use gumption::{Scene, ScriptError, Scripts, Snapshot, World};

use super::advice::RestartAdviser;
use super::{FileWatcher, RealTimeClock, logged};
use crate::Inspector;

/// What differs between the programs that run a scene.
pub trait SceneSetup: Clone + Send + 'static {
    /// New scripts over the project's files, with nothing loaded.
    fn scripts(&self) -> Scripts;
    /// The world for a restart.
    fn begin(&self, scene: &Scene) -> Result<World, String>;
    /// The scene's own start, with no side effect. `None` if a restart would not use that.
    fn plain_start(&self, scene: &Scene) -> Option<World>;
    /// Writes a line where the user sees it beside the page.
    fn note(&self, line: impl Display);
}

pub struct LiveScene<S> {
    pub world: World,
    pub inspector: Inspector,
    setup: S,
    scene: Scene,
    /// The world before its first tick, to tell whether an edit changes that.
    start: Snapshot,
    adviser: RestartAdviser,
    watcher: Option<FileWatcher>,
    clock: RealTimeClock,
    /// Each place's error is noted once; the page keeps the count.
    reported: Vec<ScriptError>,
}

impl<S: SceneSetup> LiveScene<S> {
    pub fn new(setup: S, scene: Scene, world: World, inspector: Inspector, watcher: Option<FileWatcher>) -> Self {
        let (start, clock) = (world.snapshot(), RealTimeClock::default());
        Self {
            world,
            inspector,
            setup,
            scene,
            start,
            adviser: RestartAdviser::default(),
            watcher,
            clock,
            reported: Vec::new(),
        }
    }

    /// Follows the files and the page, and ticks if a tick is due. If none was, gives how long to sleep.
    pub fn update(&mut self, dt: f64) -> gumption::Result<Option<Duration>> {
        let is_edited = self.watcher.as_mut().is_some_and(FileWatcher::poll);
        let should_restart = self.inspector.take_restart();
        if is_edited || should_restart {
            let scripts = self.setup.scripts();
            match scripts.scene(self.scene.file()) {
                Ok(edited) if should_restart => self.restart(edited),
                Ok(edited) => self.reload(edited),
                Err(error) => self.keep_old_code(&error),
            }
            self.watcher.iter_mut().for_each(|watcher| watcher.also(scripts.files()));
        }
        if let Some(reason) = self.adviser.poll() {
            self.advise_restart(&reason);
        }
        let may_tick = self.inspector.update_scene(&mut self.world, &self.scene);
        let (wait, mut ticked) = (self.clock.wait(may_tick, self.inspector.speed()), Ok(()));
        if wait.is_none() {
            ticked = self.scene.tick(&mut self.world, dt);
            self.clock.spend(dt);
        }
        self.print_news();
        ticked.map(|()| wait)
    }

    fn keep_old_code(&mut self, error: &gumption::Error) {
        self.setup.note(format_args!("{error}\n\nThe old code is still running."));
        self.inspector.show_reload(Err(error));
    }

    fn advise_restart(&mut self, reason: &str) {
        self.setup.note(reason);
        self.inspector.advise_restart(reason);
    }

    fn restart(&mut self, edited: Scene) {
        match self.setup.begin(&edited) {
            Ok(mut world) => {
                world.continue_recording(&mut self.world);
                self.setup.note("Restarted.");
                (self.start, self.world, self.scene) = (world.snapshot(), world, edited);
                self.inspector.reset(&mut self.world);
                self.adviser.forget();
                self.reported.clear();
            }
            Err(failure) => self.advise_restart(&format!("The scene cannot restart: {failure}")),
        }
    }

    fn reload(&mut self, edited: Scene) {
        let changes = match edited.reload(&mut self.world) {
            Ok(changes) => changes,
            Err(error) => return self.keep_old_code(&error),
        };
        self.setup.note(format_args!("Reloaded: {changes}"));
        self.inspector.show_reload(Ok(&changes));
        self.scene = edited;
        self.reported.clear();
        self.adviser.ask(self.setup.clone(), self.scene.file(), &self.start, &self.world);
    }

    fn print_news(&mut self) {
        for line in self.scene.scripts().drain_printed() {
            self.setup.note(&line);
            self.inspector.log(&line);
        }
        logged(&self.scene, &mut self.world).iter().for_each(|line| self.setup.note(line));
        let errors: Vec<_> = self.world.drain_errors().collect();
        for error in errors.into_iter().chain(self.world.drain_warnings()) {
            if error.clone().merge_into(&mut self.reported) {
                self.setup.note(format_args!("{}\n", error.render()));
            }
        }
    }
}
