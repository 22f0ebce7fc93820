//! A recording is refused, or replays to its end or to an error.

#![no_main]

use gumption::grid::{Cell, Grid, Moves};
use gumption::{MemorySource, ReplayStep, Replayer, Result, Scripts, Table, Tickets, Vector, World};
use gumption_fuzz::{DT, resealed, slow_world, sow, unsealed};

/// Short, so that most damage lands on the calls and not on the script.
const BRAIN: &str = "return ai.brain { name = 'b', body = {}, config = { k = 1 }, world = { w = 0 },
  memory = { n = 0, t = {} }, on = { m = function(self, t) self.t = t return host.f() end }, run = ai.act('a') }";

const SAMPLE: &[u8] = include_bytes!("../../crates/gumption/tests/samples/run-2.rec");
const VERSION_1: &[u8] = include_bytes!("../../crates/gumption/tests/samples/counter-1.rec");

libfuzzer_sys::fuzz_target!(init: sow("recording", seeds()), |file: &[u8]| {
    replays(file);
});

fn seeds() -> [Vec<u8>; 4] {
    let seeds = [of_every_call(), of_the_scene(), Ok(SAMPLE.to_vec()), Ok(VERSION_1.to_vec())];
    let seeds = seeds.map(|recording| unsealed(recording.unwrap()));
    assert!(seeds.iter().all(|seed| replays(seed)));
    seeds
}

fn of_every_call() -> Result<Vec<u8>> {
    let scripts = Scripts::new(MemorySource::new().with("b.lua", BRAIN));
    let (mut world, brain, data) = (World::new(1), scripts.brain("b.lua")?, Table::new().with("x", 1));
    world.register("f", |_| Ok(7.into()));
    world.start_recording();
    let (first, second) = (world.spawn(&brain)?, world.spawn_with(&brain, &Table::new().with("n", 2))?);
    world.set_limits(slow_world().limits().clone());
    world.set_grid(Grid::new(3, 2, Moves::Four).ok());
    world.set_wall(Cell::new(1, 0), true)?;
    world.set_cost(Cell::new(1, 1), 3)?;
    world.tick(DT)?;
    let tickets: Vec<_> = world.drain_commands().filter_map(|command| command.ticket).collect();
    world.finish(tickets[0], true);
    world.write_column(&brain, &brain.key("n")?, &[1.0, 2.5])?;
    world.set_value(first, "position", Vector::new(2.0, 1.0, 0.0))?;
    world.set_shared("w", 4)?;
    world.set_config(&brain, "k", 5)?;
    world.set_every(second, 0.5)?;
    world.send_after(first, "m", data.clone(), DT)?;
    world.broadcast_within(Vector::default(), 2.0, "m", data.clone())?;
    world.noise(Vector::default(), 3.0, "n")?;
    world.ask(second, "m", data)?;
    world.tick(DT)?;
    world.load(&world.save(), Tickets::Restart)?;
    world.load_agent(&world.save_agent(first)?)?;
    world.reload(&brain)?;
    world.set_brain(first, &brain)?;
    world.remove(second)?;
    world.tick(DT)?;
    world.recording()
}

/// It begins in the middle of a run.
fn of_the_scene() -> Result<Vec<u8>> {
    let (mut world, scene) = (slow_world(), gumption_fuzz::scene());
    scene.start(&mut world)?;
    (0..12).try_for_each(|_| scene.tick(&mut world, DT))?;
    world.start_recording();
    scene.use_tool(&mut world, "wall", 4, 3)?;
    (0..4).try_for_each(|_| scene.tick(&mut world, DT))?;
    world.recording()
}

/// Whether it came to its end with every tick matched.
fn replays(file: &[u8]) -> bool {
    let Ok(mut replayer) = Replayer::new(&resealed(file)) else { return false };
    let (mut world, mut is_alike) = (World::new(0), true);
    loop {
        match replayer.step(&mut world) {
            Ok(ReplayStep::Matched) => {}
            Ok(ReplayStep::Differs(difference)) => {
                assert!(!difference.to_string().is_empty());
                is_alike = false;
            }
            Ok(_) => return is_alike,
            Err(_) => return false,
        }
    }
}
