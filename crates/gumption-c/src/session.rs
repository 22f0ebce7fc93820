//! All that stands behind one world handle.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use gumption::{Brain, Folder, Limits, Scene, Scripts, Snapshot, World};

use crate::arena::Arenas;
use crate::handles::{self, GumptionBrain, GumptionSnapshot};
use crate::keys::KeyTable;
use crate::project::ProjectFiles;
use crate::status::{CallError, GUMPTION_ERROR_SCRIPT, Result};
use crate::value::ValueReader;

pub(crate) struct WorldData {
    pub world: World,
    pub project: Arc<ProjectFiles>,
    pub scripts: Scripts,
    /// The files that the game has loaded, in order.
    paths: Vec<String>,
    /// How many brains `scripts` has made, all of which the world knows.
    brains_made: usize,
    /// Whether `scripts` has other limits than the world, or holds the remains of a load that failed.
    is_stale: bool,
    pub scene: Option<(String, Scene)>,
    brain_names: BTreeMap<GumptionBrain, String>,
    /// The world's limits on values, for host functions, which cannot see the world.
    pub reader: Arc<Mutex<ValueReader>>,
    pub keys: KeyTable,
    pub snapshots: BTreeMap<GumptionSnapshot, Snapshot>,
    pub arenas: Arenas,
    #[cfg(feature = "inspector")]
    pub inspector: Option<gumption_inspector::Inspector>,
}

impl WorldData {
    pub fn new(seed: u64, folder: Option<Folder>) -> Self {
        let project = Arc::new(ProjectFiles::new(folder));
        Self {
            world: World::new(seed),
            scripts: Scripts::new(project.clone()),
            project,
            paths: Vec::new(),
            brains_made: 0,
            is_stale: false,
            scene: None,
            brain_names: BTreeMap::new(),
            reader: Arc::new(Mutex::new(ValueReader::new(&Limits::default()))),
            keys: KeyTable::default(),
            snapshots: BTreeMap::new(),
            arenas: Arenas::default(),
            #[cfg(feature = "inspector")]
            inspector: None,
        }
    }

    pub fn reader(&self) -> ValueReader {
        ValueReader::new(self.world.limits())
    }

    pub fn set_limits(&mut self, limits: Limits) {
        *self.reader.lock().unwrap_or_else(PoisonError::into_inner) = ValueReader::new(&limits);
        self.world.set_limits(limits);
        self.is_stale = true;
    }

    pub fn brain(&self, handle: GumptionBrain) -> Result<Brain> {
        self.brain_named(self.brain_names.get(&handle).ok_or_else(|| handles::bad(handle, "a brain of this world"))?)
    }

    pub fn brain_named(&self, name: &str) -> Result<Brain> {
        let first = self.world.brain(name)?;
        let Some(second) = self.world.brains().filter(|brain| brain.name() == name).nth(1) else {
            return Ok(first.clone());
        };
        let [first, second] = [first, second].map(|brain| brain.place().map(ToString::to_string).unwrap_or_default());
        Err(CallError::new(
            GUMPTION_ERROR_SCRIPT,
            format!("the brains at {first} and {second} are both named `{name}`"),
        ))
    }

    pub fn brain_handle(&mut self, name: &str) -> GumptionBrain {
        let known = self.brain_names.iter().find_map(|(handle, known)| (known == name).then_some(*handle));
        let handle = known.unwrap_or_else(handles::fresh);
        self.brain_names.entry(handle).or_insert_with(|| name.into());
        handle
    }

    pub fn scene(&self) -> Result<Scene> {
        let scene = self.scene.as_ref().map(|(_, scene)| scene.clone());
        scene.ok_or_else(|| CallError::invalid("the world has no scene; load one first"))
    }

    /// Runs a file unless it has been run, and makes every brain that it defines known.
    pub fn load(&mut self, path: &str) -> Result {
        if self.paths.iter().any(|loaded| loaded == path) {
            return Ok(());
        }
        if self.is_stale {
            self.reload()?;
        }
        let brains = self.scripts.load_all(path).inspect_err(|_| self.is_stale = true)?;
        for brain in brains.iter().skip(self.brains_made) {
            self.world.add_brain(brain).inspect_err(|_| self.is_stale = true)?;
        }
        self.brains_made = brains.len();
        self.paths.push(path.into());
        Ok(())
    }

    /// The scene begins before the file's other brains are made known, so that the hash is that of `gumption run`.
    pub fn load_scene(&mut self, path: &str, start: bool) -> Result {
        if let Some((first, _)) = &self.scene {
            return Err(CallError::invalid(format!("the world already has the scene `{first}`; make another world")));
        }
        if self.is_stale {
            self.reload()?;
        }
        let scene = self.scripts.scene(path).inspect_err(|_| self.is_stale = true)?;
        if start { scene.start(&mut self.world) } else { scene.prepare(&mut self.world) }?;
        self.scene = Some((path.into(), scene));
        self.load(path)
    }

    /// Loads every file anew and moves the agents to the new code. Gives what was kept and what began again.
    pub fn reload(&mut self) -> gumption::Result<String> {
        let limits = self.world.limits();
        let fresh = match self.scripts.limits() == *limits {
            true => self.scripts.afresh(),
            false => Scripts::with_limits(self.project.clone(), limits.clone()),
        };
        let mut brains = Vec::new();
        for path in &self.paths {
            brains = fresh.load_all(path)?;
        }
        let changes = match &mut self.scene {
            Some((path, scene)) => {
                let edited = fresh.scene(path)?;
                let changes = edited.reload(&mut self.world)?;
                *scene = edited;
                changes.to_string()
            }
            None if brains.is_empty() => String::new(),
            None => self.world.reload_all(&brains)?.to_string(),
        };
        (self.scripts, self.brains_made, self.is_stale) = (fresh, brains.len(), false);
        brains.iter().try_for_each(|brain| self.world.add_brain(brain))?;
        Ok(changes)
    }
}
