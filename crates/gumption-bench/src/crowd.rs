//! Four streams of bodies cross on open ground: Gumption's whole tick, beside ORCA alone and DetourCrowd.

use std::borrow::Cow;
use std::collections::HashMap;
use std::time::Instant;

use dodgy_2d::{AvoidanceOptions, Vec2};
use gumption::{Agent, MemorySource, Scripts, Table, Vector, World};
use gumption_grid::{Grid, Moves};

use crate::detour::Detour;
use crate::race::median;
use crate::{Row, text};

const DT: f32 = 1.0 / 30.0;
const SPEED: f32 = 2.0;
const RADIUS: f32 = 0.3;
/// How far each has to go, which is more than it can in the run.
const WALK: f32 = 24.0;
/// The distance between centres within which the peer heeds others. It is the same as Gumption's for these bodies.
const RANGE: f32 = 1.8;
const ROUNDS: usize = 10;
const TICKS_A_ROUND: usize = 20;

/// Each body's start and goal. There is one body to four cells, and neighbours go different ways.
fn walks(side: usize) -> Vec<(Vec2, Vec2)> {
    let walk = |index: usize| {
        let (column, row) = (index % side, index / side);
        let scatter = Vec2::new(0.618_034, 0.754_878) * (index % 1009) as f32;
        let start = Vec2::new(column as f32, row as f32) * 2.0 + scatter.fract() + WALK;
        (start, start + [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y][(column + row * 2) % 4] * WALK)
    };
    (0..side * side).map(walk).collect()
}

trait Pedestrians {
    fn tick(&mut self);
    fn positions(&mut self) -> Vec<Vec2>;
}

struct OurCrowd(World, Vec<Agent>);

impl OurCrowd {
    fn new(side: usize, threads: usize) -> gumption::Result<Self> {
        let source = MemorySource::new().with("crowd.lua", include_str!("../brains/crowd.lua"));
        let (brain, mut world) = (Scripts::new(source).brain("crowd.lua")?, World::new(1));
        let cells = side as u32 * 2 + WALK as u32 * 2 + 2;
        world.set_grid(Grid::new(cells, cells, Moves::Eight).ok());
        world.set_threads(threads)?;
        // All set off at once, as the peer's do.
        let mut limits = world.limits().clone();
        limits.path_work_per_tick = u32::MAX;
        world.set_limits(limits);
        let vector = |at: Vec2| Vector::new(at.x, at.y, 0.0);
        let spawn = |(start, goal)| {
            world.spawn_with(&brain, &Table::new().with("position", vector(start)).with("goal", vector(goal)))
        };
        let agents = walks(side).into_iter().map(spawn).collect::<Result<_, _>>()?;
        Ok(Self(world, agents))
    }
}

impl Pedestrians for OurCrowd {
    fn tick(&mut self) {
        self.0.tick(DT.into()).expect("the time is valid");
    }

    fn positions(&mut self) -> Vec<Vec2> {
        let read = |agent: &Agent| self.0.value(*agent, "position").ok()?.as_vector();
        self.1.iter().filter_map(read).map(|at| Vec2::new(at.x, at.y)).collect()
    }
}

/// The library leaves finding neighbours to its user, who here keeps a dense grid of buckets.
struct DodgyCrowd {
    agents: Vec<dodgy_2d::Agent>,
    goals: Vec<Vec2>,
    buckets: Vec<Vec<usize>>,
    columns: usize,
}

impl DodgyCrowd {
    fn new(side: usize) -> Self {
        let agent = |position| dodgy_2d::Agent {
            position,
            velocity: Vec2::ZERO,
            radius: RADIUS,
            avoidance_responsibility: 1.0,
        };
        let (agents, goals) = walks(side).into_iter().map(|(start, goal)| (agent(start), goal)).unzip();
        let columns = ((side as f32 + WALK) * 2.0 / RANGE) as usize + 4;
        Self { agents, goals, buckets: vec![Vec::new(); columns * columns], columns }
    }
}

impl Pedestrians for DodgyCrowd {
    fn tick(&mut self) {
        let Self { agents, goals, buckets, columns } = self;
        let bucket = |at: Vec2| ((at.y / RANGE) as usize + 1) * *columns + (at.x / RANGE) as usize + 1;
        buckets.iter_mut().for_each(Vec::clear);
        agents.iter().enumerate().for_each(|(index, agent)| buckets[bucket(agent.position)].push(index));
        let options = AvoidanceOptions { obstacle_margin: 0.1, time_horizon: 1.0, obstacle_time_horizon: 1.0 };
        let mut near = Vec::new();
        let avoid = |(index, agent): (usize, &dodgy_2d::Agent)| {
            let middle = bucket(agent.position);
            let around = [middle - *columns, middle, middle + *columns]
                .into_iter()
                .flat_map(|row| buckets[row - 1..=row + 1].iter().flatten());
            let is_near = |other: &&usize| {
                **other != index && agents[**other].position.distance_squared(agent.position) < RANGE * RANGE
            };
            near.clear();
            near.extend(around.filter(is_near).map(|other| Cow::Borrowed(&agents[*other])));
            let wanted = ((goals[index] - agent.position) / DT).clamp_length_max(SPEED);
            agent.compute_avoiding_velocity(&near, &[], wanted, SPEED, DT, &options)
        };
        let velocities: Vec<_> = agents.iter().enumerate().map(avoid).collect();
        for (agent, velocity) in agents.iter_mut().zip(velocities) {
            (agent.velocity, agent.position) = (velocity, agent.position + velocity * DT);
        }
    }

