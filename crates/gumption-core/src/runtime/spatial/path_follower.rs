//! Where a body is going and by which cells, and what it is turning to face.

use std::sync::Arc;

use gumption_crowd::Flocking;
use gumption_grid::{Cell, Grid, Moves};

use gumption_mesh::{Crossing, Up};

use super::{Clearance, Ground, Map, Plane, Point, TOUCHING, distance, is_finite};
use crate::base::value::{Agent, Text, Value, Vector};
use crate::runtime::brain::Tags;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Destination {
    Position(Vector),
    Agent(Agent),
}

impl Destination {
    pub fn of(value: &Value) -> Option<Self> {
        value.as_agent().map(Self::Agent).or(value.as_vector().filter(|at| is_finite(*at)).map(Self::Position))
    }

    pub fn agent(self) -> Option<Agent> {
        if let Self::Agent(agent) = self { Some(agent) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathFailure {
    Unreachable,
    /// There is no such place: the agent is gone, or the position is not a number.
    Gone,
    /// By `can_move_to`.
    Refused,
    /// By other bodies.
    Blocked,
}

impl PathFailure {
    /// How a sentence about the leaf goes on.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Unreachable => "found no way there",
            Self::Gone => "has no place to go: its target is nil or gone, or is at no finite position",
            Self::Refused => "was refused by `can_move_to`",
            Self::Blocked => "was blocked: it came no nearer for some seconds",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Going,
    /// It has come to a link, and waits for the behaviour that its body has for that.
    AtLink,
    Done,
    Failed(PathFailure),
}

impl Stage {
    pub fn has_ended(self) -> bool {
        matches!(self, Self::Done | Self::Failed(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Searching {
    No,
    Queued,
    Begun,
}

/// What a move does about its goal.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Steering {
    #[default]
    Arrive,
    /// It heads for where the two will meet.
    Intercept,
    /// It keeps this far ahead of the goal and to its side, and never ends.
    Follow(Vector),
    /// It ends when it is `within` or further from the goal.
    Flee,
    /// It has no path, and its goal means nothing.
    Flock(Tags, Flocking),
}

/// It lasts until its leaf exits, so that the leaf can read how it ended.
#[derive(Clone, Debug)]
pub struct PathFollower {
    /// The word in the slot of the leaf that asked for it.
    pub owner: u64,
    /// What a seek looks for.
    pub sought: Option<Tags>,
    /// The slot that a seek claims of what it finds.
    pub slot: Option<Text>,
    /// `None` while a seek has not chosen.
    pub goal: Option<Destination>,
    pub within: f64,
    pub steering: Steering,
    pub stage: Stage,
    pub searching: Searching,
    /// There may be a better way or a nearer thing.
    pub is_stale: bool,
    /// The cell that the goal was in when the path was found.
    pub aimed: Cell,
    /// The cell that the body was last seen in, to notice when something else moves it.
    pub cell: Cell,
    pub path: Arc<[Cell]>,
    /// The cells `next..end` are still to walk.
    pub next: usize,
    pub end: usize,
    /// What the path costs from its next cell on; infinite unless it leads all the way.
    pub cost_left: f64,
    /// Kept only for a body with a radius, once it has stepped.
    pub advance: Option<Advance>,
    /// Kept only on a mesh. There the path is a corridor, whose next cell is the one that the body is in, and `cost_left`
    /// is the length beyond the next corner.
    pub route: Option<Route>,
}

/// The points that go with a corridor of polygons.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Route {
    /// Where the goal was when it was found.
    pub aimed: Vector,
    /// Where it ends, in its last polygon.
    pub end: Vector,
    /// The corner that the body was last heading for.
    pub corner: Option<Point>,
}

/// How a body with a radius is getting on. Its next cell is the furthest that it can walk straight to.
#[derive(Clone, Copy, Debug)]
pub struct Advance {
    /// The least that it has had left to walk, and the seconds since.
    pub least_left: f64,
    pub stalled: f64,
    /// Where the goal was at its last step.
    pub goal: Point,
    /// It has entered another cell or has a new path, so it looks for its next cell again.
    pub must_look: bool,
    /// By how many radii more it keeps from the corners of a mesh, for having been held up.
    pub berth: f64,
}

/// A `look_at`.
#[derive(Clone, Debug)]
pub struct Facing {
    pub owner: u64,
    pub goal: Destination,
    pub stage: Stage,
}

impl PathFollower {
    pub fn new(owner: u64, sought: Option<Tags>, goal: Option<Destination>, within: f64) -> Self {
        Self {
            owner,
            sought,
            slot: None,
            goal,
            within,
            steering: Steering::Arrive,
            stage: Stage::Going,
            searching: Searching::No,
            is_stale: false,
            aimed: Cell::default(),
            cell: Cell::default(),
            path: Arc::default(),
            next: 0,
            end: 0,
            cost_left: f64::INFINITY,
            advance: None,
            route: None,
        }
    }

    /// The cells still to walk, beginning with the one that the body is heading for.
    #[inline]
    pub fn ahead(&self) -> &[Cell] {
        self.path.get(self.next..self.end).unwrap_or_default()
    }

    /// The link that the body has come to, or is crossing.
    #[inline]
    pub fn link<'a>(&self, ground: &Ground<'a>) -> Option<&'a Crossing> {
        let Ground::Mesh(room) = ground else { return None };
        room.crossing(*self.ahead().first()?)
    }

    pub fn thing(&self) -> Option<Agent> {
        self.goal?.agent()
    }

    /// Whether a path from a save is on this map. A corridor is checked as it is walked.
    pub fn fits(&self, map: Option<&Map>) -> bool {
        let holds = |map: &Map, cell| map.grid().is_none_or(|grid| grid.contains(cell));
        let on_map = self.path.iter().all(|cell| map.is_some_and(|map| holds(map, *cell)));
        on_map && self.next <= self.end && self.end <= self.path.len() && self.within >= 0.0
    }

    pub fn drop_path(&mut self) {
        (self.path, self.next, self.end, self.cost_left) = (Arc::default(), 0, 0, f64::INFINITY);
    }

    /// Keeps only the step that is under way, so that the body stops on a cell.
    pub fn stop_short(&mut self) {
        (self.end, self.cost_left) = (self.end.min(self.next + 1), f64::INFINITY);
    }

    /// Ends the path before its first step that walls forbid.
    pub fn cut_at_walls(&mut self, grid: &Grid) {
        let is_barred = |index: &usize| match index.checked_sub(1).map(|before| self.path[before]) {
            // A wall on the cell that is being left is no reason to turn back.
            Some(from) if !grid.is_wall(from) => !grid.can_step(from, self.path[*index]),
            _ => grid.is_wall(self.path[*index]),
        };
        let Some(barred) = (self.next..self.end).find(is_barred) else { return };
        (self.end, self.cost_left, self.is_stale) = (barred, f64::INFINITY, true);
        if barred == self.next {
            self.drop_path();
        }
    }

    /// The body has reached its next cell.
    pub fn advance(&mut self, grid: &Grid) {
        if let [from, to, ..] = *self.ahead() {
            self.cost_left -= cost_of(grid, &[from, to]);
        }
        self.next = self.end.min(self.next + 1);
    }

    /// Makes an earlier cell the next again.
    pub fn go_back_to(&mut self, grid: &Grid, index: usize) {
        self.cost_left += cost_of(grid, &self.path[index..=self.next]);
        self.next = index;
    }

    /// Where a new path must begin. A body in a wall steps out of it, if there is an open cell beside it.
    pub fn start(&self, grid: &Grid, position: Point) -> Option<Cell> {
        self.ahead()
            .first()
            .copied()
            .or_else(|| Clearance { grid, cells: grid, width: 1, up: Up::Z }.foothold(position))
    }

    /// Takes a path that was searched for while the body may have walked on. Gives false if it is no use any more.
    pub fn take_path(&mut self, grid: &Grid, position: Point, mut cells: Vec<Cell>) -> bool {
        let walked = &self.path[..self.end.min(self.next + 1)];
        if walked.is_empty() && self.start(grid, position) != cells.first().copied() {
            return false;
        }
        if !walked.is_empty() {
            // Back along the old path to the latest cell that the new one shares.
            let shared = |(old, cell)| Some((old, cells.iter().position(|new| new == cell)?));
            let Some((old, new)) = walked.iter().enumerate().rev().find_map(shared) else { return false };
            cells.splice(..new, walked[old + 1..].iter().rev().copied());
        }
        self.set_path(grid, cells);
        if self.can_skip_first(grid, position) {
            self.advance(grid);
        }
        self.cut_at_walls(grid);
        true
    }

    pub fn set_path(&mut self, grid: &Grid, cells: Vec<Cell>) {
        self.set_cells(cost_of(grid, &cells), cells);
    }

    pub fn set_cells(&mut self, cost: f64, cells: Vec<Cell>) {
        self.cost_left = cost;
        (self.next, self.end, self.path) = (0, cells.len(), cells.into());
        if let Some(advance) = &mut self.advance {
            advance.must_look = true;
        }
    }

    /// Whether the body is already on its way from the first cell to the second.
    fn can_skip_first(&self, grid: &Grid, position: Point) -> bool {
        let [first, second, ..] = *self.ahead() else { return false };
        let (first, second) = (first.center(), second.center());
        let (rest, step) = (distance(position, second), distance(first, second));
        let is_on_the_line = distance(first, position) + rest <= step + TOUCHING;
        is_on_the_line || (grid.moves() == Moves::Eight && rest <= step && grid.can_walk_straight(position, second))
    }

    /// Whether a body here has got there.
    pub fn is_there(&self, ground: &Ground<'_>, position: Vector, goal: Vector) -> bool {
        match self.steering {
            Steering::Flee => distance(ground.up().flat(position), ground.up().flat(goal)) >= self.within,
            Steering::Flock(..) => false,
            _ => ground.is_within(self.within, position, goal),
        }
    }

    pub fn follows(&self) -> bool {
        matches!(self.steering, Steering::Follow(_))
    }

    /// Whether a body without a radius needs no path. By way of cells, one that follows would not keep an even speed.
    /// `slack` is for a goal that may have moved since it was found to need none.
    pub fn goes_straight(&self, grid: &Grid, position: Point, goal: Point, slack: f64) -> bool {
        self.follows() && distance(position, goal) < self.within + 2.0 + slack && grid.can_walk_straight(position, goal)
    }
}

fn cost_of(grid: &Grid, cells: &[Cell]) -> f64 {
    cells.windows(2).map(|step| distance(step[0].center(), step[1].center()) * f64::from(grid.cost(step[1]))).sum()
}

/// Near enough, with no wall between.
pub(crate) fn is_within(grid: &Grid, within: f64, position: Point, goal: Point) -> bool {
    distance(position, goal) <= within + TOUCHING && grid.line_of_sight(position, goal)
}
