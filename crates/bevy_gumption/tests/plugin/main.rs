//! The plugin in headless apps.

mod actions;
mod agents;
mod assets;
mod game;
mod hosts;
#[cfg(feature = "inspector")]
mod inspector;
mod log;
mod memory;
mod saves;
