//! What files hold: saves, saved agents and recordings. The runtime's own structs can change without changing a file.
//!
//! Fields and variants are written by name, so renaming one changes the format. A new field needs `#[serde(default)]`,
//! with a default that means what older files meant.

mod envelope;
mod recording;
mod space;
mod value;
pub mod version1;
mod world;

pub use envelope::{Format, append};
pub use recording::*;
pub use space::*;
pub use value::SavedValue;
pub use world::*;
