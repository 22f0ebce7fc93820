//! How files reach the library.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

use crate::base::error::{Error, ErrorKind, Result};

/// The file that marks the root folder of a project.
const PROJECT_FILE: &str = "gumption.toml";

/// The files of one project. Implement it to load scripts and maps from an archive or an asset system.
pub trait Source: Send + Sync {
    /// The bytes of a file, or an error of the kind [`io::ErrorKind::NotFound`] if there is none.
    ///
    /// The path is relative to the project's root and separated by `/`. The library never passes `.` or `..` in it.
    fn read(&self, path: &str) -> io::Result<Vec<u8>>;

    /// The names of the files in a folder, in any order. The root is `""`.
    ///
    /// It is used only to find the project of a Tiled map. The default gives none, and then scripts must name that.
    fn list(&self, _folder: &str) -> Vec<String> {
        Vec::new()
    }
}

impl<S: Source + ?Sized> Source for Arc<S> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        (**self).read(path)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        (**self).list(folder)
    }
}

/// A folder on disk. Nothing outside it can be read, not even through a symbolic link.
#[derive(Clone, Debug)]
pub struct Folder {
    root: PathBuf,
}

impl Folder {
    /// The project whose root is this folder.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
    }

    /// The project that a file belongs to, and the file's path within it. The root is the nearest folder above the
    /// file that has a `gumption.toml`, or else the file's own folder.
    pub fn project_of(file: impl AsRef<Path>) -> Result<(Self, String)> {
        let named = file.as_ref();
        let refuse = |cause: &dyn std::fmt::Display| unreadable(&named.display().to_string(), cause);
        let file = named.canonicalize().map_err(|cause| refuse(&describe(&cause)))?;
        let folder = file.parent().filter(|_| file.is_file()).ok_or_else(|| refuse(&"it is not a file"))?;
        let root = folder.ancestors().find(|above| above.join(PROJECT_FILE).is_file()).unwrap_or(folder);
        let parts: Option<Vec<&str>> = file.iter().skip(root.iter().count()).map(|part| part.to_str()).collect();
        Ok((Self::new(root), parts.ok_or_else(|| refuse(&"its name is not UTF-8"))?.join("/")))
    }

    /// The project's root folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where a path of the project leads, once links are followed.
    fn locate(&self, path: &str) -> io::Result<PathBuf> {
        let outside = || io::Error::new(io::ErrorKind::PermissionDenied, "it is outside the project");
        let path = resolve("", path).map_err(|_| outside())?;
        let root = self.root.join(".").canonicalize()?;
        let file = root.join(path).canonicalize().map_err(|cause| match cause.kind() {
            io::ErrorKind::NotADirectory => io::ErrorKind::NotFound.into(),
            _ => cause,
        })?;
        if file.starts_with(&root) { Ok(file) } else { Err(outside()) }
    }
}

impl Source for Folder {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let file = self.locate(path)?;
        // Reading a pipe or a device might never end.
        if !file.is_file() {
            return Err(io::ErrorKind::NotFound.into());
        }
        std::fs::read(file)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let entries = self.locate(folder).and_then(std::fs::read_dir).into_iter().flatten().flatten();
        entries
            .filter(|entry| entry.path().is_file())
            .filter_map(|entry| entry.file_name().into_string().ok())
            .collect()
    }
}

/// Files held in memory. Clones share them, so a file can be changed after the source was handed over.
#[derive(Clone, Debug, Default)]
pub struct MemorySource {
    files: Arc<RwLock<BTreeMap<String, Vec<u8>>>>,
}

impl MemorySource {
    /// A source without files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds or replaces a file.
    pub fn insert(&self, path: &str, contents: impl Into<Vec<u8>>) {
        let path = resolve("", path).unwrap_or_else(|_| path.into());
        self.files.write().unwrap_or_else(PoisonError::into_inner).insert(path, contents.into());
    }

    /// The source with one more file, for building one in an expression.
    #[must_use]
    pub fn with(self, path: &str, contents: impl Into<Vec<u8>>) -> Self {
        self.insert(path, contents);
        self
    }
}

impl Source for MemorySource {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let files = self.files.read().unwrap_or_else(PoisonError::into_inner);
        files.get(path).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let files = self.files.read().unwrap_or_else(PoisonError::into_inner);
        let parts = files.keys().map(|path| path.rsplit_once('/').unwrap_or(("", path)));
        parts.filter(|(within, _)| *within == folder).map(|(_, name)| name.into()).collect()
    }
}

/// The project path that `path` means when it is written in the file `from`. An empty `from` stands for the root.
pub fn resolve(from: &str, path: &str) -> Result<String> {
    let outside = || unreadable(path, &"it is outside the project");
    if path.starts_with('/') || path.contains(':') {
        return Err(outside());
    }
    if path.contains(['\\', '\0']) {
        return Err(unreadable(&path.escape_debug().to_string(), &"separate the parts of a path with `/`"));
    }
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop().ok_or_else(outside)?),
            name => parts.push(name),
        }
    }
    Ok(parts.join("/"))
}

/// The bytes of a file, or `None` if there is none.
pub fn read_if_present(source: &dyn Source, path: &str) -> Result<Option<Vec<u8>>> {
    match source.read(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(unreadable(path, &cause)),
    }
}

/// The text of a file in UTF-8, or in UTF-16 with a byte-order mark. The mark goes, and line ends stay as they are.
pub fn decode<'a>(path: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>> {
    let (text, encoding, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    let Some(at) = text.find('\0').or_else(|| text.find('\u{FFFD}').filter(|_| is_damaged)) else { return Ok(text) };
    let (line, encoding) = (1 + text[..at].matches('\n').count(), encoding.name());
    Err(Error::new(ErrorKind::File, format!("{path}:{line}: this is not {encoding} text; save the file as UTF-8")))
}

pub fn unreadable(path: &str, cause: &dyn std::fmt::Display) -> Error {
    Error::new(ErrorKind::File, format!("cannot read `{path}`: {cause}"))
}

fn describe(cause: &io::Error) -> String {
    if cause.kind() == io::ErrorKind::NotFound { "there is no such file".into() } else { cause.to_string() }
}
