//! A search for cover beside hand-written Rust and a Lua function; a job board at rest; and 200 soldiers.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use gumption::{Brain, Folder, Scripts, Table, Vector, World};
use gumption_grid::{Cell, Grid, Moves};

use crate::figures::Figures;
use crate::race::{DT, median};
use crate::{Row, text};

const SIDE: i32 = 128;
/// A disc of this radius holds 225 cells.
const RADIUS: f64 = 8.5;
const ROUNDS: usize = 15;

fn scripts(folder: &str) -> Scripts {
    Scripts::new(Folder::new(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)))
}

fn brains() -> gumption::Result<Vec<Brain>> {
    scripts("brains").brains("tactics.lua")
}

/// Open ground with short walls on about one cell in twenty.
fn ground() -> Result<Grid, String> {
    let mut grid = Grid::new(SIDE as u32, SIDE as u32, Moves::Eight).map_err(text)?;
    for at in 0..SIDE * SIDE / 60 {
        let [x, y] = [0.754_878, 0.569_840].map(|step| ((f64::from(at) * step).fract() * f64::from(SIDE - 2)) as i32);
        for along in 0..3 {
            grid.set_wall(Cell::new(x + along * (at % 2), y + along * (1 - at % 2)), true).map_err(text)?;
        }
    }
    Ok(grid)
}

fn point(cell: Cell) -> [f64; 2] {
    [cell.x.into(), cell.y.into()]
}

/// Dijkstra's search outwards, which keeps its buffers. It may stop at the first hidden cell, since nothing else is scored.
#[derive(Default)]
struct CoverSearch {
    open: BinaryHeap<Reverse<(u32, i32, i32)>>,
    lengths: Vec<(u32, u32)>,
    query: u32,
}

impl CoverSearch {
    fn find(&mut self, grid: &Grid, from: Cell, threat: Cell, tries_all: bool) -> Option<Cell> {
        let disc = (0..17 * 17).map(|at| Cell::new(from.x + at % 17 - 8, from.y + at / 17 - 8));
        let is_near = |cell: &Cell| f64::from((cell.x - from.x).pow(2) + (cell.y - from.y).pow(2)) <= RADIUS * RADIUS;
        let (mut best, mut left) =
            (None, if tries_all { disc.filter(is_near).filter(|cell| grid.connected(from, *cell)).count() } else { 0 });
        self.lengths.resize((SIDE * SIDE) as usize, (0, 0));
        self.open.clear();
        self.open.push(Reverse((0, from.x, from.y)));
        self.query += 1;
        while let Some(Reverse((length, x, y))) = self.open.pop() {
            let (cell, known) = (Cell::new(x, y), self.lengths[(y * SIDE + x) as usize]);
            if known.0 == self.query && known.1 < length {
                continue;
            }
            if is_near(&cell) {
                left = left.saturating_sub(1);
                best = best.or((!grid.line_of_sight(point(cell), point(threat))).then_some(cell));
                if best.is_some() && left == 0 {
                    break;
                }
            }
            for next in grid.neighbors(cell).filter(|_| length < 240_000) {
                let length = length + if next.x != x && next.y != y { 14_142 } else { 10_000 };
                let known = &mut self.lengths[(next.y * SIDE + next.x) as usize];
                if known.0 != self.query || length < known.1 {
                    *known = (self.query, length);
                    self.open.push(Reverse((length, next.x, next.y)));
                }
            }
        }
        best
    }
}

fn nanoseconds(count: usize, work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_nanos() as f64 / count as f64
}

