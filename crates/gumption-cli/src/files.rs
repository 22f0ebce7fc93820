//! Finds the Lua files that the user means by a list of files and folders.

use std::path::{Path, PathBuf};

use crate::console::{Failure, Outcome};

/// Folders that hold nothing of the user's own.
const SKIPPED: [&str; 2] = ["node_modules", "target"];

/// The named files, and those under the named folders whose name without `.lua` or `.luau` passes the test, sorted.
pub fn lua_files(paths: &[PathBuf], wanted: impl Fn(&str) -> bool) -> Outcome<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        let unreadable =
            |cause: &dyn std::fmt::Display| Failure::Files(format!("cannot read `{}`: {cause}", path.display()));
        if !path.exists() {
            return Err(Failure::Files(missing(path)));
        }
        let visible = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || !(name.starts_with('.') || SKIPPED.contains(&&*name))
        };
        for entry in walkdir::WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(visible) {
            let entry = entry.map_err(|cause| unreadable(&cause))?;
            let name = entry.file_name().to_string_lossy();
            let stem = name.strip_suffix(".lua").or_else(|| name.strip_suffix(".luau"));
            let is_wanted = entry.depth() == 0 || stem.is_some_and(&wanted);
            if is_wanted && entry.path().is_file() && !found.iter().any(|earlier| earlier == entry.path()) {
                found.push(entry.into_path());
            }
        }
    }
    Ok(found)
}

/// Says that there is no such file, and offers the nearest name in its folder.
pub fn missing(path: &Path) -> String {
    let folder = path.parent().unwrap_or(Path::new(""));
    let beside = std::fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let names = beside.map(|entry| folder.join(entry.file_name()).display().to_string());
    let hint = nearest(&path.display().to_string(), names).map(|near| format!("; did you mean `{near}`?"));
    format!("cannot read `{}`: there is no such file{}", path.display(), hint.unwrap_or_default())
}

/// The name that `name` is most likely a slip for.
pub fn nearest(name: &str, known: impl Iterator<Item = String>) -> Option<String> {
    const MOST_SLIPS: usize = 2;
    known
        .map(|other| (strsim::osa_distance(name, &other), other))
        .filter(|near| near.0 <= MOST_SLIPS)
        .min()
        .map(|near| near.1)
}
