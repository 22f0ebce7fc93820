//! Navigation meshes: ground made of convex polygons, with floors above floors. It knows no brains.
//!
//! ```
//! use gumption_mesh::{Geometry, MeshOptions, MeshSearch, NavMesh};
//!
//! let mut floor = Geometry::new(vec![[0.0, 0.0, 0.0], [9.0, 0.0, 0.0], [9.0, 0.0, 9.0], [0.0, 0.0, 9.0]])?;
//! floor.add_face(&[0, 1, 2, 3], "floor")?;
//! let mesh = NavMesh::bake(&floor, &MeshOptions::default())?;
//! let path = mesh.path(&mut MeshSearch::default(), [2.0, 0.0, 2.0], [7.0, 0.0, 2.0]);
//! assert_eq!(path, Some(vec![[2.0, 0.0, 2.0], [7.0, 0.0, 2.0]]));
//! # Ok::<(), gumption_mesh::MeshError>(())
//! ```
//!
//! [`NavMesh`] speaks in the game's axes. [`Surface`], which is for Gumption's other crates, always has `z` up.
//! Results use only arithmetic that gives the same bits on every platform.

mod bake;
mod box_tree;
mod cut;
mod data;
mod error;
mod files;
mod funnel;
mod geometry;
mod graph;
mod nav_mesh;
mod obstacles;
mod options;
mod partition;
mod places;
mod search;
mod stitch;
mod surface;

pub use error::MeshError;
pub use funnel::{Corner, CornerKind};
pub use geometry::Geometry;
pub use graph::{Crossing, Spot};
pub use nav_mesh::NavMesh;
pub use options::{Area, Link, MeshOptions, Up};
pub use search::MeshSearch;
pub use surface::Surface;
