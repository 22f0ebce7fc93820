//! The result of a headless run.

use gumption::{Scene, ScriptError, World};
use serde::Serialize;

use crate::json;

/// How a headless run ended. The order of the fields is that of the JSON keys.
#[derive(Serialize)]
pub struct RunResult {
    pub ticks: u64,
    pub agents: usize,
    pub errors: u64,
    pub hash: String,
    pub report: serde_json::Value,
}

impl RunResult {
    /// Also gives the run's script errors, one for each place.
    pub fn of(scene: &Scene, world: &mut World) -> (Self, Vec<ScriptError>) {
        // The hash comes first, since `report` may draw random numbers.
        let hash = format!("{:016x}", world.hash());
        let report = json::of_value(&scene.report(world));
        let errors: Vec<_> = world.drain_errors().collect();
        let count = errors.iter().map(|error| error.count).sum();
        (Self { ticks: world.ticks(), agents: world.agent_count(), errors: count, hash, report }, errors)
    }
}
