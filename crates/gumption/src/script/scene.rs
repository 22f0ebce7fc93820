//! Scenes: whole small games, written in Lua.

use std::fmt;
use std::sync::Arc;

use super::callback::first_mistake;
use super::define::mistake;
use super::handle::Handle;
use super::origin::Origin;
use super::vm::{Guest, Item, Lua, Pinned, Returns, Slot};
use super::{Scripts, ai, data, define, freeze, world_space};
use crate::brain::{Brain, Def, DefTable, Entry};
use crate::compile::look;
use crate::diagnostic::{Place, unknown};
use crate::error::{Error, Result};
use crate::language;
use crate::memory::Declaration;
use crate::migrate::Changes;
use crate::state::Shared;
use crate::value::{Table, Text, Value, Vector};
use crate::world::SceneCall;
use crate::world::World;

const FIELDS: [&str; 10] =
    ["name", "description", "look", "grid", "brains", "memory", "on_start", "on_update", "tools", "report"];
const TOOL_FIELDS: [&str; 4] = ["name", "description", "look", "use"];

/// A game that a script defines with `ai.scene`. It holds no state: that is all in the [`World`] that it runs in.
///
/// An error in one of its functions is recorded in that world, like an error in a behaviour.
#[derive(Clone)]
pub struct Scene {
    scripts: Scripts,
    script: Arc<Script>,
}

/// Something that the user of a scene can do to a cell.
#[derive(Clone)]
pub struct Tool {
    label: Label,
    action: Hook,
}

#[derive(Clone)]
struct Label {
    name: Text,
    description: Option<Text>,
    look: Table,
}

#[derive(Clone)]
struct Hook {
    function: Pinned,
    place: Option<Place>,
}

pub(super) struct Script {
    label: Label,
    grid: Option<world_space::SceneGrid>,
    /// Indices into the state's brains.
    pub brains: Vec<u32>,
    memory: Vec<Declaration>,
    on_start: Option<Hook>,
    on_update: Option<Hook>,
    report: Option<Hook>,
    tools: Vec<Tool>,
}

impl Tool {
    /// Its `name`.
    pub fn name(&self) -> &str {
        &self.label.name
    }

    /// Its `description`, a hint for the user.
    pub fn description(&self) -> Option<&str> {
        self.label.description.as_deref()
    }

    /// Its `look` table, which tells a viewer how to draw it.
    pub fn look(&self) -> &Table {
        &self.label.look
    }
}

impl Scene {
    pub(super) fn new(scripts: Scripts, script: Arc<Script>) -> Self {
        Self { scripts, script }
    }

    /// Its `name`.
    pub fn name(&self) -> &str {
        &self.script.label.name
    }

    /// Its `description`, a few words for the user.
    pub fn description(&self) -> Option<&str> {
        self.script.label.description.as_deref()
    }

    /// Its `look` table, which tells a viewer how to draw it.
    pub fn look(&self) -> &Table {
        &self.script.label.look
    }

    /// The scripts that it was loaded from.
    pub fn scripts(&self) -> &Scripts {
        &self.scripts
    }

    /// Its `brains`.
    pub fn brains(&self) -> Vec<Brain> {
        self.scripts.door().store(|store| self.script.brains.iter().map(|index| store.brain(*index)).collect())
    }

    /// Its `tools`.
    pub fn tools(&self) -> &[Tool] {
        &self.script.tools
    }

    /// Adds the keys of its `memory` that the world lacks.
    pub(crate) fn declare_memory(&self, world: &mut World) -> Result<()> {
        self.noted(
            world,
            || SceneCall::DeclareMemory,
            |world| self.script.memory.iter().try_for_each(|declared| world.state.shared.declare(declared).map(drop)),
        )
    }

    /// Moves a world that runs an earlier version of this scene over to this one: its `memory`, and every brain that
    /// its scripts have made. The grid is replaced only if `grid` was edited. After an error nothing has changed.
    pub fn reload(&self, world: &mut World) -> Result<Changes> {
        let listed = self.brains();
        // A listed brain that is new to the world must agree with the rest too.
        let mut shared = Shared::default();
        let declared = listed.iter().flat_map(|brain| &brain.compiled.shared);
        self.script.memory.iter().chain(declared).try_for_each(|declared| shared.declare(declared).map(drop))?;
        let is_unlisted = |brain: &Brain| listed.iter().all(|other| other.name() != brain.name());
        let all: Vec<Brain> =
            self.scripts.made_brains().into_iter().filter(is_unlisted).chain(listed.clone()).collect();
        self.noted(
            world,
            || SceneCall::Reload,
            |world| {
                let changes = world.replace_brains(&all, Some(&self.script.memory))?;
                world.state.scene = Some(self.name().into());
                listed.iter().try_for_each(|brain| world.add_brain(brain))?;
                let edited = self.script.grid.as_ref().filter(|grid| grid.digest() != world.state.scene_grid);
                edited.map_or(Ok(()), |grid| world_space::install(world, grid))?;
                Ok(Changes { replaced_grid: edited.is_some(), ..changes })
            },
        )
    }

