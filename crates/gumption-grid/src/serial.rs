//! A grid's saved form: its content and revision, with nothing that can be worked out from them.

use crate::{Cell, Grid, Moves};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Grid")]
struct Saved {
    width: u32,
    height: u32,
    moves: Moves,
    revision: u64,
    /// One bit a cell in reading order, lowest bit first.
    walls: Vec<u8>,
    /// One byte a cell in reading order, or nothing if every cell costs 1.
    costs: Vec<u8>,
}

impl Saved {
    fn of(grid: &Grid) -> Self {
        let mut walls = vec![0; (grid.width() as usize * grid.height() as usize).div_ceil(8)];
        for (index, cell) in grid.cells().enumerate() {
            walls[index / 8] |= u8::from(grid.walls.get(cell)) << (index % 8);
        }
        let has_costs = grid.costs.iter().any(|&cost| cost != 1);
        let costs = if has_costs { grid.cells().map(|cell| grid.cost(cell)).collect() } else { Vec::new() };
        Self { width: grid.width(), height: grid.height(), moves: grid.moves(), revision: grid.revision, walls, costs }
    }

    fn restore<E: de::Error>(self) -> Result<Grid, E> {
        let Self { width, height, moves, revision, walls, costs } = self;
        Grid::check_size(width.into(), height.into()).map_err(E::custom)?;
        let area = width as usize * height as usize;
        if walls.len() != area.div_ceil(8) || !(costs.is_empty() || costs.len() == area) {
            return Err(E::custom(format!("the walls or costs do not fit a map of {width} × {height} cells")));
        }
        let is_wall = |cell: Cell| {
            let index = cell.y as usize * width as usize + cell.x as usize;
            walls[index / 8] >> (index % 8) & 1 != 0
        };
        let mut grid = Grid::from_fn(width, height, moves, is_wall).map_err(E::custom)?;
        for (cell, cost) in grid.cells().zip(costs) {
            grid.set_cost(cell, cost).map_err(E::custom)?;
        }
        grid.revision = revision;
        Ok(grid)
    }
}

impl Serialize for Grid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Saved::of(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Grid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Saved::deserialize(deserializer)?.restore()
    }
}
