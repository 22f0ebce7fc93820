//! The total for each tick, and the watchdog.

use gumption::debug::{Debugger, Resume};
use gumption::{Agent, Limits, MemorySource, ReplayStep, Replayer, Scripts, Tickets, World};

/// Each agent makes `passes` passes of a loop with this body, and notes the last that it began.
fn brain(name: &str, body: &str) -> String {
    format!(
        "local a, b = ('x'):rep(4e6) .. 'a', ('x'):rep(4e6) .. 'b'
        return ai.brain {{ name = '{name}', memory = {{ passes = 0, reached = 0, done = 0 }}, on_update = function(self)
          local passes, text = self.passes, 'x'
          for i = 1, passes do {body} end
          self.done += 1
        end }}"
    )
}

const NOTED: &str = "self.reached = i";
/// One step, but a long one.
const SLOW: &str = "self.reached = if a < b then i else 0";

struct Game {
    scripts: Scripts,
    world: World,
}

impl Game {
    fn new(change: impl FnOnce(&mut Limits)) -> Self {
        let (mut world, mut limits) = (World::new(0), Limits::default());
        limits.milliseconds_per_call = 0;
        change(&mut limits);
        world.set_limits(limits);
        Self { scripts: Scripts::new(MemorySource::new()), world }
    }

    fn spawn(&mut self, name: &str, body: &str, passes: impl IntoIterator<Item = f64>) -> Vec<Agent> {
        let brain = self.scripts.brain_from_text(&format!("{name}.lua"), &brain(name, body)).unwrap();
        let spawn = |passes| self.world.spawn_with(&brain, &gumption::Table::new().with("passes", passes)).unwrap();
        passes.into_iter().map(spawn).collect()
    }

    fn read(&self, agents: &[Agent], key: &str) -> Vec<f64> {
        agents.iter().map(|agent| self.world.value(*agent, key).unwrap().as_number().unwrap()).collect()
    }

    fn tick(&mut self) -> String {
        self.world.tick(0.1).unwrap();
        errors(&mut self.world)
    }
}

fn errors(world: &mut World) -> String {
    world.drain_errors().map(|error| error.to_string() + "\n").collect()
}

#[test]
fn a_thousand_endless_loops_take_three_callbacks_worth_of_steps() {
    let mut game = Game::new(|_| ());
    let runaways = game.spawn("bad", NOTED, [f64::INFINITY; 1000].into_iter().chain([500.0]));
    let others = game.spawn("good", "", [900_000.0; 2]);
    let errors = game.tick();
    assert!(
        errors.contains("steps_per_callback") && errors.contains("1000 times") && !errors.contains("good"),
        "{errors}"
    );
    assert!(game.read(&runaways, "reached").iter().sum::<f64>() < 3e6);
    assert_eq!((game.read(&runaways[1000..], "done"), game.read(&others, "done")), (vec![1.0], vec![1.0; 2]));
}

#[test]
fn a_cut_is_explained_and_ends_with_its_tick() {
    let mut game = Game::new(|limits| limits.steps_per_callback = 10_000);
    let body = "\nif passes > 1e9 then while true do end end\n";
    let agents = game.spawn("a", body, [8000.0, f64::INFINITY, 8000.0]);
    let errors = game.tick();
    assert!(errors.contains("it got only 5000 steps, because earlier calls of this brain"), "{errors}");
    let save = game.world.save();
    game.tick();
    let hash = game.world.hash();
    assert_eq!(game.read(&agents, "done"), [2.0, 0.0, 0.0]);
    game.world.load(&save, Tickets::Keep).unwrap();
    game.tick();
    assert_eq!(game.world.hash(), hash);
}

#[test]
fn honest_crowds_are_left_alone() {
    let mut game = Game::new(|_| ());
    let agents = [game.spawn("many", "", vec![50.0; 50_000]), game.spawn("busy", "", [20_000.0; 1000])].concat();
    assert_eq!(game.tick(), "");
    assert!(game.read(&agents, "done").iter().all(|done| *done == 1.0));
}

