//! `world:method(...)`, for tests and scenes. Slot 1 of a method is `world`.

use super::methods::Method;
use super::{show, tables};
use crate::load::freeze;
use crate::scene::scene_script;
use crate::vm::{Lua, Returns, Role};
use crate::{Scene, Scripts};
use gumption_core::base::command::{Command, Ticket};
use gumption_core::base::error::{Error, Result};
use gumption_core::base::report::LogLine;
use gumption_core::base::value::{Table, Text, Value};
use gumption_core::runtime::spatial::Plane;
use gumption_core::world::World;

/// What a tick counts towards a test's steps, so that a test that ticks for ever ends.
const STEPS_PER_TICK: usize = 20;

pub(crate) const METHODS: &[Method] = &[
    ("spawn", &["brain", "memory"], spawn),
    ("remove", &["agent"], remove),
    ("tick", &["dt", "count"], tick),
    ("time", &[], |lua| lua.give(lua.world(|world| Ok(world.time()))?)),
    ("ticks", &[], |lua| lua.give(lua.world(|world| Ok(world.ticks() as f64))?)),
    ("agents", &["brain"], agents),
    ("count", &["brain"], count),
    ("send", &["agent", "name", "data", "delay"], send),
    ("broadcast", &["name", "data"], broadcast),
    ("ask", &["agent", "name", "data"], ask),
    ("commands", &[], |lua| lua.give(lua.world(|world| Ok(world.drain_commands().map(describe).collect::<Table>()))?)),
    ("finish", &["ticket", "succeeded"], finish),
    ("log", &["..."], log),
    ("errors", &[], errors),
    ("active", &["agent"], active),
    ("plan", &["agent"], plan),
    ("score", &["agent", "name"], score),
    ("why", &["agent", "name"], why),
    ("set_config", &["brain", "key", "value"], set_config),
    ("set_every", &["agent", "seconds"], set_every),
    ("start", &["scene"], start),
    ("use", &["tool", "cell"], use_tool),
    ("report", &[], report),
];

/// Lends the world once it holds all that the script has changed in place. Use it for whatever runs scripts, or reads
/// or replaces memory.
pub(crate) fn settled<T>(lua: Lua<'_>, borrow: impl FnOnce(&mut World) -> Result<T>) -> Result<T> {
    lua.world(|_| Ok(()))?;
    freeze::in_test(lua)?;
    // A test may tick for as long as it likes.
    tables::suspend(
        lua,
        || if lua.role() == Role::Test { lua.untimed(|| lua.world(borrow)) } else { lua.world(borrow) },
    )
}

/// Refuses what would run a scene from inside itself.
pub(crate) fn expect_test(lua: Lua<'_>, method: &str) -> Result<()> {
    lua.world(|_| Ok(()))?;
    if lua.role() == Role::Test {
        Ok(())
    } else {
        Err(Error::invalid(format!("only a test can call `world:{method}`")))
    }
}

fn spawn(lua: Lua<'_>) -> Returns {
    let (brain, memory) = (lua.brain(2, "the first argument")?, lua.record(3, "the memory")?);
    lua.give(lua.world(|world| world.spawn_with(&brain, &memory))?)
}

fn remove(lua: Lua<'_>) -> Returns {
    let agent = lua.agent(2, "the argument")?;
    lua.world(|world| world.remove(agent)).map(|_| 0)
}

fn tick(lua: Lua<'_>) -> Returns {
    expect_test(lua, "tick")?;
    let (dt, count) = (lua.number(2, "`dt`")?, lua.optional(3, "the number of ticks", Lua::count)?.unwrap_or(1));
    lua.charge(usize::try_from(count).unwrap_or(usize::MAX).saturating_mul(STEPS_PER_TICK))?;
    let scene = started_scene(lua).ok();
    let tick = |world: &mut World| scene.as_ref().map(|scene| scene.tick(world, dt)).unwrap_or_else(|| world.tick(dt));
    settled(lua, |world| (0..count).try_for_each(|_| tick(world))).map(|()| 0)
}

fn agents(lua: Lua<'_>) -> Returns {
    let brain = lua.optional(2, "the argument", Lua::brain)?;
    lua.give(lua.world(|world| {
        Ok(brain.map_or_else(|| world.agents().collect::<Table>(), |brain| world.agents_of(&brain).collect()))
    })?)
}

fn count(lua: Lua<'_>) -> Returns {
    let brain = lua.optional(2, "the argument", Lua::brain)?;
    lua.give(lua.world(|world| Ok(brain.map_or(world.agent_count(), |brain| world.agents_of(&brain).count())))? as f64)
}

fn send(lua: Lua<'_>) -> Returns {
    let (to, name, data) = (lua.agent(2, "the receiver")?, lua.text(3, "the message's name")?, lua.value(4)?);
    let delay = lua.optional(5, "the delay", Lua::number)?.unwrap_or(0.0);
    lua.world(|world| world.send_after(to, &name, data, delay)).map(|()| 0)
}

