//! The brain asset.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy_asset::Asset;
use bevy_asset::io::AssetSourceId;
use bevy_reflect::TypePath;
use gumption::{Limits, MemorySource, Scripts, Source};

/// The contents of files, by their paths within one asset source.
pub(crate) type FileContents = BTreeMap<String, Vec<u8>>;

/// A `.lua` or `.luau` file that returns a brain, with the files that it requires. It has been checked.
///
/// [`Gumption::brain_from`](crate::Gumption::brain_from) gives the compiled brain.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct BrainAsset {
    pub(crate) source: AssetSourceId<'static>,
    pub(crate) path: String,
    pub(crate) files: Arc<FileContents>,
}

impl BrainAsset {
    /// The brain that this text returns, as if it were the asset at `path`.
    pub fn from_text(path: &str, text: &str) -> gumption::Result<Self> {
        Self::from_source(MemorySource::new().with(path, text), path)
    }

    /// The brain that the file at `path` returns, for files that do not come from the asset server. They take the
    /// place of any assets with the same paths.
    pub fn from_source(source: impl Source + 'static, path: &str) -> gumption::Result<Self> {
        let files = check(source, path, &Limits::default()).0?;
        Ok(Self { source: AssetSourceId::Default, path: path.into(), files: Arc::new(files) })
    }
}

/// Compiles a brain. Gives the files that it is made of, and every path that was tried, in order.
pub(crate) fn check(
    source: impl Source + 'static,
    path: &str,
    limits: &Limits,
) -> (gumption::Result<FileContents>, Vec<String>) {
    let recorder = Arc::new(TrackingSource { source, record: Mutex::default() });
    let outcome = Scripts::with_limits(recorder.clone(), limits.clone()).brain(path);
    let (files, tried) = std::mem::take(&mut *recorder.record());
    (outcome.map(|_| files), tried)
}

struct TrackingSource<S> {
    source: S,
    record: Mutex<(FileContents, Vec<String>)>,
}

impl<S> TrackingSource<S> {
    fn record(&self) -> MutexGuard<'_, (FileContents, Vec<String>)> {
        self.record.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<S: Source> Source for TrackingSource<S> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.record().1.push(path.into());
        let bytes = self.source.read(path)?;
        self.record().0.insert(path.into(), bytes.clone());
        Ok(bytes)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.source.list(folder)
    }
}
