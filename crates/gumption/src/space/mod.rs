//! Bodies, senses and the grid that they are on.

use crate::brain::{Builder, Spec};
use crate::decide::{Body, Nothing};
use crate::value::Agent;
use crate::world::{State, World};

/// A brain's `body`.
pub(crate) struct BodySpec {}

impl BodySpec {
    pub fn compile(_builder: &mut Builder, _brain: &mut Spec) -> Option<Self> {
        None
    }
}

/// The part of the world's state that is about places.
#[derive(Clone, Default)]
pub(crate) struct Space {}

/// What walks ask of the space, in agent order.
#[derive(Default)]
pub(crate) struct Requests {}

impl Requests {
    pub fn append(&mut self, _later: &mut Self) {}
}

pub(crate) fn spawned(_state: &mut State, _agent: Agent) {}

/// Called while the agent still has its row.
pub(crate) fn removed(_state: &mut State, _agent: Agent) {}

/// Bodies move and sense.
pub(crate) fn step(_world: &mut World, _dt: f64) {}

pub(crate) fn move_to(builder: &mut Builder, spec: &mut Spec) -> Box<dyn Body> {
    builder.error(spec.place(), format!("{} needs a `body`", spec.title()));
    Nothing::after_mistake()
}

pub(crate) use {move_to as look_at, move_to as seek};
