//! The grid or the mesh as the state holds it.

use std::sync::{Arc, OnceLock};

use gumption_grid::{Cell, Grid};
use gumption_mesh::{MeshError, NavMesh, Surface, Up};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::clearance::WideGrids;
use super::{Ground, MeshClearance};
use crate::base::digest::of_words;
use crate::runtime::brain::BodySpec;

/// A body that is wider than its mesh was made for gets one whose radius is greater by a multiple of this.
const WIDTH_STEP: f32 = 0.0625;

/// Snapshots share it until it is edited.
#[derive(Clone, Debug)]
pub enum Map {
    Grid(Arc<GridMap>),
    Mesh(Arc<MeshMap>),
}

/// A file holds the form that [`Grid`] gives.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct GridMap {
    pub grid: Grid,
    #[serde(skip)]
    digest: OnceLock<u64>,
    #[serde(skip)]
    wide: WideGrids,
}

/// A file holds the form that [`NavMesh`] gives.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct MeshMap {
    pub mesh: NavMesh,
    /// For each greater width, once a body has needed it. They follow from the mesh, so they are neither saved nor hashed.
    #[serde(skip)]
    narrowed: Box<[[OnceLock<Surface>; 16]; 8]>,
}

impl Map {
    pub fn of_grid(grid: Grid) -> Self {
        Self::Grid(Arc::new(GridMap { grid, digest: OnceLock::new(), wide: WideGrids::default() }))
    }

    pub fn of_mesh(mesh: NavMesh) -> Self {
        Self::Mesh(Arc::new(MeshMap { mesh, narrowed: Box::default() }))
    }

    /// As files hold it: in one field or in the other.
    pub fn split(map: Option<Self>) -> (Option<Arc<GridMap>>, Option<Arc<MeshMap>>) {
        match map {
            Some(Self::Grid(grid)) => (Some(grid), None),
            Some(Self::Mesh(mesh)) => (None, Some(mesh)),
            None => (None, None),
        }
    }

    pub fn join(grid: Option<Arc<GridMap>>, mesh: Option<Arc<MeshMap>>) -> Option<Self> {
        grid.map(Self::Grid).or(mesh.map(Self::Mesh))
    }

    #[inline]
    pub fn grid(&self) -> Option<&Grid> {
        if let Self::Grid(map) = self { Some(&map.grid) } else { None }
    }

    #[inline]
    pub fn mesh(&self) -> Option<&NavMesh> {
        if let Self::Mesh(map) = self { Some(&map.mesh) } else { None }
    }

    pub fn revision(&self) -> u64 {
        match self {
            Self::Grid(map) => map.grid.revision(),
            Self::Mesh(map) => map.mesh.revision(),
        }
    }

    pub fn digest(&self) -> u64 {
        match self {
            Self::Grid(map) => map.digest(),
            Self::Mesh(map) => map.mesh.digest(),
        }
    }

    /// As this body finds it. Without one, as a point does that can take every link.
    #[inline]
    pub fn ground(&self, up: Up, body: Option<&BodySpec>) -> Ground<'_> {
        let radius = body.and_then(|body| body.disc.as_ref()).map_or(0.0, |disc| disc.radius);
        match self {
            Self::Grid(map) => Ground::Grid(map.wide.clearance(&map.grid, up, radius)),
            Self::Mesh(map) => Ground::Mesh(map.clearance(radius, body)),
        }
    }
}

impl GridMap {
    fn digest(&self) -> u64 {
        *self.digest.get_or_init(|| {
            let grid = &self.grid;
            let cells: Vec<[u8; 2]> = grid.cells().map(|cell| [grid.is_wall(cell).into(), grid.cost(cell)]).collect();
            of_words([grid.width().into(), grid.moves().count().into(), grid.revision(), xxh3_64(cells.as_flattened())])
        })
    }

    /// Changes one cell of the grid.
    pub fn edit<T>(&mut self, cell: Cell, edit: impl FnOnce(&mut Grid) -> T) -> T {
        let outcome = edit(&mut self.grid);
        self.digest = OnceLock::new();
        self.wide.update(&self.grid, cell);
        outcome
    }
}

impl MeshMap {
    #[inline]
    fn clearance(&self, radius: f32, body: Option<&BodySpec>) -> MeshClearance<'_> {
        let whole = self.mesh.surface();
        let width = ((radius - whole.radius() - 1e-3) / WIDTH_STEP + 1.0).max(0.0) as i32;
        let narrowed = usize::try_from(width - 1).ok().and_then(|index| self.narrowed.as_flattened().get(index));
        let surface = narrowed.map_or(whole, |lock| lock.get_or_init(|| whole.narrowed(width as f32 * WIDTH_STEP)));
        let abilities = body.map_or(u64::MAX, |body| surface.abilities(|name| body.links.knows(name)));
        MeshClearance { whole, surface, width, abilities, up: self.mesh.up() }
    }

    /// Says whether that changed anything.
    pub fn set_area(&mut self, name: &str, is_open: Option<bool>, cost: Option<u8>) -> Result<bool, MeshError> {
        let differs = self.mesh.set_area(name, is_open, cost)?;
        for narrowed in self.narrowed.as_flattened_mut().iter_mut().filter_map(OnceLock::get_mut).filter(|_| differs) {
            *narrowed = narrowed.with_areas_of(self.mesh.surface());
        }
        Ok(differs)
    }
}
