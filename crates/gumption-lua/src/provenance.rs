//! What reloads and recordings ask of scripts and scenes.

use std::collections::BTreeMap;
use std::sync::Arc;

use gumption_core::runtime::brain::{Load, ScriptState};
use gumption_core::world::{SceneCall, SceneScript};
use gumption_core::{Brain, Limits, Result, Table, World};

use crate::bind::tables::constants;
use crate::load::names;
use crate::store::Store;
use crate::vm::{CallContext, Lua, Vm};
use crate::{Scene, Scripts};

impl Scripts {
    /// Every brain that it has made and not freed, in order.
    #[doc(hidden)]
    pub fn made_brains(&self) -> Vec<Brain> {
        self.vm_handle().store(Store::held_brains)
    }

    /// One of the brains that it has made under this name.
    #[doc(hidden)]
    pub fn nth_brain(&self, name: &str, nth: usize) -> Option<Brain> {
        self.vm.namesakes(name).into_iter().nth(nth)?
    }
}

impl ScriptState for Vm {
    fn limits(&self) -> Limits {
        self.vm_handle().store(|store| store.limits.clone())
    }

    fn namesakes(&self, name: &str) -> Vec<Option<Brain>> {
        self.vm_handle()
            .store(|store| store.brains.namesakes(name).into_iter().map(|at| store.held_brain(at)).collect())
    }

    fn constant(&self, name: &str) -> Option<Table> {
        let image = |lua: Lua<'_>| names::push(lua, name).map_or(Ok(None), |slot| constants::image(lua, slot));
        self.vm_handle().enter(CallContext::Export, image).ok()?
    }

    fn inputs(&self) -> BTreeMap<String, Arc<[u8]>> {
        self.vm_handle().store(|store| store.files.inputs.borrow().clone())
    }

    fn loads_after(&self, count: usize) -> Vec<Load> {
        self.vm_handle().store(|store| store.files.loads.borrow()[count..].to_vec())
    }
}

impl SceneScript for Scene {
    fn name(&self) -> &str {
        self.name()
    }

    fn script_state(&self) -> Arc<dyn ScriptState> {
        self.scripts().vm.clone()
    }

    fn repeat(&self, call: &SceneCall, world: &mut World) -> Result<()> {
        match call {
            SceneCall::Tick { dt } => self.tick(world, *dt),
            SceneCall::Prepare => self.prepare(world),
            SceneCall::Start => self.start(world),
            SceneCall::Reload => self.reload(world).map(drop),
            SceneCall::UseTool { name, x, y } => self.use_tool(world, name, *x, *y),
            SceneCall::UseToolAt { name, place } => self.use_tool_at(world, name, *place),
            SceneCall::Report => {
                self.report(world);
                Ok(())
            }
        }
    }
}
