//! Tests of the public API, in one binary.

mod definitions;
mod determinism;
mod long_steps;
mod planner;
mod properties;
mod random_brains;
mod recordings;
mod samples;
mod sandbox;
mod saves;
mod scripts;
mod shortcuts;
mod space;
mod world;
