//! A scene that runs in real time, is reloaded when its files change, and begins again when the page asks.

use gumption::{Difference, Scene, ScriptError, Snapshot, World};
use gumption_inspector::{Inspector, Options};

use super::watch::FileWatcher;
use super::{Args, RealTimeClock};
use crate::console::{Outcome, note};
use crate::ending::logged;
use crate::interrupt;
use crate::scenes::SceneLocation;
use crate::setup::RunSetup;

struct Live<'a> {
    origin: &'a SceneLocation,
    setup: &'a RunSetup,
    scene: Scene,
    world: World,
    /// The world before its first tick, to tell whether an edit changes that.
    start: Snapshot,
    inspector: Inspector,
    /// The terminal gets each place's error once; the page keeps the count.
    reported: Vec<ScriptError>,
}

/// Runs until the process is stopped.
pub fn run(args: &Args, origin: &SceneLocation, setup: &RunSetup, view: &str) -> Outcome {
    let scene = origin.load()?;
    let root = origin.folder.as_ref().map(|folder| folder.root());
    // Before a long start, so that no edit during it is missed.
    let mut watcher = root.map(|root| FileWatcher::new(root, scene.scripts().files()));
    let world = setup.begin(&scene, &origin.path)?;
    let inspector = args.open(root.into_iter().fold(Options::new().restartable(true), Options::project), view)?;
    interrupt::catch();
    let mut live = Live { origin, setup, scene, start: world.snapshot(), world, inspector, reported: Vec::new() };
    setup.saves.write_recording(&mut live.world)?;
    let mut pace = RealTimeClock::new();
    let mut ran = Ok(());
    while ran.is_ok() && !interrupt::has_come() {
        let is_edited = watcher.as_mut().is_some_and(FileWatcher::poll);
        let should_restart = live.inspector.take_restart();
        if is_edited || should_restart {
            let scripts = origin.scripts();
            match scripts.scene(&origin.path) {
                Ok(edited) if should_restart => live.restart(edited),
                Ok(edited) => live.reload(edited),
                Err(error) => live.keep_old_code(&error),
            }
            watcher.iter_mut().for_each(|watcher| watcher.also(scripts.files()));
        }
        if pace.is_due(live.inspector.update_scene(&mut live.world, &live.scene), live.inspector.speed()) {
            ran = live.scene.tick(&mut live.world, setup.step.dt);
            pace.spend(setup.step.dt);
        }
        live.print_news();
    }
    super::tell_unsaved(&live.inspector);
    live.inspector.stop(&mut live.world);
    setup.saves.finish(&mut live.world, origin)?;
    Ok(ran?)
}

impl Live<'_> {
    fn keep_old_code(&mut self, error: &gumption::Error) {
        note(format_args!("{error}\n\nThe old code is still running."));
        self.inspector.show_reload(Err(error));
    }

    fn advise_restart(&mut self, reason: &str) {
        note(reason);
        self.inspector.advise_restart(reason);
    }

    fn restart(&mut self, edited: Scene) {
        match self.setup.begin(&edited, &self.origin.path) {
            Ok(mut world) => {
                world.continue_recording(&mut self.world);
                note("Restarted.");
                (self.start, self.world, self.scene) = (world.snapshot(), world, edited);
                self.inspector.reset(&mut self.world);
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
        note(format_args!("Reloaded: {changes}"));
        self.inspector.show_reload(Ok(&changes));
        self.scene = edited;
        self.reported.clear();
        if let Some(names) = self.origin.missing_brains(&self.world) {
            self.advise_restart(&format!(
                "The files define no brain {names} now, so its agents keep their old code until a restart."
            ));
        } else if let Ok(Some(Difference { agent, brain, what, .. })) = self.change_of_start() {
            let whose = agent.zip(brain).map_or(String::new(), |(agent, brain)| format!(" of {brain} {agent}"));
            self.advise_restart(&format!("The scene now starts differently ({what}{whose}). Restart to see that."));
        }
    }

    /// What a restart would change and a reload does not. Trying it finds every cause: `on_start`, its helpers, a level.
    fn change_of_start(&self) -> Outcome<Option<Difference>> {
        if self.setup.saves.loads() {
            return Ok(None);
        }
        // With scripts of its own, the trial prints nothing and disturbs nothing.
        let (scene, mut reloaded) = (self.origin.load()?, World::new(0));
        reloaded.rewind(&self.start);
        scene.reload(&mut reloaded)?;
        Ok(self.setup.start(&scene)?.difference(&reloaded.snapshot()))
    }

    fn print_news(&mut self) {
        for line in self.scene.scripts().drain_printed() {
            note(&line);
            self.inspector.log(&line);
        }
        logged(&self.scene, &mut self.world).iter().for_each(note);
        let errors: Vec<_> = self.world.drain_errors().collect();
        for error in errors.into_iter().chain(self.world.drain_warnings()) {
            if error.clone().merge_into(&mut self.reported) {
                note(format_args!("{}\n", error.render()));
            }
        }
    }
}
