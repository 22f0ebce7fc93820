//! Save files.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Tickets;
use crate::base::error::{Error, ErrorKind, Result};
use crate::format::{Format, SavedWorld};
use crate::world::World;
use crate::world::migrate::Changes;

impl World {
    /// The whole world as the bytes of a save file. It holds no code, and is keyed by names.
    pub fn save(&self) -> Vec<u8> {
        Format::WORLD.write(&SavedWorld::of(&self.state, &self.out.commands))
    }

    /// Becomes the saved world without running any script, but keeps its own brains, limits and host functions.
    ///
    /// The brains of the saved agents must be known: see [`World::add_brain`]. If they have changed since, the agents
    /// go on as after a reload. After an error nothing has changed.
    pub fn load(&mut self, save: &[u8], tickets: Tickets) -> Result<Changes> {
        self.expect_rest("load")?;
        let assembled = Format::WORLD.read::<SavedWorld>(save)?.assemble(&self.state)?;
        Ok(self.take_over(assembled, tickets))
    }
}

/// Writes a file so that it holds either its old contents or all of the new, even if the process or the power fails.
pub fn write_atomically(path: impl AsRef<Path>, contents: &[u8]) -> Result<()> {
    replace(path.as_ref(), contents).map(drop).map_err(unwritable(path.as_ref()))
}

pub(crate) fn unwritable(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| Error::new(ErrorKind::File, format!("cannot write `{}`: {cause}", path.display()))
}

/// Gives the file, open at its end.
pub(crate) fn replace(path: &Path, contents: &[u8]) -> io::Result<File> {
    const MOST_LINKS: usize = 40;
    let old = fs::metadata(path).ok();
    // A pipe or a device has no contents to lose, and must stay what it is.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return File::create(path).and_then(|mut file| file.write_all(contents).map(|()| file));
    }
    // Write through a symbolic link, not over it, even if its target is yet to be made.
    let target = |link: &PathBuf| Some(link.with_file_name("").join(link.read_link().ok()?));
    let path = &std::iter::successors(Some(path.into()), target).take(MOST_LINKS).last().unwrap_or_default();
    // Opened here, a new file gets the usual permissions and not those of a temporary one.
    let mut draft = tempfile::Builder::new().make_in(path.parent().unwrap_or(path), |name| File::create_new(name))?;
    old.into_iter().try_for_each(|old| draft.as_file().set_permissions(old.permissions()))?;
    draft.write_all(contents).and_then(|()| draft.as_file().sync_all())?;
    rename(draft.path(), path)?;
    draft.disable_cleanup(true);
    Ok(draft.into_file())
}

/// Windows refuses while another program has either file open, as virus scanners and editors do for a moment.
fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let retries = if cfg!(windows) { 40 } else { 0 };
    for _ in 0..retries {
        if fs::rename(from, to).is_ok() {
            return Ok(());
        }
        std::thread::sleep(std::time::Duration::from_millis(25));
    }
    fs::rename(from, to)
}
