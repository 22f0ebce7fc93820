//! Random grids against the oracle. `PROPTEST_CASES` makes a longer run.

use crate::oracle::{close, dijkstra, walk};
use gumption_grid::{Cell, DistanceField, Grid, Moves, Progress, Query, Search};
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};

/// Runs a check on grids of every kind, the same ones each time.
fn on_random_grids(check: impl Fn(&mut Grid, &mut Dice, &mut Search)) {
    let mut dice = Dice::new();
    let mut search = Search::new();
    for _ in 0..ProptestConfig::default().cases / 2 {
        let (width, height) = [(6, 6), (20, 20), (20, 20), (140, 6), (6, 140), (48, 48)][dice.below(6) as usize];
        let (width, height) = (width - dice.below(6), height - dice.below(6));
        let moves = if dice.below(3) == 0 { Moves::Four } else { Moves::Eight };
        let walls = [0, 2, 10, 25, 40][dice.below(5) as usize];
        let mut grid = Grid::from_fn(width, height, moves, |_| dice.below(100) < walls).unwrap();
        if dice.below(3) == 0 {
            let (least, range) = [(1, 2), (1, 9), (1, 255), (7, 1), (250, 6)][dice.below(5) as usize];
            for cell in grid.cells() {
                grid.set_cost(cell, (least + dice.below(range)) as u8).unwrap();
            }
        }
        check(&mut grid, &mut dice, &mut search);
    }
}

pub struct Dice(TestRng);

impl Dice {
    pub fn new() -> Self {
        Self(TestRng::deterministic_rng(RngAlgorithm::XorShift))
    }

    pub fn below(&mut self, limit: u32) -> u32 {
        self.0.next_u32() % limit
    }

    pub fn cell(&mut self, grid: &Grid) -> Cell {
        Cell::new(self.below(grid.width()) as i32, self.below(grid.height()) as i32)
    }

    fn goals(&mut self, grid: &Grid) -> Vec<Cell> {
        (0..[1, 1, 3, 12][self.below(4) as usize]).map(|_| self.cell(grid)).collect()
    }

    fn position(&mut self, grid: &Grid) -> [f64; 2] {
        self.cell(grid).center().map(|at| at + f64::from(self.below(8)) / 8.0 - 0.5)
    }

    fn flip_walls(&mut self, grid: &mut Grid, count: u32) {
        for _ in 0..count {
            let cell = self.cell(grid);
            assert_eq!(grid.set_wall(cell, !grid.is_wall(cell)), Ok(true));
        }
    }
}

fn reloaded(grid: &Grid) -> Grid {
    serde_json::from_str(&serde_json::to_string(grid).unwrap()).unwrap()
}

#[test]
fn paths_agree_with_dijkstra_while_walls_change() {
    on_random_grids(|grid, dice, search| {
        for _ in 0..4 {
            dice.flip_walls(grid, 5);
            let from = dice.cell(grid);
            let costs = dijkstra(grid, from);
            for _ in 0..12 {
                let goals = dice.goals(grid);
                let least = goals.iter().filter_map(|goal| costs.get(goal)).copied().reduce(f64::min);
                let path = search.find(grid, Query::nearest(from, &goals)).ok();
                assert_eq!(path.is_some(), least.is_some(), "{from} to {goals:?} on\n{grid}");
                let Some((path, least)) = path.zip(least) else {
                    assert_eq!(search.work(), 0);
                    continue;
                };
                assert!(close(path.cost(), least), "{from} to {goals:?}: {} for {least} on\n{grid}", path.cost());
                assert!(close(walk(grid, path.cells()), least));
                assert_eq!((path.cells()[0], path.end(), path.is_partial()), (from, goals[path.goal_index()], false));
            }
        }
    });
}

#[test]
fn regions_follow_every_edit() {
    on_random_grids(|grid, dice, _| {
        for _ in 0..6 {
            dice.flip_walls(grid, 1 + grid.width() * grid.height() / 8);
            let from = dice.cell(grid);
            let reachable = dijkstra(grid, from);
            assert!(grid.cells().all(|cell| grid.connected(from, cell) == reachable.contains_key(&cell)), "{grid}");
            let fresh = reloaded(grid);
            assert!(grid.cells().all(|a| {
                let b = dice.cell(grid);
                grid.connected(a, b) == fresh.connected(a, b)
            }));
        }
    });
}

