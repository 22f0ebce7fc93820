//! The `ai` table.

use std::sync::Arc;

use super::{define, origin};
use crate::bind::handle::Handle;
use crate::bind::key_ref::{KeyRef, Owner, instance_of};
use crate::bind::natives::Methods;
use crate::bind::{natives, world_space};
use crate::scene::scene_script;
use crate::vm::{Item, Lua, Returns, Role, Slot};
use gumption_core::base::error::{Error, Result};
use gumption_core::base::value::{Value, Vector};
use gumption_core::behaviours::language;
use gumption_core::compile::Form;
use gumption_core::runtime::brain::{Brain, DefTable, Node};

const FUNCTIONS: Methods = &[
    ("brain", make_brain),
    ("scene", scene_script::define),
    ("distance", distance),
    ("alive", alive),
    ("brain_name", brain_name),
];

/// Pushes the table.
pub(crate) fn push(lua: Lua<'_>) {
    let (ai, curve) = (lua.new_table(0, 0), lua.new_table(0, 0));
    for (kind, form) in language::constructors() {
        // What a constructor makes is an ordinary table, told apart by this metatable, which `table.clone` keeps.
        let mark = lua.new_table(0, 0);
        if kind == "script" {
            lua.push_native(|_| {
                Err(Error::invalid("a script cannot be called; in another script, write `self:run(script, ...)`"))
            });
            lua.set_field(mark, "__call");
        }
        lua.freeze(mark);
        lua.store().kinds.borrow_mut().insert(lua.identity(mark), kind);
        match form {
            Form::Table => lua.push_closure(c"ai", from_table),
            Form::Arguments => lua.push_closure(c"ai", from_arguments),
            Form::Marker => {
                let marker = lua.new_table(0, 0);
                lua.push_copy(mark);
                lua.set_metatable(marker);
                lua.freeze(marker);
                lua.keep_top_at(mark);
            }
        }
        match kind.strip_prefix("curve.") {
            Some(name) => lua.set_field(curve, name),
            None => lua.set_field(ai, kind),
        }
    }
    natives::seal(lua, curve, "curve");
    lua.set_field(ai, "curve");
    for (name, handle) in [("RUNNING", Handle::Running), ("PASS", Handle::Pass)] {
        lua.push_handle(handle);
        lua.set_field(ai, name);
    }
    natives::add(lua, ai, FUNCTIONS);
    natives::add(lua, ai, world_space::FUNCTIONS);
    natives::seal(lua, ai, "constructor");
}

/// What a running behaviour made could never run.
fn expect_loading(lua: Lua<'_>) -> Result<()> {
    if lua.role() != Role::Callback {
        return Ok(());
    }
    let kind = lua.store().kinds.borrow().get(&lua.identity(lua.push_bound())).copied().unwrap_or_default();
    Err(Error::invalid(format!(
        "`ai.{kind}` only describes a behaviour, and does nothing inside a running function; put it in the brain, \
         for example in an `ai.sequence` beside this function. A script waits with `self:wait` and its kin, and runs \
         what was made at the top of its file with `self:run`"
    )))
}

/// Copies its table, so that one that is used twice is not changed.
fn from_table(lua: Lua<'_>) -> Returns {
    expect_loading(lua)?;
    if lua.top() == 0 {
        lua.new_table(0, 0);
    }
    let (arguments, mark) = (lua.top(), lua.push_bound());
    let kind = lua.store().kinds.borrow().get(&lua.identity(mark)).copied();
    define::expect_fields(lua, kind.unwrap_or_default(), arguments)?;
    finish(lua, lua.clone_table(1), Some(1))
}

fn from_arguments(lua: Lua<'_>) -> Returns {
    expect_loading(lua)?;
    let count = lua.top();
    let made = lua.new_table(count as usize, 0);
    for slot in 1..=count {
        if lua.item(slot) == Item::Nil {
            lua.push_handle(Handle::Hole)
        } else {
            lua.push_copy(slot)
        }
        lua.set_item(made, slot);
    }
    finish(lua, made, None)
}

fn finish(lua: Lua<'_>, made: Slot, given: Option<Slot>) -> Returns {
    lua.push_bound();
    lua.set_metatable(made);
    origin::inherit(lua, made, given);
    Ok(1)
}

/// During a check it notes the mistakes and goes on with what could be built.
fn compile(lua: Lua<'_>, table: Arc<DefTable>) -> Result<Brain> {
    let mut excused = lua.store().excused.borrow_mut();
    let Some(excused) = excused.as_mut() else { return language::compile(table) };
    let (brain, mistakes) = language::compile_leniently(table);
    excused.extend(mistakes.iter().cloned());
    brain.ok_or_else(|| Error::script(mistakes))
}

fn make_brain(lua: Lua<'_>) -> Returns {
    define::expect_defining(lua, "brain")?;
    let brain = compile(lua, define::table(lua, 1)?)?;
    lua.retain(brain.compiled.nodes.len() * size_of::<Node>())?;
    lua.push_handle(Handle::Brain(lua.store().brains.add(brain)));
    Ok(1)
}

/// Between vectors, or agents that have a `position`. As in an expression, it is NaN if either is nil or gone.
fn distance(lua: Lua<'_>) -> Returns {
    let position = |slot| -> Result<Option<Vector>> {
        match lua.item(slot) {
            Item::Vector(vector) => Ok(Some(vector)),
            Item::Nil => Ok(None),
            Item::Handle(Handle::Agent(_)) if !is_alive(lua, slot)? => Ok(None),
            Item::Handle(Handle::Agent(agent)) => {
                let position = KeyRef { owner: Owner::Memory(agent), key: "position" }.read(lua)?;
                position.as_vector().map(Some).ok_or_else(|| Error::invalid("`position` must be a vector"))
            }
            _ => Err(lua.mismatch(slot, "each end of a distance", "a vector or an agent")),
        }
    };
    lua.give(position(1)?.zip(position(2)?).map_or(f64::NAN, |(a, b)| a.distance(b)))
}

fn is_alive(lua: Lua<'_>, slot: Slot) -> Result<bool> {
    match lua.optional(slot, "the argument", Lua::agent)? {
        Some(agent) => lua.view(|state| Ok(state.agents.find(agent).is_some())),
        None => Ok(false),
    }
}

fn alive(lua: Lua<'_>) -> Returns {
    lua.give(is_alive(lua, 1)?)
}

fn brain_name(lua: Lua<'_>) -> Returns {
    let Some(agent) = lua.optional(1, "the argument", Lua::agent)? else { return lua.give(Value::Nil) };
    lua.give(
        lua.view(|state| Ok(instance_of(state, agent).map_or(Value::Nil, |instance| instance.brain.name().into())))?,
    )
}
