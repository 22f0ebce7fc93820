//! Finds mistakes without running a world.
//!
//! Files are loaded for their brains, and `scan` reads their text into `facts`. `roles` joins the two: which variable
//! stands for which brain's agent. `names`, `agents`, `brains` and `tags` then judge, and `finding` collects.

mod agents;
mod brains;
mod facts;
mod finding;
mod names;
mod roles;
mod scan;
mod tags;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use self::facts::Facts;
pub use self::finding::Finding;
use self::finding::{Findings, Rule};
use self::names::Globals;
use self::roles::Roles;
use super::{Scene, Scripts};
use crate::brain::Compiled;
use crate::diagnostic::Diagnostic;
use crate::lint::Verdict;
use crate::source::{decode, resolve};
use crate::world::World;

/// Everything that is known about the files under check.
#[derive(Default)]
struct Project {
    files: Vec<Facts>,
    brains: Vec<Subject>,
    /// The keys of the shared memory, whoever declares them.
    shared: BTreeSet<String>,
    /// The messages that anything listens for.
    heard: BTreeSet<String>,
    /// For each scene, whether some body has each tag that its brains look for.
    tags: Vec<Verdict>,
}

struct Subject {
    brain: Arc<Compiled>,
    /// Its file loaded without a mistake, so no part of it is missing.
    is_whole: bool,
}

impl Scripts {
    /// Finds the mistakes in these files and all that they require, sorted by file and line. It loads each file
    /// afresh, and runs no test, scene or behaviour.
    ///
    /// `neighbours` may name more files of the project. They are not checked or loaded, only read for the messages
    /// that they hear and the shared keys that they declare.
    pub fn check(&self, paths: &[&str], neighbours: &[&str]) -> Vec<Finding> {
        let (mut project, mut findings) = (Project::default(), Findings::default());
        let mut read = BTreeSet::new();
        for path in paths {
            let scripts = self.load_for_check(path, &mut project, &mut findings);
            read.extend(scripts.files().into_iter().filter(|file| file.ends_with(".lua") || file.ends_with(".luau")));
            read.extend(resolve("", path));
        }
        let globals = Globals::of(&self.afresh());
        let scan = |path: &str| {
            let bytes = self.door().store(|store| store.source.clone()).read(path).ok()?;
            scan::scan(path, decode(path, &bytes).ok()?, &globals)
        };
        project.files = read.iter().filter_map(|path| scan(path)).collect();
        let others: Vec<Facts> =
            neighbours.iter().filter(|path| !read.contains(**path)).filter_map(|path| scan(path)).collect();
        for facts in project.files.iter().chain(&others) {
            project.heard.extend(facts.heard.iter().cloned());
            project.shared.extend(facts.shared.iter().cloned());
        }
        for (facts, line) in project.files.iter().filter_map(|facts| Some((facts, facts.stumble.as_ref()?))) {
            let message = "this is valid Luau that the checker cannot read, so no function in this file was checked; \
                           write it another way";
            findings.warn(Rule::UncheckedFile, facts, line, message);
        }
        let roles = Roles::of(&project);
        names::check(&project, &roles, &globals, &mut findings);
        agents::check(&project, &roles, &mut findings);
        brains::check(&project, &roles, &mut findings);
        brains::report(Rule::UnknownTag, project.tags.drain(..), &mut findings);
        findings.finish(&project.files.iter().map(|facts| (facts.path(), facts)).collect::<BTreeMap<_, _>>())
    }

    /// Loads as a game would. If that fails, it loads again past each faulty brain, to find the mistakes behind it.
    fn load_for_check(&self, path: &str, project: &mut Project, findings: &mut Findings) -> Self {
        let mut scripts = self.afresh();
        let mut mistakes = scripts.mistakes_in(path);
        let is_whole = mistakes.is_empty();
        if !is_whole {
            scripts = self.afresh();
            scripts.door().store(|store| store.excused.replace(Some(Vec::new())));
            mistakes.extend(scripts.mistakes_in(path));
            mistakes.extend(scripts.door().store(|store| store.excused.take()).into_iter().flatten());
        }
        mistakes.into_iter().for_each(|mistake| findings.add(Rule::Load, mistake));

        let (brains, scenes) =
            scripts.door().store(|store| (store.brains.borrow().clone(), store.scenes.borrow().clone()));
        if is_whole && let Ok(scene) = scripts.scene(path) {
            let listed = scene.brains();
            project.tags.extend(tags::judge(if listed.is_empty() { &brains } else { &listed }, &brains));
        }
        for brain in brains.into_iter().map(|brain| brain.compiled) {
            project.heard.extend(brain.listens.iter().map(|name| name.to_string()));
            project.shared.extend(brain.shared.iter().map(|declared| declared.name.to_string()));
            project.brains.push(Subject { brain, is_whole });
        }
        for script in scenes.into_values() {
            let (scene, mut world) = (Scene::new(scripts.clone(), script), World::new(0));
            let declared = scene.declare_memory(&mut world);
            let added = declared.and_then(|()| scene.brains().iter().try_for_each(|brain| world.add_brain(brain)));
            let clashes = added.err().filter(|_| is_whole).map(|error| error.diagnostics().to_vec());
            clashes.into_iter().flatten().for_each(|clash| findings.add(Rule::Load, clash));
            project.shared.extend(world.state.shared.keys.iter().map(|(declared, _)| declared.name.to_string()));
        }
        scripts
    }

    fn mistakes_in(&self, path: &str) -> Vec<Diagnostic> {
        self.load_all(path).err().map_or_else(Vec::new, |error| error.diagnostics().to_vec())
    }
}
