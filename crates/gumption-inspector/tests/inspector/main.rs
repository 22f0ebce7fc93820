//! The inspector inside a game: no scene, no grid and no reloading.

mod game;
mod graphs;
mod guards;
mod support;
