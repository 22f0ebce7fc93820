//! Running a scene: a whole small game, written in Lua.

pub(crate) mod expect;
pub(crate) mod scene_script;
pub(crate) mod testing;

use std::fmt;
use std::sync::Arc;

use crate::Scripts;
use crate::bind::callback::first_mistake;
use crate::bind::data;
use crate::bind::handle::Handle;
use crate::scene::scene_script::{Hook, SceneDefinition, Tool};
use crate::scripts::wrong_result;
use crate::vm::{CallContext, Lua, Slot};
use gumption_core::base::error::{Error, Result};
use gumption_core::base::value::{Table, Value, Vector};
use gumption_core::runtime::brain::Brain;
use gumption_core::runtime::spatial::Plane;
use gumption_core::runtime::state::Shared;
use gumption_core::world::migrate::Changes;
use gumption_core::world::{SceneCall, World};

/// A game that a script defines with `ai.scene`. It holds no state: that is all in the [`World`] that it runs in.
///
/// An error in one of its functions is recorded in that world, like an error in a behaviour.
#[derive(Clone)]
pub struct Scene {
    scripts: Scripts,
    script: Arc<SceneDefinition>,
    file: Arc<str>,
}

impl Scripts {
    /// The scene that a file returns.
    pub fn scene(&self, path: &str) -> Result<Scene> {
        self.load(path, |lua, result| match scene_script::of_slot(lua, result) {
            Some(script) => Ok(Scene { file: path.into(), ..Scene::new(self.clone(), script) }),
            None => Err(wrong_result(lua, result, path, "`ai.scene { ... }`")),
        })
    }
}

impl Scene {
    pub(crate) fn new(scripts: Scripts, script: Arc<SceneDefinition>) -> Self {
        Self { scripts, script, file: Arc::default() }
    }

    /// The path that was given to [`Scripts::scene`].
    pub fn file(&self) -> &str {
        &self.file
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
        self.scripts.vm_handle().store(|store| self.script.brains.iter().map(|index| store.brain(*index)).collect())
    }

    /// Its `tools`.
    pub fn tools(&self) -> &[Tool] {
        &self.script.tools
    }

    /// Adds the keys of its `memory` that the world lacks.
    pub(crate) fn declare_memory(&self, world: &mut World) -> Result<()> {
        self.script.memory.iter().try_for_each(|declared| world.state.shared.declare(declared).map(drop))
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
                let mut changes = world.replace_brains(&all, Some(&self.script.memory))?;
                world.state.scene = Some(self.name().into());
                listed.iter().try_for_each(|brain| world.add_brain(brain))?;
                let edited = self.script.grid.as_ref().filter(|grid| !grid.is_installed(world));
                edited.map_or(Ok(()), |grid| grid.install(world))?;
                changes.replaced_grid = edited.is_some();
                Ok(changes)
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
                self.script.grid.as_ref().map_or(Ok(()), |grid| grid.install(world))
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
        self.noted(world, || SceneCall::Tick { dt }, |world| world.tick_with(dt, on_update))
    }

    /// Uses a tool on the cell in column `x` and row `y`. It fails only if there is no such tool.
    pub fn use_tool(&self, world: &mut World, name: &str, x: i32, y: i32) -> Result<()> {
        let place = world.up().vector([x as f32, y as f32, 0.0]);
        self.use_tool_as(world, name, place, || SceneCall::UseTool { name: name.into(), x, y })
    }

    /// Uses a tool on any place, such as one on an upper floor. It fails only if there is no such tool.
    pub fn use_tool_at(&self, world: &mut World, name: &str, place: Vector) -> Result<()> {
        self.use_tool_as(world, name, place, || SceneCall::UseToolAt { name: name.into(), place })
    }

    fn use_tool_as(
        &self,
        world: &mut World,
        name: &str,
        place: Vector,
        call: impl FnOnce() -> SceneCall,
    ) -> Result<()> {
        let tool = self.tools().iter().find(|tool| tool.name() == name);
        let tool = tool.ok_or_else(|| Error::unknown("tool", name, self.tools().iter().map(Tool::name)))?;
        self.noted(world, call, |world| {
            self.run(world, Some(&tool.action), Some(place.into()), |_, _| Ok(()));
            Ok(())
        })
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
        let outcome = self.scripts.vm_handle().enter(CallContext::Scene(world), |lua| {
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
