//! `scenes`: what a whole tick of each built-in scene takes, with its own functions, bodies and senses.

use std::time::Instant;

use gumption::{Folder, Scene, Scripts, World};

use crate::figures::Figures;
use crate::race::DT;
use crate::text;

const SCENES: [&str; 8] = ["household", "patrol", "siege", "library", "arena", "colony", "station", "squad"];
/// Two minutes of game time.
const TICKS: usize = 7_200;

pub fn load(name: &str) -> Result<Scene, String> {
    let scripts = Scripts::new(Folder::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../scenes")));
    scripts.scene(&format!("{name}/scene.lua")).map_err(text)
}

pub fn measure(quick: bool) -> Result<Figures, String> {
    let mut figures = Figures::new();
    for name in SCENES {
        let (scene, mut world, mut agents) = (load(name)?, World::new(1), 0);
        scene.start(&mut world).map_err(text)?;
        let mut ticks = Vec::new();
        for _ in 0..if quick { 5 } else { TICKS } {
            let began = Instant::now();
            scene.tick(&mut world, DT).map_err(text)?;
            ticks.push(began.elapsed().as_secs_f64() * 1e6);
            agents += world.agent_count();
        }
        if let Some(error) = world.drain_errors().next() {
            return Err(error.render());
        }
        ticks.sort_by(f64::total_cmp);
        figures.extend([
            (format!("{name}: agents, on average"), agents as f64 / ticks.len() as f64),
            (format!("{name}: µs in the mean tick"), ticks.iter().sum::<f64>() / ticks.len() as f64),
            (format!("{name}: µs in the median tick"), ticks[ticks.len() / 2]),
            (format!("{name}: µs at the 99th percentile"), ticks[ticks.len() * 99 / 100]),
        ]);
    }
    Ok(figures)
}
