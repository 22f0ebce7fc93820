//! Writes to the project's own Lua files, and to nothing else.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// A file's new text, and the text that it must still have. Neither has a byte-order mark.
#[derive(Clone)]
pub(crate) struct FileChange {
    pub file: String,
    pub from: String,
    pub to: String,
}

impl FileChange {
    pub fn reversed(self) -> Self {
        Self { file: self.file, from: self.to, to: self.from }
    }
}

/// Replaces each file in one step, and none unless all are ready.
pub(crate) fn write_all(project: &Path, changes: &[FileChange]) -> Result<(), String> {
    let failed = |change: &FileChange, cause: io::Error| format!("`{}` was not written: {cause}", change.file);
    let ready = changes.iter().map(|change| prepare(project, change).map_err(|cause| failed(change, cause)));
    for (done, (path, contents)) in ready.collect::<Result<Vec<_>, _>>()?.into_iter().enumerate() {
        if let Err(error) = gumption::write_atomically(path, &contents) {
            let undone: Vec<_> = changes[..done].iter().cloned().map(FileChange::reversed).collect();
            write_all(project, &undone)?;
            return Err(error.to_string());
        }
    }
    Ok(())
}

/// The file to replace, and its new bytes.
fn prepare(project: &Path, change: &FileChange) -> io::Result<(PathBuf, Vec<u8>)> {
    // Links are resolved first, so that the checks are of the file that would really change.
    let root = project.join(".").canonicalize()?;
    let path = root.join(&change.file).canonicalize()?;
    if !path.starts_with(&root) || !gumption::inspect::is_script(&path) || !path.is_file() {
        return Err(io::Error::other("it is not one of the project's Lua files"));
    }
    if fs::metadata(&path)?.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let bytes = fs::read(&path)?;
    let mark = bytes
        .strip_suffix(change.from.as_bytes())
        .filter(|rest| rest.is_empty() || *rest == BYTE_ORDER_MARK.as_bytes());
    let mark = mark.ok_or_else(|| io::Error::other("it has changed on disk"))?;
    Ok((path, [mark, change.to.as_bytes()].concat()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn change(file: &str) -> FileChange {
        FileChange { file: file.into(), from: "old".into(), to: "new".into() }
    }

    #[test]
    fn a_byte_order_mark_stays_and_no_draft_is_left() {
        let project = tempfile::tempdir().unwrap();
        fs::write(project.path().join("A.LUA"), "\u{FEFF}old").unwrap();
        write_all(project.path(), &[change("A.LUA")]).unwrap();
        assert_eq!(fs::read_to_string(project.path().join("A.LUA")).unwrap(), "\u{FEFF}new");
        assert_eq!(fs::read_dir(project.path()).unwrap().count(), 1);
    }

    #[test]
    fn one_refused_file_leaves_all_as_they_were() {
        let folder = tempfile::tempdir().unwrap();
        let project = folder.path().join("project");
        fs::create_dir(&project).unwrap();
        let files = [("a.lua", "old"), ("notes.txt", "old"), ("../outside.lua", "old"), ("edited.lua", "bold")];
        for (file, text) in files {
            fs::write(project.join(file), text).unwrap();
        }
        let mut refused =
            vec![("notes.txt", "not one of"), ("../outside.lua", "not one of"), ("edited.lua", "changed on disk")];
        #[cfg(unix)]
        std::os::unix::fs::symlink("../outside.lua", project.join("link.lua")).unwrap();
        refused.extend(cfg!(unix).then_some(("link.lua", "not one of")));
        for (file, reason) in refused {
            assert!(write_all(&project, &[change("a.lua"), change(file)]).unwrap_err().contains(reason), "{file}");
        }
        for (file, text) in files {
            assert_eq!(fs::read_to_string(project.join(file)).unwrap(), text);
        }
    }
}
