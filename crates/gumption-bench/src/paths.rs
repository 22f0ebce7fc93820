//! The `path` and `path_costs` workloads, against A* of the `pathfinding` crate.
//!
//! The peer is given every help: a node is one `u32`, costs are integers, each cell's legal steps come
//! from a table built beforehand, and successors are not collected. It is never asked for an unreachable goal, which
//! would make it flood the map.

use crate::Row;
use gumption_grid::{Cell, Grid, Level, LevelOptions, Moves, Query, Scenario, Search};
use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

const MAPS: [&str; 4] = ["brc202d", "Aftershock", "maze512-32-0", "16room_000"];
const BATCHES: usize = 5;
const PEER: &str = "pathfinding";

/// Eight moves on uniform ground.
pub fn path(quick: bool) -> Result<Vec<Row>, String> {
    let (suffix, cases) = cases(quick)?;
    Ok(vec![compare(format!("path{suffix}"), &cases)?])
}

/// Four moves, cell costs of 1 to 9, and both at once.
pub fn path_costs(quick: bool) -> Result<Vec<Row>, String> {
    let (suffix, cases) = cases(quick)?;
    let kinds = [("four", Moves::Four, false), ("costs", Moves::Eight, true), ("four_costs", Moves::Four, true)];
    let mut rows = Vec::new();
    for (kind, moves, costs) in kinds {
        let cases: Vec<_> = cases.iter().map(|case| case.with(moves, costs)).collect::<Result<_, _>>()?;
        rows.push(compare(format!("path_costs{suffix}/{kind}"), &cases)?);
    }
    let times: Vec<_> = rows.iter().map(|row| (row.ours_ns, row.peer_ns)).collect();
    rows.insert(0, geometric_mean(format!("path_costs{suffix}"), &times));
    Ok(rows)
}

#[derive(Clone)]
struct Case {
    name: String,
    grid: Grid,
    queries: Vec<(Cell, Cell)>,
}

impl Case {
    fn with(&self, moves: Moves, costs: bool) -> Result<Self, String> {
        let (mut case, mut dice) = (self.clone(), Dice(9));
        case.grid.set_moves(moves);
        for cell in self.grid.cells().filter(|_| costs) {
            case.grid.set_cost(cell, 1 + dice.below(9) as u8).map_err(|error| error.to_string())?;
        }
        Ok(case)
    }
}

pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, limit: u32) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as u32 % limit
    }
}

/// The cases, and what to add to a workload's name if they are not the published ones.
fn cases(quick: bool) -> Result<(&'static str, Vec<Case>), String> {
    let count = if quick { 3 } else { 300 };
    if let Some(data) = std::env::var_os("GUMPTION_TEST_DATA") {
        let folder = Path::new(&data).join("maps");
        return Ok(("", MAPS.iter().map(|name| published(&folder, name, count)).collect::<Result<_, _>>()?));
    }
    eprintln!("GUMPTION_TEST_DATA is not set, so paths are measured on generated maps, not the Moving AI ones");
    Ok(("_generated", [8, 16, 32].into_iter().map(|room| generated(room, count)).collect::<Result<_, _>>()?))
}

fn published(folder: &Path, name: &str, count: usize) -> Result<Case, String> {
    let map = folder.join(format!("{name}.map")).to_string_lossy().into_owned();
    let level = Level::read(&map, &LevelOptions::default(), |name| std::fs::read(name));
    let grid = level.map_err(|error| error.to_string())?.grid;
    let file = format!("{map}.scen");
    let bytes = std::fs::read(&file).map_err(|error| format!("{file}: {error}"))?;
    let mut all = Scenario::read_all(&file, &bytes, &grid).map_err(|error| error.to_string())?;
    all.retain(|scenario| scenario.length.is_some());
    let spaced = (0..count).filter_map(|index| all.get((2 * index + 1) * all.len() / (2 * count)));
    Ok(Case { name: name.into(), grid, queries: spaced.map(|scenario| (scenario.from, scenario.to)).collect() })
}

/// Square rooms with random gaps in their walls.
fn generated(room: i32, count: usize) -> Result<Case, String> {
    const SIDE: u32 = 512;
    let mut dice = Dice(1);
    let is_wall = |cell: Cell| (cell.x % room == 0 || cell.y % room == 0) && dice.below(2 * room as u32) > 2;
    let grid = Grid::from_fn(SIDE, SIDE, Moves::Eight, is_wall).map_err(|error| error.to_string())?;
    let mut cell = || Cell::new(dice.below(SIDE) as i32, dice.below(SIDE) as i32);
    let pairs = std::iter::repeat_with(|| (cell(), cell()));
    let queries = pairs.filter(|&(from, to)| grid.connected(from, to)).take(count).collect();
    Ok(Case { name: format!("rooms of {room}"), grid, queries })
}

fn compare(workload: String, cases: &[Case]) -> Result<Row, String> {
    let times: Vec<_> = cases.iter().map(measure).collect::<Result<_, _>>()?;
    Ok(geometric_mean(workload, &times))
}