    fn positions(&mut self) -> Vec<Vec2> {
        self.agents.iter().map(|agent| agent.position).collect()
    }
}

struct DetourCrowd(Detour);

impl DetourCrowd {
    fn new(side: usize) -> Result<Self, String> {
        let (mut peer, far) = (Detour::start()?, (side as f32 + WALK) * 2.0 + 8.0);
        let ground = [[-8.0, 0.0, -8.0], [-8.0, 0.0, far], [far, 0.0, far], [far, 0.0, -8.0]];
        peer.ask("bake", &[&[1.0], ground.as_flattened(), &[0.0, 1.0, 2.0, 0.0, 2.0, 3.0]])?;
        let walks =
            Vec::from_iter(walks(side).into_iter().flat_map(|(from, to)| [from.x, 0.0, from.y, to.x, 0.0, to.y]));
        peer.ask("crowd", &[&[RADIUS, SPEED, RANGE], &walks]).map(|_| Self(peer))
    }
}

impl Pedestrians for DetourCrowd {
    fn tick(&mut self) {
        self.0.ask("tick", &[&[DT]]).expect("the peer runs");
    }

    fn positions(&mut self) -> Vec<Vec2> {
        self.0
            .ask("positions", &[])
            .expect("the peer runs")
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(Vec2::from_array)
            .collect()
    }
}

fn deepest_overlap(positions: &[Vec2]) -> f32 {
    let (mut cells, mut deepest) = (HashMap::<_, Vec<Vec2>>::new(), 0.0);
    for at in positions {
        let (x, y) = (at.x as i32, at.y as i32);
        let near = (0..9).filter_map(|index| cells.get(&(x + index % 3 - 1, y + index / 3 - 1))).flatten();
        deepest = near.map(|other| 2.0 * RADIUS - other.distance(*at)).fold(deepest, f32::max);
        cells.entry((x, y)).or_default().push(*at);
    }
    deepest
}

/// The peers of the last two rows are Gumption itself, with 10,000 bodies on one thread.
pub fn run(quick: bool) -> Result<Vec<Row>, String> {
    let (side, large) = if quick { (10, 20) } else { (100, 316) };
    let ours = |side, threads| OurCrowd::new(side, threads).map(Box::new).map_err(text);
    let mut crowds: [Box<dyn Pedestrians>; 5] = [
        ours(side, 1)?,
        Box::new(DodgyCrowd::new(side)),
        ours(side, 2)?,
        ours(large, 1)?,
        Box::new(DetourCrowd::new(side)?),
    ];
    let (mut samples, mut overlaps) = ([const { Vec::new() }; 5], [0.0_f32; 5]);
    for _ in 0..ROUNDS {
        for (index, crowd) in crowds.iter_mut().enumerate() {
            let began = Instant::now();
            (0..TICKS_A_ROUND).for_each(|_| crowd.tick());
            let (time, positions) = (began.elapsed(), crowd.positions());
            samples[index].push(time.as_nanos() as f64 / (TICKS_A_ROUND * positions.len()) as f64);
            overlaps[index] = overlaps[index].max(deepest_overlap(&positions));
        }
    }

    let gained = [0, 1, 4].map(|index| {
        let left = crowds[index].positions().into_iter().zip(walks(side)).map(|(at, (_, goal))| at.distance(goal));
        WALK - left.sum::<f32>() / (side * side) as f32
    });
    let [own_overlap, peer_overlap, .., detour_overlap] = overlaps;
    eprintln!(
        "crowd: for Gumption, dodgy_2d and DetourCrowd the mean gain is {gained:.1?} cells, and the deepest overlap \
         {own_overlap:.4}, {peer_overlap:.4} and {detour_overlap:.4}"
    );
    if own_overlap > peer_overlap.min(detour_overlap).max(0.001)
        || gained[0] < gained[1] * 0.9
        || crowds[0].positions() != crowds[2].positions()
    {
        return Err("Gumption's bodies overlap more, get less far, or depend on the number of threads".into());
    }
    let [one, peer, two, many, detour] = samples.map(median);
    let row = |workload: &str, peer: &str, ours_ns, peer_ns| Row {
        workload: workload.into(),
        peer: peer.into(),
        ours_ns,
        peer_ns,
    };
    Ok(vec![
        row("crowd/10,000", "dodgy_2d", one, peer),
        row("crowd/10,000", "DetourCrowd", one, detour),
        row("crowd/two threads", "one thread", two, one),
        row("crowd/100,000", "10,000", many, one),
    ])
}
