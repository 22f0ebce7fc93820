//! A save or a saved agent is refused and changes nothing, or gives a world that ticks and saves again.

#![no_main]

use gumption::{Agent, Scene, Tickets, World};
use gumption_fuzz::{DT, resealed, slow_world, sow, unsealed};

/// They are of another scene, but are refused only after the reader of their version has been through them.
const VERSION_1: [&[u8]; 2] = [
    include_bytes!("../../crates/gumption/tests/samples/world-1.sav"),
    include_bytes!("../../crates/gumption/tests/samples/agent-1.sav"),
];

thread_local! {
    static SCENE: Scene = gumption_fuzz::scene();
}

libfuzzer_sys::fuzz_target!(init: sow("save", SCENE.with(seeds)), |file: &[u8]| {
    SCENE.with(|scene| opens(scene, file));
});

/// The world and each agent that does something, at many moments of one run.
fn seeds(scene: &Scene) -> Vec<Vec<u8>> {
    let (mut world, mut saves) = (slow_world(), Vec::new());
    scene.start(&mut world).unwrap();
    let (mut planned, mut walked, mut saw, mut heard) = (false, false, false, false);
    for _ in 0..48 {
        saves.push(world.save());
        for agent in agents(&world) {
            let is_sure = |key| world.value(agent, key).is_ok_and(|value| value.as_number() > Some(0.0));
            (saw, heard) = (saw || is_sure("certainty"), heard || is_sure("noise"));
            walked |= !world.path(agent).is_empty();
            planned |= !world.plan(agent).unwrap().is_empty();
            if world.ticks() % 4 == 0 && !world.active(agent).unwrap().is_empty() {
                saves.push(world.save_agent(agent).unwrap());
            }
        }
        scene.tick(&mut world, DT).unwrap();
    }
    assert_eq!([planned, walked, saw, heard], [true; 4]);
    assert_eq!(world.drain_errors().next(), None);
    let mut seeds: Vec<_> = saves.into_iter().map(unsealed).collect();
    assert!(seeds.iter().all(|seed| opens(scene, seed)));
    seeds.extend(VERSION_1.map(<[u8]>::to_vec));
    seeds
}

fn agents(world: &World) -> Vec<Agent> {
    world.agents().collect()
}

fn opens(scene: &Scene, file: &[u8]) -> bool {
    let (mut world, file) = (slow_world(), resealed(file));
    scene.prepare(&mut world).unwrap();
    let before = world.hash();
    let tickets = if file.len() % 2 == 0 { Tickets::Keep } else { Tickets::Restart };
    if world.load(&file, tickets).is_err() && world.load_agent(&file).is_err() {
        assert_eq!(world.hash(), before);
        return false;
    }
    // A tick may be refused, since the clock can be at its end.
    (0..4).for_each(|_| drop(scene.tick(&mut world, DT)));
    for agent in agents(&world) {
        _ = (world.plan(agent), world.why(agent, "deliver"), world.why(agent, "tail"));
    }
    _ = world.load(&world.save(), Tickets::Keep);
    scene.reload(&mut world).unwrap();
    agents(&world).into_iter().for_each(|agent| world.remove(agent).unwrap());
    _ = scene.tick(&mut world, DT);
    true
}
