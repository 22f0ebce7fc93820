//! Moves round bodies past each other and along walls. It knows no brains and finds no paths.
//!
//! A step takes each body through four stages:
//!
//! 1. It wants to walk to its aim, and veers to pass those that it would meet.
//! 2. It gives way to near bodies that have the right of way. The result is its *intent*, which others read in the next
//!    step, so a push is passed on through a queue.
//! 3. Its velocity goes towards the intent, as fast as its acceleration allows.
//! 4. That velocity is cut so that it uses at most half of the gap to any other body that can move. So bodies that are
//!    apart never overlap, whatever the earlier stages chose.
//!
//! A body's step reads only what held before the step, so steps can be taken in any order and on any threads. They use
//! only arithmetic that gives the same bits on every platform.

mod avoidance;
mod body;
mod flock;
mod half_planes;
mod neighbours;
mod outlook;
mod right_of_way;
mod walls;

pub use avoidance::{BLOCKED_AFTER, Crowd, LONGEST_STEP, Step};
pub use body::{Activity, Body};
pub use flock::Flocking;
pub use walls::{Walls, can_pass, clear_of_walls};
