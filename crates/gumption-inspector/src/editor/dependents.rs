//! The scripts that the game does not load, but that a renaming must reach: tests, other scenes, derived brains.

use std::collections::BTreeSet;

use gumption::{Folder, Limits};

use super::document::{Document, Overlay};
use super::read_script;
use crate::live::project_scripts;
use crate::source::FileChange;

pub(super) struct Dependents {
    /// The game's files and brains, and those of the dependents.
    pub document: Document,
    /// The files that were loaded to find those.
    pub entries: Vec<String>,
    /// The texts of files that have the name, and of which it is not known whose they are.
    pub unknown: Vec<(String, String)>,
}

impl Dependents {
    /// Those that have this name in them, and load a file that these changes are to.
    pub fn find(folder: &Folder, limits: &Limits, loaded: &Document, name: &str, changes: &[FileChange]) -> Self {
        let mut found = Self { document: loaded.clone(), entries: Vec::new(), unknown: Vec::new() };
        let mut of_other_brains = BTreeSet::new();
        for path in project_scripts(folder.root()).into_iter().filter(|path| !loaded.files.contains_key(path)) {
            let text = read_script(folder, &path);
            let Some(text) = text.filter(|text| text.contains(name) && !text.starts_with("---@meta")) else { continue };
            match Overlay::new(folder.root(), &[]).load_file(&path, limits) {
                Ok(other) if changes.iter().any(|change| other.files.contains_key(&change.file)) => {
                    found.document.include(other);
                    found.entries.push(path);
                }
                Ok(other) if !other.brains.is_empty() => of_other_brains.extend(other.files.into_keys()),
                _ => found.unknown.push((path, text)),
            }
        }
        found.unknown.retain(|(path, _)| !of_other_brains.contains(path) && !found.document.files.contains_key(path));
        found
    }
}
