//! What must hold of every brain, tried on random ones. `GUMPTION_TEST_SEEDS=N` tries more.

use std::collections::{BTreeMap, BTreeSet};

use gumption::{Agent, Command, TraceEvent, World};

use crate::random_brains::{Player, brain, source};

fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("GUMPTION_TEST_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

/// All that can be seen of one tick.
#[derive(Debug, PartialEq)]
struct Seen {
    commands: Vec<Command>,
    trace: Vec<TraceEvent>,
    errors: Vec<String>,
    hash: u64,
}

struct Game {
    world: World,
    player: Player,
    brain: gumption::Brain,
    watched: bool,
}

impl Game {
    fn new(seed: u64, agents: usize, watched: bool, configure: impl FnOnce(&mut World)) -> Self {
        let (mut world, brain) = (World::new(seed), brain(seed));
        configure(&mut world);
        (0..agents).try_for_each(|_| world.spawn(&brain).map(drop)).unwrap();
        Self { world, player: Player::new(seed), brain, watched }
    }

    fn step(&mut self) -> Seen {
        let world = &mut self.world;
        for agent in world.agents().collect::<Vec<_>>() {
            world.watch(agent, self.watched).unwrap();
        }
        let commands = self.player.step(world, &self.brain);
        let errors = world.drain_errors().map(|error| error.to_string()).collect();
        // A cause tells of the walk that led to the event, and sleep leaves some walks out.
        let without_cause = |mut event: TraceEvent| {
            (event.cause, event.place) = (String::new(), None);
            event
        };
        Seen { commands, trace: world.drain_trace().map(without_cause).collect(), errors, hash: world.hash() }
    }
}

fn assert_same(seed: u64, ticks: usize, mut games: [Game; 2]) {
    for tick in 1..=ticks {
        let [ours, theirs] = games.each_mut().map(Game::step);
        assert!(ours == theirs, "seed {seed}, tick {tick}:\n{ours:#?}\n{theirs:#?}\n{}", source(seed));
    }
}

#[test]
fn sleeping_gives_the_same_trace_as_walking_every_agent_on_every_tick() {
    for seed in seeds(240) {
        let game = |sleeping| Game::new(seed, 5, true, |world| world.set_sleeping(sleeping));
        assert_same(seed, 80, [game(true), game(false)]);
    }
}

#[test]
fn scalar_narrow_wide_and_threaded_runs_give_one_trace() {
    // These seeds give brains that keep to themselves, and there are agents enough for two jobs.
    for seed in seeds(18).step_by(3) {
        let game = |configure: fn(&mut World)| Game::new(seed, 1100, true, configure);
        assert_same(seed, 8, [game(|world| world.set_threads(3).unwrap()), game(|world| world.set_sleeping(false))]);
    }
    for seed in seeds(30) {
        let game = |wide| Game::new(seed, 70, true, |world| world.set_wide_vectors(wide));
        assert_same(seed, 15, [game(true), game(false)]);
    }
}

#[test]
fn watching_and_asking_why_change_nothing() {
    for seed in seeds(90) {
        let [mut curious, mut plain] = [true, false].map(|watched| Game::new(seed, 2, watched, |_| ()));
        let brain = curious.brain.clone();
        for tick in 1..=30 {
            let (ours, theirs) = (curious.step(), plain.step());
            assert_eq!(
                (ours.hash, ours.commands, ours.errors),
                (theirs.hash, theirs.commands, theirs.errors),
                "seed {seed}, tick {tick}"
            );
            let agent = curious.world.agents().next().unwrap();
            for behaviour in brain.behaviours().skip(tick % 5).step_by(5) {
                let why = curious.world.why(agent, behaviour.path()).unwrap();
                assert_eq!(why.running, !why.text.contains("is not running"), "seed {seed}: {why}");
            }
        }
    }
}

/// The running behaviours of each agent, rebuilt from its trace while checking the life cycle's rules.
#[derive(Default)]
struct Running(BTreeMap<Agent, BTreeSet<String>>);

impl Running {
    fn follow(&mut self, event: &TraceEvent, concurrent: &BTreeSet<String>) -> Result<(), &'static str> {
        let (running, path) = (self.0.entry(event.agent).or_default(), &*event.path);
        let parent_of =
            |path: &str| (!path.is_empty()).then(|| path.rsplit_once('/').map_or("", |split| split.0).to_owned());
        let has_child = |parent: &str| running.iter().any(|other| parent_of(other).as_deref() == Some(parent));
        match (event.exit, parent_of(path)) {
            (Some(_), _) if has_child(path) => Err("exited before its child"),
            (Some(_), _) => running.remove(path).then_some(()).ok_or("exited without having entered"),
            (None, Some(parent)) if !running.contains(&parent) => Err("entered outside its parent"),
            (None, Some(parent)) if has_child(&parent) && !concurrent.contains(&parent) => {
                Err("entered before the old one exited")
            }
            (None, _) => running.insert(path.into()).then_some(()).ok_or("entered twice"),
        }
    }
}

#[test]
fn each_entry_has_one_exit_the_old_goes_before_the_new_and_each_start_is_finished_or_cancelled() {
    let mut entries = 0;
    for seed in seeds(150) {
        let mut game = Game::new(seed, 3, true, |_| ());
        let brain = game.brain.clone();
        let concurrent = brain.behaviours().filter(|one| ["parallel", "actions"].contains(&one.kind()));
        let concurrent = concurrent.map(|one| one.path().to_string()).collect();
        let mut trace: Vec<_> = (0..60).flat_map(|_| game.step().trace).collect();

        game.world.agents().collect::<Vec<_>>().into_iter().for_each(|agent| game.world.remove(agent).unwrap());
        game.world.tick(0.1).unwrap();
        game.player.take_commands(&mut game.world);
        assert_eq!(game.player.open, [], "seed {seed}");
        trace.extend(game.world.drain_trace());

        // An agent that was spawned in a step is watched only from the next, so its trace has no beginning.
        let whole: BTreeSet<_> = trace
            .iter()
            .filter(|event| event.tick == 1)
            .map(|event| event.agent)
            .filter(|agent| agent.to_bits() <= 3)
            .collect();
        let mut running = Running::default();
        for event in trace.iter().filter(|event| whole.contains(&event.agent)) {
            running
                .follow(event, &concurrent)
                .unwrap_or_else(|fault| panic!("seed {seed}: {event:?} {fault}\n{}", source(seed)));
            entries += usize::from(event.exit.is_none());
        }
        assert!(running.0.values().all(BTreeSet::is_empty), "seed {seed}: {:?} never exited", running.0);
    }
    assert!(entries > 10_000, "the random brains hardly ran: {entries} entries");
}
