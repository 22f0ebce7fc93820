//! The committed sample of each format.

use std::fs;
use std::path::Path;
use std::sync::Once;

use gumption::grid::{Cell, Grid, Moves};
use gumption::{ReplayStep, Replayer, Scene, Scripts, Tickets, Vector, World};
use gumption_core::format::{Format, Record, SavedAgent, SavedWorld};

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

/// `GUMPTION_WRITE_SAMPLES=1` writes the samples that are missing. One that exists stands for what users have stored.
fn may_write(path: &std::path::Path) -> bool {
    std::env::var_os("GUMPTION_WRITE_SAMPLES").is_some() && !path.exists()
}

/// The save, the saved agent and the recording of a format.
fn samples(format: u32) -> [Vec<u8>; 3] {
    static WRITE: Once = Once::new();
    let paths = |format| {
        [("world", "sav"), ("agent", "sav"), ("run", "rec")]
            .map(|(name, ending)| sample_folder().join(format!("{name}-{format}.{ending}")))
    };
    if may_write(&paths(2)[0]) {
        WRITE.call_once(|| paths(2).iter().zip(fresh_samples()).for_each(|(to, bytes)| fs::write(to, bytes).unwrap()));
    }
    paths(format).map(|path| fs::read(path).unwrap())
}

#[test]
fn the_saves_of_every_format_open_and_go_on() {
    for [save, agent, _] in [1, 2].map(samples) {
        let (scene, mut loaded) = sample_world();
        assert!(loaded.load(&save, Tickets::Keep).unwrap().kept_everything());
        assert_eq!((loaded.ticks(), loaded.agents().count()), (u64::from(TICKS), 10));
        // The grid is still known as the scene's, so a reload keeps the walls that were built on it.
        assert!(scene.reload(&mut loaded).unwrap().kept_everything());
        assert!(loaded.grid().unwrap().is_wall(Cell::new(5, 2)));

        let delivered = |world: &World| world.shared("delivered").unwrap().as_number().unwrap();
        let (before, porter) = (delivered(&loaded), loaded.load_agent(&agent).unwrap());
        (0..80).for_each(|_| scene.tick(&mut loaded, 0.25).unwrap());
        assert!(delivered(&loaded) > before && loaded.contains(porter));
        assert_eq!(loaded.drain_errors().next(), None);
    }
}

#[test]
fn the_save_of_a_waiting_script_goes_on() {
    let brain = Scripts::new(gumption::Folder::new(sample_folder())).brain("script.lua").unwrap();
    let (path, mut world) = (sample_folder().join("script-2.sav"), World::new(0));
    world.spawn(&brain).unwrap();
    if may_write(&path) {
        (0..3).for_each(|_| world.tick(1.0).unwrap());
        world.drain_logs().for_each(drop);
        fs::write(&path, world.save()).unwrap();
    }
    assert!(world.load(&fs::read(path).unwrap(), Tickets::Keep).unwrap().kept_everything());
    (0..2).for_each(|_| world.tick(1.0).unwrap());
    assert_eq!(world.drain_logs().map(|line| line.text.to_string()).collect::<Vec<_>>(), ["steady 2 1", "5 7"]);
}

#[test]
fn the_save_of_a_moving_crowd_goes_on() {
    let brains = Scripts::new(gumption::Folder::new(sample_folder())).brains("crowd.lua").unwrap();
    let (path, mut world) = (sample_folder().join("crowd-2.sav"), World::new(0));
    world.set_grid(gumption::grid::Grid::new(20, 20, gumption::grid::Moves::Eight).unwrap());
    let agents: Vec<_> = brains.iter().map(|brain| world.spawn(brain).unwrap()).collect();
    (0..20).for_each(|_| world.tick(0.1).unwrap());
    if may_write(&path) {
        fs::write(&path, world.save()).unwrap();
    }
    assert!(world.load(&fs::read(path).unwrap(), Tickets::Keep).unwrap().kept_everything());
    (0..150).for_each(|_| world.tick(0.1).unwrap());
    let [walker, follower, hare, _] =
        [0, 1, 2, 3].map(|one| world.value(agents[one], "position").unwrap().as_vector().unwrap());
    assert_eq!([walker, follower].map(|at| [at.x.round(), at.y.round()]), [[19.0, 9.0], [16.0, 16.0]]);
    assert!(hare.x.hypot(hare.y) >= 12.0);
}

#[test]
fn the_save_of_picks_slots_and_orders_goes_on() {
    let brains = Scripts::new(gumption::Folder::new(sample_folder())).brains("tactics.lua").unwrap();
    let (path, mut world) = (sample_folder().join("tactics-2.sav"), World::new(0));
    world.set_grid(Grid::new(24, 24, Moves::Eight).unwrap());
    let [post, _, holder, waiter, _, unit] = [0, 1, 2, 2, 3, 4].map(|at| world.spawn(&brains[at]).unwrap());
    world.set_value(post, "position", Vector::new(5.0, 5.0, 0.0)).unwrap();
    (0..4).for_each(|_| world.tick(0.1).unwrap());
    if may_write(&path) {
        fs::write(&path, world.save()).unwrap();
    }
    assert!(world.load(&fs::read(path).unwrap(), Tickets::Keep).unwrap().kept_everything());
    assert!(world.slot_holders(post, "token").unwrap().eq([holder]));
    assert_eq!(&*world.active(unit).unwrap()[0], "move");
    (0..7).for_each(|_| world.tick(0.1).unwrap());
    assert!(world.slot_holders(post, "token").unwrap().eq([waiter]));
}

