//! Turns shapes into wall cells.
//!
//! Agents step from centre to centre, so a shape is measured along the rows and columns of centres. It blocks each
//! centre that it covers, and where it passes between two centres, the nearer. So no step leads through a shape, however
//! thin, and one that was drawn a few pixels too large takes no more cells.

use super::geometry::{Outline, Point2, bounds, middle, snap};
use crate::{Cell, Grid, GridError, Moves};
use std::ops::Range;

/// Columns and rows.
pub type CellArea = [Range<i64>; 2];

/// Some cells of one row.
#[derive(Clone)]
pub struct WallRun {
    pub x: Range<i64>,
    pub y: i64,
}

impl WallRun {
    pub fn cell([x, y]: [i64; 2]) -> Self {
        Self { x: x..x + 1, y }
    }
}

/// Counts work, since a small file can ask for any amount. A step is about what one tile of a layer takes.
#[derive(Default)]
pub struct DrawingWork(u64);

impl DrawingWork {
    const MOST: u64 = 1 << 30;
    /// For a corner, and for each row or column that an edge crosses.
    const PER_POINT: u64 = 16;

    pub fn spend(&mut self, steps: u64) -> Result<(), String> {
        self.0 = self.0.saturating_add(steps);
        if self.0 > Self::MOST {
            return Err("its walls take too much work to draw: it has too many layers or shapes of this size".into());
        }
        Ok(())
    }
}

/// The cells within `area` that a shape blocks. Its points are positions.
pub fn cover(outline: &Outline, area: &CellArea, work: &mut DrawingWork) -> Result<Vec<WallRun>, String> {
    const FARTHEST: f64 = 1e12;
    work.spend(DrawingWork::PER_POINT * outline.points.len() as u64)?;
    let points: Vec<_> = outline.points.iter().map(|point| point.map(snap)).collect();
    if !points.iter().flatten().all(|at| at.abs() < FARTHEST) {
        return Err("a shape is too far away to place".into());
    }
    let Some([low, high]) = bounds(points.iter().copied()).filter(|[low, high]| low != high) else {
        return Ok(Vec::new());
    };
    let mut runs = Vec::new();
    for (along, across) in [(0, 1), (1, 0)] {
        let turned: Vec<_> = points.iter().map(|point| [point[along], point[across]]).collect();
        let mut last_nearest = None;
        scan(&turned, outline.is_closed, &area[across], work, |line, from, to| {
            let centres = from.ceil() as i64..to.ceil() as i64;
            if centres.is_empty() {
                let at = nearest((from + to) / 2.0, &area[along]).map(|at| [at, line]);
                let is_new = std::mem::replace(&mut last_nearest, at) != at;
                runs.extend(at.filter(|_| is_new).map(|at| WallRun::cell([at[along], at[across]])));
            } else if along == 0 {
                runs.push(WallRun { x: centres, y: line });
            }
        })?;
    }
    // A shape that lies wholly between four centres is in the way of the diagonals.
    if runs.is_empty() && (0..2).all(|axis| high[axis] - low[axis] <= 1.0) {
        let [x, y] = middle([low, high]);
        runs.extend(nearest(x, &area[0]).zip(nearest(y, &area[1])).map(|(x, y)| WallRun::cell([x, y])));
    }
    Ok(runs)
}

/// A tie goes towards 0, so that a line along a tile's edge blocks that tile. The border of the map blocks nothing.
fn nearest(at: f64, cells: &Range<i64>) -> Option<i64> {
    let is_inside = cells.start as f64 - 0.5 < at && at < cells.end as f64 - 0.5;
    is_inside.then(|| (at.abs() - 0.5).ceil().copysign(at) as i64)
}

