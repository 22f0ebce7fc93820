//! Finds mistakes in Gumption's Lua without running a world. Games use it through `Scripts::check`.
//!
//! It holds no Lua state, but asks a [`Sandbox`] to load the files:
//!
//! ```
//! use gumption_check::{Globals, LoadedFile, Sandbox};
//!
//! struct OneFile;
//! impl Sandbox for OneFile {
//!     fn globals(&self) -> Globals {
//!         Globals { members: [(String::new(), vec!["print".into()])].into(), ..Globals::default() }
//!     }
//!     fn read(&self, _: &str) -> Option<Vec<u8>> {
//!         Some(b"return function() prnit(1) end".to_vec())
//!     }
//!     fn load(&self, _: &str) -> LoadedFile {
//!         LoadedFile::default()
//!     }
//!     fn if_valid(&self, _: &str, parse: &mut (dyn FnMut() + Send)) {
//!         parse();
//!     }
//! }
//! let findings = gumption_check::check(&OneFile, &["a.lua"], &[]);
//! assert!(findings[0].diagnostic().message().contains("did you mean `print`"));
//! ```
//!
//! Files are loaded for their brains, and `scan` reads their text into `facts`. `roles` joins the two: which variable
//! stands for which brain's agent, and with `closures` which functions run after loading.
//! `names`, `agents`, `brains`, `tags` and `offers` then judge, and `finding` collects.

mod agents;
mod brains;
mod closures;
mod facts;
mod finding;
mod lint;
mod names;
mod nesting;
mod offers;
mod parse;
mod roles;
mod scan;
mod tags;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use self::agents::misplaced_wait;
use self::facts::FileFacts;
pub use self::finding::Finding;
use self::finding::{Findings, Rule};
pub use self::names::{Globals, withheld};
pub use self::parse::parse;
use self::roles::Roles;
use crate::lint::Verdict;
use gumption_core::base::diagnostic::Diagnostic;
use gumption_core::base::file_names::is_script;
use gumption_core::base::source::{decode, resolve};
use gumption_core::runtime::brain::{Brain, Compiled};

/// What the checker asks of the Lua state that would run the files.
pub trait Sandbox {
    /// The names that scripts can use.
    fn globals(&self) -> Globals;

    /// A file of the project.
    fn read(&self, path: &str) -> Option<Vec<u8>>;

    /// Loads a file afresh, as a game would, and past each faulty brain.
    fn load(&self, path: &str) -> LoadedFile;

    /// Runs `parse` where it cannot overflow the stack, if Luau accepts the text.
    fn if_valid(&self, text: &str, parse: &mut (dyn FnMut() + Send));
}

/// What loading one file showed.
#[derive(Default)]
pub struct LoadedFile {
    /// What keeps it from loading.
    pub mistakes: Vec<Diagnostic>,
    /// The `world` keys on whose type a scene and its brains disagree.
    pub clashes: Vec<Diagnostic>,
    /// Every path that was read or looked for.
    pub paths: Vec<String>,
    /// Every brain that was made.
    pub brains: Vec<Brain>,
    /// The `brains` of the scene that it returns, if it returns one.
    pub scene_brains: Option<Vec<Brain>>,
    /// The keys of the shared memory that its scenes declare.
    pub shared: Vec<String>,
}

/// Everything that is known about the files under check.
#[derive(Default)]
struct Project {
    files: Vec<FileFacts>,
    brains: Vec<CheckedBrain>,
    /// The keys of the shared memory, whoever declares them.
    shared: BTreeSet<String>,
    /// The messages that anything listens for.
    heard: BTreeSet<String>,
    /// For each scene, whether some body has each tag that its brains look for.
    tags: Vec<Verdict>,
    /// The same for slots and influences.
    offers: Vec<Verdict>,
}

struct CheckedBrain {
    brain: Arc<Compiled>,
    /// Its file loaded without a mistake, so no part of it is missing.
    is_whole: bool,
}

/// The mistakes in these files and all that they require, sorted by file and line. `neighbours` are only read for the
/// messages that they hear and the shared keys that they declare.
pub fn check(sandbox: &dyn Sandbox, paths: &[&str], neighbours: &[&str]) -> Vec<Finding> {
    let (mut project, mut findings) = (Project::default(), Findings::default());
    let mut read = BTreeSet::new();
    for path in paths {
        let mut loaded = sandbox.load(path);
        read.extend(loaded.paths.drain(..).filter(|file| is_script(file)));
        read.extend(resolve("", path));
        project.add(loaded, &mut findings);
    }
    let globals = sandbox.globals();
    let scan = |path: &str| {
        let bytes = sandbox.read(path)?;
        scan::scan(sandbox, path, &decode(path, &bytes).ok()?, &globals)
    };
    project.files = read.iter().filter_map(|path| scan(path)).collect();
    let others: Vec<FileFacts> =
        neighbours.iter().filter(|path| !read.contains(**path)).filter_map(|path| scan(path)).collect();
    for facts in project.files.iter().chain(&others) {
        project.heard.extend(facts.heard.iter().cloned());
        project.shared.extend(facts.shared.iter().cloned());
    }
    let roles = Roles::of(&project);
    names::check(&project, &roles, &globals, &mut findings);
    agents::check(&project, &roles, &globals, &mut findings);
    brains::check(&project, &roles, &mut findings);
    brains::report(Rule::UnknownTag, project.tags.drain(..), &mut findings);
    brains::report(Rule::UnknownName, project.offers.drain(..), &mut findings);
    findings.finish(&project.files.iter().map(|facts| (facts.path(), facts)).collect::<BTreeMap<_, _>>())
}

impl Project {
    fn add(&mut self, loaded: LoadedFile, findings: &mut Findings) {
        let LoadedFile { mistakes, clashes, brains, scene_brains, shared, .. } = loaded;
        let is_whole = mistakes.is_empty();
        mistakes.into_iter().for_each(|mistake| findings.add(Rule::Load, mistake));
        clashes.into_iter().filter(|_| is_whole).for_each(|clash| findings.add(Rule::Load, clash));
        if is_whole && let Some(listed) = scene_brains {
            let askers = if listed.is_empty() { &brains } else { &listed };
            self.tags.extend(tags::judge(askers, &brains));
            self.offers.extend(offers::judge(askers, &brains));
        }
        for brain in brains.into_iter().map(|brain| brain.compiled) {
            self.heard.extend(brain.listens.iter().map(|name| name.to_string()));
            self.shared.extend(brain.shared.iter().map(|declared| declared.name.to_string()));
            self.brains.push(CheckedBrain { brain, is_whole });
        }
        self.shared.extend(shared);
    }
}