    /// Gives the world its memory, brains and grid, without running `on_start`. A save can then be loaded.
    pub fn prepare(&self, world: &mut World) -> Result<()> {
        self.noted(
            world,
            || SceneCall::Prepare,
            |world| {
                self.declare_memory(world)?;
                world.state.scene = Some(self.name().into());
                self.brains().iter().try_for_each(|brain| world.add_brain(brain))?;
                self.script.grid.as_ref().map_or(Ok(()), |grid| world_space::install(world, grid))
            },
        )
    }

    /// Prepares the world and runs `on_start`.
    pub fn start(&self, world: &mut World) -> Result<()> {
        self.noted(
            world,
            || SceneCall::Start,
            |world| {
                self.prepare(world)?;
                self.run(world, self.script.on_start.as_ref(), None, |_, _| Ok(()));
                Ok(())
            },
        )
    }

    /// Ticks the world, with `on_update` before the agents. Commands that `on_update` leaves unread are dropped.
    pub fn tick(&self, world: &mut World, dt: f64) -> Result<()> {
        let on_update = |world: &mut World| {
            self.run(world, self.script.on_update.as_ref(), Some(dt.into()), |_, _| Ok(()));
            world.drain_commands().for_each(drop);
        };
        self.noted(world, || SceneCall::Tick(dt), |world| world.tick_with(dt, on_update))
    }

    /// Uses a tool on the cell in column `x` and row `y`. It fails only if there is no such tool.
    pub fn use_tool(&self, world: &mut World, name: &str, x: i32, y: i32) -> Result<()> {
        let tool = self.tools().iter().find(|tool| tool.name() == name);
        let tool = tool.ok_or_else(|| Error::unknown("tool", name, self.tools().iter().map(Tool::name)))?;
        self.noted(
            world,
            || SceneCall::UseTool(name.into(), x, y),
            |world| {
                self.run(world, Some(&tool.action), Some(Vector::new(x as f32, y as f32, 0.0).into()), |_, _| Ok(()));
                Ok(())
            },
        )
    }

    /// What `report` returns; nil if there is none or it fails.
    pub fn report(&self, world: &mut World) -> Value {
        let report =
            |world: &mut World| Ok(self.run(world, self.script.report.as_ref(), None, |lua, result| lua.value(result)));
        self.noted(world, || SceneCall::Report, report).ok().flatten().unwrap_or_default()
    }

    /// Makes a call that a recording holds as one input.
    fn noted<T>(
        &self,
        world: &mut World,
        name: impl FnOnce() -> SceneCall,
        call: impl FnOnce(&mut World) -> Result<T>,
    ) -> Result<T> {
        world.noting(world.journal.draft(|| name().of(self)), call)
    }

    fn run<T>(
        &self,
        world: &mut World,
        hook: Option<&Hook>,
        argument: Option<Value>,
        read: fn(Lua<'_>, Slot) -> Result<T>,
    ) -> Option<T> {
        let hook = hook?;
        let outcome = self.scripts.door().enter(Guest::Scene(world), |lua| {
            let function = lua.fetch(hook.function);
            lua.push_handle(Handle::World);
            argument.iter().try_for_each(|argument| data::push(lua, argument))?;
            read(lua, lua.call(function))
        });
        outcome.map_err(|error| world.out.record_error(first_mistake(error, hook.place.as_ref()))).ok()
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Scene({:?})", self.name())
    }
}

impl fmt::Debug for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tool({:?})", self.name())
    }
}

/// The scene, if the slot holds what `ai.scene` returned.
pub(super) fn of_slot(lua: Lua<'_>, slot: Slot) -> Option<Arc<Script>> {
    (lua.item(slot) == Item::Table).then(|| lua.store().scenes.borrow().get(&lua.identity(slot)).cloned())?
}

/// `ai.scene { ... }`. It returns a frozen copy of its table, so that tests can read the fields.
pub(super) fn define(lua: Lua<'_>) -> Returns {
    ai::expect_defining(lua, "scene")?;
    let fields = Fields::of(lua, 1, lua.caller().as_ref(), &FIELDS)?;
    let brain = |slot, _: Option<&Place>| match lua.item(slot) {
        Item::Handle(Handle::Brain(index)) => Ok(index),
        _ => Err(lua.mismatch(slot, "each of `brains`", "a brain")),
    };
    let tool = |slot, place: Option<&Place>| {
        let fields = Fields::of(lua, slot, place, &TOOL_FIELDS)?;
        let action = fields.hook("use")?.ok_or_else(|| Error::invalid("a tool needs `use`"))?;
        Ok(Tool { label: fields.label(look::of_tool)?, action })
    };
    let tools = fields.list("tools", tool)?;
    let script = Script {
        label: fields.label(|look| look::of_scene(look, &tools.iter().map(Tool::name).collect::<Vec<_>>()))?,
        grid: fields.read("grid", |slot| world_space::scene_grid(lua, slot))?,
        brains: fields.list("brains", brain)?,
        memory: fields.read("memory", |slot| declarations(lua, slot))?.unwrap_or_default(),
        on_start: fields.hook("on_start")?,
        on_update: fields.hook("on_update")?,
        report: fields.hook("report")?,
        tools,
    };
    let mut names = std::collections::BTreeSet::new();
    if let Some(again) = script.tools.iter().find(|tool| !names.insert(tool.name())) {
        return Err(mistake(format!("two tools are named `{}`", again.name()), again.action.place.as_ref()));
    }
    let made = lua.clone_table(1);
    lua.freeze(made);
    freeze::later(lua, made);
    lua.store().scenes.borrow_mut().insert(lua.identity(made), Arc::new(script));
    Ok(1)
}

