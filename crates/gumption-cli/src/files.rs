//! Finds and reads the files that the user names.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use gumption_inspector::live::is_skipped;

use crate::console::{Failure, Outcome};

/// The named files, and those under the named folders that are wanted, sorted.
pub fn lua_files(paths: &[PathBuf], wanted: impl Fn(&Path) -> bool) -> Outcome<Vec<PathBuf>> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for path in paths {
        if !path.exists() {
            return Err(Failure::Files(missing(path)));
        }
        let visible =
            |entry: &walkdir::DirEntry| entry.depth() == 0 || !is_skipped(&entry.file_name().to_string_lossy());
        for entry in walkdir::WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(visible) {
            let entry = entry.map_err(|cause| unreadable(path, &cause))?;
            let is_wanted = entry.depth() == 0 || wanted(entry.path());
            if is_wanted && entry.path().is_file() && seen.insert(entry.path().to_owned()) {
                found.push(entry.into_path());
            }
        }
    }
    Ok(found)
}

/// A whole file. A pipe or a device may never end, so it is read only up to a bound.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    let limit = file.metadata()?.len().max(1 << 30);
    if file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(io::Error::other("it does not end"));
    }
    Ok(bytes)
}

/// Up to so many of the first bytes; none if it is no file or cannot be read.
pub fn start_of(path: &Path, most: u64) -> Vec<u8> {
    let mut start = Vec::new();
    if path.is_file() {
        drop(File::open(path).and_then(|file| file.take(most).read_to_end(&mut start)));
    }
    start
}

/// Whether two paths lead to one file, which need not exist yet.
pub fn is_same(a: &Path, b: &Path) -> bool {
    let in_folder =
        |path: &Path| Some(Path::new(".").join(path.parent()?).canonicalize().ok()?.join(path.file_name()?));
    let [a, b] = [a, b].map(|path| path.canonicalize().ok().or_else(|| in_folder(path)));
    a.is_some() && a == b
}

pub fn unreadable(path: &Path, cause: &dyn std::fmt::Display) -> Failure {
    Failure::Files(format!("cannot read `{}`: {cause}", path.display()))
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
        .map(|other| (strsim::osa_distance(&name.to_lowercase(), &other.to_lowercase()), other))
        .filter(|near| near.0 <= MOST_SLIPS)
        .min()
        .map(|near| near.1)
}
