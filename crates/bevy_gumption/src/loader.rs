//! Loads brains through the asset server, and tries a broken one again when a file that it requires changes.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use bevy_app::{App, PreUpdate};
use bevy_asset::io::{AssetReaderError, Reader};
use bevy_asset::{Asset, AssetApp, AssetLoader, AssetPath, AssetServer, Assets, Handle};
use bevy_asset::{LoadContext, ReadAssetBytesError};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use gumption::{Limits, Source};

use crate::asset::{BrainAsset, check};
use crate::mind::take_assets;
use crate::resource::Gumption;

pub(crate) fn install(app: &mut App, limits: Limits) {
    let outcomes = Outcomes::default();
    app.init_asset::<BrainAsset>()
        .init_asset::<RequiredFile>()
        .register_asset_loader(BrainLoader { limits, outcomes: outcomes.clone() })
        .register_asset_loader(RequiredFileLoader);
    if app.world().resource::<AssetServer>().watching_for_changes() {
        app.insert_resource(outcomes).add_systems(PreUpdate, retry_broken_brains.after(take_assets));
    }
}

/// What has been read so far, with `None` for a file that does not exist.
#[derive(Clone, Default)]
struct Fetched(BTreeMap<String, Option<Arc<[u8]>>>);

impl Source for Fetched {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        match self.0.get(path) {
            Some(Some(bytes)) => Ok(bytes.to_vec()),
            Some(None) => Err(io::ErrorKind::NotFound.into()),
            None => Err(io::ErrorKind::WouldBlock.into()),
        }
    }
}

#[derive(TypePath)]
struct BrainLoader {
    limits: Limits,
    outcomes: Outcomes,
}

impl AssetLoader for BrainLoader {
    type Asset = BrainAsset;
    type Settings = ();
    type Error = io::Error;

    /// `require` cannot wait for a file, so the brain is run again after each file that it turns out to need.
    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> io::Result<BrainAsset> {
        let brain = context.path().clone();
        let parts: Vec<_> = brain.path().iter().map(|part| part.to_string_lossy()).filter(|part| part != ".").collect();
        let path = parts.join("/");
        let mut fetched = Fetched([(path.clone(), Some(read_all(reader).await?))].into());
        loop {
            let (outcome, tried) = check(fetched.clone(), &path, &self.limits);
            if let Some(wanted) = tried.iter().find(|file| !fetched.0.contains_key(*file)) {
                let bytes = match context.read_asset_bytes(sibling(&brain, wanted)).await {
                    Ok(bytes) => Some(bytes.into()),
                    Err(ReadAssetBytesError::AssetReaderError(AssetReaderError::NotFound(_))) => None,
                    Err(cause) => return Err(io::Error::other(format!("cannot read `{wanted}`: {cause}"))),
                };
                fetched.0.insert(wanted.clone(), bytes);
                continue;
            }
            let failure =
                outcome.as_ref().err().map(|error| (error.clone(), required_versions(&path, &tried, &fetched)));
            self.outcomes.0.lock().unwrap_or_else(PoisonError::into_inner).insert(brain.clone(), failure);
            // The excerpt lines up only if it starts a line of the asset server's report.
            let files = outcome.map_err(|error| io::Error::other(format!("\n{error}")))?;
            return Ok(BrainAsset { source: brain.source().clone_owned(), path, files: Arc::new(files) });
        }
    }

    fn extensions(&self) -> &[&str] {
        &["lua", "luau"]
    }
}

async fn read_all(reader: &mut dyn Reader) -> io::Result<Arc<[u8]>> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).await?;
    Ok(bytes.into())
}

fn sibling(brain: &AssetPath<'_>, file: &str) -> AssetPath<'static> {
    AssetPath::from_path_buf(PathBuf::from(file)).with_source(brain.source().clone_owned())
}

/// A required file, as it was when a load failed.
type RequiredVersion = (String, Option<Arc<[u8]>>);

/// The files whose change could mend a brain: those that it read, and the likeliest name of one that it did not find.
fn required_versions(brain: &str, tried: &[String], fetched: &Fetched) -> Vec<RequiredVersion> {
    let contents = |file: &String| fetched.0.get(file).cloned().flatten();
    let missing = &tried[tried.iter().rposition(|file| contents(file).is_some()).map_or(0, |last| last + 1)..];
    let ending = brain.rfind('.').map_or("", |dot| &brain[dot..]);
    let likeliest = missing.iter().find(|file| file.ends_with(ending)).or(missing.first());
    let read = tried.iter().filter(|file| *file != brain && contents(file).is_some());
    read.chain(likeliest).map(|file| (file.clone(), contents(file))).collect()
}

type LoadFailure = (gumption::Error, Vec<RequiredVersion>);

/// Each brain that was loaded lately, and why if it failed.
#[derive(Resource, Clone, Default)]
struct Outcomes(Arc<Mutex<HashMap<AssetPath<'static>, Option<LoadFailure>>>>);

/// The asset server forgets what a failed load has read, so those files are watched as assets of their own.
#[derive(Asset, TypePath)]
struct RequiredFile {
    bytes: Arc<[u8]>,
}

#[derive(TypePath)]
struct RequiredFileLoader;

impl AssetLoader for RequiredFileLoader {
    type Asset = RequiredFile;
    type Settings = ();
    type Error = io::Error;

    async fn load(&self, reader: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> io::Result<RequiredFile> {
        Ok(RequiredFile { bytes: read_all(reader).await? })
    }
}

struct WatchedFile {
    file: Handle<RequiredFile>,
    seen: Option<Arc<[u8]>>,
}

fn retry_broken_brains(
    outcomes: Res<Outcomes>,
    server: Res<AssetServer>,
    files: Res<Assets<RequiredFile>>,
    mut gumption: ResMut<Gumption>,
    mut broken: Local<HashMap<AssetPath<'static>, Vec<WatchedFile>>>,
) {
    for (brain, failure) in outcomes.0.lock().unwrap_or_else(PoisonError::into_inner).drain() {
        let Some((error, required_versions)) = failure else {
            broken.remove(&brain);
            continue;
        };
        gumption.library.last_reload = Some(Err(error));
        let watch = |(file, seen): RequiredVersion| WatchedFile { file: server.load(sibling(&brain, &file)), seen };
        let watches = required_versions.into_iter().map(watch).collect();
        broken.insert(brain, watches);
    }
    for (brain, watches) in broken.iter_mut() {
        let mut is_edited = false;
        for watch in watches {
            if let Some(file) = files.get(&watch.file).filter(|file| watch.seen.as_ref() != Some(&file.bytes)) {
                watch.seen = Some(file.bytes.clone());
                is_edited = true;
            }
        }
        if is_edited {
            server.reload(brain.clone());
        }
    }
}
