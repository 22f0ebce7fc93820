//! A case on another build's `gumption` program.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use serde_json::Value;

use super::{Crowd, FOLDER, Setup};
use crate::text;

/// The first ticks enter the agents and fill the caches.
const WARM_UP: usize = 4;

pub struct Release {
    program: PathBuf,
    setup: Setup,
    ticks: usize,
    /// The seconds of the fastest run that only warmed up.
    overhead: f64,
}

impl Release {
    pub(super) fn new(program: &Path, setup: Setup) -> Self {
        Self { program: program.into(), setup, ticks: 0, overhead: f64::INFINITY }
    }

    /// What a headless run prints, and its seconds.
    fn headless(&self, ticks: usize) -> Result<(Value, f64), String> {
        let Setup { file, agents, size } = self.setup;
        let mut command = Command::new(&self.program);
        command.args(["run", &format!("{FOLDER}/{file}.lua"), "--json", "--ticks", &ticks.to_string()]);
        command.args(["--set", &format!("crowd.agents={agents}"), "--set", &format!("crowd.size={size}")]);
        let began = Instant::now();
        let output = command.output().map_err(|error| format!("cannot run {}: {error}", self.program.display()))?;
        let seconds = began.elapsed().as_secs_f64();
        if !output.status.success() {
            return Err(format!("the release failed: {}", String::from_utf8_lossy(&output.stderr)));
        }
        Ok((serde_json::from_slice(&output.stdout).map_err(text)?, seconds))
    }
}

impl Crowd for Release {
    /// The difference of two runs, which leaves out loading, spawning and reporting.
    fn run(&mut self, ticks: usize) -> Result<f64, String> {
        self.ticks = ticks;
        self.overhead = self.overhead.min(self.headless(WARM_UP)?.1);
        Ok(self.headless(WARM_UP + ticks)?.1 - self.overhead)
    }

    fn sum(&mut self) -> Result<f64, String> {
        self.headless(self.ticks)?.0["report"]["sum"].as_f64().ok_or("the release's report has no `sum`".into())
    }
}
