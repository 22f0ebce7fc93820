//! What inspectors and editors need besides the calls on [`Brain`](crate::Brain) and [`World`]. A game
//! needs none of it.

#[doc(hidden)]
pub mod editing;
mod events;
mod notices;
mod outline;
mod profile;
mod query;
mod surveys;
mod tuning;
pub(crate) mod why;

use crate::world::World;
pub use outline::Behaviour;
pub use tuning::{Consideration, Dial, Factor, Score, Setting};

pub use crate::base::file_names::{is_script, is_test_script, scene_in};
pub use crate::base::report::{Candidate, Message, Notice, Survey};
pub use crate::base::source::decode as decode_script;
pub use crate::runtime::update::{BehaviourProfile, BrainProfile, HandlerProfile};
pub use crate::spatial::Cone;
pub use crate::world::{Input, Sound};

/// The calls on a world that only tools need, from [`World::inspect`] or [`World::inspect_mut`].
///
/// ```
/// let world = gumption_core::World::new(0);
/// assert_eq!(world.inspect().claims().count(), 0);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Inspection<W> {
    pub(crate) world: W,
}

impl World {
    /// For tools: running behaviours and their `data`, messages on their way, and claims.
    pub fn inspect(&self) -> Inspection<&Self> {
        Inspection { world: self }
    }

    /// For tools: what-if scores, and copies of messages, log lines and errors.
    pub fn inspect_mut(&mut self) -> Inspection<&mut Self> {
        Inspection { world: self }
    }
}
