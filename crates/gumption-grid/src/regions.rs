//! Which open cells can reach each other. No diagonal cuts a corner, so four moves and eight connect the same cells.
//!
//! Labels depend on the order of edits, so nothing but their equality may leave this module.

use crate::Cell;
use crate::step::{OFFSETS, is_open, travel};
use crate::walls::Walls;

const WALL: u32 = 0;

#[derive(Clone)]
pub struct Regions {
    width: usize,
    labels: Vec<u32>,
    /// Cells by label.
    sizes: Vec<u32>,
    unused: Vec<u32>,
}

/// A whole horizontal run of open cells. Floods move by runs, so open ground costs them little.
#[derive(Clone, Copy)]
struct OpenRun {
    y: i32,
    first: i32,
    last: i32,
}

#[derive(Default)]
struct RegionFill {
    label: u32,
    runs: Vec<OpenRun>,
    spread: usize,
}

impl RegionFill {
    fn is_spent(&self) -> bool {
        self.spread == self.runs.len()
    }
}

impl Regions {
    pub fn new(walls: &Walls, width: u32, height: u32) -> Self {
        let labels = vec![WALL; width as usize * height as usize];
        let mut regions = Self { width: width as usize, labels, sizes: vec![0], unused: Vec::new() };
        let mut flood = RegionFill::default();
        for y in 0..height as i32 {
            for (x, _) in walls.runs(y, 0, width as i32 - 1) {
                if regions.label(Cell::new(x, y)) == WALL {
                    flood.label = regions.fresh_label();
                    regions.fill(walls, &mut flood, Cell::new(x, y));
                }
            }
        }
        regions
    }

    /// Both cells must be on the map.
    #[inline]
    pub fn connected(&self, a: Cell, b: Cell) -> bool {
        self.label(a) != WALL && self.label(a) == self.label(b)
    }

    /// Joins the regions around a cell whose wall has just gone, repainting all but the largest.
    pub fn opened(&mut self, walls: &Walls, cell: Cell) {
        let sides = || (0..4).map(|direction| travel(cell, direction, 1)).filter(|&side| !walls.get(side));
        let largest = sides().map(|side| self.label(side)).max_by_key(|&label| self.sizes[label as usize]);
        let label = largest.unwrap_or_else(|| self.fresh_label());
        let index = self.index(cell);
        self.labels[index] = label;
        self.sizes[label as usize] += 1;

        let mut flood = RegionFill { label, ..RegionFill::default() };
        for side in sides() {
            if self.label(side) != label {
                self.fill(walls, &mut flood, side);
            }
        }
    }

    /// Splits the region of a cell that has just become a wall, if that cut it.
    pub fn closed(&mut self, walls: &Walls, cell: Cell) {
        let index = self.index(cell);
        let old = std::mem::replace(&mut self.labels[index], WALL);
        self.shrink(old, 1);

        // A side that is joined to the next one round the corner between them needs no flood of its own.
        let around = walls.neighbourhood(cell);
        let open = |direction: usize| is_open(around, OFFSETS[direction].0, OFFSETS[direction].1);
        let sides = (0..4).filter(|&side| open(side) && !(open(4 + side) && open((side + 1) % 4)));
        if sides.clone().count() > 1 {
            self.race(walls, old, sides.map(|side| travel(cell, side, 1)));
        }
    }

    /// Floods from each side in turn until all but one have met or run dry, so the largest part is never walked.
    fn race(&mut self, walls: &Walls, old: u32, sides: impl Iterator<Item = Cell>) {
        // Holding a cell back keeps the old label from being handed out while the floods own all its cells.
        self.sizes[old as usize] += 1;
        let mut floods = Vec::new();
        for side in sides {
            let mut flood = RegionFill { label: self.fresh_label(), ..RegionFill::default() };
            self.take(walls, &mut flood, side);
            floods.push(flood);
        }
        let labels: Vec<u32> = floods.iter().map(|flood| flood.label).collect();
        let mut teams = [0, 1, 2, 3];
        let survivor = loop {
            let mut running = floods.iter().zip(teams).filter(|(flood, _)| !flood.is_spent()).map(|(_, team)| team);
            let first = running.next();
            if running.all(|team| Some(team) == first) {
                break first;
            }
            for (ours, flood) in floods.iter_mut().enumerate() {
                self.spread(walls, flood, |met| {
                    if let Some(theirs) = labels.iter().position(|&label| label == met) {
                        let (keep, merge) = (teams[ours], teams[theirs]);
                        teams = teams.map(|team| if team == merge { keep } else { team });
                    }
                    met == old
                });
            }
        };
        for (flood, team) in floods.iter().zip(teams) {
            let label = if Some(team) == survivor { old } else { labels[team] };
            if label != flood.label {
                flood.runs.iter().for_each(|&run| self.paint(run, label));
            }
        }
        self.shrink(old, 1);
    }

    /// Gives the flood's label to everything that `seed` reaches through cells without it.
    fn fill(&mut self, walls: &Walls, flood: &mut RegionFill, seed: Cell) {
        let label = flood.label;
        flood.runs.clear();
        flood.spread = 0;
        self.take(walls, flood, seed);
        while !flood.is_spent() {
            self.spread(walls, flood, |met| met != label);
        }
    }

    /// Looks above and below the flood's next run, and takes each run there whose label `wants` accepts.
    fn spread(&mut self, walls: &Walls, flood: &mut RegionFill, mut wants: impl FnMut(u32) -> bool) {
        let Some(&run) = flood.runs.get(flood.spread) else { return };
        flood.spread += 1;
        for y in [run.y - 1, run.y + 1] {
            for (first, last) in walls.runs(y, run.first, run.last) {
                // A run holds two labels when a wall in it has just gone, so look at both ends.
                for cell in [Cell::new(first, y), Cell::new(last, y)] {
                    if wants(self.label(cell)) {
                        self.take(walls, flood, cell);
                    }
                }
            }
        }
    }

    fn take(&mut self, walls: &Walls, flood: &mut RegionFill, cell: Cell) {
        let (first, last) = walls.run_around(cell);
        let run = OpenRun { y: cell.y, first, last };
        self.paint(run, flood.label);
        flood.runs.push(run);
    }

    fn paint(&mut self, run: OpenRun, label: u32) {
        let mut start = self.index(Cell::new(run.first, run.y));
        let end = self.index(Cell::new(run.last, run.y)) + 1;
        self.sizes[label as usize] += (end - start) as u32;
        while start < end {
            let old = self.labels[start];
            let count = self.labels[start..end].iter().take_while(|&&other| other == old).count();
            self.labels[start..start + count].fill(label);
            self.shrink(old, count as u32);
            start += count;
        }
    }

    fn shrink(&mut self, label: u32, cells: u32) {
        if label != WALL {
            self.sizes[label as usize] -= cells;
            if self.sizes[label as usize] == 0 {
                self.unused.push(label);
            }
        }
    }

    fn fresh_label(&mut self) -> u32 {
        self.unused.pop().unwrap_or_else(|| {
            self.sizes.push(0);
            self.sizes.len() as u32 - 1
        })
    }

    #[inline]
    fn index(&self, cell: Cell) -> usize {
        cell.y as usize * self.width + cell.x as usize
    }

    #[inline]
    fn label(&self, cell: Cell) -> u32 {
        self.labels[self.index(cell)]
    }
}
