//! A save or a saved agent is refused and changes nothing, or gives a world that ticks and saves again.

#![no_main]

use gumption::{MemorySource, Scene, Scripts, Tickets, World};

const SCENE: &str = include_str!("../../crates/gumption/tests/samples/scene.lua");

thread_local! {
    static LOADED: Scene = Scripts::new(MemorySource::new().with("scene.lua", SCENE)).scene("scene.lua").unwrap();
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| LOADED.with(|scene| open(scene, &gumption_fuzz::resealed(file))));

fn open(scene: &Scene, file: &[u8]) {
    let mut world = World::new(0);
    scene.prepare(&mut world).unwrap();
    let before = world.hash();
    if world.load(file, Tickets::Restart).is_err() && world.load_agent(file).is_err() {
        assert_eq!(world.hash(), before);
        return;
    }
    // A tick may be refused, since the clock can be at its end.
    (0..3).for_each(|_| drop(scene.tick(&mut world, 1.0)));
    scene.reload(&mut world).unwrap();
    world.agents().collect::<Vec<_>>().into_iter().for_each(|agent| world.remove(agent).unwrap());
    drop(scene.tick(&mut world, 1.0));
    drop(world.load(&world.save(), Tickets::Keep));
}
