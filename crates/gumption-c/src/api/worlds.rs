//! Making, tuning and ticking worlds.

use std::ffi::c_char;
use std::path::Path;

use gumption::Folder;

use crate::handles::GumptionWorld;
use crate::pointers::{Out, growing, optional_text, text};
use crate::registry::{self, with};
use crate::session::WorldData;
use crate::status::{self, CallError, GUMPTION_ERROR_FILE, GumptionStatus, Result, guard};

/// The release that this header belongs to: major * 1000000 + minor * 1000 + patch.
pub const GUMPTION_VERSION: u32 = 2000;

/// How to make a world. Zero it, set `size`, and then set what you need.
#[repr(C)]
pub struct GumptionOptions {
    /// `sizeof(GumptionOptions)`
    pub size: u32,
    /// Threads for a tick, the caller's included, up to 256. The results are the same with any number. 0 means 1.
    pub threads: u32,
    /// Sets every agent's random stream.
    pub seed: u64,
    /// The project's folder. Scripts can read nothing outside it. With null there are only files from gumption_put_file.
    pub folder: *const c_char,
}

/// The size of [`GumptionOptions`] in the first release.
const LEAST_OPTIONS: usize = 16 + size_of::<usize>();

/// A world in numbers.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct GumptionInfo {
    /// Seconds of game time so far.
    pub time: f64,
    /// Ticks so far.
    pub ticks: u64,
    /// How many agents exist.
    pub agents: u64,
}

/// The release of the library itself, counted like GUMPTION_VERSION.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_version() -> u32 {
    GUMPTION_VERSION
}

/// Why this thread's latest failed call failed. Never null, and valid until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_last_error() -> *const c_char {
    status::last_error()
}

/// Makes an empty world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_create_world(
    options: *const GumptionOptions,
    world: *mut GumptionWorld,
) -> GumptionStatus {
    guard(|| {
        let (options, world) = unsafe { (growing(options, LEAST_OPTIONS, "options")?, Out::new(world, "world")?) };
        let folder = unsafe { optional_text(options.folder, "options->folder") }?.map(open_folder).transpose()?;
        #[cfg(windows)]
        crate::pin::pin_library();
        let mut session = WorldData::new(options.seed, folder);
        session.world.set_threads(options.threads.max(1) as usize)?;
        world.put(registry::open(session));
        Ok(())
    })
}

/// The path is made absolute, so that the game may change its working folder later.
fn open_folder(path: &str) -> Result<Folder> {
    let refuse =
        |cause: &dyn std::fmt::Display| CallError::new(GUMPTION_ERROR_FILE, format!("cannot open `{path}`: {cause}"));
    let root = Path::new(".").join(path).canonicalize().map_err(|cause| refuse(&cause))?;
    if root.is_dir() { Ok(Folder::new(root)) } else { Err(refuse(&"it is not a folder")) }
}

/// Frees the world and all that it has lent. No behaviour is run.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_destroy_world(world: GumptionWorld) -> GumptionStatus {
    guard(|| registry::close(world))
}

/// Changes one of the bounds on scripts and searches, such as "steps_per_callback". Set those on loading and on Lua's
/// memory before the first file is loaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_set_limit(world: GumptionWorld, name: *const c_char, value: u64) -> GumptionStatus {
    with(world, |session| {
        let mut limits = session.world.limits().clone();
        limits.set(unsafe { text(name, "name") }?, value)?;
        session.set_limits(limits);
        Ok(())
    })
}

/// Advances the world by `dt` seconds. Script errors do not fail it: see gumption_drain_logs.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_tick(world: GumptionWorld, dt: f64) -> GumptionStatus {
    with(world, |session| match &session.scene {
        Some((_, scene)) => Ok(scene.tick(&mut session.world, dt)?),
        None => Ok(session.world.tick(dt)?),
    })
}

/// Lends the world's clock and counts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_info(world: GumptionWorld, info: *mut *const GumptionInfo) -> GumptionStatus {
    with(world, |WorldData { world, arenas, .. }| {
        let now = GumptionInfo { time: world.time(), ticks: world.ticks(), agents: world.agent_count() as u64 };
        unsafe { Out::new(info, "info") }?.put(arenas.renew("info").one(now));
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_version_is_the_crates() {
        let parts = env!("CARGO_PKG_VERSION").split(['.', '-']).take(3).map(|part| part.parse::<u32>().unwrap());
        assert_eq!(super::gumption_version(), parts.fold(0, |version, part| version * 1000 + part));
    }
}
