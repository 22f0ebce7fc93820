//! The grid as the state holds it.

use std::sync::{Arc, OnceLock};

use gumption_grid::Grid;
use serde::{Deserialize, Serialize};

/// A grid, which snapshots share until it is edited.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Map {
    pub grid: Grid,
    #[serde(skip)]
    digest: OnceLock<u64>,
}

impl Map {
    pub fn shared(grid: Grid) -> Arc<Self> {
        Arc::new(Self { grid, digest: OnceLock::new() })
    }

    pub fn digest(&self) -> u64 {
        *self.digest.get_or_init(|| xxhash_rust::xxh3::xxh3_64(&postcard::to_stdvec(&self.grid).unwrap_or_default()))
    }

    /// The grid, to be changed.
    pub fn edit(&mut self) -> &mut Grid {
        self.digest = OnceLock::new();
        &mut self.grid
    }
}
