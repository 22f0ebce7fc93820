//! Under any budget, everyone is served.

use super::*;

/// One long corridor that winds to and fro, with a free column at the right for walls that matter to nobody.
fn winding() -> Grid {
    let is_wall = |cell: Cell| cell.x == 30 || (cell.y % 2 == 1 && cell.x != if cell.y % 4 == 1 { 29 } else { 0 });
    Grid::from_fn(32, 21, Moves::Four, is_wall).unwrap()
}

fn limit(world: &mut World, path_work: u32, sense_work: u32) {
    let mut limits = world.limits().clone();
    (limits.path_work_per_tick, limits.sense_work_per_tick) = (path_work, sense_work);
    world.set_limits(limits);
}

#[test]
fn a_long_search_is_spread_over_ticks() {
    let mut world = world_on(winding());
    limit(&mut world, 50, 0);
    let agent = send_off(&mut world, &walker(), at(0, 0), at(0, 20));
    run(&mut world, 6);
    assert_eq!(world.path(agent), []);
    run(&mut world, 2);
    assert_eq!(world.path(agent).last(), Some(&Cell::new(0, 20)));
}

#[test]
fn nobody_starves_while_walls_change_on_every_tick() {
    let mut world = world_on(winding());
    limit(&mut world, 40, 0);
    place(&mut world, &food(), at(0, 20));
    let brains = [walker(), seeker()];
    let mut agents: Vec<_> = (0..10).map(|x| send_off(&mut world, &brains[0], at(x, 0), at(0, 20))).collect();
    agents.extend((0..10).map(|x| place(&mut world, &brains[1], at(x, 0))));
    // The walk alone takes 1,240 ticks, and the first searches 170.
    for tick in 0..1500 {
        world.set_wall(Cell::new(31, 10), tick % 2 == 0).unwrap();
        run(&mut world, 1);
    }
    assert!(agents.iter().all(|agent| position(&world, *agent) == at(0, 20)));
}

#[test]
fn looks_and_sounds_wait_their_turn() {
    let (mut world, watcher) = (World::new(1), watcher());
    limit(&mut world, 0, 30);
    place(&mut world, &food(), at(1, 0));
    let guards: Vec<_> = (0..100).map(|_| place(&mut world, &watcher, at(0, 0))).collect();
    let aware =
        |world: &World| guards.iter().filter(|guard| world.value(**guard, "seen").unwrap() != Value::Nil).count();
    run(&mut world, 1);
    assert_eq!(aware(&world), 10);
    // A din takes half of the budget and no more.
    for _ in 0..18 {
        (0..50).for_each(|_| world.noise(at(900, 0), 1.0, "din").unwrap());
        run(&mut world, 1);
    }
    assert_eq!(aware(&world), 100);
    world.noise(at(0, 0), 1.0, "call").unwrap();
    run(&mut world, 1);
    assert_eq!(world.value(guards[0], "heard").unwrap(), 0.0.into());
    run(&mut world, 45);
    assert!(world.value(guards[0], "heard").unwrap().as_number() > Some(0.0));
}
