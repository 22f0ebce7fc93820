//! The game's calls for the ground, bodies and senses.

use std::sync::Arc;

use gumption_grid::{Cell, Grid};
use gumption_mesh::{NavMesh, Up};

use super::{Call, World};
use crate::base::error::Result;
use crate::base::value::{Agent, Value, Vector};
use crate::format::SavedValue;
use crate::runtime::spatial::{Map, Noise, Plane};
use crate::spatial::{Cone, Edit, LINE_OF_SIGHT, Sightline, apply_edit};

/// A noise that an agent or the game has made.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sound {
    /// What kind of noise it is; may be empty.
    pub name: Arc<str>,
    /// Where it was made.
    pub position: Vector,
    /// How many cells it carries across open ground.
    pub loudness: f64,
    /// The world's time when it was made, in seconds.
    pub time: f64,
    /// Who made it, unless the game did.
    pub source: Option<Agent>,
}

fn tags_of<'a>(names: &'a [&'a str]) -> Option<&'a [&'a str]> {
    (!names.is_empty()).then_some(names)
}

impl World {
    /// The grid that bodies walk on.
    pub fn grid(&self) -> Option<&Grid> {
        self.state.space.grid()
    }

    /// Gives the world a grid in place of any grid or mesh, or with `None` takes that away. Bodies that are on their way set off again.
    pub fn set_grid(&mut self, grid: impl Into<Option<Grid>>) {
        self.apply_surely(grid.into().map(Map::of_grid).into());
    }

    /// The navigation mesh that bodies walk on.
    pub fn mesh(&self) -> Option<&NavMesh> {
        self.state.space.map.as_ref()?.mesh()
    }

    /// Gives the world a mesh in place of any grid or mesh. Bodies that are on their way set off again.
    pub fn set_mesh(&mut self, mesh: NavMesh) {
        self.apply_surely(Some(Map::of_mesh(mesh)).into());
    }

    /// Opens or closes an area of the mesh, or gives it a cost from 1 to 255. `None` leaves that as it is.
    pub fn set_area(&mut self, name: &str, is_open: Option<bool>, cost: Option<u8>) -> Result<()> {
        self.edit_space(Edit::Area { name: name.into(), is_open, cost })
    }

    /// The axis that points up: the mesh's if there is one, and else by default `Z`.
    pub fn up(&self) -> Up {
        self.state.space.up()
    }

    /// Says which axis points up. With `Y`, a grid's rows run along `z`. It fails if the world's mesh has the other one up.
    pub fn set_up(&mut self, up: Up) -> Result<()> {
        self.edit_space(Edit::Up(up))
    }

    /// The place as it is on open ground: on a mesh, at the floor's height and clear of walls. It is `None` in a wall.
    pub fn locate(&self, place: Vector) -> Option<Vector> {
        self.state.space.ground()?.locate(place)
    }

    /// Places or removes a wall. It fails if there is no grid or the cell is not on it.
    pub fn set_wall(&mut self, cell: Cell, wall: bool) -> Result<()> {
        self.edit_space(Edit::Wall { cell, is_wall: wall })
    }

    /// Sets what entering a cell costs a path, from 1 (the default) to 255. It slows bodies with `slowed_by_cost`.
    pub fn set_cost(&mut self, cell: Cell, cost: u8) -> Result<()> {
        self.edit_space(Edit::Cost { cell, cost })
    }

    /// With `true`, `ai.move_to`, `ai.look_at` and `ai.seek` reach the game as commands even if there is a grid, and the
    /// game writes `position` and `heading`. Without a grid they always do. The default is `false`.
    pub fn set_game_movement(&mut self, by_game: bool) {
        self.apply_surely(Edit::GameMoves(by_game));
    }

    /// Has the game say whether lines are clear, in place of the grid's walls. For a sound, a line that is not clear
    /// counts as one wall. It is called on the thread that ticks.
    pub fn set_line_of_sight(&mut self, mut is_clear: impl FnMut(Sightline) -> bool + Send + Sync + 'static) {
        // As a host function, its answers are recorded and replayed like any other's.
        self.register(LINE_OF_SIGHT, move |call| match call.arguments {
            [Value::Vector(from), Value::Vector(to), target] => {
                Ok(is_clear(Sightline { observer: call.agent, from: *from, to: *to, target: target.as_agent() }).into())
            }
            _ => Err("it takes two positions and an agent".into()),
        });
        self.apply_surely(Edit::GameSees(true));
    }

    /// Goes back to the grid's walls for line of sight.
    pub fn clear_line_of_sight(&mut self) {
        self.apply_surely(Edit::GameSees(false));
    }

    #[doc(hidden)]
    pub fn edit_space(&mut self, edit: Edit) -> Result<()> {
        let draft = self.journal.draft(|| Call::Space(Box::new(edit.clone())).alone());
        apply_edit(&mut self.state, edit).map(|()| self.note(draft))
    }

    fn apply_surely(&mut self, edit: Edit) {
        let outcome = self.edit_space(edit);
        debug_assert!(outcome.is_ok());
    }

    /// The bodies within a radius that have one of the tags, nearest first. With no tags, all bodies count. Removed ones
    /// do not. It takes `&mut self` because it brings the spatial index up to date.
    pub fn nearby(
        &mut self,
        around: Vector,
        radius: f64,
        tags: &[&str],
    ) -> Result<impl Iterator<Item = Agent> + use<'_>> {
        Ok(self.state.nearby(around, radius, tags_of(tags))?.iter().map(|found| found.id))
    }

    /// The first of [`World::nearby`] that is not `except`. It is as quick in a crowd as anywhere.
    pub fn nearest(
        &mut self,
        around: Vector,
        radius: f64,
        tags: &[&str],
        except: Option<Agent>,
    ) -> Result<Option<Agent>> {
        self.state.nearest(around, radius, tags_of(tags), except)
    }

    /// The sum of the influences of this name at a place. Like [`World::nearby`], it brings the index up to date.
    pub fn influence(&mut self, name: &str, place: Vector) -> f64 {
        self.state.influence(name, place)
    }

    /// The bodies in a cell that have one of the tags, as for [`World::nearby`].
    pub fn bodies_at(&mut self, cell: Cell, tags: &[&str]) -> impl Iterator<Item = Agent> + use<'_> {
        self.state.bodies_in(self.up().center(cell), tags_of(tags)).into_iter()
    }

    /// Sends a message to each body within a radius whose brain listens.
    pub fn broadcast_within(&mut self, around: Vector, radius: f64, name: &str, data: impl Into<Value>) -> Result<()> {
        self.edit_space(Edit::Broadcast { around, radius, name: name.into(), data: SavedValue(data.into()) })
    }

    /// Makes a sound that carries `loudness` cells across open ground. Bodies hear it at the end of the next tick.
    pub fn noise(&mut self, position: Vector, loudness: f64, name: &str) -> Result<()> {
        self.edit_space(Edit::Noise { position, loudness, name: name.into() })
    }

    /// The cells of the grid that the agent has still to walk, beginning with the one that it is heading for. It has none if it is
    /// gone, or if the game moves it.
    pub fn path(&self, agent: Agent) -> &[Cell] {
        self.state.space.path(agent)
    }

    /// The points that the agent has still to walk to: the centres of the cells of [`World::path`], or the corners on a mesh.
    pub fn waypoints(&self, agent: Agent) -> impl Iterator<Item = Vector> + use<'_> {
        self.state.waypoints(agent)
    }

    /// Each of the agent's sights. One that is gone has none.
    pub fn cones(&self, agent: Agent) -> impl Iterator<Item = Cone> + use<'_> {
        let senses = self.state.agents.find(agent).and_then(|at| Some((at, &self.state.body_at(at)?.senses)));
        senses
            .into_iter()
            .flat_map(move |(at, senses)| senses.sights.iter().map(move |sight| sight.cone(&self.state, at)))
    }

    /// The sounds of the last second, oldest first. Of those that have been heard, at most 256 are kept.
    pub fn sounds(&self) -> impl Iterator<Item = Sound> {
        let sound = |Noise { name, position, loudness, time, source }| Sound { name, position, loudness, time, source };
        self.state.space.facts.sounds.iter().cloned().map(sound)
    }
}
