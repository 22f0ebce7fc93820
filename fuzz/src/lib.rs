//! What the fuzz targets share.

use std::fs;
use std::path::Path;

use gumption::{Limits, MemorySource, Scene, Scripts, World};

const HOME: &str = env!("CARGO_MANIFEST_DIR");

/// The seconds of one tick of [`scene`].
pub const DT: f64 = 0.25;

/// Puts seeds in the corpus that `cargo fuzz run` gives the target. libFuzzer reads it after a target's `init`.
pub fn sow(target: &str, seeds: impl IntoIterator<Item = Vec<u8>>) {
    let corpus = Path::new(HOME).join("corpus").join(target);
    fs::create_dir_all(&corpus).unwrap();
    for (number, seed) in seeds.into_iter().enumerate() {
        fs::write(corpus.join(format!("seed-{number}")), seed).unwrap();
    }
}

/// The files in `seeds/TARGET`.
pub fn written_seeds(target: &str) -> impl Iterator<Item = Vec<u8>> {
    let files = fs::read_dir(Path::new(HOME).join("seeds").join(target)).unwrap();
    files.map(|file| fs::read(file.unwrap().path()).unwrap())
}

/// The scene in `scene.lua`.
pub fn scene() -> Scene {
    Scripts::new(MemorySource::new().with("scene.lua", include_str!("../scene.lua"))).scene("scene.lua").unwrap()
}

/// An empty world whose budgets are so small that searches and looks wait for later ticks.
pub fn slow_world() -> World {
    let (mut world, mut limits) = (World::new(0), Limits::default());
    (limits.path_work_per_tick, limits.sense_work_per_tick) = (12, 2);
    world.set_limits(limits);
    world
}

/// The file as one envelope, with the length and the checksum that its contents need, so that damage reaches the reader behind them.
pub fn resealed(file: &[u8]) -> Vec<u8> {
    let mut file = file.to_vec();
    if let Some(length) = file.len().checked_sub(32) {
        file[16..24].copy_from_slice(&(length as u64).to_le_bytes());
        let (checked, checksum) = file.split_at_mut(24 + length);
        checksum.copy_from_slice(&xxhash_rust::xxh3::xxh3_64(checked).to_le_bytes());
    }
    file
}

/// The file with a wrong length and checksum. As a seed that must still open, it shows that [`resealed`] works.
pub fn unsealed(mut file: Vec<u8>) -> Vec<u8> {
    let checksum = file.len() - 8;
    file[16..24].fill(0);
    file[checksum..].fill(0);
    file
}
