//! The grid, and what bodies do on it: paths, sight and sounds.

use gumption::grid::{Cell, Grid};
use gumption::{Agent, World};
use serde::{Serialize, Serializer};
use serde_json::json;

use super::Viewer;

/// A larger grid is sent at a lower resolution.
const LONGEST_SIDE: u32 = 2048;
const LONGEST_PATH: usize = 2000;
const MOST_SOUNDS: usize = 200;

/// A copy of the grid, which is encoded off the game's thread.
pub(super) struct GridView {
    revision: String,
    grid: Grid,
}

impl GridView {
    pub fn unless_seen(world: &World, epoch: u64, seen: Option<&str>) -> Option<Self> {
        let grid = world.grid()?;
        let revision = format!("{epoch} {} {} {}", grid.revision(), grid.width(), grid.height());
        (seen != Some(&revision)).then(|| Self { revision, grid: grid.clone() })
    }
}

/// The runs are pairs of a cost, which is 0 for a wall, and a number of cells.
impl Serialize for GridView {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (width, height) = (self.grid.width(), self.grid.height());
        let stride = width.max(height).div_ceil(LONGEST_SIDE) as usize;
        let mut runs: Vec<u32> = Vec::new();
        for y in (0..height as i32).step_by(stride) {
            for cell in (0..width as i32).step_by(stride).map(|x| Cell::new(x, y)) {
                let cost = if self.grid.is_wall(cell) { 0 } else { self.grid.cost(cell).into() };
                match runs.last_chunk_mut() {
                    Some([same, length]) if *same == cost => *length += 1,
                    _ => runs.extend([cost, 1]),
                }
            }
        }
        json!({ "revision": self.revision, "width": width, "height": height, "stride": stride, "runs": runs })
            .serialize(serializer)
    }
}

#[derive(Serialize)]
pub(super) struct ConeView {
    range: f64,
    angle: f64,
    /// Where it last saw what it no longer sees.
    remembered: Option<[f32; 2]>,
    certainty: f64,
    /// On a mesh, how far it sees along rays from one edge to the other. The page traces a grid itself.
    reaches: Option<Vec<f64>>,
}

#[derive(Serialize)]
pub(super) struct SoundView {
    x: f32,
    y: f32,
    radius: f64,
    age: f64,
}

impl Viewer {
    pub(super) fn path(&self, world: &World, agent: Agent) -> Vec<[f32; 2]> {
        world.waypoints(agent).take(LONGEST_PATH).map(|point| self.flat(point)).collect()
    }

    /// Tracing a mesh takes the game's time, so there only the chosen agent has cones.
    pub(super) fn cones(&self, world: &World, agent: Agent, is_chosen: bool) -> Vec<ConeView> {
        let cones = world.cones(agent).filter(|_| is_chosen || world.mesh().is_none()).map(|cone| {
            let reaches = super::mesh::reaches(world, agent, cone.range, cone.angle);
            let remembered = cone.remembered.filter(|_| cone.seen.is_none()).map(|at| self.flat(at));
            ConeView { range: cone.range, angle: cone.angle, remembered, certainty: cone.certainty, reaches }
        });
        cones.collect()
    }

    pub(super) fn sounds(&self, world: &World) -> Vec<SoundView> {
        let sounds = world.sounds().take(MOST_SOUNDS).map(|sound| {
            let [x, y] = self.flat(sound.position);
            SoundView { x, y, radius: sound.loudness, age: world.time() - sound.time }
        });
        sounds.collect()
    }
}
