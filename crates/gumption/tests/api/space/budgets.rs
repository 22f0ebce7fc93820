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

fn warnings(world: &mut World) -> Vec<String> {
    world.drain_warnings().map(|warning| warning.diagnostic.to_string()).collect()
}

fn sees(world: &World, agent: Agent) -> bool {
    world.value(agent, "seen").unwrap() != Value::Nil
}

#[test]
fn looks_wait_their_turn_and_a_din_takes_only_half_of_the_budget() {
    let (mut world, watcher) = (World::new(1), watcher());
    limit(&mut world, 0, 20);
    place(&mut world, &food(), at(1, 0));
    let guards: Vec<_> = (0..100).map(|_| place(&mut world, &watcher, at(0, 0))).collect();
    let aware = |world: &World| guards.iter().filter(|guard| sees(world, **guard)).count();
    run(&mut world, 1);
    assert_eq!(aware(&world), 10);
    for tick in 1..=4 {
        (0..50).for_each(|_| world.noise(at(0, 0), 1.0, "din").unwrap());
        run(&mut world, 1);
        assert_eq!(aware(&world), 10 + 5 * tick);
        assert!(guards.iter().all(|guard| world.value(*guard, "heard").unwrap() == 1.0.into()));
    }
    run(&mut world, 7);
    assert_eq!((aware(&world), warnings(&mut world)), (100, vec![]));
}

#[test]
fn crowds_delay_only_their_own_looks_and_are_warned_of_once() {
    let (mut world, watcher, food) = (World::new(1), watcher(), food());
    limit(&mut world, 0, 20);
    for crowd in 0..20 {
        place(&mut world, &food, at(1, 32 * crowd));
        (0..50).for_each(|_| _ = place(&mut world, &watcher, at(0, 32 * crowd)));
    }
    let guard = place(&mut world, &watcher, at(500, 0));
    run(&mut world, 15);
    assert_eq!(warnings(&mut world), [""; 0]);
    run(&mut world, 15);
    let wanted = "an agent has waited a second to look; raise the limit `sense_work_per_tick`, which is 20";
    assert_eq!(warnings(&mut world), [wanted]);
    place(&mut world, &food, at(501, 0));
    run(&mut world, 4);
    assert!(sees(&world, guard));
    assert_eq!(warnings(&mut world), [""; 0]);
}

#[test]
fn a_sound_that_is_missed_is_warned_of_and_never_comes_late() {
    let mut world = world_on(Grid::from_fn(9, 1, Moves::Four, |cell| cell.x == 1).unwrap());
    limit(&mut world, 0, 20);
    let guard =
        brain("name = 'ear', memory = { heard = 0 }, body = { hearing = { certainty = 'heard', through_walls = 0 } }");
    let guard = place(&mut world, &guard, at(2, 0));
    (0..200).for_each(|_| world.noise(at(0, 0), 50.0, "din").unwrap());
    world.noise(at(8, 0), 7.0, "whisper").unwrap();
    run(&mut world, 30);
    assert_eq!(world.value(guard, "heard").unwrap(), 0.0.into());
    assert!(matches!(&warnings(&mut world)[..], [one] if one.contains("`sense_work_per_tick`")));
}

#[test]
fn paths_that_take_a_second_are_warned_of_once() {
    let (mut world, walker) = (world_on(winding()), walker());
    limit(&mut world, 50, 0);
    send_off(&mut world, &walker, at(0, 0), at(0, 20));
    run(&mut world, 40);
    assert_eq!(warnings(&mut world), [""; 0]);
    (0..10).for_each(|_| _ = send_off(&mut world, &walker, at(0, 0), at(0, 20)));
    run(&mut world, 60);
    assert!(matches!(&warnings(&mut world)[..], [one] if one.contains("`path_work_per_tick`, which is 50")));
}

#[test]
fn plans_that_take_a_second_are_warned_of_by_the_limit_that_binds() {
    let warning = |budget: u32, plan_work: u32| {
        let planner = brain(&format!(
            "name = 'miser', memory = {{ a = 0, b = 0 }}, run = ai.planner {{ budget = {budget},
               goals = {{ {{ name = 'rich', pre = 'a * b == 9973' }} }},
               tasks = {{ {{ name = 'a', post = 'a += 1' }}, {{ name = 'b', post = 'b += 1' }} }} }}"
        ));
        let (mut world, mut limits) = (World::new(1), gumption::Limits::default());
        limits.plan_work_per_tick = plan_work;
        world.set_limits(limits);
        (0..2).for_each(|_| _ = world.spawn(&planner).unwrap());
        run(&mut world, 40);
        warnings(&mut world).join("\n")
    };
    assert_eq!(
        warning(1000, 40),
        "an agent has waited a second for a plan; raise the limit `plan_work_per_tick`, which is 40"
    );
    assert_eq!(
        warning(20, 1000),
        "brain.lua:1: an agent has waited a second for a plan; raise this planner's `budget`, which is 20"
    );
}

#[test]
fn broadcasts_from_everyone_arrive_whole_where_as_many_messages_would_not_fit() {
    for call in ["broadcast('hey')", "broadcast_within(5, 'hey')"] {
        let crier = brain(&format!(
            "name = 'crier', body = {{}}, memory = {{ heard = 0 }}, on_enter = function(self) self:{call} end,
             on = {{ hey = function(self) self.heard += 1 end }}"
        ));
        let (mut world, mut limits) = (World::new(1), gumption::Limits::default());
        // As tight as the default is for 5,000 agents.
        limits.waiting_messages = 1600;
        world.set_limits(limits);
        let all: Vec<_> = (0..200).map(|_| world.spawn(&crier).unwrap()).collect();
        run(&mut world, 2);
        assert!(all.iter().all(|agent| world.value(*agent, "heard").unwrap() == 199.0.into()));
    }
}