/// Gives each stretch of each of some rows that is inside a polygon, or each point at which a line crosses one.
fn scan(
    points: &[Point2],
    is_closed: bool,
    rows: &Range<i64>,
    work: &mut DrawingWork,
    mut stretch: impl FnMut(i64, f64, f64),
) -> Result<(), String> {
    // Each may become a run, so this bounds memory.
    const MOST_CROSSINGS: u64 = 1 << 22;
    let ends = points.iter().zip(points.iter().skip(1).chain(points.first().filter(|_| is_closed)));
    let edge = |(&a, &b): (&Point2, &Point2)| {
        let (top, bottom) = if a[1] < b[1] { (a, b) } else { (b, a) };
        // A polygon's edge leaves out its lower end, so that each row crosses an even number of edges.
        let end = if is_closed { bottom[1].ceil() } else { bottom[1].floor() + 1.0 };
        let crossed = rows.start.max(top[1].ceil() as i64)..rows.end.min(end as i64);
        (top[1] < bottom[1] && !crossed.is_empty()).then_some((crossed, top, bottom))
    };
    let mut waiting: Vec<_> = ends.filter_map(edge).collect();
    let count: u64 = waiting.iter().map(|(crossed, ..)| crossed.end.abs_diff(crossed.start)).sum();
    work.spend(if count > MOST_CROSSINGS { u64::MAX } else { DrawingWork::PER_POINT * count })?;

    waiting.sort_by_key(|(crossed, ..)| std::cmp::Reverse(crossed.start));
    let (mut active, mut crossings) = (Vec::new(), Vec::new());
    let mut row = waiting.last().map_or(0, |(crossed, ..)| crossed.start);
    while !(waiting.is_empty() && active.is_empty()) {
        active.extend(std::iter::from_fn(|| waiting.pop_if(|(crossed, ..)| crossed.start == row)));
        crossings.clear();
        crossings.extend(active.iter().map(|(_, top, bottom)| {
            snap(top[0] + (bottom[0] - top[0]) * (row as f64 - top[1]) / (bottom[1] - top[1]))
        }));
        crossings.sort_by(f64::total_cmp);
        for ends in crossings.chunks(if is_closed { 2 } else { 1 }) {
            stretch(row, ends[0], ends[ends.len() - 1]);
        }
        row += 1;
        active.retain(|(crossed, ..)| crossed.contains(&row));
    }
    Ok(())
}

/// The walls of a level, as they are drawn. Whatever falls outside its area is left out.
pub struct Canvas {
    area: CellArea,
    size: (u32, u32),
    walls: Vec<bool>,
    pub work: DrawingWork,
}

impl Canvas {
    pub fn new(area: CellArea, is_wall: bool) -> Result<Self, GridError> {
        let [width, height] = area.clone().map(|cells| cells.end.abs_diff(cells.start));
        let size = Grid::check_size(width, height)?;
        Ok(Self { area, size, walls: vec![is_wall; (width * height) as usize], work: DrawingWork::default() })
    }

    /// Sets the cells of a run, moved by `shift`.
    pub fn set(&mut self, run: &WallRun, shift: [i64; 2], is_wall: bool) {
        let [columns, rows] = &self.area;
        if rows.contains(&(run.y + shift[1])) {
            let row = (run.y + shift[1] - rows.start) as usize * self.size.0 as usize;
            let index = |x: i64| row + ((x + shift[0]).clamp(columns.start, columns.end) - columns.start) as usize;
            self.walls[index(run.x.start)..index(run.x.end)].fill(is_wall);
        }
    }

    pub fn block(&mut self, runs: &[WallRun], shift: [i64; 2]) -> Result<(), String> {
        const CELLS_PER_STEP: u64 = 32;
        runs.iter().try_for_each(|run| {
            self.set(run, shift, true);
            self.work.spend(1 + run.x.end.abs_diff(run.x.start).min(self.size.0.into()) / CELLS_PER_STEP)
        })
    }

    pub fn draw(&mut self, outline: &Outline) -> Result<(), String> {
        let runs = cover(outline, &self.area, &mut self.work)?;
        self.block(&runs, [0; 2])
    }

    pub fn finish(self, moves: Moves) -> Result<Grid, GridError> {
        let (width, height) = self.size;
        Grid::from_fn(width, height, moves, |cell: Cell| self.walls[cell.y as usize * width as usize + cell.x as usize])
    }
}
