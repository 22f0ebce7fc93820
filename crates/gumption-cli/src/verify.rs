//! `gumption run --verify`: every tick twice, to prove that a snapshot holds all its state.

use gumption::{Scene, World};

use crate::console::{Failure, Outcome};

const ADVICE: &str = "A save, a rollback or a replay would go differently. docs/saves.md lists the known causes.";

/// Ticks the scene, and fails if the same tick from the same state ends differently. Gives what was printed.
pub fn tick(scene: &Scene, world: &mut World, dt: f64) -> Outcome<Vec<String>> {
    let mut printed = Vec::new();
    let difference = world.verify(|world| {
        scene.tick(world, dt)?;
        printed = scene.scripts().drain_printed();
        Ok(())
    })?;
    scene.scripts().drain_printed();
    difference.map_or(Ok(printed), |found| Err(Failure::Files(format!("a repeated tick differs at {found}\n{ADVICE}"))))
}
