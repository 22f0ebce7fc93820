//! The figures that have no peer.

use std::time::Instant;

use gumption::{MemorySource, Scripts, Table, Vector, World};
use gumption_grid::{Grid, Moves};

use crate::game::{self, Game};
use crate::paths::Dice;
use crate::race::{self, Contender, DT, Runner, median};
use crate::waves::Waves;
use crate::{ALLOCATOR, text, tree, utility};

pub type Figures = Vec<(String, f64)>;

/// Long enough for every agent to have changed its mind and for every buffer to have grown.
const WARM_UP: usize = 300;

pub fn measure(quick: bool) -> Result<Figures, String> {
    let parts = [memory, waiting, scale, threads, snapshots, large_grid];
    Ok(parts.iter().map(|part| part(quick)).collect::<Result<Vec<_>, _>>()?.concat())
}

fn warm(mut game: Game, period: u32, ticks: usize) -> (Game, Waves) {
    let mut waves = Waves::new(game.world.agent_count(), period);
    game.stop_proving();
    (0..ticks).for_each(|_| play(&mut game, &mut waves));
    (game, waves)
}

fn play(game: &mut Game, waves: &mut Waves) {
    waves.advance();
    game.write(waves);
    game.tick(waves);
}

fn runner(name: &str, period: u32, agents: usize, threads: usize) -> Result<Runner, String> {
    let (mut game, waves) = warm(Game::new(game::load(name)?, agents)?, period, WARM_UP / 2);
    game.world.set_threads(threads).map_err(text)?;
    Ok(Runner { contender: Box::new(game), waves })
}

/// Each runner's median cost an agent-tick, measured in turn.
fn in_turn<const N: usize>(mut runners: [Runner; N]) -> [f64; N] {
    let rounds: Vec<_> = (0..9).map(|_| runners.each_mut().map(|runner| runner.time(20).0)).collect();
    std::array::from_fn(|index| median(rounds.iter().map(|round| round[index]).collect()))
}

fn seconds(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64()
}

/// By the whole process.
pub fn bytes_held() -> f64 {
    let stats = ALLOCATOR.stats();
    stats.bytes_allocated as f64 - stats.bytes_deallocated as f64
}

fn memory(quick: bool) -> Result<Figures, String> {
    let (agents, brain) = (race::agents(quick), game::load("tree")?);
    let (mut game, mut waves) = warm(Game::new(brain.clone(), agents)?, tree::PERIOD, WARM_UP);
    // The game's own lists of tickets may still grow, so only the world's tick is counted.
    let mut allocations = 0;
    for _ in 0..WARM_UP {
        play(&mut game, &mut waves);
        waves.advance();
        game.write(&waves);
        let before = ALLOCATOR.stats();
        game.world.tick(DT).map_err(text)?;
        let during = ALLOCATOR.stats() - before;
        allocations += during.allocations + during.reallocations;
    }
    let before = ALLOCATOR.stats();
    drop(game.world);
    let held = (ALLOCATOR.stats() - before).bytes_deallocated;
    Ok(vec![
        ("bytes an agent in tree, all of the world counted".into(), held as f64 / agents as f64),
        (format!("allocations in {WARM_UP} steady ticks of tree"), allocations as f64),
    ])
}

/// A tenth of the map is walls, in squares of four cells a side, and each walker crosses much of it.
fn large_grid(quick: bool) -> Result<Figures, String> {
    let (side, mut dice, before) = (if quick { 256 } else { 4096 }, Dice(5), bytes_held());
    let squares = Vec::from_iter((0..side * side / 16).map(|_| dice.below(10) == 0));
    let grid =
        Grid::from_fn(side, side, Moves::Eight, |cell| squares[(cell.y / 4 * side as i32 / 4 + cell.x / 4) as usize]);
    drop(squares);
    let source =
        r#"return ai.brain { name = "walker", body = {}, memory = { goal = vector.zero }, run = ai.move_to("goal") }"#;
    let brain = Scripts::new(MemorySource::new()).brain_from_text("walker.lua", source).map_err(text)?;
    let mut world = World::new(1);
    world.set_grid(grid.map_err(text)?);
    let places = std::iter::repeat_with(|| Vector::new(dice.below(side) as f32, dice.below(side) as f32, 0.0));
    let places = Vec::from_iter(places.filter_map(|place| world.locate(place)).take(400));
    let spawn =
        |ends: &[Vector]| world.spawn_with(&brain, &Table::new().with("position", ends[0]).with("goal", ends[1]));
    let (walkers, mut most) = (places.chunks(2).map(spawn).collect::<Result<Vec<_>, _>>().map_err(text)?, 0.0);
    while walkers.iter().filter(|walker| world.path(**walker).is_empty()).count() > 2 && world.ticks() < 5_000 {
        world.tick(DT).map_err(text)?;
        most = f64::max(most, bytes_held() - before);
    }
    Ok(vec![(format!("MB at most for 200 walkers on a grid of {side} a side"), most / 1e6)])
}

fn waiting(quick: bool) -> Result<Figures, String> {
    let source = r#"return ai.brain { name = "waiter", memory = { alarm = 0 },
        run = ai.selector { { when = "alarm > 0", run = ai.wait() }, ai.wait(1e6) } }"#;
    let brain = Scripts::new(MemorySource::new()).brain_from_text("waiter.lua", source).map_err(text)?;
    let (agents, mut world) = (race::agents(quick), World::new(1));
    (0..agents).try_for_each(|_| world.spawn(&brain).map(drop)).map_err(text)?;
    let mut round = || seconds(|| (0..100).for_each(|_| world.tick(DT).expect("a valid step")));
    let each = median((0..9).map(|_| round()).collect()) * 1e9 / (100 * agents) as f64;
    Ok(vec![("ns an agent that waits, with nothing written".into(), each)])
}

fn scale(quick: bool) -> Result<Figures, String> {
    let [small, medium, large] = if quick { [100, 200, 400] } else { [10_000, 100_000, 1_000_000] };
    let tree = |agents| runner("tree", tree::PERIOD, agents, 1);
    let costs = in_turn([tree(small)?, tree(medium)?, tree(large)?]);
    let against = |agents, cost| (format!("cost an agent in tree at {agents} against {small}"), cost / costs[0]);
    Ok(vec![against(medium, costs[1]), against(large, costs[2])])
}

fn threads(quick: bool) -> Result<Figures, String> {
    let agents = race::agents(quick) * 10;
    let [one, two] =
        in_turn([runner("utility", utility::PERIOD, agents, 1)?, runner("utility", utility::PERIOD, agents, 2)?]);
    Ok(vec![(format!("speed of two threads against one, utility at {agents}"), one / two)])
}

fn snapshots(quick: bool) -> Result<Figures, String> {
    let agents = race::agents(quick);
    let (mut game, waves) = warm(Game::new(game::load("tree")?, agents)?, tree::PERIOD, WARM_UP);
    let [hand] = in_turn([Runner { contender: tree::hand(agents), waves }]);
    let in_hand_ticks = |samples| median(samples) * 1e9 / (hand * agents as f64);
    let mut snapshot = game.world.snapshot();
    let saving = (0..31).map(|_| seconds(|| snapshot = game.world.snapshot())).collect();
    let restoring = (0..31)
        .map(|_| seconds(|| drop(game.world.restore(&snapshot, gumption::Tickets::Keep).expect("the same brains"))))
        .collect();
    Ok(vec![
        ("a snapshot of tree, in ticks of hand".into(), in_hand_ticks(saving)),
        ("rolling back to it, in ticks of hand".into(), in_hand_ticks(restoring)),
    ])
}