fn broadcast(lua: Lua<'_>) -> Returns {
    let (name, data) = (lua.text(2, "the message's name")?, lua.value(3)?);
    lua.world(|world| world.broadcast(&name, data)).map(|()| 0)
}

fn ask(lua: Lua<'_>) -> Returns {
    let (agent, name, data) = (lua.agent(2, "the first argument")?, lua.text(3, "the query's name")?, lua.value(4)?);
    lua.give(settled(lua, |world| world.ask(agent, &name, data))?)
}

fn describe(command: Command) -> Table {
    let ticket = command.ticket.map(|ticket| ticket.to_bits() as f64);
    let described =
        Table::new().with("agent", command.agent).with("args", command.args).with("kind", command.kind.as_str());
    described.with("name", command.name).with("ticket", ticket)
}

fn finish(lua: Lua<'_>) -> Returns {
    let ticket = Ticket::from_bits(lua.count(2, "the ticket")?);
    let succeeded = lua.optional(3, "the outcome", Lua::boolean)?.unwrap_or(true);
    lua.world(|world| Ok(world.finish(ticket, succeeded))).and_then(|was_open| lua.give(was_open))
}

/// With arguments it writes a line, and without it takes the lines.
fn log(lua: Lua<'_>) -> Returns {
    if lua.top() == 1 {
        expect_test(lua, "log()")?;
        return lua.give(lua.world(|world| Ok(world.drain_logs().map(|line| line.text).collect::<Table>()))?);
    }
    let text: Text = show::line_of(lua, 2)?.into();
    lua.world(|world| {
        world.limits().admit(&text.clone().into())?;
        world.out.log(LogLine::new(None, world.time(), text));
        world.out.trim();
        Ok(0)
    })
}

/// A scene may not take them, or its host would never learn of them.
fn errors(lua: Lua<'_>) -> Returns {
    expect_test(lua, "errors")?;
    lua.give(lua.world(|world| Ok(world.drain_errors().map(|error| error.to_string()).collect::<Table>()))?)
}

fn active(lua: Lua<'_>) -> Returns {
    let agent = lua.agent(2, "the argument")?;
    lua.give(lua.world(|world| Ok(world.active(agent)?.into_iter().collect::<Table>()))?)
}

fn plan(lua: Lua<'_>) -> Returns {
    let agent = lua.agent(2, "the argument")?;
    lua.give(settled(lua, |world| Ok(world.plan(agent)?.into_iter().collect::<Table>()))?)
}

fn score(lua: Lua<'_>) -> Returns {
    let (agent, name) = (lua.agent(2, "the first argument")?, lua.text(3, "the option's name")?);
    lua.give(settled(lua, |world| world.score(agent, &name))?)
}

fn why(lua: Lua<'_>) -> Returns {
    let (agent, name) = (lua.agent(2, "the first argument")?, lua.text(3, "the behaviour's name")?);
    lua.give(settled(lua, |world| world.why(agent, &name))?.to_string())
}

fn set_config(lua: Lua<'_>) -> Returns {
    let (brain, key, value) = (lua.brain(2, "the first argument")?, lua.text(3, "the key")?, lua.value(4)?);
    settled(lua, |world| world.set_config(&brain, &key, value)).map(|()| 0)
}

fn set_every(lua: Lua<'_>) -> Returns {
    let (agent, seconds) = (lua.agent(2, "the first argument")?, lua.number(3, "the interval")?);
    lua.world(|world| world.set_every(agent, seconds)).map(|()| 0)
}

fn started_scene(lua: Lua<'_>) -> Result<Scene> {
    let parts = lua.store().vm().zip(lua.store().tests.scene.borrow().clone());
    let (vm, script) = parts.ok_or_else(|| Error::invalid("no scene is running; call `world:start(scene)` first"))?;
    Ok(Scene::new(Scripts { vm }, script))
}

fn start(lua: Lua<'_>) -> Returns {
    expect_test(lua, "start")?;
    let script = scene_script::of_slot(lua, 2).ok_or_else(|| lua.mismatch(2, "the argument", "made by `ai.scene`"))?;
    lua.store().tests.scene.replace(Some(script));
    settled(lua, |world| started_scene(lua)?.start(world)).map(|()| 0)
}

fn use_tool(lua: Lua<'_>) -> Returns {
    expect_test(lua, "use")?;
    let (name, cell) = (lua.text(2, "the tool's name")?, lua.vector(3, "the cell")?);
    settled(lua, |world| {
        let place = if world.mesh().is_some() { cell } else { world.up().center(world.up().cell_of(cell)) };
        started_scene(lua)?.use_tool_at(world, &name, place)
    })
    .map(|()| 0)
}

fn report(lua: Lua<'_>) -> Returns {
    expect_test(lua, "report")?;
    let report: Value = settled(lua, |world| Ok(started_scene(lua)?.report(world)))?;
    lua.give(report)
}
