//! A case on plain tables in plain Luau.

use gumption_luau::Pinned;

use super::{Crowd, FOLDER, Setup, time_ticks};
use crate::plain_luau::PlainLuau;
use crate::race::DT;
use crate::text;

pub struct PlainCrowd {
    luau: PlainLuau,
    tick: Pinned,
    report: Pinned,
}

impl PlainCrowd {
    pub(super) fn start(Setup { file, agents, size }: Setup) -> Result<Self, String> {
        let read = |name: &str| std::fs::read_to_string(format!("{FOLDER}/{name}.lua")).map_err(text);
        let (library, crowd, case) = (include_str!("plain_crowd.luau"), read("crowd")?, read(file)?);
        let config = format!("{{ agents = {agents}, size = {size} }}");
        let program =
            format!("{library}\nreturn start(function()\n{crowd}end, function(require)\n{case}end, {config})");
        let (luau, [tick, report]) = PlainLuau::new(&program)?;
        Ok(Self { luau, tick, report })
    }
}

impl Crowd for PlainCrowd {
    fn run(&mut self, ticks: usize) -> Result<f64, String> {
        time_ticks(ticks, || self.luau.call(self.tick, DT).map(drop))
    }

    fn sum(&mut self) -> Result<f64, String> {
        self.luau.call(self.report, 0.0)?.ok_or_else(|| "the report has no sum".into())
    }
}