fn geometric_mean(workload: String, times: &[(f64, f64)]) -> Row {
    let mean = |side: fn(&(f64, f64)) -> f64| {
        (times.iter().map(|pair| side(pair).ln()).sum::<f64>() / times.len() as f64).exp()
    };
    Row { workload, peer: PEER.into(), ours_ns: mean(|pair| pair.0), peer_ns: mean(|pair| pair.1) }
}

/// Nanoseconds a query for us and the peer, after proving that both find paths of the same cost.
fn measure(Case { name, grid, queries }: &Case) -> Result<(f64, f64), String> {
    let (mut search, peer) = (Search::new(), Peer::new(grid));
    for &(from, to) in queries {
        let ours = search.find(grid, Query::new(from, to)).ok().map(|path| path.cost());
        let theirs = peer.find(from, to).map(|nodes| peer.cost(&nodes));
        if !ours.zip(theirs).is_some_and(|(ours, theirs)| (ours - theirs).abs() < 1e-6) {
            return Err(format!("{name}: from {from} to {to} our path costs {ours:?} and that of {PEER} {theirs:?}"));
        }
    }
    // Short turns expose both sides to the same load on the machine. Each batch samples the whole range of lengths.
    let mut total = (0.0, 0.0);
    for batch in 0..BATCHES {
        let time = |find: &mut dyn FnMut(Cell, Cell)| {
            let start = Instant::now();
            queries.iter().skip(batch).step_by(BATCHES).for_each(|&(from, to)| find(from, to));
            start.elapsed().as_nanos() as f64 / queries.len() as f64
        };
        total.0 += time(&mut |from, to| drop(black_box(search.find(grid, Query::new(from, to)))));
        total.1 += time(&mut |from, to| drop(black_box(peer.find(from, to))));
    }
    Ok(total)
}

/// A node is a cell's index in rows whose length is a power of two, so that its coordinates take no division.
struct Peer {
    shift: u32,
    moves: Moves,
    exits: Vec<u8>,
    costs: Vec<u8>,
}

const STEPS: [(i32, i32); 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];
/// Their ratio is √2 closely enough to order every path on these maps, and sums stay within a `u32`.
const STRAIGHT: u32 = 13_860;
const DIAGONAL: u32 = 19_601;

impl Peer {
    fn new(grid: &Grid) -> Self {
        let shift = grid.width().next_power_of_two().trailing_zeros();
        let len = (grid.height() as usize) << shift;
        let mut peer = Self { shift, moves: grid.moves(), exits: vec![0; len], costs: vec![1; len] };
        for cell in grid.cells() {
            let node = peer.node(cell) as usize;
            peer.costs[node] = grid.cost(cell);
            for (bit, &(dx, dy)) in STEPS.iter().enumerate().take(grid.moves().count() as usize) {
                let open = |(dx, dy)| !grid.is_wall(Cell::new(cell.x + dx, cell.y + dy));
                peer.exits[node] |= u8::from([(dx, dy), (dx, 0), (0, dy)].into_iter().all(open)) << bit;
            }
        }
        peer
    }

    fn node(&self, cell: Cell) -> u32 {
        (cell.y << self.shift | cell.x) as u32
    }

    fn apart(&self, a: u32, b: u32) -> (u32, u32) {
        let columns = (1 << self.shift) - 1;
        ((a & columns).abs_diff(b & columns), (a >> self.shift).abs_diff(b >> self.shift))
    }

    fn find(&self, from: Cell, to: Cell) -> Option<Vec<u32>> {
        if self.moves == Moves::Four {
            self.astar(from, to, |dx, dy| (dx + dy) * STRAIGHT)
        } else {
            self.astar(from, to, |dx, dy| dx.max(dy) * STRAIGHT + dx.min(dy) * (DIAGONAL - STRAIGHT))
        }
    }

    fn astar(&self, from: Cell, to: Cell, estimate: impl Fn(u32, u32) -> u32) -> Option<Vec<u32>> {
        let (goal, strides) = (self.node(to), STEPS.map(|(dx, dy)| (dy << self.shift) + dx));
        let successors = |&node: &u32| {
            let mut exits = self.exits[node as usize];
            std::iter::from_fn(move || {
                let bit = exits.trailing_zeros() as usize;
                let next = node.wrapping_add_signed(*strides.get(bit)?);
                exits &= exits - 1;
                Some((next, u32::from(self.costs[next as usize]) * if bit < 4 { STRAIGHT } else { DIAGONAL }))
            })
        };
        let heuristic = |&node: &u32| {
            let (dx, dy) = self.apart(node, goal);
            estimate(dx, dy)
        };
        pathfinding::prelude::astar(&self.node(from), successors, heuristic, |&node| node == goal)
            .map(|(nodes, _)| nodes)
    }

    fn cost(&self, nodes: &[u32]) -> f64 {
        let step = |pair: &[u32]| {
            let (dx, dy) = self.apart(pair[0], pair[1]);
            f64::from(dx + dy).sqrt() * f64::from(self.costs[pair[1] as usize])
        };
        nodes.windows(2).map(step).sum()
    }
}
