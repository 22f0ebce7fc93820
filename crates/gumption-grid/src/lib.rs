//! Grid maps, level files and fast optimal path search.
//!
//! ```
//! use gumption_grid::{Cell, Grid, Moves, Query, Search};
//!
//! let mut grid = Grid::new(8, 8, Moves::Eight)?;
//! grid.set_wall(Cell::new(1, 0), true)?;
//!
//! // A `Search` is scratch memory: keep one for each thread and reuse it.
//! let mut search = Search::new();
//! let path = search.find(&grid, Query::new(Cell::new(0, 0), Cell::new(2, 0)))?;
//! assert_eq!(path.cost(), 4.0); // round the wall, without cutting its corners
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Every result, and the work counted for it, depends on the grid's content and the query alone, and is the same on
//! every platform.

mod bits;
mod cell;
mod field;
mod flood;
mod grid;
#[cfg(feature = "levels")]
mod level;
mod path;
mod regions;
mod search;
mod serial;
mod sight;
mod step;
mod text;
mod walls;

pub use cell::{Cell, Moves};
pub use field::DistanceField;
#[doc(hidden)]
pub use flood::Flood;
pub use grid::{Grid, GridError};
#[cfg(feature = "levels")]
pub use level::{Level, LevelError, LevelOptions, Property, Scenario, Spawn};
pub use path::{NoPath, Path};
pub use search::{Progress, Query, Search};

#[cfg(all(doctest, feature = "levels"))]
#[doc = include_str!("../../../docs/paths.md")]
struct Manual;
