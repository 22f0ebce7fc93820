//! Bodies, senses and the grid or mesh that they are on.
//!
//! A leaf only asks (`requests`) and later reads how its move stands, so its brain sleeps meanwhile. The work is
//! done by `step`, after the agents' turns: `changes` finds the moves that need a path, `routes` shares the search
//! budget among them, `links` takes bodies across links, `motion` moves those without a radius and `crowd` those with one, and `senses` writes what
//! they see and hear.

mod aim;
mod arrival;
mod body;
mod changes;
mod control;
mod corridor;
mod crowd;
mod disc;
mod edit;
mod ends;
mod influence;
mod leaves;
mod links;
mod manner;
mod motion;
mod nearby;
mod questions;
mod requests;
mod rest;
mod routes;
mod saving;
mod search;
mod seek;
mod senses;
mod steering;
mod trigger;
mod walker;
mod waypoint;

pub use crate::format::Edit;
pub(crate) use aim::steer;
pub(crate) use body::BODY;
pub(crate) use control::command_finished;
pub(crate) use edit::apply_edit;
pub(crate) use leaves::KINDS;
pub use manner::Manner;
pub(crate) use nearby::tagged;
pub(crate) use requests::apply_requests;
pub(crate) use saving::{digest, drop_abandoned, loaded, rebuilt, saved};
pub(crate) use senses::LINE_OF_SIGHT;
pub use senses::is_clear;
pub use senses::{Cone, Sightline};
pub(crate) use trigger::review as review_waiters;

use crate::base::value::Agent;
use crate::runtime::state::State;
use crate::runtime::update::TickContext;

/// Called while the agent still has its row.
pub(crate) fn removed(state: &mut State, agent: Agent) {
    let facts = &mut state.space.facts;
    facts.followers.remove(&agent);
    facts.facings.remove(&agent);
    facts.noticed.remove(&agent);
    let waiters = &mut state.space.waiters;
    while let Some(key) = { waiters.of(agent).next() } {
        waiters.all.remove(&key);
    }
}

/// Bodies move and sense.
pub(crate) fn step(world: &mut TickContext<'_>, dt: f64) {
    apply_requests(world);
    world.out.thing_scans.clear();
    world.state.index_bodies();
    world.state.disturb_at_new_walls();
    changes::review(world);
    routes::serve(world, dt);
    links::cross(world.state, dt);
    motion::walk(world, dt);
    crowd::step(world, dt);
    motion::turn(world.state, dt);
    senses::sense(world, dt);
}
