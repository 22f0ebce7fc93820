//! Gives the core what it needs to lower a simple function: its statements, and the values of its outer names.
//!
//! When a file loads, `rewrite` has each function with a [`Sketch`] offered here, with a lister: a function beside it
//! that gives the values of those names. A brain is compiled at once, while its file may still change the tables that
//! the values come from. So they are looked up again before the first call, when those tables are frozen.

mod sketch;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use gumption_core::expr::{FunctionSource, OuterValue, function_names};

pub(crate) use self::sketch::Sketch;
use crate::bind::data;
use crate::bind::handle::Handle;
use crate::load::origin;
use crate::vm::{CallContext, Item, Lua, Pinned, Returns, Slot, VmHandle};

/// Each function that uses a string gets a copy.
const LONGEST_STRING: usize = 256;

#[derive(Default)]
pub(crate) struct Sketches {
    /// Those of every loaded file, by number. `None` has been freed.
    pub all: RefCell<Vec<Option<Box<Sketch>>>>,
    /// A weak table from each function to its lister, which gives its sketch's number and then the values.
    listers: Cell<Pinned>,
    is_stopped: Arc<AtomicBool>,
}

impl Sketches {
    /// Sends every call through Luau from now on.
    pub fn stop(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
    }
}

pub(crate) fn install(lua: Lua<'_>) {
    lua.store().sketches.listers.set(origin::weak_table(lua, "k"));
}

/// What rewritten code calls with a function and its lister. Returns the function.
pub(crate) fn offer(lua: Lua<'_>) -> Returns {
    if origin::is_noting(lua) {
        let listers = lua.fetch(lua.store().sketches.listers.get());
        lua.push_copy(1);
        lua.push_copy(2);
        lua.set(listers);
    }
    lua.truncate(1);
    Ok(1)
}

/// A function that may be simple enough to lower.
pub(crate) struct Lowerable {
    pub source: FunctionSource,
    is_confirmed: OnceLock<bool>,
    is_stopped: Arc<AtomicBool>,
}

impl Lowerable {
    pub fn new(lua: Lua<'_>, function: Pinned) -> Option<Self> {
        // A lister raises an error if the function mentions an unknown global.
        let source = lua.unmetered(|lua| Ok(source_of(lua, function, false))).ok()??;
        Some(Self { source, is_confirmed: OnceLock::new(), is_stopped: lua.store().sketches.is_stopped.clone() })
    }

    #[inline]
    pub fn matches_source(&self, vm_handle: &VmHandle, function: Pinned) -> bool {
        !self.is_stopped.load(Ordering::Relaxed)
            && self.is_confirmed.get().copied().unwrap_or_else(|| self.confirm(vm_handle, function))
    }

    #[cold]
    fn confirm(&self, vm_handle: &VmHandle, function: Pinned) -> bool {
        // Not inside `get_or_init`: a thread that is in Luau could be waiting for that.
        let now = vm_handle.enter(CallContext::Export, |lua| Ok(source_of(lua, function, true))).ok().flatten();
        let is_same =
            |now: FunctionSource| self.source.outer.iter().all(|(path, old)| now.outer.get(path) == Some(old));
        *self.is_confirmed.get_or_init(|| now.is_some_and(is_same))
    }
}

/// With `only_frozen`, it leaves out the values that could still change.
fn source_of(lua: Lua<'_>, function: Pinned, only_frozen: bool) -> Option<FunctionSource> {
    let listers = lua.fetch(lua.store().sketches.listers.get());
    lua.push_pinned(function);
    let lister = Some(lua.get(listers)).filter(|lister| lua.item(*lister) == Item::Function)?;
    let list = lua.call(lister);
    let number = lua.number_at(lua.get_item(list, 1))?;
    let sketches = lua.store().sketches.all.borrow();
    let (sketch, mut outer) = (sketches.get(number as usize)?.as_ref()?, BTreeMap::new());
    for (name, path) in &sketch.outer_paths {
        // The path ends at the first value that is no table. What a metatable would give is not looked up.
        let (mut value, mut length) = (lua.get_item(list, *name as i32 + 2), 1);
        while length < path.len() && lua.item(value) == Item::Table && (lua.is_frozen(value) || !only_frozen) {
            (value, length) = (lua.get_field(value, &path[length]), length + 1);
        }
        outer.extend(outer_value(lua, value).map(|value| (path[..length].join("."), value)));
        lua.truncate(list);
    }
    Some(FunctionSource { syntax: sketch.syntax.clone(), outer })
}

fn outer_value(lua: Lua<'_>, slot: Slot) -> Option<OuterValue> {
    match lua.item(slot) {
        Item::Nil => None,
        Item::Handle(Handle::Running) => Some(OuterValue::Running),
        Item::Function => function_names().find(|name| is_function(lua, slot, name)).map(OuterValue::Function),
        Item::String if lua.length(slot) <= LONGEST_STRING => Some(OuterValue::Constant(lua.string(slot)?)),
        item => data::scalar(item).map(OuterValue::Constant),
    }
}

/// Whether it is the function that expressions know by this name. Those without a library's name are in `ai`.
fn is_function(lua: Lua<'_>, slot: Slot, name: &str) -> bool {
    let (top, (library, name)) = (lua.top(), name.split_once('.').unwrap_or(("ai", name)));
    let is_same = lua.same(slot, lua.get_field(lua.get_field(lua.push_globals(), library), name));
    lua.truncate(top);
    is_same
}
