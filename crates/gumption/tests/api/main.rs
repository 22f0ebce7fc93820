//! Tests of the public API, in one binary.

#[cfg(feature = "lua")]
mod definitions;
#[cfg(feature = "lua")]
mod determinism;
#[cfg(feature = "lua")]
mod planner;
#[cfg(feature = "lua")]
mod properties;
#[cfg(feature = "lua")]
mod random_brains;
#[cfg(feature = "lua")]
mod recordings;
#[cfg(feature = "lua")]
mod sandbox;
#[cfg(feature = "lua")]
mod saves;
#[cfg(feature = "lua")]
mod scripts;
#[cfg(feature = "lua")]
mod shortcuts;
#[cfg(feature = "lua")]
mod space;
#[cfg(feature = "lua")]
mod world;
