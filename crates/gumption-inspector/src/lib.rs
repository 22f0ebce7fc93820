//! A page that shows why a game's agents do what they do, goes back in time, and edits their brains while they run.
//!
//! ```
//! use gumption_inspector::{Inspector, Options};
//!
//! let mut world = gumption::World::new(7);
//! let mut inspector = Inspector::start(Options::new().project("scripts"))?;
//! println!("{}", inspector.url());
//! for _frame in 0..3 {
//!     if inspector.update(&mut world) {
//!         world.tick(1.0 / 60.0)?;
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod console;
#[cfg(not(target_family = "wasm"))]
pub mod dap;
mod editor;
mod graph;
mod inspector;
#[doc(hidden)]
pub mod live;
mod options;
mod past;
mod request;
mod session;
mod source;
mod token;
mod transport;
mod tuner;
mod undo;
mod values;
mod view;
mod watching;

pub use graph::{GraphFormat, graph};
pub use inspector::Inspector;
pub use options::Options;

/// The bytes of stack for a thread that loads scripts: as many as a main thread has.
const LOADING_STACK: usize = 8 << 20;

/// A server could not start, or a graph could not be drawn. `Display` says why.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    message: String,
}

impl Error {
    fn new(message: impl Into<String>) -> Self {
        Self { message: message.into() }
    }
}
