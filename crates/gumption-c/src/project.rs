//! A world's files: those given from memory, over those of a folder.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hasher};
use std::io;
use std::sync::{Mutex, PoisonError};

use gumption::{Folder, MemorySource, Source};

pub(crate) struct ProjectFiles {
    pub given: MemorySource,
    pub folder: Option<Folder>,
    /// What each file held when it was last read, if it could be.
    seen: Mutex<BTreeMap<String, Option<u64>>>,
}

impl ProjectFiles {
    pub fn new(folder: Option<Folder>) -> Self {
        Self { given: MemorySource::new(), folder, seen: Mutex::default() }
    }

    /// Reads without making a later change count as an edit.
    pub fn peek(&self, path: &str) -> io::Result<Vec<u8>> {
        self.given.read(path).or_else(|absent| self.folder.as_ref().ok_or(absent)?.read(path))
    }

    /// Whether a file that was read or looked for has changed since then, or since this was last asked. Contents are
    /// compared, because times of change miss two saves within one tick of the file system's clock.
    pub fn was_edited(&self) -> bool {
        let mut edited = false;
        for (path, seen) in self.seen.lock().unwrap_or_else(PoisonError::into_inner).iter_mut() {
            let now = digest(&self.peek(path));
            edited |= std::mem::replace(seen, now) != now;
        }
        edited
    }
}

impl Source for ProjectFiles {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let contents = self.peek(path);
        self.seen.lock().unwrap_or_else(PoisonError::into_inner).insert(path.into(), digest(&contents));
        contents
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let on_disk = self.folder.iter().flat_map(|disk| disk.list(folder));
        self.given.list(folder).into_iter().chain(on_disk).collect()
    }
}

fn digest(contents: &io::Result<Vec<u8>>) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    hasher.write(contents.as_ref().ok()?);
    Some(hasher.finish())
}
