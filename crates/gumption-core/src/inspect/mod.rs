//! What inspectors and editors need besides the calls on [`Brain`](crate::Brain) and [`World`](crate::World). A game
//! needs none of it.

mod events;
mod notices;
mod outline;
mod profile;
mod tuning;
pub(crate) mod why;

pub use outline::Behaviour;
pub use tuning::{Consideration, Dial, Factor, Score, Setting};

pub use crate::base::report::{Message, Notice};
pub use crate::runtime::update::{BehaviourProfile, BrainProfile};
pub use crate::spatial::Cone;
pub use crate::world::{Input, Sound};
