//! A scene that runs until it is stopped.

use std::fmt::Display;

use gumption::{Scene, Scripts, World};
use gumption_inspector::Options;
use gumption_inspector::live::{FileWatcher, LiveScene, SceneSetup};

use super::Args;
use crate::console::{Outcome, note};
use crate::interrupt;
use crate::scenes::SceneLocation;
use crate::setup::RunSetup;

#[derive(Clone)]
struct CommandLine {
    origin: SceneLocation,
    setup: RunSetup,
}

impl SceneSetup for CommandLine {
    fn scripts(&self) -> Scripts {
        self.origin.scripts()
    }

    fn begin(&self, scene: &Scene) -> Result<World, String> {
        self.setup.begin(scene, &self.origin.path).map_err(|failure| failure.to_string())
    }

    fn plain_start(&self, scene: &Scene) -> Option<World> {
        if self.setup.saves.loads() { None } else { self.setup.start(scene).ok() }
    }

    fn note(&self, line: impl Display) {
        note(line);
    }
}

/// Runs until the process is stopped.
pub fn run(args: &Args, origin: &SceneLocation, setup: &RunSetup, view: &str) -> Outcome {
    let scene = origin.load()?;
    let root = origin.folder.as_ref().map(|folder| folder.root());
    // Before a long start, so that no edit during it is missed.
    let watcher = root.map(|root| FileWatcher::new(root, scene.scripts().files()));
    let world = setup.begin(&scene, &origin.path)?;
    let inspector = args.open(root.into_iter().fold(Options::new().restartable(true), Options::project), view)?;
    interrupt::catch();
    let mut live =
        LiveScene::new(CommandLine { origin: origin.clone(), setup: setup.clone() }, scene, world, inspector, watcher);
    setup.saves.write_recording(&mut live.world)?;
    let mut ran = Ok(());
    while ran.is_ok() && !interrupt::has_come() {
        ran = live.update(setup.step.dt).map(|wait| wait.into_iter().for_each(std::thread::sleep));
    }
    super::tell_unsaved(&live.inspector);
    live.inspector.stop(&mut live.world);
    setup.saves.finish(&mut live.world, origin)?;
    Ok(ran?)
}
