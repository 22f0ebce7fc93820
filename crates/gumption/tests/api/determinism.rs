//! Random brains go the same way through saves, snapshots, reloads and recordings.

use gumption::{Brain, Command, ReplayStep, Replayer, Tickets, World};

use crate::random_brains::{Dice, Player, brain};

const TICKS: usize = 40;

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("GUMPTION_TEST_SEEDS").map_or(30, |count| count.parse().unwrap())
}

fn peopled(seed: u64, brain: &Brain) -> (World, Player) {
    let mut world = World::new(seed);
    (0..if seed.is_multiple_of(15) { 70 } else { 6 }).for_each(|_| _ = world.spawn(brain).unwrap());
    (world, Player::new(seed))
}

/// The commands and the hash of each tick, with `before` called ahead of it.
fn history(seed: u64, mut before: impl FnMut(usize, &mut World, &mut Brain, &mut Player)) -> Vec<(Vec<Command>, u64)> {
    let mut brain = brain(seed);
    let (mut world, mut player) = peopled(seed, &brain);
    let tick = |tick| {
        before(tick, &mut world, &mut brain, &mut player);
        (player.step(&mut world, &brain), world.hash())
    };
    (0..TICKS).map(tick).collect()
}

fn assert_no_effect(mut before: impl FnMut(u64, usize, &mut World, &mut Brain, &mut Player)) {
    for seed in seeds() {
        let plain = history(seed, |_, _, _, _| ());
        let disturbed = history(seed, |tick, world, brain, player| {
            let hash = world.hash();
            before(seed, tick, world, brain, player);
            assert_eq!(world.hash(), hash, "seed {seed}, before tick {tick}");
        });
        assert_eq!(plain.iter().zip(&disturbed).position(|(a, b)| a != b), None, "seed {seed}");
    }
}

#[test]
fn a_save_at_random_ticks_goes_on_the_same_in_a_new_world_with_new_scripts() {
    let mut dice = Dice::new(1);
    assert_no_effect(|seed, _, world, current, _| {
        if dice.one_in(12) {
            let save = world.save();
            (*world, *current) = (World::new(999), brain(seed));
            world.add_brain(current).unwrap();
            assert!(world.load(&save, Tickets::Keep).unwrap().kept_everything());
            assert!(world.save() == save, "seed {seed}: saving again gives other bytes");
        }
    });
}

#[test]
fn a_rollback_leaves_no_trace_of_the_ticks_that_it_undoes() {
    assert_no_effect(|seed, tick, world, brain, player| {
        let (snapshot, mut stray) = (world.snapshot(), player.clone());
        world.spawn(brain).unwrap();
        (0..(seed as usize + tick) % 3).for_each(|_| drop(stray.step(world, brain)));
        world.restore(&snapshot, Tickets::Keep).unwrap();
    });
}

#[test]
fn reloading_unchanged_source_before_every_tick_changes_nothing() {
    let mut copies = Vec::new();
    assert_no_effect(|seed, tick, world, _, _| {
        if tick == 0 {
            copies = vec![brain(seed), brain(seed)];
        }
        assert!(world.reload(&copies[tick % 2]).unwrap().kept_everything());
    });
}

/// The player checks that each cancel is of an open ticket, and that each ticket that it holds can be finished.
#[test]
fn the_game_and_the_world_agree_on_tickets_through_loads_and_reloads_of_other_code() {
    for seed in seeds() {
        let (first, mut dice) = (brain(seed), Dice::new(seed));
        let (mut world, mut player) = peopled(seed, &first);
        let (mut snapshot, mut save, mut given) = (world.snapshot(), world.save(), Vec::new());
        for _ in 0..TICKS {
            match dice.below(16) {
                0 => (snapshot, save) = (world.snapshot(), world.save()),
                1 => drop(world.restore(&snapshot, Tickets::Restart).unwrap()),
                2 => drop(world.load(&save, Tickets::Restart).unwrap()),
                3 => drop(world.reload(&brain(seed + dice.below(4) as u64)).unwrap()),
                _ => {}
            }
            let mut commands = player.take_commands(&mut world);
            commands.extend(player.step(&mut world, &first));
            for start in commands.iter().filter(|command| command.kind == gumption::CommandKind::Start) {
                assert!(!given.contains(&start.ticket), "seed {seed}: a ticket was given twice");
                given.push(start.ticket);
            }
        }
    }
}

#[test]
fn a_recording_that_begins_on_any_tick_replays_with_loads_and_reloads() {
    for seed in seeds() {
        let (first, mut dice) = (brain(seed), Dice::new(seed));
        let (mut world, mut player) = peopled(seed, &first);
        let (begins, mut snapshot) = (dice.below(TICKS / 2), world.snapshot());
        for tick in 0..TICKS {
            if tick == begins {
                world.start_recording();
            }
            match dice.below(20) {
                0 => snapshot = world.snapshot(),
                1 => drop(world.restore(&snapshot, Tickets::Restart).unwrap()),
                2 => drop(world.reload(&brain(seed + 1)).unwrap()),
                _ => {}
            }
            player.take_commands(&mut world);
            player.step(&mut world, &first);
        }
        let (mut replayer, mut copy) = (Replayer::new(&world.recording().unwrap()).unwrap(), World::new(0));
        (begins..TICKS)
            .for_each(|tick| assert_eq!(replayer.step(&mut copy), Ok(ReplayStep::Matched), "seed {seed}, {tick}"));
        assert_eq!((replayer.step(&mut copy), copy.hash()), (Ok(ReplayStep::Ended), world.hash()));
    }
}
