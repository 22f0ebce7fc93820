//! Compiles the assets of each asset source in one Lua state.
//!
//! With a state for each asset, a brain that one file requires and that the game also loads would exist twice under
//! one name, and `config`, saves and reloads would reach only half of its agents.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use bevy_asset::io::AssetSourceId;
use bevy_asset::{AssetId, Assets};
use gumption::{Brain, Changes, MemorySource, Scripts, Source, World};
use tracing::{error, info};

use crate::asset::{BrainAsset, FileContents};

#[derive(Default)]
pub(crate) struct BrainCache {
    /// By the name of the asset source.
    projects: BTreeMap<Option<String>, SourceScripts>,
    taken: HashMap<AssetId<BrainAsset>, CompiledAsset>,
    /// How many times edits have been applied.
    pub edits: u64,
    /// How the latest edit went, until the inspector takes it.
    pub last_reload: Option<gumption::Result<String>>,
}

struct CompiledAsset {
    project: Option<String>,
    path: String,
    files: Arc<FileContents>,
}

struct SourceScripts {
    files: MemorySource,
    scripts: Scripts,
    /// By path. A brain stays when its asset is dropped, as its agents may.
    returned: BTreeMap<String, Brain>,
    /// Every brain that the files define, returned or not.
    defined: Vec<Brain>,
}

impl BrainCache {
    pub fn brain(&self, asset: AssetId<BrainAsset>) -> Option<&Brain> {
        let taken = self.taken.get(&asset)?;
        self.projects.get(&taken.project)?.returned.get(&taken.path)
    }

    pub fn brains(&self) -> impl Iterator<Item = &Brain> {
        self.projects.values().flat_map(|project| project.returned.values().chain(&project.defined))
    }

    pub fn scripts(&self, source: &AssetSourceId<'_>) -> Option<&Scripts> {
        self.projects.get(&source.as_str().map(String::from)).map(|project| &project.scripts)
    }

    pub fn log_printed(&self) {
        self.projects.values().flat_map(|project| project.scripts.drain_printed()).for_each(|line| info!("{line}"));
    }

    /// The assets that are new or have changed since they were taken.
    pub fn news(&self, assets: &Assets<BrainAsset>) -> Vec<(AssetId<BrainAsset>, BrainAsset)> {
        let is_taken = |id, asset: &BrainAsset| {
            self.taken.get(&id).is_some_and(|taken: &CompiledAsset| Arc::ptr_eq(&taken.files, &asset.files))
        };
        assets.iter().filter(|(id, asset)| !is_taken(*id, asset)).map(|(id, asset)| (id, asset.clone())).collect()
    }

    /// Compiles an asset. If it brings another version of a known file, the world's brains are reloaded.
    pub fn take(&mut self, id: AssetId<BrainAsset>, asset: BrainAsset, world: &mut World) {
        let name = asset.source.as_str().map(String::from);
        let project = self.projects.entry(name.clone()).or_insert_with(|| SourceScripts::new(world));
        let is_edit = asset.files.iter().any(|(path, new)| project.files.read(path).is_ok_and(|old| old != *new));
        asset.files.iter().for_each(|(path, bytes)| project.files.insert(path, bytes.as_slice()));
        if is_edit {
            let outcome = project.recompile(world).map(|changes| changes.to_string());
            match &outcome {
                Ok(changes) => info!("reloaded `{}`: {changes}", asset.path),
                Err(error) => error!("cannot reload `{}`, so the old code stays:\n{error}", asset.path),
            }
            self.last_reload = Some(outcome);
            self.edits += 1;
        } else if self.taken.contains_key(&id) {
            // A broken edit that was undone.
            self.last_reload = Some(Ok("nothing has changed".into()));
        }
        if !project.returned.contains_key(&asset.path) {
            project.compile(&asset.path);
        }
        self.log_printed();
        self.taken.insert(id, CompiledAsset { project: name, path: asset.path, files: asset.files });
    }
}

impl SourceScripts {
    fn new(world: &World) -> Self {
        let files = MemorySource::new();
        let scripts = Scripts::with_limits(files.clone(), world.limits().clone());
        Self { files, scripts, returned: BTreeMap::new(), defined: Vec::new() }
    }

    fn compile(&mut self, path: &str) -> Option<Brain> {
        let compiled = self.scripts.brain(path).and_then(|brain| Ok((brain, self.scripts.load_all(path)?)));
        let (brain, defined) = compiled.inspect_err(|error| error!("cannot load `{path}`:\n{error}")).ok()?;
        let is_namesake = |other: &Brain| other.name() == brain.name() && *other != brain && defined.contains(other);
        if let Some((other, _)) = self.returned.iter().find(|(_, other)| is_namesake(other)) {
            let name = brain.name();
            error!("cannot load `{path}`: `{other}` also has a brain named `{name}`; saves and reloads go by name");
            return None;
        }
        self.defined = defined;
        self.returned.insert(path.into(), brain.clone());
        Some(brain)
    }

    /// Loads every file anew, and moves the world's agents to the new code. After an error the old code stays.
    fn recompile(&mut self, world: &mut World) -> gumption::Result<Changes> {
        let (files, returned) = (self.files.clone(), self.returned.clone());
        let mut next = Self { files, scripts: self.scripts.afresh(), returned, defined: Vec::new() };
        let mut brains: Vec<Brain> = self.returned.keys().filter_map(|path| next.compile(path)).collect();
        // A file that failed keeps its old brain, even if it got as far as defining a new one.
        let is_returned = |brain: &Brain| next.returned.values().any(|other| other.name() == brain.name());
        brains.extend(next.defined.iter().filter(|brain| !is_returned(brain)).cloned());
        let changes = world.reload_all(&brains)?;

        let before = std::mem::replace(self, next);
        for (old, new) in before.returned.values().zip(self.returned.values()) {
            if old.name() != new.name() {
                let agents: Vec<_> = world.agents_of(old).collect();
                agents.into_iter().try_for_each(|agent| world.set_brain(agent, new))?;
            }
        }
        Ok(changes)
    }
}
