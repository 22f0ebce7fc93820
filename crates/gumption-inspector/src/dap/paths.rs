//! Tells which paths mean one file.
//!
//! An editor and a script may reach a file through different links, or in different letter case, so only the file
//! system can tell. It is asked each time, since many editors save by putting a new file in the old one's place.

use std::path::Path;

/// Whether both lead to the same file or folder.
pub(super) fn is_same(a: &Path, b: &Path) -> bool {
    // Opening a pipe might never end.
    let can_open = |path: &Path| path.is_file() || path.is_dir();
    a == b || (can_open(a) && can_open(b) && same_file::is_same_file(a, b).unwrap_or(false))
}

/// The folder `root` as this path spells it, if the path leads through it.
pub(super) fn root_in<'a>(path: &'a Path, root: &Path) -> Option<&'a Path> {
    path.ancestors().find(|above| is_same(above, root))
}

/// Whether the file itself, and not only a link to it, is below the folder.
pub(super) fn is_inside(file: &Path, root: &Path) -> bool {
    file.canonicalize().is_ok_and(|file| root_in(&file, root).is_some())
}
