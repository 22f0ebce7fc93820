//! The grid as the state holds it.

use std::sync::{Arc, OnceLock};

use gumption_grid::{Cell, Grid};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::clearance::{Clearance, WideGrids};
use crate::base::digest::of_words;

/// A grid, which snapshots share until it is edited. A file holds the form that [`Grid`] gives.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Map {
    pub grid: Grid,
    #[serde(skip)]
    digest: OnceLock<u64>,
    #[serde(skip)]
    wide: WideGrids,
}

impl Map {
    pub fn shared(grid: Grid) -> Arc<Self> {
        Arc::new(Self { grid, digest: OnceLock::new(), wide: WideGrids::default() })
    }

    pub fn digest(&self) -> u64 {
        *self.digest.get_or_init(|| {
            let grid = &self.grid;
            let cells: Vec<[u8; 2]> = grid.cells().map(|cell| [grid.is_wall(cell).into(), grid.cost(cell)]).collect();
            of_words([grid.width().into(), grid.moves().count().into(), grid.revision(), xxh3_64(cells.as_flattened())])
        })
    }

    /// The grid as a body with this radius finds it, or with 0 one without.
    pub fn clearance(&self, radius: f32) -> Clearance<'_> {
        self.wide.clearance(&self.grid, radius)
    }

    /// Changes one cell of the grid.
    pub fn edit<T>(&mut self, cell: Cell, edit: impl FnOnce(&mut Grid) -> T) -> T {
        let outcome = edit(&mut self.grid);
        self.digest = OnceLock::new();
        self.wide.update(&self.grid, cell);
        outcome
    }
}
