//! Bodies, senses and the grid that they are on.
//!
//! A leaf only asks (`requests`) and later reads how its `journey` stands, so its brain sleeps meanwhile. The work is
//! done by [`step`], after the agents' turns: `changes` finds the journeys that need a path, `routes` shares the search
//! budget among them, `motion` moves the bodies and `senses` writes what they see and hear.

mod aim;
mod api;
mod body;
mod changes;
mod edit;
mod index;
mod journey;
mod motion;
mod nearby;
mod plane;
mod requests;
mod routes;
mod saving;
mod search;
mod seek;
mod senses;

use std::sync::Arc;

pub(crate) use aim::{errand_finished, look_at, move_to};
pub use api::{Cone, Sightline};
pub(crate) use body::{BodySpec, Tags};
pub(crate) use edit::{Edit, Map, apply};
pub(crate) use plane::{cell_of, center};
pub(crate) use requests::{Requests, apply_requests};
pub(crate) use saving::{Saved, hash, loaded, rebuilt, saved};
pub(crate) use seek::seek;
pub use senses::Sound;
pub(crate) use senses::{is_clear, use_up};

use crate::value::Agent;
use crate::world::{State, World};

/// The part of the world's state that is about places.
#[derive(Clone, Default)]
pub(crate) struct Space {
    map: Option<Arc<Map>>,
    facts: saving::Facts,
    /// Follows from the agents' memory.
    index: index::Index,
    scratch: Scratch,
}

/// Kept from tick to tick only so that a tick need not allocate or search again. A copy starts empty.
#[derive(Default)]
struct Scratch {
    desks: Vec<search::Desk>,
    batch: Vec<Agent>,
    changes: Vec<changes::Change>,
    held: Vec<Agent>,
    found: Vec<nearby::Found>,
    looks: Vec<senses::Look>,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Space {
    pub fn grid(&self) -> Option<&gumption_grid::Grid> {
        self.map.as_ref().map(|map| &map.grid)
    }

    /// Whether moves reach the game as commands.
    pub fn game_moves(&self) -> bool {
        self.facts.game_moves || self.map.is_none()
    }
}

/// The index notices a new body by the write of its `position`.
pub(crate) fn spawned(_state: &mut State, _agent: Agent) {}

/// Called while the agent still has its row.
pub(crate) fn removed(state: &mut State, agent: Agent) {
    let Space { facts, index, .. } = &mut state.space;
    index.remove(agent);
    facts.journeys.remove(&agent);
    facts.gazes.remove(&agent);
    facts.noticed.remove(&agent);
}

/// Bodies move and sense.
pub(crate) fn step(world: &mut World, dt: f64) {
    apply_requests(world);
    world.state.index_bodies();
    changes::review(world);
    routes::serve(world);
    motion::walk(world, dt);
    motion::turn(&mut world.state, dt);
    senses::sense(world, dt);
}
