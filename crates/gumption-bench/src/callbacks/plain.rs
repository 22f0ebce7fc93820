//! A case on plain tables in plain Luau.

use mlua::{Function, Lua};

use super::{Crowd, FOLDER, Setup, time_ticks};
use crate::race::DT;
use crate::text;

pub struct PlainCrowd {
    _lua: Lua,
    tick: Function,
    report: Function,
}

impl PlainCrowd {
    pub(super) fn start(Setup { file, agents, size }: Setup) -> Result<Self, String> {
        let read = |name: &str| std::fs::read_to_string(format!("{FOLDER}/{name}.lua")).map_err(text);
        let (library, crowd, case) = (include_str!("plain_crowd.luau"), read("crowd")?, read(file)?);
        let config = format!("{{ agents = {agents}, size = {size} }}");
        let program =
            format!("{library}\nreturn start(function()\n{crowd}end, function(require)\n{case}end, {config})");
        let lua = Lua::new();
        lua.set_compiler(mlua::chunk::Compiler::new().set_optimization_level(2));
        lua.sandbox(true).map_err(text)?;
        let (tick, report) = lua.load(program).eval().map_err(text)?;
        Ok(Self { _lua: lua, tick, report })
    }
}

impl Crowd for PlainCrowd {
    fn run(&mut self, ticks: usize) -> Result<f64, String> {
        time_ticks(ticks, || self.tick.call(DT).map_err(text))
    }

    fn sum(&mut self) -> Result<f64, String> {
        self.report.call(()).map_err(text)
    }
}
