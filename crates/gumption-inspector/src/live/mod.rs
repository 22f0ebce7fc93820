//! A world in real time, as the `gumption` command and the playground run it.

mod clock;
mod scene;
mod watch;

use gumption::{Scene, Scripts, World};

pub use self::clock::RealTimeClock;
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

/// Names the brains that have agents, but that the file at `path` does not define.
pub fn missing_brains(scripts: &Scripts, path: &str, world: &World) -> Option<String> {
    let defined = scripts.load_all(path).ok()?;
    let in_use = world.brains().filter(|brain| world.agents_of(brain).next().is_some());
    let missing = in_use.filter(|brain| defined.iter().all(|other| other.name() != brain.name()));
    missing.map(|brain| format!("`{}`", brain.name())).reduce(|names, name| format!("{names} or {name}"))
}
