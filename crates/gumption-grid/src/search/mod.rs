//! Path searches that start, advance by some work, and finish.

mod astar;
pub(crate) mod buckets;
mod closest;
mod jump;
mod marks;

use crate::grid::Fingerprint;
use crate::{Cell, Grid, Moves, NoPath, Path, path};
use astar::AStar;
use closest::{Closest, squared_distance};
use jump::JumpSearch;
use marks::CellMarks;
use std::fmt;

/// What to search for.
#[derive(Clone, Copy, Debug)]
pub struct Query<'a> {
    from: Cell,
    goals: Goals<'a>,
    partial: bool,
}

#[derive(Clone, Copy, Debug)]
enum Goals<'a> {
    One(Cell),
    Many(&'a [Cell]),
}

impl<'a> Query<'a> {
    /// The cheapest path between two cells.
    pub fn new(from: Cell, to: Cell) -> Self {
        Self { from, goals: Goals::One(to), partial: false }
    }

    /// The cheapest path to any of several goals. [`Path::goal_index`] says which one it reached.
    pub fn nearest(from: Cell, goals: &'a [Cell]) -> Self {
        Self { from, goals: Goals::Many(goals), partial: false }
    }

    /// If no goal can be reached, go to the reachable cell closest to one in a straight line. Off by default.
    #[must_use]
    pub fn partial(self, partial: bool) -> Self {
        Self { partial, ..self }
    }
}

/// Whether a search needs more work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// It does: advance it again.
    Searching,
    /// It has its answer, which [`Search::finish`] gives at once.
    Done,
}

#[derive(Clone, Copy, Default)]
struct SearchBudget {
    granted: u64,
    spent: u64,
}

impl SearchBudget {
    #[inline]
    fn remains(&self) -> bool {
        self.spent < self.granted
    }
}

#[derive(Clone, Copy)]
enum SearchStage {
    /// Looking around one goal after another for the end of a partial path.
    Approaching {
        goal: usize,
        closest: Closest,
        end: Cell,
    },
    Searching,
    Reached(Cell),
    Failed(NoPath),
}

/// One search at a time, and the memory for it.
///
/// Reuse it: once warm, a query allocates nothing but its path. It reserves four or eight bytes for each cell of the largest
/// grid that it has searched, and touches only those that a search visits. What it did before never affects a result.
///
/// ```
/// use gumption_grid::{Cell, Grid, Moves, Progress, Query, Search};
///
/// let grid = Grid::new(64, 64, Moves::Four)?;
/// let mut search = Search::new();
/// search.start(&grid, Query::new(Cell::new(0, 0), Cell::new(63, 63)));
/// while search.advance(&grid, 50) == Progress::Searching {
///     // The rest of the frame.
/// }
/// assert_eq!(search.finish(&grid)?.cost(), 126.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Search {
    from: Cell,
    goals: Vec<Cell>,
    allow_partial: bool,
    begun_on: Fingerprint,
    budget: SearchBudget,
    stage: SearchStage,
    /// The goal that a partial path approaches.
    approached: Option<usize>,
    jumping: bool,
    marks: CellMarks,
    astar: AStar,
    jump: JumpSearch,
}

impl Search {
    /// Allocates nothing yet.
    pub fn new() -> Self {
        Self {
            from: Cell::default(),
            goals: Vec::new(),
            allow_partial: false,
            begun_on: Fingerprint::default(),
            budget: SearchBudget::default(),
            stage: SearchStage::Failed(NoPath::NoGoal),
            approached: None,
            jumping: false,
            marks: CellMarks::default(),
            astar: AStar::default(),
            jump: JumpSearch::default(),
        }
    }

    /// Starts a search and finishes it.
    pub fn find(&mut self, grid: &Grid, query: Query<'_>) -> Result<Path, NoPath> {
        self.start(grid, query);
        self.finish(grid)
    }

    /// Drops the last search and starts another. It is done at once, at no work, if it can find no path.
    pub fn start(&mut self, grid: &Grid, query: Query<'_>) -> Progress {
        (self.from, self.allow_partial) = (query.from, query.partial);
        self.goals.clear();
        match query.goals {
            Goals::One(goal) => self.goals.push(goal),
            Goals::Many(goals) => self.goals.extend_from_slice(goals),
        }
        self.budget.granted = 0;
        self.begin(grid);
        self.progress()
    }

    /// Grants `work` more units and searches until they are spent. A unit is about one cell expanded by A*.
    ///
    /// The last step may overdraw, and the next grant pays for it. So the state depends only on the sum of the grants,
    /// and a search is restored by starting it again and granting [`Search::granted`]. If the grid has changed since
    /// the last call, this does just that, so a path never comes from an older map.
    pub fn advance(&mut self, grid: &Grid, work: u64) -> Progress {
        if self.begun_on != grid.fingerprint() {
            self.begin(grid);
        }
        self.budget.granted = self.budget.granted.saturating_add(work);
        while self.budget.remains() {
            match self.stage {
                SearchStage::Approaching { goal, closest, end } => self.approach(grid, goal, closest, end),
                SearchStage::Searching => {
                    let reached = if self.jumping {
                        self.jump.advance(grid, &mut self.marks, &mut self.budget)
                    } else {
                        self.astar.advance(grid, &mut self.marks, &mut self.budget)
                    };
                    match reached {
                        // Jumps ignore costs. A shortest path is the cheapest if it meets no dear cell.
                        Some(end) if self.jumping && self.meets_dear_cell(grid) => {
                            self.jumping = false;
                            self.marks.reset(grid.slots());
                            self.astar.start(grid, &mut self.marks, self.from, [end].into_iter());
                        }
                        Some(end) => self.stage = SearchStage::Reached(end),
                        None if self.budget.remains() => self.stage = SearchStage::Failed(NoPath::Unreachable),
                        None => {}
                    }
                }
                SearchStage::Reached(_) | SearchStage::Failed(_) => break,
            }
        }
        self.progress()
    }

