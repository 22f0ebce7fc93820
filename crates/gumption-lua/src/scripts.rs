//! The public way to load and call scripts.

use std::fmt;
use std::sync::Arc;

use crate::bind::data;
use crate::bind::handle::Handle;
use crate::load::brains::as_group;
use crate::load::{library, modules};
use crate::scene::scene_script;
use crate::store::Store;
use crate::vm::{CallContext, Item, Lua, Slot, Vm, VmHandle};
use gumption_core::base::error::{Error, ErrorKind, Result};
use gumption_core::base::limits::Limits;
use gumption_core::base::source::{Source, resolve};
use gumption_core::base::value::Value;
use gumption_core::runtime::brain::Brain;

/// The Lua files of one project, in one sandboxed state.
///
/// Each file runs once, when it is first needed. To see an edit, load from [`Scripts::afresh`]. Clones share the state,
/// which lives as long as any of them, or any brain or scene from it. One thread uses it at a time, so give each world
/// its own if worlds should tick in parallel.
///
/// What its files have defined is freed with the state. So reload from fresh scripts, and drop the old ones.
#[derive(Clone)]
pub struct Scripts {
    pub(crate) vm: Arc<Vm>,
}

impl Scripts {
    /// Scripts with the default limits.
    pub fn new(source: impl Source + 'static) -> Self {
        Self::with_limits(source, Limits::default())
    }

    /// These limits bound the state's memory, loading, [`Scripts::call`] and tests. A behaviour or a scene's function
    /// takes its other limits from the world that it runs in.
    pub fn with_limits(source: impl Source + 'static, limits: Limits) -> Self {
        Self::open(Arc::new(source), limits)
    }

    fn open(source: Arc<dyn Source>, limits: Limits) -> Self {
        let vm = Vm::new(Store::new(source, limits), library::install);
        Self { vm: vm.expect("only a system that is out of memory can fail to start Luau") }
    }

    /// A new state over the same source, with the same limits and nothing loaded. This one keeps working.
    #[must_use]
    pub fn afresh(&self) -> Self {
        let (source, debugger) = self.vm_handle().store(|store| (store.source.clone(), store.debug.debugger()));
        let fresh = Self::open(source, self.limits());
        debugger.inspect(|debugger| fresh.set_debugger(debugger));
        fresh
    }

    pub(crate) fn vm_handle(&self) -> &VmHandle {
        self.vm.vm_handle()
    }

    /// The limits that it was made with.
    pub fn limits(&self) -> Limits {
        self.vm_handle().store(|store| store.limits.clone())
    }

    fn note_load(&self, path: &str, text: Option<&str>) {
        self.vm_handle().store(|store| {
            let mut loads = store.files.loads.borrow_mut();
            if text.is_some() || !loads.iter().any(|load| load.0 == path && load.1.is_none()) {
                loads.push((path.into(), text.map(Into::into)));
            }
        });
    }

