use crate::regions::Regions;
use crate::step::{self, EXITS};
use crate::walls::Walls;
use crate::{Cell, Moves};
use std::fmt;

/// Why a grid could not be made or changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// A side is zero or over [`Grid::MAX_SIDE`].
    #[error("a map of {width} × {height} cells is not allowed: each side must be from 1 to {}", Grid::MAX_SIDE)]
    #[non_exhaustive]
    Size {
        /// The width asked for.
        width: u64,
        /// The height asked for.
        height: u64,
    },
    /// The cell is not on the grid.
    #[error("{cell} is off the map, which runs from 0,0 to {last}")]
    #[non_exhaustive]
    OffMap {
        /// The cell asked for.
        cell: Cell,
        /// The grid's bottom right cell.
        last: Cell,
    },
    /// A cost of zero.
    #[error("a cell's cost must be from 1 to 255")]
    ZeroCost,
    /// A map drawn as text is malformed.
    #[error("line {line}: {cause}")]
    #[non_exhaustive]
    Text {
        /// The line of the text, from 1.
        line: usize,
        /// What is wrong with it.
        cause: String,
    },
}

/// A rectangle of cells, each open or a wall, and each with a cost to enter.
///
/// Searches only read it, so any number of threads may search at once, each with its own [`Search`](crate::Search).
/// It takes about five bytes a cell, or six once a cell has a cost. Two grids are equal when their size, moves, walls
/// and costs are.
///
/// Through serde it is a struct of `width`, `height`, `moves` (`Four` or `Eight`), `revision`, `walls` (one bit a cell in
/// reading order, lowest bit first) and `costs` (one byte a cell, or empty if all are 1). That form will not change.
#[derive(Clone)]
pub struct Grid {
    width: u32,
    height: u32,
    moves: Moves,
    pub(crate) walls: Walls,
    pub(crate) regions: Regions,
    /// By [`Grid::index`]. Empty until some cell costs more than 1.
    pub(crate) costs: Vec<u8>,
    /// How many open cells have each cost.
    open_by_cost: Box<[u32; 256]>,
    cost_range: (u8, u8),
    /// The XOR of a hash of each wall and cost.
    content: u64,
    pub(crate) revision: u64,
}

/// Tells a grid from any other, even from a copy that was rolled back and edited to the same revision.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Fingerprint(u32, u32, Moves, u64);

impl Grid {
    /// The greatest width and height, in cells.
    pub const MAX_SIDE: u32 = 8192;

    /// An open grid on which every cell costs 1. Each side is from 1 to [`Grid::MAX_SIDE`] cells.
    pub fn new(width: u32, height: u32, moves: Moves) -> Result<Self, GridError> {
        Self::from_fn(width, height, moves, |_| false)
    }

    /// A grid with a wall wherever `is_wall` says so, asked once for each cell in reading order.
    /// This is faster than placing many walls one by one.
    pub fn from_fn(
        width: u32,
        height: u32,
        moves: Moves,
        mut is_wall: impl FnMut(Cell) -> bool,
    ) -> Result<Self, GridError> {
        Self::check_size(width.into(), height.into())?;
        let (mut content, mut open_by_cost) = (0, Box::new([0; 256]));
        let walls = Walls::from_fn(width, height, |cell| {
            let wall = is_wall(cell);
            if wall {
                content ^= hash(cell, WALL);
            } else {
                open_by_cost[1] += 1;
            }
            wall
        });
        let regions = Regions::new(&walls, width, height);
        let costs = Vec::new();
        Ok(Self { width, height, moves, walls, regions, costs, open_by_cost, cost_range: (1, 1), content, revision: 0 })
    }

    pub(crate) fn check_size(width: u64, height: u64) -> Result<(u32, u32), GridError> {
        let allowed = 1..=u64::from(Self::MAX_SIDE);
        if allowed.contains(&width) && allowed.contains(&height) {
            Ok((width as u32, height as u32))
        } else {
            Err(GridError::Size { width, height })
        }
    }

    /// The number of columns.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The steps that paths may take.
    pub fn moves(&self) -> Moves {
        self.moves
    }

