//! Tests of the public API, in one binary.

#[cfg(feature = "lua")]
mod planner;
#[cfg(feature = "lua")]
mod sandbox;
#[cfg(feature = "lua")]
mod scripts;