#[test]
fn the_save_of_bodies_on_a_mesh_goes_on() {
    let scene = Scripts::new(gumption::Folder::new(sample_folder())).scene("mesh.lua").unwrap();
    let (path, mut world) = (sample_folder().join("mesh-2.sav"), World::new(0));
    scene.start(&mut world).unwrap();
    (0..10).for_each(|_| world.tick(0.1).unwrap());
    if may_write(&path) {
        fs::write(&path, world.save()).unwrap();
    }
    world.set_grid(None);
    assert!(world.load(&fs::read(path).unwrap(), Tickets::Keep).unwrap().kept_everything());
    (0..150).for_each(|_| world.tick(0.1).unwrap());
    let place = |agent, key| world.value(agent, key).unwrap().as_vector().unwrap();
    let is_there = |agent| place(agent, "position").distance(place(agent, "goal")) < 0.01;
    assert_eq!(Vec::from_iter(world.agents_of(&scene.brains()[0]).map(is_there)), [true; 2]);
}

/// The recording holds hashes, which makes this the check that platforms agree.
#[test]
fn the_recording_of_the_present_format_leads_to_its_save() {
    let ([save, _, recording], (_, mut loaded), mut replayed) = (samples(2), sample_world(), World::new(0));
    let mut replayer = Replayer::new(&recording).unwrap();
    (0..TICKS).for_each(|_| assert_eq!(replayer.step(&mut replayed), Ok(ReplayStep::Matched)));
    assert_eq!(replayer.step(&mut replayed), Ok(ReplayStep::Ended));
    loaded.load(&save, Tickets::Keep).unwrap();
    assert_eq!(loaded.difference(&replayed.snapshot()), None);
}

/// A release that decides otherwise may differ from it, but must still make every call.
#[test]
fn the_recording_of_format_1_plays_to_its_end() {
    let (mut replayer, mut world) = (Replayer::new(&samples(1)[2]).unwrap(), World::new(0));
    assert_eq!((replayer.release(), replayer.ticks()), ("0.1.0", u64::from(TICKS)));
    (0..TICKS).for_each(|_| assert_ne!(replayer.step(&mut world).unwrap(), ReplayStep::Ended));
    assert_eq!(replayer.step(&mut world), Ok(ReplayStep::Ended));
    assert_eq!((world.ticks(), world.agents().count()), (u64::from(TICKS), 10));
    assert_eq!(world.drain_errors().next(), None);
    let values = |key| world.agents().filter_map(|agent| world.value(agent, key).ok()).collect::<Vec<_>>();
    assert!(values("title").contains(&"recruit".into()) && values("luck")[0].as_number() > Some(8.0));
    assert_eq!(world.config(world.brain("porter").unwrap(), "patience"), Ok(3.into()));
    assert_eq!((world.grid().unwrap().cost(Cell::new(3, 3)), world.limits().path_work_per_tick), (4, 1));
}

/// Its brain only counts, which no release does otherwise.
#[test]
fn a_recording_of_format_1_is_still_checked() {
    let recording = Replayer::new(&fs::read(sample_folder().join("counter-1.rec")).unwrap()).unwrap();
    let steps = |mut replayer: Replayer| {
        let mut world = World::new(0);
        [(); 4].map(|()| replayer.step(&mut world).unwrap())
    };
    let [first, second, third, end] = steps(recording.clone());
    assert_eq!(([first, second, third], end), ([(); 3].map(|()| ReplayStep::Matched), ReplayStep::Ended));
    let edited =
        "local counter = ai.brain { name = 'counter', memory = { n = 0 }, run = function(self) self.n = 1 end }
        return ai.scene { name = 'count', grid = ai.grid { width = 3, height = 2 },
          on_start = function(world) world:spawn(counter) end }";
    let [_, second, ..] = steps(recording.with_source(gumption::MemorySource::new().with("scene.lua", edited)));
    assert!(matches!(second, ReplayStep::Differs(found) if found.what == "key `n`" && found.is_first));
}

/// A field that was renamed or dropped would be passed over in silence.
#[test]
fn every_field_of_every_sample_is_read() {
    fn read_whole<T: serde::de::DeserializeOwned>(format: Format, file: &[u8]) {
        let contents = format.open_all(file).unwrap().0;
        let mut rest = &contents[..];
        while !rest.is_empty() {
            let reader = &mut rmp_serde::Deserializer::new(&mut rest);
            let _: T = serde_ignored::deserialize(reader, |path| panic!("`{path}` is not read")).unwrap();
        }
    }
    for [save, agent, recording] in [1, 2].map(samples) {
        read_whole::<SavedWorld>(Format::WORLD, &save);
        read_whole::<SavedAgent>(Format::AGENT, &agent);
        read_whole::<Record>(Format::RECORDING, &recording);
    }
}

#[test]
fn a_field_that_a_file_lacks_has_its_default() {
    let early = serde_json::json!({ "time": 2.5, "seed": 7, "space": { "game_moves": true } });
    let (mut loaded, mut expected) = (World::new(0), World::new(7));
    loaded.load(&Format::WORLD.write(&early), Tickets::Keep).unwrap();
    assert_eq!((loaded.time(), loaded.ticks(), loaded.agents().count()), (2.5, 0, 0));
    assert_eq!(loaded.random(), expected.random());
}

#[test]
fn nonsense_with_a_right_checksum_is_refused_or_runs() {
    let (files, (scene, mut world)) = ([samples(1), fresh_samples()], sample_world());
    let (mut dice, mut outcomes) = (crate::random_brains::Dice::new(5), [0, 0]);
    for round in 0..3000 {
        let [save, agent, _] = &files[round / 4 % 2];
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
