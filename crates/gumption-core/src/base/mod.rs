//! Values, errors, limits and memory: the plain data that everything else is made of.

pub mod agent_map;
pub mod command;
pub mod curve;
pub mod diagnostic;
pub mod digest;
pub mod error;
pub mod file_names;
pub mod limits;
pub mod memory;
pub mod report;
pub mod simd;
pub mod source;
pub mod value;
pub mod workers;
