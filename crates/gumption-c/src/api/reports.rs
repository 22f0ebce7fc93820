//! What agents are doing and what scripts have said.

use std::ffi::c_char;

use gumption::{ScriptError, Table};

use super::memory::lend;
use crate::arena::Arena;
use crate::handles::{self, GumptionAgent, GumptionWorld, agent_bits};
use crate::pointers::{Out, OutList, text};
use crate::registry::with;
use crate::session::WorldData;
use crate::status::GumptionStatus;
use crate::value::GumptionValue;

/// How serious a log entry is. Later releases may add levels.
pub type GumptionLogLevel = u32;

/// A line from `self:log` or `print`.
pub const GUMPTION_LOG_INFO: GumptionLogLevel = 1;
/// The code runs, but probably not as meant.
pub const GUMPTION_LOG_WARNING: GumptionLogLevel = 2;
/// A script error, which failed one behaviour.
pub const GUMPTION_LOG_ERROR: GumptionLogLevel = 3;

/// A log line, or all the warnings or errors of one place.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct GumptionLog {
    /// The first agent that it came from, or 0.
    pub agent: GumptionAgent,
    /// How many times it happened.
    pub count: u64,
    /// Ready to print: a warning or an error has its place and an excerpt.
    pub text: *const c_char,
    /// The script's path, or "" if it has no place.
    pub file: *const c_char,
    /// From 1, or 0 if it has no place.
    pub line: u32,
    pub level: GumptionLogLevel,
}

/// An array of pointers, so that the struct can grow.
pub type GumptionLogList = *const *const GumptionLog;

fn line(arena: &Arena, agent: GumptionAgent, text: &str) -> GumptionLog {
    GumptionLog { agent, count: 1, text: arena.text(text), file: c"".as_ptr(), line: 0, level: GUMPTION_LOG_INFO }
}

fn trouble(arena: &Arena, level: GumptionLogLevel, error: &ScriptError) -> GumptionLog {
    let (file, number) = error.diagnostic.place().map_or(("", 0), |place| (place.file(), place.line()));
    let plain = line(arena, agent_bits(error.agent), &error.render());
    GumptionLog { count: error.count, file: arena.text(file), line: number, level, ..plain }
}

/// Lends the log lines, then the warnings and then the script errors since the last call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_drain_logs(
    world: GumptionWorld,
    logs: *mut GumptionLogList,
    count: *mut usize,
) -> GumptionStatus {
    with(world, |WorldData { world, scripts, arenas, .. }| {
        let logs = unsafe { OutList::new(logs, "logs", count, "count") }?;
        let arena = arenas.renew("logs");
        let mut all: Vec<GumptionLog> = scripts.drain_printed().iter().map(|text| line(arena, 0, text)).collect();
        all.extend(world.drain_logs().map(|log| line(arena, agent_bits(log.agent), &log.text)));
        all.extend(world.drain_warnings().map(|warning| trouble(arena, GUMPTION_LOG_WARNING, &warning)));
        all.extend(world.drain_errors().map(|error| trouble(arena, GUMPTION_LOG_ERROR, &error)));
        logs.put(arena.list(all.into_iter().map(|log| arena.one(log))));
        Ok(())
    })
}

/// Lends a list of the names of the agent's running behaviours, depth first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_active(
    world: GumptionWorld,
    agent: GumptionAgent,
    value: *mut GumptionValue,
) -> GumptionStatus {
    let find = |session: &mut WorldData| Ok(Table::from_iter(session.world.active(handles::agent(agent)?)?).into());
    unsafe { lend(world, "active", value, find) }
}

/// Lends a list of the steps that are left of the agent's plans, the running one first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_plan(
    world: GumptionWorld,
    agent: GumptionAgent,
    value: *mut GumptionValue,
) -> GumptionStatus {
    let find = |session: &mut WorldData| Ok(Table::from_iter(session.world.plan(handles::agent(agent)?)?).into());
    unsafe { lend(world, "plan", value, find) }
}

/// The present score of the option or goal with this name, without inertia.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_score(
    world: GumptionWorld,
    agent: GumptionAgent,
    name: *const c_char,
    score: *mut f64,
) -> GumptionStatus {
    with(world, |session| {
        let (name, score) = unsafe { (text(name, "name")?, Out::new(score, "score")?) };
        score.put(session.world.score(handles::agent(agent)?, name)?);
        Ok(())
    })
}

/// Lends a sentence that says why the behaviour with this name is running, or is not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_why(
    world: GumptionWorld,
    agent: GumptionAgent,
    name: *const c_char,
    why: *mut *const c_char,
) -> GumptionStatus {
    with(world, |session| {
        let (name, why) = unsafe { (text(name, "name")?, Out::new(why, "why")?) };
        let said = session.world.why(handles::agent(agent)?, name)?.to_string();
        why.put(session.arenas.renew("why").text(&said));
        Ok(())
    })
}
