//! Finds the files of a project.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use gumption::inspect::is_script;

/// Whether a file or a folder of this name is hidden, or holds nothing of the user's own.
pub fn is_skipped(name: &str) -> bool {
    name.starts_with('.') || ["node_modules", "target"].contains(&name)
}

/// The project's Lua files. A folder without a `gumption.toml` could be anything, so it is not searched below.
pub fn project_scripts(root: &Path) -> BTreeSet<String> {
    let goes_below = root.join("gumption.toml").is_file();
    let (mut scripts, mut folders) = (BTreeSet::new(), vec![String::new()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(root.join(format!("./{folder}"))).into_iter().flatten().flatten() {
            let Some(name) = entry.file_name().into_string().ok().filter(|name| !is_skipped(name)) else { continue };
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.extend(goes_below.then(|| format!("{folder}{name}/")));
            } else if is_script(&name) && entry.path().is_file() {
                scripts.insert(format!("{folder}{name}"));
            }
        }
    }
    scripts
}
