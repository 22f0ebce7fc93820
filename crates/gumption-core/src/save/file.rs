//! Save files.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use super::{Format, Image, Tickets};
use crate::base::error::{Error, ErrorKind, Result};
use crate::world::World;
use crate::world::migrate::Changes;

impl World {
    /// The whole world as the bytes of a save file. It holds no code, and is keyed by names.
    pub fn save(&self) -> Vec<u8> {
        Format::WORLD.write(&Image::of(&self.state, &self.out.commands))
    }

    /// Becomes the saved world without running any script, but keeps its own brains, limits and host functions.
    ///
    /// The brains of the saved agents must be known: see [`World::add_brain`]. If they have changed since, the agents
    /// go on as after a reload. After an error nothing has changed.
    pub fn load(&mut self, save: &[u8], tickets: Tickets) -> Result<Changes> {
        self.expect_rest("load")?;
        let assembled = Format::WORLD.read::<Image>(save)?.assemble(&self.state)?;
        Ok(self.take_over(assembled, tickets))
    }
}

/// Writes a file so that it holds either its old contents or all of the new, even if the process or the power fails.
pub fn write_atomically(path: impl AsRef<Path>, contents: &[u8]) -> Result<()> {
    let path = path.as_ref();
    // Write through a symbolic link, not over it.
    replace(&path.canonicalize().unwrap_or_else(|_| path.into()), contents)
        .map_err(|cause| Error::new(ErrorKind::File, format!("cannot write `{}`: {cause}", path.display())))
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    // A pipe or a device has no contents to lose, and must stay what it is.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, contents);
    }
    let mut attempt = 0;
    let (draft, mut file) = loop {
        let draft = path.with_added_extension(format!("{attempt}.part"));
        match File::create_new(&draft) {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists && attempt < 1000 => attempt += 1,
            file => break (draft, file?),
        }
    };
    let written = old.map_or(Ok(()), |old| file.set_permissions(old.permissions()));
    let written = written.and_then(|()| file.write_all(contents)).and_then(|()| file.sync_all());
    drop(file);
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}
