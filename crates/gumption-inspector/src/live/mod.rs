//! A world in real time, as the `gumption` command and the playground run it.

mod advice;
mod clock;
mod project;
mod scene;
mod watch;

use gumption::{Scene, Scripts, World};

pub use self::clock::RealTimeClock;
pub use self::project::{is_skipped, project_scripts};
pub use self::scene::{LiveScene, SceneSetup};
pub use self::watch::FileWatcher;

/// What scripts have printed and logged since the last call.
pub fn logged(scene: &Scene, world: &mut World) -> Vec<String> {
    let mut lines = scene.scripts().drain_printed();
    lines.extend(world.drain_logs().map(|line| {
        let who = line.agent.map_or(String::new(), |agent| format!(" {agent}"));
        format!("[{:.2} s{who}] {}", line.time, line.text)
    }));
    lines
}

/// The names of the brains that have agents.
pub fn brains_in_use(world: &World) -> Vec<String> {
    world.brains().filter(|brain| world.agents_of(brain).next().is_some()).map(|brain| brain.name().into()).collect()
}

/// Names those of these brains that the file at `path` does not define.
pub fn missing_brains(scripts: &Scripts, path: &str, in_use: &[String]) -> Option<String> {
    let defined = scripts.load_all(path).ok()?;
    let missing = in_use.iter().filter(|name| defined.iter().all(|brain| brain.name() != *name));
    missing.map(|name| format!("`{name}`")).reduce(|names, name| format!("{names} or {name}"))
}
