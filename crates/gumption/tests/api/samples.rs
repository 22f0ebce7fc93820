//! The committed sample of each format.

use std::path::Path;

use gumption::grid::{Cell, Grid, Moves};
use gumption::{ReplayStep, Replayer, Scene, Scripts, Tickets, Vector, World};

use crate::saves::reseal;

fn sample_folder() -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples")
}

pub fn sample_world() -> (Scene, World) {
    let (scene, mut world) =
        (Scripts::new(gumption::Folder::new(sample_folder())).scene("scene.lua").unwrap(), World::new(5));
    scene.prepare(&mut world).unwrap();
    world.register("roll", |_| Ok(4.into()));
    world.set_line_of_sight(|line| line.to.x < 5.0);
    (scene, world)
}

const TICKS: u32 = 12;

/// Makes every kind of call that a recording holds, and ends with as much as possible under way.
fn play(scene: &Scene, world: &mut World) -> gumption::Result<()> {
    let (porter, warden, at) = (world.brain("porter")?.clone(), world.brain("warden")?.clone(), Vector::new);
    let [guard, recruit] = [world.spawn(&warden)?, world.spawn(&porter)?];
    for tick in 0..TICKS {
        match tick {
            0 => {
                world.set_grid(Grid::new(8, 4, Moves::Eight).unwrap());
                world.set_game_movement(false);
                world.add_brain(&warden)?;
                world.set_wall(Cell::new(5, 2), true).and_then(|()| world.set_cost(Cell::new(3, 3), 4))?;
            }
            1 => {
                let luck = world.random();
                world.write_column(&warden, &warden.key("luck")?, &[luck])?;
                world.set_value(recruit, "title", "recruit").and_then(|()| world.set_shared("delivered", 1))?;
                world.set_config(&porter, "patience", 3).and_then(|()| world.set_every(recruit, 0.5))?;
            }
            2 => {
                world
                    .broadcast("roll", ())
                    .and_then(|()| world.broadcast_within(at(0.0, 0.0, 0.0), 9.0, "roll", ()))?;
                world.ask(guard, "roll", ()).and_then(|_| world.send_after(guard, "dismiss", (), 9.0))?;
            }
            3 => {
                scene.use_tool(world, "drop", 1, 3).and_then(|()| scene.reload(world))?;
                world.reload(&warden).and_then(|_| world.restore(&world.snapshot(), Tickets::Keep))?;
                scene.report(world);
            }
            4 => {
                let twin = world.load_agent(&world.save_agent(guard)?)?;
                world.noise(at(1.0, 1.0, 0.0), 9.0, "knock").and_then(|()| world.remove(twin))?;
            }
            10 => {
                let mut limits = world.limits().clone();
                (limits.path_work_per_tick, limits.plan_work_per_tick) = (1, 1);
                world.set_limits(limits);
                world.set_wall(Cell::new(6, 3), true)?;
            }
            _ => {}
        }
        scene.tick(world, 0.25)?;
        let tickets: Vec<_> = world.drain_commands().filter_map(|command| command.ticket).collect();
        tickets.into_iter().skip(1).for_each(|ticket| _ = world.finish(ticket, true));
    }
    world.noise(at(2.0, 2.0, 0.0), 3.0, "bell").and_then(|()| world.set_brain(recruit, &warden))?;
    world.spawn(&porter).and_then(|last| world.remove(last))
}

/// A save, a saved agent and a recording of the sample scene, as this release writes them.
pub fn fresh_samples() -> [Vec<u8>; 3] {
    let (scene, mut world) = sample_world();
    world.start_recording();
    scene.start(&mut world).unwrap();
    play(&scene, &mut world).unwrap();
    let porter = world.agents_of(world.brain("porter").unwrap()).next().unwrap();
    assert_eq!(world.drain_errors().next(), None);
    [world.save(), world.save_agent(porter).unwrap(), world.recording().unwrap()]
}

/// The saves must open in every later release, so a new format gets new files beside them. The recording holds hashes,
/// which makes this the check that platforms agree. `GUMPTION_WRITE_SAMPLES=1` writes those that are missing.
#[test]
fn the_samples_of_format_1_open_and_go_on() {
    let paths = ["world-1.sav", "agent-1.sav", "run-1.rec"].map(|name| sample_folder().join(name));
    if std::env::var_os("GUMPTION_WRITE_SAMPLES").is_some() {
        let missing = paths.iter().zip(fresh_samples()).filter(|(path, _)| !path.exists());
        missing.for_each(|(path, bytes)| std::fs::write(path, bytes).unwrap());
    }
    let [save, agent, recording] = paths.map(|path| std::fs::read(path).unwrap());
    let ((scene, mut loaded), mut replayed) = (sample_world(), World::new(0));
    assert!(loaded.load(&save, Tickets::Keep).unwrap().kept_everything());
    let mut replayer = Replayer::new(&recording).unwrap();
    (0..TICKS).for_each(|_| assert_eq!(replayer.step(&mut replayed), Ok(ReplayStep::Matched)));
    assert_eq!(replayer.step(&mut replayed), Ok(ReplayStep::Ended));
    assert_eq!(loaded.difference(&replayed.snapshot()), None);

    let delivered = |world: &World| world.shared("delivered").unwrap().as_number().unwrap();
    let (before, porter) = (delivered(&loaded), loaded.load_agent(&agent).unwrap());
    (0..80).for_each(|_| scene.tick(&mut loaded, 0.25).unwrap());
    assert!(delivered(&loaded) > before && loaded.contains(porter));
    assert_eq!(loaded.drain_errors().next(), None);
}

#[test]
fn nonsense_with_a_right_checksum_is_refused_or_runs() {
    let ([save, agent, _], (scene, mut world)) = (fresh_samples(), sample_world());
    let (mut dice, mut outcomes) = (crate::random_brains::Dice::new(5), [0, 0]);
    for round in 0..1500 {
        let mut bytes = if round % 4 == 0 { agent.clone() } else { save.clone() };
        for _ in 0..=dice.below(2) {
            let at = 24 + dice.below(bytes.len() - 32);
            bytes[at] = dice.pick(&[0, 1, 2, 0x7F, 0xFF, bytes[at] ^ 1, bytes[at].wrapping_add(1)]);
        }
        reseal(&mut bytes);
        let before = world.hash();
        let opened = if round % 4 == 0 {
            world.load_agent(&bytes).is_ok()
        } else {
            world.load(&bytes, Tickets::Restart).is_ok()
        };
        outcomes[usize::from(opened)] += 1;
        assert!(opened || world.hash() == before);
        (0..2 * u32::from(opened)).for_each(|_| drop(scene.tick(&mut world, 0.5)));
    }
    assert!(outcomes.iter().all(|count| *count > 100), "{outcomes:?}");
}
