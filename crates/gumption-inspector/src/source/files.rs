//! Writes to the project's own Lua files, and to nothing else.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

/// The ways in which a script may be stored. A file is written back in the one that it has.
const ENCODINGS: [fn(&str) -> Vec<u8>; 4] = [
    |text| text.into(),
    |text| format!("\u{FEFF}{text}").into(),
    |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
];

/// A file's new text, and the text that it must still have. Neither has a byte-order mark.
#[derive(Clone)]
pub(crate) struct FileChange {
    pub file: String,
    pub from: String,
    pub to: String,
}

impl FileChange {
    fn reversed(self) -> Self {
        Self { file: self.file, from: self.to, to: self.from }
    }
}

/// Replaces each file in one step, and none unless all are ready. Gives their bytes.
pub(crate) fn write_all(project: &Path, changes: &[FileChange]) -> Result<Vec<Vec<u8>>, String> {
    let failed = |change: &FileChange, cause: io::Error| format!("`{}` was not written: {cause}", change.file);
    let ready = changes.iter().map(|change| prepare(project, change).map_err(|cause| failed(change, cause)));
    let ready = ready.collect::<Result<Vec<_>, _>>()?;
    for (done, (path, contents)) in ready.iter().enumerate() {
        if let Err(error) = gumption::write_atomically(path, contents) {
            let undone: Vec<_> = changes[..done].iter().cloned().map(FileChange::reversed).collect();
            write_all(project, &undone)?;
            return Err(error.to_string());
        }
    }
    Ok(ready.into_iter().map(|(_, contents)| contents).collect())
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
    let encode = ENCODINGS.iter().find(|encode| encode(&change.from) == bytes);
    Ok((path, encode.ok_or_else(|| io::Error::other("it has changed on disk"))?(&change.to)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn change(file: &str) -> FileChange {
        FileChange { file: file.into(), from: "old".into(), to: "new".into() }
    }

    #[test]
    fn the_encoding_stays_and_no_draft_is_left() {
        let project = tempfile::tempdir().unwrap();
        let files: [[&[u8]; 2]; 3] = [
            [b"\xEF\xBB\xBFold", b"\xEF\xBB\xBFnew"],
            [b"\xFF\xFEo\0l\0d\0", b"\xFF\xFEn\0e\0w\0"],
            [b"\xFE\xFF\0o\0l\0d", b"\xFE\xFF\0n\0e\0w"],
        ];
        for [old, new] in files {
            fs::write(project.path().join("A.LUA"), old).unwrap();
            write_all(project.path(), &[change("A.LUA")]).unwrap();
            assert_eq!(fs::read(project.path().join("A.LUA")).unwrap(), new);
        }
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