/// Each agent stands in its threat's sight, and looks for cover on every tick.
pub fn cover(quick: bool) -> Result<Vec<Row>, String> {
    let (grid, brains, mut search) = (ground()?, brains().map_err(text)?, CoverSearch::default());
    let pairs = grid.cells().step_by(23).map(|from| (from, Cell::new(from.x + 7, from.y + 3)));
    let is_inside = |cell: Cell| [cell.x, cell.y].iter().all(|part| (9..SIDE - 9).contains(part));
    let mut queries = Vec::from_iter(pairs.filter(|(from, threat)| {
        is_inside(*from) && !grid.is_wall(*from) && grid.line_of_sight(point(*from), point(*threat))
    }));
    queries.retain(|(from, threat)| search.find(&grid, *from, *threat, false).is_some());
    queries.truncate(if quick { 10 } else { 200 });
    let vector = |cell: Cell| Vector::new(cell.x as f32, cell.y as f32, 0.0);
    let world_of = |brain: &Brain| {
        let mut world = World::new(1);
        let mut limits = world.limits().clone();
        limits.pick_work_per_tick = u32::MAX;
        world.set_limits(limits);
        world.set_grid(grid.clone());
        for (from, threat) in &queries {
            world.spawn_with(brain, &Table::new().with("position", vector(*from)).with("threat", vector(*threat)))?;
        }
        world.tick(DT).map(|()| world)
    };
    let mut worlds = [world_of(&brains[0]).map_err(text)?, world_of(&brains[1]).map_err(text)?];
    for world in &mut worlds {
        for (agent, (from, threat)) in Vec::from_iter(world.agents()).into_iter().zip(&queries) {
            let spot = world.value(agent, "spot").map_err(text)?.as_vector().unwrap_or_default();
            let [ours, theirs] =
                [Some(Cell::new(spot.x as i32, spot.y as i32)), search.find(&grid, *from, *threat, false)]
                    .map(|cell| cell.and_then(|cell| length_between(&grid, *from, cell)));
            if ours.zip(theirs).is_none_or(|(ours, theirs)| (ours - theirs).abs() > 0.01) {
                return Err(format!("the cover from {from:?} is {ours:?} away, and by hand {theirs:?}"));
            }
        }
    }
    let mut samples = [const { Vec::new() }; 4];
    for _ in 0..ROUNDS {
        for (world, samples) in worlds.iter_mut().zip(&mut samples) {
            samples.push(nanoseconds(queries.len(), || world.tick(DT).expect("the time is valid")));
        }
        for (tries_all, samples) in [true, false].into_iter().zip(&mut samples[2..]) {
            let find = |(from, threat): &(Cell, Cell)| _ = black_box(search.find(&grid, *from, *threat, tries_all));
            samples.push(nanoseconds(queries.len(), || queries.iter().for_each(find)));
        }
    }
    let [ours_ns, function, all, first] = samples.map(median);
    let row = |(peer, peer_ns): (&str, f64)| Row { workload: "cover".into(), peer: peer.into(), ours_ns, peer_ns };
    Ok([("Rust, all", all), ("Rust, first", first), ("Lua function", function)].map(row).into())
}

fn length_between(grid: &Grid, from: Cell, to: Cell) -> Option<f64> {
    let mut flood = gumption_grid::Flood::default();
    flood.start(grid, from, [to, to]);
    flood.length_to(grid, to, f64::INFINITY).0
}

pub fn measure(quick: bool) -> Result<Figures, String> {
    Ok([job_board(quick).map_err(text)?, soldiers(quick)?].concat())
}

fn job_board(quick: bool) -> gumption::Result<Figures> {
    let (brains, mut world, count) = (brains()?, World::new(1), if quick { 20 } else { 1000 });
    for at in 1..=count {
        world.spawn(&brains[3])?;
        let job = world.spawn_with(&brains[2], &Table::new().with("urgency", f64::from(at) / f64::from(count)))?;
        world.append_shared("jobs", job)?;
    }
    let mut ticks = |count| nanoseconds(count, || (0..count).for_each(|_| world.tick(DT).expect("the time is valid")));
    let (first, _, at_rest) = (ticks(1), ticks(5), ticks(600));
    Ok(vec![
        (format!("job board: ms for {count} workers to choose among {count} jobs"), first / 1e6),
        ("job board: µs in a tick in which nothing changes".into(), at_rest / 1e3),
    ])
}

/// The profile gives a brain's time without that of its movement and senses. Its own readings of the clock count too.
fn soldiers(quick: bool) -> Result<Figures, String> {
    let scene = scripts("../../scenes").scene("squad/yards.lua").map_err(text)?;
    let (mut world, clock, ticks) = (World::new(1), Instant::now(), if quick { 5 } else { 7_200 });
    scene.start(&mut world).map_err(text)?;
    world.start_profile(move || clock.elapsed().as_secs_f64());
    (0..ticks).try_for_each(|_| scene.tick(&mut world, DT)).map_err(text)?;
    let profile = world.finish_profile().into_iter().find(|profile| profile.brain.name() == "soldier");
    if let Some(error) = world.drain_errors().next() {
        return Err(error.render());
    }
    let profile = profile.ok_or("no soldier ran")?;
    let each = |total: f64| total / profile.agent_ticks as f64;
    Ok(vec![
        ("200 soldiers: ns an agent-tick in the brain".into(), each(profile.seconds * 1e9)),
        ("200 soldiers: percent of agent-ticks awake".into(), each(100.0 * profile.walks as f64)),
    ])
}