    /// Does whatever work is left and gives the answer.
    pub fn finish(&mut self, grid: &Grid) -> Result<Path, NoPath> {
        self.advance(grid, u64::MAX);
        let end = match self.stage {
            SearchStage::Reached(end) => end,
            SearchStage::Failed(reason) => return Err(reason),
            SearchStage::Approaching { .. } | SearchStage::Searching => {
                unreachable!("no search takes 2⁶⁴ units of work")
            }
        };
        let (cells, cost) = if self.jumping {
            let (cells, diagonals) = self.jump.trace();
            let (each, straights) = (u64::from(grid.cost_range().0), cells.len() - 1 - diagonals);
            (cells, path::total(straights as u64 * each, diagonals as u64 * each))
        } else {
            let cells = astar::trace(grid, &self.marks, end);
            let cost = path::weigh(&cells, |cell| grid.cost(cell));
            (cells, cost)
        };
        let goal = self.approached.or_else(|| self.goals.iter().position(|&goal| goal == end)).unwrap_or(0);
        Ok(Path { cells, cost, goal, partial: self.approached.is_some() })
    }

    /// The units of work that the search has done so far.
    pub fn work(&self) -> u64 {
        self.budget.spent
    }

    /// The units of work granted since the search was started.
    pub fn granted(&self) -> u64 {
        self.budget.granted
    }

    fn progress(&self) -> Progress {
        match self.stage {
            SearchStage::Approaching { .. } | SearchStage::Searching => Progress::Searching,
            SearchStage::Reached(_) | SearchStage::Failed(_) => Progress::Done,
        }
    }

    fn begin(&mut self, grid: &Grid) {
        (self.begun_on, self.budget.spent, self.approached) = (grid.fingerprint(), 0, None);
        let from = self.from;
        self.stage = if self.goals.is_empty() {
            SearchStage::Failed(NoPath::NoGoal)
        } else if grid.is_wall(from) {
            SearchStage::Failed(NoPath::StartBlocked)
        } else if self.goals.iter().any(|&goal| grid.connected(from, goal)) {
            self.aim(grid, None)
        } else if self.allow_partial {
            let distances = self.goals.iter().map(|&goal| squared_distance(from, goal));
            let (within, nearest) = distances.zip(0..).min().unwrap_or_default();
            self.approached = Some(nearest);
            SearchStage::Approaching { goal: 0, closest: Closest::new(self.goals[0], within), end: from }
        } else if self.goals.iter().all(|&goal| grid.is_wall(goal)) {
            SearchStage::Failed(NoPath::GoalBlocked)
        } else {
            SearchStage::Failed(NoPath::Unreachable)
        };
    }

    /// Sets off for `end`, or else for the reachable goals.
    fn aim(&mut self, grid: &Grid, end: Option<Cell>) -> SearchStage {
        let from = self.from;
        let goals = if end.is_some() { end.as_slice() } else { &self.goals };
        let goals = goals.iter().copied().filter(|&goal| grid.connected(from, goal));
        self.jumping = grid.moves() == Moves::Eight && grid.has_few_dear_cells() && goals.clone().nth(1).is_none();
        self.marks.reset(grid.slots().div_ceil(if self.jumping { 2 } else { 1 }));
        match goals.clone().next() {
            Some(goal) if self.jumping => self.jump.start(grid, &mut self.marks, from, goal),
            _ => self.astar.start(grid, &mut self.marks, from, goals),
        }
        SearchStage::Searching
    }

    fn meets_dear_cell(&self, grid: &Grid) -> bool {
        let (least, most) = grid.cost_range();
        least < most && self.jump.trace().0[1..].iter().any(|cell| grid.cost(*cell) > least)
    }

    fn approach(&mut self, grid: &Grid, goal: usize, mut closest: Closest, mut end: Cell) {
        if let Some(work) = closest.step(grid, |cell| grid.regions.connected(self.from, cell)) {
            self.budget.spent += work;
            self.stage = SearchStage::Approaching { goal, closest, end };
            return;
        }
        if let Some(found) = closest.found {
            (end, self.approached) = (found, Some(goal));
        }
        self.stage = match self.goals.get(goal + 1) {
            Some(&next) => {
                SearchStage::Approaching { goal: goal + 1, closest: Closest::new(next, closest.distance), end }
            }
            None => self.aim(grid, Some(end)),
        };
    }
}

impl Default for Search {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Search(from {}, {:?} after {} work)", self.from, self.progress(), self.work())
    }
}
