//! What a run has to say: its log as it goes, and its result at the end.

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

/// What scripts have printed and logged since the last call.
pub fn logged(scene: &Scene, world: &mut World) -> Vec<String> {
    let mut lines = scene.scripts().drain_printed();
    lines.extend(world.drain_logs().map(|line| {
        let who = line.agent.map_or(String::new(), |agent| format!(" {agent}"));
        format!("[{:.2} s{who}] {}", line.time, line.text)
    }));
    lines
}
