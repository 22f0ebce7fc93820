//! What Rust keeps beside a Lua state. No borrow of it may be held while a script runs.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::{Arc, Weak};

use crate::bind::handle::Handles;
use crate::bind::methods::MethodIndex;
use crate::bind::own_keys::Meanings;
use crate::bind::tables::Tables;
use crate::debug::Debuggee;
use crate::load::brains::Brains;
use crate::load::files::Files;
use crate::load::modules::Modules;
use crate::load::names::Names;
use crate::lower::Sketches;
use crate::scene::scene_script::SceneDefinition as SceneScript;
use crate::scene::testing::Tests;
use crate::script::define::StandIns;
use crate::vm::{Calls, Pinned, Vm, VmHandle};
use gumption_core::base::diagnostic::Diagnostic;
use gumption_core::base::error::Result;
use gumption_core::base::limits::Limits;
use gumption_core::base::source::Source;
use gumption_core::runtime::brain::Brain;

pub(crate) struct Store {
    pub source: Arc<dyn Source>,
    pub limits: Limits,
    pub owner: RefCell<Option<(Weak<Vm>, VmHandle)>>,
    pub calls: Calls,
    pub files: Files,
    pub modules: Modules,
    pub tests: Tests,
    pub handles: Handles,
    pub meanings: Meanings,
    pub methods: MethodIndex,
    pub tables: Tables,
    pub names: Names,
    /// The addresses of the metatables that are kept for memory's sake.
    pub classes: RefCell<HashSet<usize>>,
    pub sketches: Sketches,
    pub stand_ins: StandIns,
    /// A weak table from each table to where it was written.
    pub origins: Cell<Pinned>,
    /// The constructor that each metatable stands for, by its identity.
    pub kinds: RefCell<HashMap<usize, &'static str>>,
    /// What is to be frozen, each with its name.
    pub unfrozen: RefCell<Vec<(Pinned, String)>>,
    pub has_unfrozen: Cell<bool>,
    pub brains: Brains,
    /// Every scene made here, by the identity of its table.
    pub scenes: RefCell<HashMap<usize, Arc<SceneScript>>>,
    pub printed: RefCell<VecDeque<String>>,
    /// The random stream of code that has no world.
    pub stream: Cell<u64>,
    /// During a check, the mistakes that `ai.brain` has let pass.
    pub excused: RefCell<Option<Vec<Diagnostic>>>,
    pub debug: Debuggee,
}

impl Store {
    pub fn new(source: Arc<dyn Source>, limits: Limits) -> Self {
        Self {
            source,
            limits,
            owner: RefCell::default(),
            calls: Calls::default(),
            files: Files::default(),
            modules: Modules::default(),
            tests: Tests::default(),
            handles: Handles::default(),
            meanings: Meanings::default(),
            methods: MethodIndex::default(),
            tables: Tables::default(),
            names: Names::default(),
            classes: RefCell::default(),
            sketches: Sketches::default(),
            stand_ins: StandIns::default(),
            origins: Cell::default(),
            kinds: RefCell::default(),
            unfrozen: RefCell::default(),
            has_unfrozen: Cell::new(false),
            brains: Brains::default(),
            scenes: RefCell::default(),
            printed: RefCell::default(),
            stream: Cell::new(0),
            excused: RefCell::default(),
            debug: Debuggee::default(),
        }
    }

    pub fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        self.files.read(&*self.source, path)
    }

    pub fn vm_handle(&self) -> VmHandle {
        self.owner.borrow().as_ref().expect("scripts run only while their state is open").1.clone()
    }

    pub fn vm(&self) -> Option<Arc<Vm>> {
        self.owner.borrow().as_ref()?.0.upgrade()
    }

    /// A brain of this state, fit to be kept outside it.
    pub fn brain(&self, index: u32) -> Brain {
        self.held_brain(index).expect("no script can reach a brain that was freed")
    }

    pub fn held_brain(&self, index: u32) -> Option<Brain> {
        self.brains.get(index, self.vm().map(|vm| vm as _))
    }

    /// Every brain made here that has not been freed, in order.
    pub fn held_brains(&self) -> Vec<Brain> {
        (0..self.brains.count()).filter_map(|index| self.held_brain(index)).collect()
    }

    /// Drops whatever leads back to the state.
    pub fn clear(&self) {
        drop((self.owner.take(), self.scenes.take()));
        self.brains.clear();
    }
}
