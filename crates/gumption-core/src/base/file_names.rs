//! What a file's name says about it. Letter case does not count, as some editors and file systems do not keep it.

use std::path::{Path, PathBuf};

fn script_stem(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
    name.strip_suffix(".lua").or_else(|| name.strip_suffix(".luau")).map(String::from)
}

/// Whether the name ends in `.lua` or `.luau`, in any letter case.
pub fn is_script(path: impl AsRef<Path>) -> bool {
    script_stem(path.as_ref()).is_some()
}

/// Whether the name ends in `_test.lua` or `_test.luau`, in any letter case.
pub fn is_test_script(path: impl AsRef<Path>) -> bool {
    script_stem(path.as_ref()).is_some_and(|stem| stem.ends_with("_test"))
}

/// The folder's `scene.lua` or `scene.luau`, in any letter case. If it has none, the path where it would be.
pub fn scene_in(folder: &Path) -> PathBuf {
    let usual = folder.join("scene.lua");
    let files = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let scenes = files.filter(|file| script_stem(file).is_some_and(|stem| stem == "scene") && file.is_file());
    scenes.min_by_key(|file| (*file != usual, file.clone())).unwrap_or(usual)
}
