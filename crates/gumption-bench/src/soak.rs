//! `soak`: an hour of `colony`, whose settlers come and go, with a reload, a save and a load every minute.

use gumption::{Tickets, World};

use crate::figures::Figures;
use crate::{ALLOCATOR, scenes, text};

const DT: f64 = 0.25;
const MINUTES_A_SAMPLE: usize = 10;

/// The memory held at each sample. Any script error or warning is a failure.
pub fn run(quick: bool) -> Result<Figures, String> {
    let (minutes, ticks_a_minute) = if quick { (1, 4) } else { (60, (60.0 / DT) as usize) };
    let (mut scene, mut world, mut figures) = (scenes::load("colony")?, World::new(1), Figures::new());
    scene.start(&mut world).map_err(text)?;
    for minute in 1..=minutes {
        (0..ticks_a_minute).try_for_each(|_| scene.tick(&mut world, DT)).map_err(text)?;
        scene = scenes::load("colony")?;
        scene.reload(&mut world).map_err(text)?;
        world.load(&world.save(), Tickets::Keep).map_err(text)?;
        let error = world.drain_errors().next();
        if let Some(problem) = error.or_else(|| world.drain_warnings().next()) {
            return Err(format!("in minute {minute}: {}", problem.render()));
        }
        if minute % MINUTES_A_SAMPLE == 0 || minute == minutes {
            let stats = ALLOCATOR.stats();
            let megabytes = (stats.bytes_allocated - stats.bytes_deallocated) as f64 / 1e6;
            figures.push((format!("soak: MB held after {minute} minutes"), megabytes));
        }
    }
    Ok(figures)
}
