//! Finds the files of a project.

use std::collections::BTreeSet;
use std::path::Path;

use gumption::inspect::is_script;
use walkdir::{DirEntry, WalkDir};

/// Folders that hold nothing of the user's own.
const SKIPPED: [&str; 2] = ["node_modules", "target"];

/// The path, and what the user keeps down to this depth below it, sorted.
pub fn own_entries(path: &Path, depth: usize) -> impl Iterator<Item = walkdir::Result<DirEntry>> {
    WalkDir::new(path).max_depth(depth).sort_by_file_name().into_iter().filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || SKIPPED.contains(&&*name))
    })
}

/// The project's Lua files. A folder without a `gumption.toml` could be anything, so it is not searched below.
pub fn project_scripts(root: &Path) -> BTreeSet<String> {
    let root = root.join(".");
    let depth = if root.join("gumption.toml").is_file() { usize::MAX } else { 1 };
    let name = |entry: DirEntry| {
        let file = Some(entry.path()).filter(|file| is_script(file) && file.is_file())?;
        let parts = file.strip_prefix(&root).ok()?.iter().map(|part| part.to_str());
        Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
    };
    own_entries(&root, depth).flatten().filter_map(name).collect()
}