#[test]
fn calls_that_each_stay_below_their_limit_reach_the_total() {
    let mut game = Game::new(|limits| limits.steps_per_tick = 25_000);
    let (greedy, other) = (game.spawn("greedy", "", [10_000.0; 5]), game.spawn("other", "", [10_000.0]));
    let errors = game.tick();
    assert!(errors.contains("`steps_per_tick` is 25000") && errors.contains("greedy.lua:2"), "{errors}");
    assert_eq!((game.read(&greedy, "done"), game.read(&other, "done")), (vec![1.0, 1.0, 1.0, 0.0, 0.0], vec![1.0]));
}

#[test]
fn only_four_calls_of_a_brain_run_out_of_memory_in_a_tick() {
    let mut game = Game::new(|_| ());
    let agents = game.spawn("hog", "self.reached = i text ..= text", [f64::INFINITY; 100]);
    assert!(game.tick().contains("lua_memory"));
    assert_eq!(game.read(&agents, "reached").iter().filter(|reached| **reached > 0.0).count(), 4);
}

/// The slow loops never end, and the others are too short for a look at the clock, so no machine's speed matters.
#[test]
fn the_clock_stops_slow_calls_and_a_replay_stops_them_at_the_same_step() {
    let mut game = Game::new(|limits| (limits.milliseconds_per_call, limits.steps_per_callback) = (5, 16_000_000));
    let slow = game.spawn("slow", SLOW, [3.0, f64::INFINITY, 3.0, f64::INFINITY, f64::INFINITY]);
    let other = game.spawn("other", "", [3.0]);
    game.world.start_recording();
    let said = [game.tick(), game.tick()];
    assert!(said[0].contains("slow.lua:4") && said[0].contains("`milliseconds_per_call` is 5"), "{}", said[0]);
    assert_eq!((game.read(&slow, "done"), game.read(&other, "done")), (vec![2.0, 0.0, 2.0, 0.0, 0.0], vec![2.0]));
    assert_eq!(game.read(&slow, "reached")[4], 0.0);

    let (mut replayer, mut world) = (Replayer::new(&game.world.recording().unwrap()).unwrap(), World::new(0));
    for expected in said {
        assert_eq!((replayer.step(&mut world).unwrap(), errors(&mut world)), (ReplayStep::Matched, expected));
    }
    assert_eq!(game.world.verify(|world| world.tick(0.1)).unwrap(), None);
}

#[test]
fn the_clock_stops_a_scene_too() {
    let text = "local a, b = ('x'):rep(4e6) .. 'a', ('x'):rep(4e6) .. 'b'
      return ai.scene { name = 's', memory = { n = 0 }, on_update = function(world)
        while a < b do world.memory.n += 1 end
      end }";
    let mut game = Game::new(|limits| limits.milliseconds_per_call = 5);
    let scene = Scripts::new(MemorySource::new().with("s.lua", text)).scene("s.lua").unwrap();
    scene.start(&mut game.world).unwrap();
    assert_eq!(game.world.verify(|world| scene.tick(world, 0.1)).unwrap(), None);
    assert!(errors(&mut game.world).contains("milliseconds_per_call"));
}

#[test]
fn the_clock_stops_a_load_too() {
    let mut limits = Limits::default();
    limits.milliseconds_per_call = 1;
    let text = "local a, b = ('x'):rep(4e6) .. 'a', ('x'):rep(4e6) .. 'b' while a < b do end";
    let error = Scripts::with_limits(MemorySource::new(), limits).brain_from_text("a.lua", text).unwrap_err();
    assert!(error.to_string().contains("milliseconds_per_call"), "{error}");
}

#[test]
fn the_clock_stops_nothing_under_a_debugger_or_in_a_replay() {
    let mut debugged = Game::new(|limits| limits.milliseconds_per_call = 1);
    debugged.scripts.set_debugger(&Debugger::new(|_| Resume::Continue));
    let agents = debugged.spawn("slow", SLOW, [500.0]);
    debugged.world.start_recording();
    assert_eq!((debugged.tick(), debugged.read(&agents, "done")), (String::new(), vec![1.0]));

    let mut replayer = Replayer::new(&debugged.world.recording().unwrap()).unwrap();
    assert_eq!(replayer.step(&mut World::new(0)).unwrap(), ReplayStep::Matched);
}