    /// Starts at 0 and grows with each edit that changes something. It is saved with the grid.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Every cell, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let width = self.width as i32;
        (0..self.height as i32).flat_map(move |y| (0..width).map(move |x| Cell::new(x, y)))
    }

    /// Whether the cell is on the map.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        (cell.x as u32) < self.width && (cell.y as u32) < self.height
    }

    /// The cell itself if it is on the map, or an error that gives the map's extent.
    pub fn check(&self, cell: Cell) -> Result<Cell, GridError> {
        if self.contains(cell) { Ok(cell) } else { Err(GridError::OffMap { cell, last: self.last() }) }
    }

    /// Whether the cell is a wall. Everything off the map is.
    #[inline]
    pub fn is_wall(&self, cell: Cell) -> bool {
        !self.contains(cell) || self.walls.get(cell)
    }

    /// Whether the cell and the eight around it are all open.
    #[doc(hidden)]
    #[inline]
    pub fn is_open_around(&self, cell: Cell) -> bool {
        self.contains(cell) && self.walls.neighbourhood(cell) == 0
    }

    /// What entering the cell costs for each unit of a step's length: 1 to 255, and 1 off the map.
    /// A wall keeps its cost for when it is opened.
    #[inline]
    pub fn cost(&self, cell: Cell) -> u8 {
        if self.costs.is_empty() || !self.contains(cell) { 1 } else { self.costs[self.index(cell)] }
    }

    /// Whether some path leads from one cell to the other. This takes no search.
    pub fn connected(&self, a: Cell, b: Cell) -> bool {
        self.contains(a) && self.contains(b) && self.regions.connected(a, b)
    }

    /// The cells one legal step from an open cell.
    pub fn neighbors(&self, cell: Cell) -> impl Iterator<Item = Cell> + use<> {
        let exits = if self.is_wall(cell) { 0 } else { self.exits(cell) };
        step::each(exits).map(move |direction| step::travel(cell, direction, 1))
    }

    /// Whether `to` is one legal step from `from`. Ask before each step of a path to notice a new wall.
    pub fn can_step(&self, from: Cell, to: Cell) -> bool {
        self.neighbors(from).any(|next| next == to)
    }

    /// Places or removes a wall, and says whether that changed anything.
    ///
    /// It takes constant time unless it may split or join regions; then it walks all but the largest of them.
    pub fn set_wall(&mut self, cell: Cell, wall: bool) -> Result<bool, GridError> {
        if self.walls.get(self.check(cell)?) == wall {
            return Ok(false);
        }
        self.walls.flip(cell);
        if wall {
            self.regions.closed(&self.walls, cell);
        } else {
            self.regions.opened(&self.walls, cell);
        }
        self.count_open(self.cost(cell), if wall { -1 } else { 1 });
        self.changed(hash(cell, WALL));
        Ok(true)
    }

    /// Sets the cost of entering a cell, from 1 (the default) to 255, and says whether that changed anything.
    pub fn set_cost(&mut self, cell: Cell, cost: u8) -> Result<bool, GridError> {
        let old = self.cost(self.check(cell)?);
        if cost == 0 {
            return Err(GridError::ZeroCost);
        }
        if cost == old {
            return Ok(false);
        }
        if self.costs.is_empty() {
            self.costs = vec![1; self.slots()];
        }
        let index = self.index(cell);
        self.costs[index] = cost;
        if !self.walls.get(cell) {
            self.count_open(cost, 1);
            self.count_open(old, -1);
        }
        self.changed(hash(cell, old) ^ hash(cell, cost));
        Ok(true)
    }

    /// Sets the steps that paths may take, and says whether that changed anything.
    pub fn set_moves(&mut self, moves: Moves) -> bool {
        let differs = std::mem::replace(&mut self.moves, moves) != moves;
        if differs {
            self.changed(0);
        }
        differs
    }

    fn changed(&mut self, difference: u64) {
        self.content ^= difference;
        self.revision = self.revision.wrapping_add(1);
    }

    fn count_open(&mut self, cost: u8, change: i32) {
        let count = &mut self.open_by_cost[usize::from(cost)];
        *count = count.wrapping_add_signed(change);
        if *count <= 1 {
            let mut used = (1..=255).filter(|&cost| self.open_by_cost[usize::from(cost)] > 0);
            let least = used.next().unwrap_or(1);
            self.cost_range = (least, used.next_back().unwrap_or(least));
        }
    }

    /// The least and greatest cost of an open cell.
    pub(crate) fn cost_range(&self) -> (u8, u8) {
        self.cost_range
    }

    /// Whether so few open cells cost more than the least that a shortest path is likely to miss them all.
    pub(crate) fn has_few_dear_cells(&self) -> bool {
        let (least, most) = (usize::from(self.cost_range.0), usize::from(self.cost_range.1));
        self.open_by_cost[least..=most][1..].iter().sum::<u32>() <= self.open_by_cost[least] / 64
    }

    pub(crate) fn fingerprint(&self) -> Fingerprint {
        Fingerprint(self.width, self.height, self.moves, self.content)
    }

    pub(crate) fn last(&self) -> Cell {
        Cell::new(self.width as i32 - 1, self.height as i32 - 1)
    }

    /// The set of directions in which an open cell can be left.
    #[inline]
    pub(crate) fn exits(&self, cell: Cell) -> u8 {
        EXITS[self.walls.neighbourhood(cell)] & if self.moves == Moves::Four { 0x0f } else { 0xff }
    }

    /// A cell's place in arrays that have a border, so that its neighbours are always in bounds.
    #[inline]
    pub(crate) fn index(&self, cell: Cell) -> usize {
        (cell.y + 1) as usize * self.pitch() + (cell.x + 1) as usize
    }

    /// The length of a row in such arrays.
    #[inline]
    pub(crate) fn pitch(&self) -> usize {
        self.width as usize + 2
    }

    /// The length of such arrays.
    pub(crate) fn slots(&self) -> usize {
        self.pitch() * (self.height as usize + 2)
    }
}

/// What [`hash`] takes for a wall in place of a cost.
const WALL: u8 = 0;

/// The default cost hashes to zero, so that only edited cells need be visited.
fn hash(cell: Cell, cost: u8) -> u64 {
    let mut bits = (cell.y as u64) << 32 | (cell.x as u64) << 9 | u64::from(cost) << 1 | 1;
    for _ in 0..3 {
        bits = bits.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        bits ^= bits >> 31;
    }
    if cost == 1 { 0 } else { bits }
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint() == other.fingerprint()
            && self.cells().all(|cell| (self.is_wall(cell), self.cost(cell)) == (other.is_wall(cell), other.cost(cell)))
    }
}

impl Eq for Grid {}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { width, height, moves, revision, .. } = self;
        write!(f, "Grid({width} × {height}, {moves:?}, revision {revision})")
    }
}
