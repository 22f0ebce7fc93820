//! Loads files for `gumption-check`.

use gumption_check::{Finding, Globals, LoadedFile, Sandbox};
use gumption_core::{Agent, Diagnostic, Result, World};

use crate::bind::handle::Handle;
use crate::bind::methods;
use crate::load::syntax::on_deep_stack;
use crate::vm::{self, CallContext, Item, Lua, Slot};
use crate::{Scene, Scripts};

impl Scripts {
    /// Finds the mistakes in these files and all that they require, sorted by file and line. It loads each file
    /// afresh, and runs no test, scene or behaviour.
    ///
    /// `neighbours` may name more files of the project. They are not checked or loaded, only read for the messages
    /// that they hear and the shared keys that they declare.
    pub fn check(&self, paths: &[&str], neighbours: &[&str]) -> Vec<Finding> {
        gumption_check::check(&Fresh(self), paths, neighbours)
    }

    fn mistakes_in(&self, path: &str) -> Vec<Diagnostic> {
        self.load_all(path).err().map_or_else(Vec::new, |error| error.diagnostics().to_vec())
    }
}

/// Answers each question in a state of its own.
struct Fresh<'a>(&'a Scripts);

impl Sandbox for Fresh<'_> {
    fn globals(&self) -> Globals {
        let names = |handle| methods::of(handle).map(|(name, parameters, _)| (*name, *parameters)).collect();
        let mut globals = Globals {
            agent_methods: names(Handle::Agent(Agent::new(0, 0))),
            world_methods: names(Handle::World),
            ..Globals::default()
        };
        let read = |lua: Lua<'_>| add_members(&mut globals, lua, lua.push_globals(), "");
        self.0.afresh().vm_handle().enter(CallContext::Load, read).map(|()| globals).unwrap_or_default()
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        self.0.vm_handle().store(|store| store.source.clone()).read(path).ok()
    }

    fn load(&self, path: &str) -> LoadedFile {
        let mut scripts = self.0.afresh();
        let mut loaded = LoadedFile { mistakes: scripts.mistakes_in(path), ..LoadedFile::default() };
        if loaded.mistakes.is_empty() {
            loaded.scene_brains = scripts.scene(path).ok().map(|scene| scene.brains());
        } else {
            scripts = self.0.afresh();
            scripts.vm_handle().store(|store| store.excused.replace(Some(Vec::new())));
            loaded.mistakes.extend(scripts.mistakes_in(path));
            loaded.mistakes.extend(scripts.vm_handle().store(|store| store.excused.take()).into_iter().flatten());
        }
        for script in scripts.vm_handle().store(|store| store.scenes.borrow().clone()).into_values() {
            let (scene, mut world) = (Scene::new(scripts.clone(), script), World::new(0));
            let declared = scene.declare_memory(&mut world);
            let added = declared.and_then(|()| scene.brains().iter().try_for_each(|brain| world.add_brain(brain)));
            loaded.clashes.extend(added.err().iter().flat_map(|error| error.diagnostics()).cloned());
            loaded.shared.extend(world.state.shared.keys.iter().map(|(declared, _)| declared.name.to_string()));
        }
        LoadedFile { paths: scripts.files(), brains: scripts.made_brains(), ..loaded }
    }

    fn if_valid(&self, text: &str, parse: &mut (dyn FnMut() + Send)) {
        // Luau goes first, since it bounds the nesting.
        on_deep_stack(|| vm::compile(text, true).ok().map(|_| parse()));
    }
}

fn add_members(globals: &mut Globals, lua: Lua<'_>, table: Slot, path: &str) -> Result<()> {
    lua.for_each(table, |key, value| {
        let Some(name) = lua.string::<String>(key) else { return Ok(()) };
        if lua.item(value) == Item::Table {
            add_members(globals, lua, value, format!("{path}.{name}").trim_start_matches('.'))?;
        }
        globals.members.entry(path.into()).or_default().push(name);
        Ok(())
    })
}
