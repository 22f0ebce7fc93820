//! The flags of `gumption run` that load, save and record.

use std::path::{Path, PathBuf};

use gumption::{Scene, Tickets, World};
use gumption_inspector::live::{brains_in_use, missing_brains};

use crate::console::{Failure, Outcome, note};
use crate::files;
use crate::scenes::SceneLocation;

/// What a run reads before it begins and writes when it ends.
#[derive(Clone, Debug, clap::Args)]
#[group(id = "saves")]
#[command(next_help_heading = "Saves")]
pub struct Args {
    /// Go on from a save, in place of the scene's start and the seed
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Save the world after the last tick, or on Ctrl+C
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Record the scripts and every input as the run goes, for `gumption replay`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

impl Args {
    /// Makes sure that the files can be written, and records the world if that was asked for.
    pub fn begin(&self, world: &mut World) -> Outcome {
        let outputs = [&self.save, &self.record].map(Option::as_deref);
        outputs.into_iter().flatten().try_for_each(expect_writable)?;
        let is_recorded_to = |path: &PathBuf| self.record.as_ref().is_some_and(|record| files::is_same(record, path));
        if self.save.iter().chain(&self.load).any(is_recorded_to) {
            return Err(Failure::Call("--record needs a file of its own".into()));
        }
        if outputs.iter().any(Option::is_some) {
            crate::interrupt::catch();
        }
        if self.record.is_some() {
            world.start_recording();
        }
        Ok(())
    }

    /// Moves the recording to its file. A run that cannot start thus leaves an earlier file alone.
    pub fn write_recording(&self, world: &mut World) -> Outcome {
        Ok(self.record.iter().try_for_each(|path| world.record_to(path))?)
    }

    /// Whether the run goes on from a save.
    pub fn loads(&self) -> bool {
        self.load.is_some()
    }

    /// Loads the save, if there is one, for the scene from this file.
    pub fn load(&self, world: &mut World, scene: &Scene, file: &str) -> Outcome {
        let Some(path) = &self.load else { return Ok(()) };
        scene.prepare(world)?;
        // A scene can spawn a brain that its `brains` leaves out. One that does not fit matters only if the save needs it.
        let mut unlisted = scene.scripts().load_all(file)?;
        unlisted.retain(|brain| world.brain(brain.name()).is_err());
        unlisted.iter().for_each(|brain| drop(world.add_brain(brain)));
        // A scene keeps its side of the tickets in the world.
        let changes = world.load(&read(path)?, Tickets::Keep).map_err(|error| files::unreadable(path, &error))?;
        if !changes.kept_everything() {
            note(format_args!("The scripts have changed since `{}` was saved: {changes}", path.display()));
        }
        Ok(())
    }

    /// Writes the files. One that fails does not cost the other.
    pub fn finish(&self, world: &mut World, origin: &SceneLocation) -> Outcome {
        if let Some(path) = &self.save
            && let Some(names) = missing_brains(&origin.scripts(), &origin.path, &brains_in_use(world))
        {
            let advice = "define it when the files load";
            note(format_args!("warning: `{}` will not open while there is no brain {names}; {advice}", path.display()));
        }
        let saved = self.save.iter().try_for_each(|path| gumption::write_atomically(path, &world.save()));
        Ok(saved.and(world.finish_recording())?)
    }
}

/// Finds the commonest mistakes before a long run and not after it.
fn expect_writable(path: &Path) -> Outcome {
    let folder = Path::new(".").join(path.parent().unwrap_or(path));
    let cause = match () {
        () if path.is_dir() => "it is a folder",
        () if !folder.is_dir() => "there is no such folder",
        () if is_another_kind(path) => "it exists and is neither a save nor a recording; remove it first",
        () => return Ok(()),
    };
    Err(Failure::Files(format!("cannot write `{}`: {cause}", path.display())))
}

fn is_another_kind(path: &Path) -> bool {
    const MAGIC: &[u8] = b"GUMPTION";
    !MAGIC.starts_with(&files::start_of(path, MAGIC.len() as u64))
}

pub fn read(path: &Path) -> Outcome<Vec<u8>> {
    files::read(path).map_err(|cause| match cause.kind() {
        std::io::ErrorKind::NotFound => Failure::Files(files::missing(path)),
        _ => files::unreadable(path, &cause),
    })
}