/// Checks the scene's memory by compiling it as a brain's `world`.
fn declarations(lua: Lua<'_>, slot: Slot) -> Result<Vec<Declaration>> {
    if lua.item(slot) != Item::Table {
        return Err(lua.mismatch(slot, "`memory`", "a table"));
    }
    let memory = define::table(lua, slot)?;
    let mut table = DefTable { place: memory.place.clone(), ..DefTable::default() };
    table.set(&"name".into(), Entry { value: Def::Plain("scene".into()), place: None });
    table.set(&"world".into(), Entry { place: memory.place.clone(), value: Def::Table(memory) });
    Ok(language::compile(Arc::new(table))?.compiled.shared.clone())
}

/// A table of known fields, whose mistakes point at the field.
struct Fields<'a> {
    lua: Lua<'a>,
    table: Slot,
    origin: Origin,
}

impl<'a> Fields<'a> {
    fn of(lua: Lua<'a>, table: Slot, around: Option<&Place>, known: &[&str]) -> Result<Self> {
        if lua.item(table) != Item::Table {
            return Err(lua.mismatch(table, "this", "a table"));
        }
        let origin = Origin::of(lua, table, around);
        lua.for_each(table, |key, value| match lua.string::<String>(key) {
            Some(name) if known.contains(&name.as_str()) => Ok(()),
            Some(name) => {
                Err(mistake(unknown("field", &name, known.iter().copied()), origin.field(lua, &name, value).as_ref()))
            }
            None => Err(mistake("this table takes only named fields", origin.place.as_ref())),
        })?;
        Ok(Self { lua, table, origin })
    }

    fn read<T>(&self, name: &str, read: impl FnOnce(Slot) -> Result<T>) -> Result<Option<T>> {
        let slot = self.lua.get_field(self.table, name);
        let place = self.origin.field(self.lua, name, slot);
        let value = (self.lua.item(slot) != Item::Nil).then(|| read(slot).map_err(|error| error.at(place.as_ref())));
        self.lua.truncate(slot - 1);
        value.transpose()
    }

    fn label(&self, check_look: impl FnOnce(&Entry) -> Result<()>) -> Result<Label> {
        let look = |slot| {
            let look = self.lua.record(slot, "`look`")?;
            let table = define::table(self.lua, slot)?;
            check_look(&Entry { place: table.place.clone(), value: Def::Table(table) }).map(|()| look)
        };
        let text = |name| self.read(name, |slot| self.lua.text(slot, &format!("`{name}`")));
        Ok(Label {
            name: text("name")?.ok_or_else(|| mistake("this needs a `name`", self.origin.place.as_ref()))?,
            description: text("description")?,
            look: self.read("look", look)?.unwrap_or_default(),
        })
    }

    fn hook(&self, name: &str) -> Result<Option<Hook>> {
        let lua = self.lua;
        self.read(name, |slot| match lua.item(slot) {
            Item::Function => Ok(Hook { function: freeze::later(lua, slot), place: lua.definition(slot) }),
            _ => Err(lua.mismatch(slot, &format!("`{name}`"), "a function")),
        })
    }

    fn list<T>(&self, name: &str, read: impl Fn(Slot, Option<&Place>) -> Result<T>) -> Result<Vec<T>> {
        let lua = self.lua;
        let list = self.read(name, |list| {
            if lua.item(list) != Item::Table {
                return Err(lua.mismatch(list, &format!("`{name}`"), "a list"));
            }
            let (origin, mut entries) = (Origin::of(lua, list, self.origin.place.as_ref()), 0);
            lua.for_each(list, |key, _| {
                entries += 1;
                lua.number(key, &format!("`{name}` is a list, so each key")).map(drop)
            })?;
            // With a hole, one of the first positions is nil, which `read` refuses.
            let item = |index| {
                lua.truncate(list);
                let slot = lua.get_item(list, index as i32 + 1);
                let place = origin.item(lua, index, slot);
                read(slot, place.as_ref()).map_err(|error| error.at(place.as_ref()))
            };
            (0..origin.least_items().max(entries)).map(item).collect()
        });
        Ok(list?.unwrap_or_default())
    }
}
