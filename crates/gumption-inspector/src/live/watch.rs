//! Notices edits to a project's files.
//!
//! It looks at paths, not at open files or events, so it works with editors that save by renaming, with files that do
//! not exist yet and on network drives.

use std::collections::BTreeMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// The time between looks. A change counts once two looks in a row agree, which lets an editor finish writing.
const INTERVAL: Duration = Duration::from_millis(100);
/// Larger files are judged by their length and time, not by their contents.
const LARGEST_READ: u64 = 256 << 10;

pub struct FileWatcher {
    root: PathBuf,
    files: BTreeMap<String, Stamps>,
    looked: Instant,
}

/// `None` stands for a file that is not there.
struct Stamps {
    reported: Option<u64>,
    seen: Option<u64>,
}

fn stamp(path: &Path) -> Option<u64> {
    let (file, mut hasher) = (fs::metadata(path).ok().filter(fs::Metadata::is_file)?, DefaultHasher::new());
    if file.len() <= LARGEST_READ {
        fs::read(path).ok()?.hash(&mut hasher);
    } else {
        (file.len(), file.modified().ok()).hash(&mut hasher);
    }
    Some(hasher.finish())
}

impl FileWatcher {
    /// Watches these paths below `root`, as they are now.
    pub fn new(root: &Path, files: Vec<String>) -> Self {
        let mut watcher = Self { root: root.into(), files: BTreeMap::new(), looked: Instant::now() };
        watcher.also(files);
        watcher
    }

    /// Watches more paths. Call it after each load, failed or not, since an edit may require another file.
    pub fn also(&mut self, files: Vec<String>) {
        for file in files {
            self.files.entry(file).or_insert_with_key(|file| {
                let seen = stamp(&self.root.join(file));
                Stamps { reported: seen, seen }
            });
        }
    }

    /// Gives true once for each change that has settled. It never waits.
    pub fn poll(&mut self) -> bool {
        if self.looked.elapsed() < INTERVAL {
            return false;
        }
        self.looked = Instant::now();
        self.look()
    }

    fn look(&mut self) -> bool {
        let mut is_settled = true;
        for (file, stamps) in &mut self.files {
            let now = stamp(&self.root.join(file));
            is_settled &= std::mem::replace(&mut stamps.seen, now) == now;
        }
        let has_changed = is_settled && self.files.values().any(|stamps| stamps.seen != stamps.reported);
        if has_changed {
            self.files.values_mut().for_each(|stamps| stamps.reported = stamps.seen);
        }
        has_changed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn watching(files: &[&str]) -> (tempfile::TempDir, FileWatcher) {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.lua"), "return 1").unwrap();
        let watcher = FileWatcher::new(folder.path(), files.iter().map(|file| file.to_string()).collect());
        (folder, watcher)
    }

    #[test]
    fn a_file_that_is_still_being_written_is_reported_once_it_is_whole() {
        let (folder, mut watcher) = watching(&["a.lua"]);
        for part in ["", "ret", "return 2"] {
            fs::write(folder.path().join("a.lua"), part).unwrap();
            assert!(!watcher.look());
        }
        assert_eq!([watcher.look(), watcher.look()], [true, false]);
    }

    #[test]
    fn a_save_by_renaming_is_one_change_and_a_save_of_the_same_text_is_none() {
        let (folder, mut watcher) = watching(&["a.lua"]);
        let [file, backup, draft] = ["a.lua", "a.lua~", "draft"].map(|name| folder.path().join(name));
        for is_change in [true, false] {
            fs::write(&draft, "return 2").unwrap();
            fs::rename(&file, &backup).unwrap();
            assert!(!watcher.look());
            fs::rename(&draft, &file).unwrap();
            assert_eq!([watcher.look(), watcher.look(), watcher.look()], [false, is_change, false]);
        }
    }

    #[test]
    fn a_required_file_that_was_missing_is_noticed_when_it_appears() {
        let (folder, mut watcher) = watching(&["a.lua"]);
        watcher.also(vec!["b.lua".into()]);
        assert!(!watcher.look());
        fs::write(folder.path().join("b.lua"), "return 1").unwrap();
        assert_eq!([watcher.look(), watcher.look()], [false, true]);
    }
}
