//! Walls as bit rows, kept in all four reading directions so that every scan runs forwards through memory.

use crate::Cell;
use crate::bits::Bits;
use crate::step::OFFSETS;

/// The map as it is read in one direction: line after line, inside a border of walls.
#[derive(Clone)]
pub struct WallView {
    pub walls: Bits,
    /// Open cells just past the end of a wall in the line to either side. Only there need a shortest path turn.
    pub turns: Bits,
    origin: isize,
    per_x: isize,
    per_y: isize,
    line: usize,
}

impl WallView {
    fn solid(width: u32, height: u32, direction: usize) -> Self {
        let (dx, dy) = OFFSETS[direction];
        let (line, lines) = if dy == 0 { (width + 2, height + 2) } else { (height + 2, width + 2) };
        let (line, area) = (line as isize, line as isize * lines as isize);
        // Room for `refresh_turns` to look beside the border.
        let margin = line + 16;
        let sign = (dx + dy) as isize;
        let (per_x, per_y) = if dy == 0 { (sign, sign * line) } else { (sign * line, sign) };
        let origin = margin + if sign > 0 { line + 1 } else { area - line - 2 };
        let len = (area + 2 * margin) as usize;
        let (walls, turns) = (Bits::filled(len, true), Bits::filled(len, false));
        Self { walls, turns, origin, per_x, per_y, line: line as usize }
    }

    /// The bit of a cell on the map or its border.
    #[inline]
    pub fn position(&self, cell: Cell) -> usize {
        (self.origin + self.stride(cell.x, cell.y)) as usize
    }

    /// How many bits apart two cells are.
    #[inline]
    pub fn stride(&self, dx: i32, dy: i32) -> isize {
        dx as isize * self.per_x + dy as isize * self.per_y
    }

    fn refresh_turns(&mut self, byte: usize) {
        let at = byte * 8;
        let wall_ends = |beside: usize| self.walls.block(beside - 1) & !self.walls.block(beside);
        let turns = !self.walls.block(at) & (wall_ends(at - self.line) | wall_ends(at + self.line));
        self.turns.set_byte(byte, turns as u8);
    }

    fn flip(&mut self, cell: Cell) {
        let at = self.position(cell);
        self.walls.flip(at);
        for affected in [at - self.line, at - self.line + 1, at, at + self.line, at + self.line + 1] {
            self.refresh_turns(affected / 8);
        }
    }
}

/// Cells passed to these methods must be on the map, unless a method says otherwise.
#[derive(Clone)]
pub struct Walls {
    /// By direction: east, south, west, north.
    pub views: [WallView; 4],
}

impl Walls {
    pub fn from_fn(width: u32, height: u32, mut is_wall: impl FnMut(Cell) -> bool) -> Self {
        let mut views = [0, 1, 2, 3].map(|direction| WallView::solid(width, height, direction));
        for y in 0..height as i32 {
            for cell in (0..width as i32).map(|x| Cell::new(x, y)).filter(|&cell| !is_wall(cell)) {
                for view in &mut views {
                    view.walls.flip(view.position(cell));
                }
            }
        }
        for view in &mut views {
            let corners = [Cell::new(0, 0), Cell::new(width as i32 - 1, height as i32 - 1)];
            let [a, b] = corners.map(|corner| view.position(corner) / 8);
            (a.min(b)..=a.max(b)).for_each(|byte| view.refresh_turns(byte));
        }
        Self { views }
    }

    /// Also for cells of the border.
    #[inline]
    pub fn get(&self, cell: Cell) -> bool {
        self.views[0].walls.get(self.views[0].position(cell))
    }

    pub fn flip(&mut self, cell: Cell) {
        self.views.iter_mut().for_each(|view| view.flip(cell));
    }

    /// The 3 × 3 cells around one, as an index into tables such as [`crate::step::EXITS`].
    #[inline]
    pub fn neighbourhood(&self, cell: Cell) -> usize {
        let WallView { walls, line, .. } = &self.views[0];
        let left = self.views[0].position(cell) - 1;
        (walls.block(left - line) & 7 | (walls.block(left) & 7) << 3 | (walls.block(left + line) & 7) << 6) as usize
    }

    /// The first and last column of the run of open cells that holds an open cell.
    pub fn run_around(&self, cell: Cell) -> (i32, i32) {
        let reach = |view: &WallView| view.walls.zeros_from(view.position(cell)) as i32 - 1;
        (cell.x - reach(&self.views[2]), cell.x + reach(&self.views[0]))
    }

    /// The runs of open cells in row `y`, which may be of the border, cut to the columns `first..=last`.
    pub fn runs(&self, y: i32, mut first: i32, last: i32) -> impl Iterator<Item = (i32, i32)> {
        let WallView { walls, .. } = &self.views[0];
        let row = self.views[0].position(Cell::new(0, y));
        std::iter::from_fn(move || {
            first += walls.ones_from(row + first as usize, (last + 1 - first).max(0) as usize) as i32;
            (first <= last).then(|| {
                let start = first;
                first += walls.zeros_from(row + first as usize) as i32;
                (start, last.min(first - 1))
            })
        })
    }
}