    pub(crate) fn load<T>(&self, path: &str, read: impl FnOnce(Lua<'_>, Slot) -> Result<T>) -> Result<T> {
        self.note_load(path, None);
        self.vm_handle()
            .enter(CallContext::Load, |lua| read(lua, modules::push_file(lua, path)?))
            .map_err(|error| in_file(error, path))
    }

    /// The brain that a file returns.
    pub fn brain(&self, path: &str) -> Result<Brain> {
        self.load(path, |lua, result| returned_brain(lua, result, path))
    }

    /// The brain that this text returns. It is run as if it were the file at `path`, which need not exist.
    ///
    /// The state frees the brain some time after nobody holds it.
    pub fn brain_from_text(&self, path: &str, text: &str) -> Result<Brain> {
        self.note_load(path, Some(text));
        let path = &resolve("", path)?;
        let load = |lua: Lua<'_>| returned_brain(lua, modules::run(lua, path, text.as_bytes())?.0, path);
        let brain = as_group(self.vm_handle(), || self.vm_handle().enter(CallContext::Load, load));
        // Nothing can run a text's tests.
        self.vm_handle().store(|store| store.tests.forget(path));
        brain.map_err(|error| in_file(error, path))
    }

    /// The brains that a file returns, in the order of their definition: one brain, those in a table, or a scene's.
    pub fn brains(&self, path: &str) -> Result<Vec<Brain>> {
        self.load(path, |lua, result| {
            let mut found = scene_script::of_slot(lua, result).map(|scene| scene.brains.clone()).unwrap_or_default();
            let mut note = |slot| {
                if let Item::Handle(Handle::Brain(index)) = lua.item(slot) {
                    found.push(index);
                }
                Ok(())
            };
            if lua.item(result) == Item::Table { lua.for_each(result, |_, value| note(value)) } else { note(result) }?;
            found.sort_unstable();
            found.dedup();
            if found.is_empty() {
                return Err(wrong_result(lua, result, path, "a brain or a table of brains"));
            }
            Ok(found.into_iter().map(|index| lua.store().brain(index)).collect())
        })
    }

    /// Loads any file, without running its tests, and gives every brain that this state has made so far, returned or
    /// not. On fresh scripts those are the brains of the file and of what it requires.
    pub fn load_all(&self, path: &str) -> Result<Vec<Brain>> {
        self.load(path, |lua, _| Ok(lua.store().held_brains()))
    }

    /// Calls a function in the table that a file returns, and gives its first result. The function has no world.
    pub fn call(&self, path: &str, function: &str, arguments: &[Value]) -> Result<Value> {
        // Loading is a call of its own, so that the file's tables are frozen before the function runs.
        self.load(path, |_, _| Ok(()))?;
        let call = |lua: Lua<'_>| {
            let exports = modules::push_file(lua, path)?;
            if lua.item(exports) != Item::Table {
                return Err(wrong_result(lua, exports, path, "a table of functions"));
            }
            let callee = lua.get_field(exports, function);
            if lua.item(callee) != Item::Function {
                let mut known: Vec<String> = Vec::new();
                lua.for_each(exports, |key, value| {
                    known.extend(lua.string(key).filter(|_| lua.item(value) == Item::Function));
                    Ok(())
                })?;
                return Err(Error::unknown("function", function, known.iter().map(String::as_str)));
            }
            arguments.iter().try_for_each(|argument| data::push(lua, argument))?;
            lua.value(lua.call(callee))
        };
        as_group(self.vm_handle(), || self.vm_handle().enter(CallContext::Export, call))
            .map_err(|error| in_file(error, path))
    }

    /// Every path that was read or looked for so far, sorted. A change to any of them can change what loads.
    pub fn files(&self) -> Vec<String> {
        self.vm_handle().store(|store| store.files.asked.borrow().iter().cloned().collect())
    }

    /// The lines that `print` gave since the last call. Only the latest 10,000 are kept.
    pub fn drain_printed(&self) -> Vec<String> {
        self.vm_handle().store(|store| store.printed.take().into())
    }
}

impl fmt::Debug for Scripts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scripts").field("files", &self.files()).finish_non_exhaustive()
    }
}

/// Names the file in an error that has no place, such as running out of memory.
fn in_file(error: Error, path: &str) -> Error {
    match error.diagnostics() {
        [only] if only.place().is_none() && error.kind() != ErrorKind::File && !only.message().contains(path) => {
            Error::new(error.kind(), format!("{path}: {}", only.message()))
        }
        _ => error,
    }
}

fn returned_brain(lua: Lua<'_>, result: Slot, path: &str) -> Result<Brain> {
    match lua.item(result) {
        Item::Handle(Handle::Brain(index)) => Ok(lua.store().brain(index)),
        _ => Err(wrong_result(lua, result, path, "`ai.brain { ... }`")),
    }
}

pub(crate) fn wrong_result(lua: Lua<'_>, result: Slot, path: &str, wanted: &str) -> Error {
    let given = if scene_script::of_slot(lua, result).is_some() { "a scene" } else { lua.item(result).noun() };
    Error::new(ErrorKind::Script, format!("{path} must return {wanted}, but it returns {given}"))
}
