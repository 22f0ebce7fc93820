//! The brains of one file without a scene: an agent of each, on open ground.

use gumption::grid::{Grid, Moves};
use gumption::{Brain, Folder, Scripts, Table, Vector, World};
use gumption_inspector::Options;
use gumption_inspector::live::{FileWatcher, RealTimeClock};

use super::{Args, EDITOR};
use crate::console::{Outcome, note};
use crate::interrupt;

const SIDE: u8 = 16;
const DT: f64 = 1.0 / 60.0;

fn world_of(brains: &[Brain]) -> gumption::Result<World> {
    let mut world = World::new(0);
    world.set_grid(Grid::new(SIDE.into(), SIDE.into(), Moves::Eight).ok());
    spawn_missing(brains, &mut world).map(|()| world)
}

fn spawn_missing(brains: &[Brain], world: &mut World) -> gumption::Result<()> {
    for (brain, column) in brains.iter().zip((0..SIDE).cycle().skip(usize::from(SIDE / 2))) {
        let position = Vector::new(column.into(), (SIDE / 2).into(), 0.0);
        match world.brain(brain.name()).ok().cloned() {
            None if brain.has_body() => drop(world.spawn_with(brain, &Table::new().with("position", position))?),
            None => drop(world.spawn(brain)?),
            // Its new `position` would otherwise be a corner.
            Some(old) if brain.has_body() && !old.has_body() => {
                world.reload(brain)?;
                Vec::from_iter(world.agents_of(brain))
                    .into_iter()
                    .try_for_each(|agent| world.set_value(agent, "position", position))?;
            }
            Some(_) => {}
        }
    }
    Ok(())
}

/// Runs until the process is stopped.
pub fn run(args: &Args, folder: &Folder, path: &str) -> Outcome {
    let scripts = Scripts::new(folder.clone());
    let mut world = world_of(&scripts.brains(path)?)?;
    let mut watcher = FileWatcher::new(folder.root(), scripts.files());
    let mut inspector = args.open(Options::new().restartable(true).project(folder.root()), EDITOR)?;
    let mut pace = RealTimeClock::default();
    interrupt::catch();
    while !interrupt::has_come() {
        let should_restart = inspector.take_restart();
        if watcher.poll() || should_restart {
            let scripts = Scripts::new(folder.clone());
            let reloaded = scripts.brains(path).and_then(|brains| {
                if should_restart {
                    world = world_of(&brains)?;
                    inspector.reset(&mut world);
                }
                spawn_missing(&brains, &mut world).and_then(|()| world.reload_all(&brains))
            });
            reloaded.iter().for_each(|changes| note(format_args!("Reloaded: {changes}")));
            inspector.show_reload(reloaded.as_ref().map(|changes| changes as _));
            watcher.also(scripts.files());
        }
        if let Some(wait) = pace.wait(inspector.update(&mut world), inspector.speed()) {
            std::thread::sleep(wait);
        } else {
            world.tick(DT)?;
            world.drain_commands().for_each(drop);
            pace.spend(DT);
        }
    }
    super::tell_unsaved(&inspector);
    Ok(())
}