#[test]
fn a_partial_path_ends_as_near_as_walls_allow() {
    on_random_grids(|grid, dice, search| {
        let from = dice.cell(grid);
        let costs = dijkstra(grid, from);
        let apart = |a: Cell, b: Cell| (a.x - b.x).pow(2) + (a.y - b.y).pow(2);
        for _ in 0..4 {
            let mut goals = dice.goals(grid);
            goals.retain(|goal| !costs.contains_key(goal));
            goals.push(Cell::new(dice.below(300) as i32 - 100, [-9, 150][dice.below(2) as usize]));
            let least = costs.keys().flat_map(|&cell| goals.iter().map(move |&goal| apart(cell, goal))).min();
            let path = search.find(grid, Query::nearest(from, &goals).partial(true)).ok();
            assert_eq!(path.as_ref().map(|path| apart(path.end(), goals[path.goal_index()])), least);
            assert!(path.is_none_or(|path| path.is_partial() && close(walk(grid, path.cells()), costs[&path.end()])));

            let open = grid.cells().filter(|&cell| !grid.is_wall(cell)).map(|cell| apart(cell, goals[0])).min();
            assert_eq!(grid.nearest_open(goals[0]).map(|cell| apart(cell, goals[0])), open);
        }
    });
}

#[test]
fn slices_saves_and_history_change_neither_path_nor_work() {
    on_random_grids(|grid, dice, search| {
        dice.flip_walls(grid, 20);
        let goals = dice.goals(grid);
        let query = Query::nearest(dice.cell(grid), &goals).partial(true);
        search.start(grid, query);
        search.advance(grid, 5);
        dice.flip_walls(grid, 1);
        let (copy, mut fresh) = (reloaded(grid), Search::new());
        loop {
            let progress = search.advance(grid, u64::from(dice.below(3)) + search.granted() / 4);
            fresh.start(&copy, query);
            assert_eq!((fresh.advance(&copy, search.granted()), fresh.work()), (progress, search.work()));
            if progress == Progress::Done {
                break;
            }
        }
        assert_eq!(search.finish(grid), fresh.find(&copy, query));
        assert_eq!(search.work(), fresh.work());
    });
}

#[test]
fn a_field_leads_along_cheapest_paths() {
    on_random_grids(|grid, dice, search| {
        let goals = dice.goals(grid);
        let field = DistanceField::new(grid, &goals);
        for _ in 0..8 {
            let from = dice.cell(grid);
            let path = search.find(grid, Query::nearest(from, &goals)).ok();
            assert_eq!(field.distance(from).is_some(), path.is_some());
            let cells: Vec<_> = std::iter::successors(Some(from), |&cell| field.next_step(cell)).collect();
            if let Some(path) = path {
                assert!(close(field.distance(from).unwrap(), path.cost()) && close(walk(grid, &cells), path.cost()));
                assert!(goals.contains(cells.last().unwrap()));
            }
        }
        assert!(field.is_current(&reloaded(grid)));
        dice.flip_walls(grid, 1);
        assert!(!field.is_current(grid));
    });
}

/// Whether a segment meets a cell's square, its edges moved out by `margin`.
fn meets(a: [f64; 2], b: [f64; 2], cell: Cell, margin: f64) -> bool {
    let (half, center) = (0.5 + margin, cell.center());
    let overlaps =
        |axis: usize| a[axis].min(b[axis]) <= center[axis] + half && a[axis].max(b[axis]) >= center[axis] - half;
    let (dx, dy) = (b[0] - a[0], b[1] - a[1]);
    let off_line = (center[0] - a[0]) * dy - (center[1] - a[1]) * dx;
    overlaps(0) && overlaps(1) && off_line.abs() <= half * (dx.abs() + dy.abs())
}

#[test]
fn smoothing_touches_no_wall_and_adds_no_length() {
    on_random_grids(|grid, dice, search| {
        let Ok(path) = search.find(grid, Query::new(dice.cell(grid), dice.cell(grid))) else { return };
        let waypoints = grid.smooth(path.cells());
        assert_eq!((waypoints[0], waypoints[waypoints.len() - 1]), (path.cells()[0], path.end()));
        let mut length = 0.0;
        for pair in waypoints.windows(2) {
            let (a, b) = (pair[0].center(), pair[1].center());
            assert!(!grid.cells().any(|cell| grid.is_wall(cell) && meets(a, b, cell, 0.0)), "{pair:?} on\n{grid}");
            length += (a[0] - b[0]).hypot(a[1] - b[1]);
        }
        assert!(length <= path.length() + 1e-9);
    });
}

#[test]
fn sight_is_symmetric_and_agrees_with_geometry() {
    on_random_grids(|grid, dice, _| {
        for _ in 0..16 {
            let (a, b) = (dice.position(grid), dice.position(grid));
            let count = grid.walls_between(a, b);
            assert_eq!(count, grid.walls_between(b, a), "{a:?} to {b:?} on\n{grid}");
            assert_eq!(grid.line_of_sight(a, b), count == 0);
            let ends = [Cell::containing(a), Cell::containing(b)];
            let met = |margin| {
                grid.cells().filter(|&c| grid.is_wall(c) && !ends.contains(&c) && meets(a, b, c, margin)).count()
            };
            assert!((met(-0.01)..=met(0.01)).contains(&(count as usize)), "{a:?} to {b:?} on\n{grid}");
        }
    });
}
