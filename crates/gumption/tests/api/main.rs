//! Tests of the public API, in one binary.

mod aliases;
mod definitions;
mod determinism;
mod expressions;
mod levels;
mod loading;
mod long_steps;
mod lowering;
mod plain_luau;
mod plain_tables;
mod planner;
mod properties;
mod random_brains;
mod random_scripts;
mod recordings;
mod runaways;
mod samples;
mod sandbox;
mod saves;
mod script_reloads;
mod scripts;
mod space;
mod world;
