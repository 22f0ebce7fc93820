//! `test(name, function(world) end)`, and running what it registered.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::scene_script::SceneDefinition as SceneScript;
use crate::Scripts;
use crate::bind::handle::Handle;
use crate::load::brains::as_group;
use crate::load::{freeze, modules};
use crate::vm::{CallContext, Item, Lua, Pinned, Returns, Role};
use gumption_core::base::diagnostic::{Diagnostic, Place};
use gumption_core::base::error::{Error, Result};
use gumption_core::base::source::resolve;
use gumption_core::base::value::Text;
use gumption_core::world::World;

/// How one Lua test went.
#[derive(Clone, Debug)]
pub struct TestOutcome {
    name: Text,
    place: Option<Place>,
    failure: Option<Error>,
}

impl TestOutcome {
    /// The name given to `test`. A file that fails to load gives one outcome, named by its path.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where `test` was called.
    pub fn place(&self) -> Option<&Place> {
        self.place.as_ref()
    }

    /// Why it failed, or `None` if it passed.
    pub fn failure(&self) -> Option<&Error> {
        self.failure.as_ref()
    }
}

#[derive(Clone)]
struct Test {
    name: Text,
    place: Option<Place>,
    body: Pinned,
}

#[derive(Default)]
pub(crate) struct Tests {
    /// By the file that was loading when they were registered.
    registered: RefCell<BTreeMap<String, Vec<Test>>>,
    running_file: RefCell<String>,
    /// The scene that the running test started.
    pub scene: RefCell<Option<Arc<SceneScript>>>,
}

impl Tests {
    pub fn forget(&self, file: &str) {
        self.registered.borrow_mut().remove(file);
    }

    pub fn is_running(&self, file: &str) -> bool {
        *self.running_file.borrow() == file
    }
}

pub(crate) fn register(lua: Lua<'_>) -> Returns {
    let name = lua.text(1, "the test's name")?;
    if lua.item(2) != Item::Function {
        return Err(lua.mismatch(2, "the test", "a function"));
    }
    let Some(file) = lua.store().modules.innermost().filter(|_| lua.role() == Role::Load) else {
        return Err(Error::invalid("`test` works only while a file loads"));
    };
    lua.retain(size_of::<Test>() + name.len())?;
    let test = Test { name, place: lua.caller(), body: freeze::later(lua, 2) };
    lua.store().tests.registered.borrow_mut().entry(file).or_default().push(test);
    Ok(0)
}

impl Scripts {
    /// Runs each test of a file in a fresh world with the seed 0 and these scripts' limits.
    pub fn run_tests(&self, path: &str) -> Vec<TestOutcome> {
        self.run_tests_with(path, |_| {
            let mut world = World::new(0);
            world.set_limits(self.limits());
            Some(world)
        })
    }

    /// Runs each test in the world that `world_for` gives for its name, or skips it. This is how to filter tests, and
    /// how to give them the game's host functions.
    pub fn run_tests_with(&self, path: &str, mut world_for: impl FnMut(&str) -> Option<World>) -> Vec<TestOutcome> {
        let loaded = self.vm_handle().enter(CallContext::Load, |lua| {
            modules::push_file(lua, path)?;
            let file = resolve("", path)?;
            Ok((lua.store().tests.registered.borrow().get(&file).cloned().unwrap_or_default(), file))
        });
        let (tests, file) = match loaded {
            Ok(loaded) => loaded,
            Err(error) => return vec![TestOutcome { name: path.into(), place: None, failure: Some(error) }],
        };
        let run = |test: Test| {
            let mut world = world_for(&test.name)?;
            let failure = as_group(self.vm_handle(), || self.run_test(&file, &test, &mut world)).err();
            Some(TestOutcome { name: test.name, place: test.place, failure })
        };
        tests.into_iter().filter_map(run).collect()
    }

    fn run_test(&self, file: &str, test: &Test, world: &mut World) -> Result<()> {
        let outcome = self.vm_handle().enter(CallContext::Test(world), |lua| {
            lua.store().tests.running_file.replace(file.into());
            lua.store().tests.scene.take();
            let body = lua.fetch(test.body);
            lua.push_handle(Handle::World);
            lua.call(body);
            Ok(())
        });
        // A script error usually explains the failed expectation that follows it, so it comes first.
        let mut mistakes: Vec<Diagnostic> = world.drain_errors().map(|error| error.diagnostic).collect();
        mistakes.extend(outcome.err().iter().flat_map(Error::diagnostics).cloned());
        if mistakes.is_empty() { Ok(()) } else { Err(Error::script(mistakes).at(test.place.as_ref())) }
    }
}
