//! The playground's scene, which runs as under `gumption run`. An instance of the module has one.

use std::cell::RefCell;
use std::ffi::c_char;
use std::fmt::Display;

use gumption::{Folder, Scene, Scripts, Table, World};
use gumption_inspector::live::{FileWatcher, LiveScene, SceneSetup};
use gumption_inspector::{Inspector, Options};

use super::next_reply;
use crate::arena::Arena;
use crate::pointers::{Out, text};
use crate::status::{CallError, GumptionStatus, Result, guard};
use crate::value::GumptionValue;

const DT: f64 = 1.0 / 60.0;

#[derive(Clone)]
struct Project(Folder);

fn start(scene: &Scene) -> gumption::Result<World> {
    let mut world = World::new(0);
    scene.start(&mut world).map(|()| world)
}

impl SceneSetup for Project {
    fn scripts(&self) -> Scripts {
        Scripts::new(self.0.clone())
    }

    fn begin(&self, scene: &Scene) -> Result<World, String> {
        start(scene).map_err(|error| error.to_string())
    }

    fn plain_start(&self, scene: &Scene) -> Option<World> {
        start(scene).ok()
    }

    /// The page's console has all of it.
    fn note(&self, _: impl Display) {}
}

thread_local! {
    static PLAYING: RefCell<Option<(LiveScene<Project>, Arena)>> = const { RefCell::new(None) };
}

fn with(body: impl FnOnce(&mut LiveScene<Project>, &mut Arena) -> Result) -> GumptionStatus {
    guard(|| {
        PLAYING.with_borrow_mut(|playing| {
            let (live, arena) = playing.as_mut().ok_or_else(|| CallError::invalid("no scene is open"))?;
            body(live, arena)
        })
    })
}

/// Starts the scene in this file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_playground_open(file: *const c_char) -> GumptionStatus {
    guard(|| {
        let (folder, path) = Folder::project_of(unsafe { text(file, "file") }?)?;
        let scene = Scripts::new(folder.clone()).scene(&path)?;
        let watcher = FileWatcher::new(folder.root(), scene.scripts().files());
        let options = Options::new().restartable(true).project(folder.root());
        let (world, inspector) = (start(&scene)?, Inspector::start(options).map_err(CallError::invalid)?);
        PLAYING.set(Some((LiveScene::new(Project(folder), scene, world, inspector, Some(watcher)), Arena::default())));
        Ok(())
    })
}

/// Answers the page, ticks if a tick is due, and says for how long there is nothing to do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_playground_update(milliseconds: *mut f64) -> GumptionStatus {
    with(|live, _| {
        let wait = live.update(DT)?.unwrap_or_default();
        unsafe { Out::new(milliseconds, "milliseconds") }?.put(wait.as_secs_f64() * 1000.0);
        Ok(())
    })
}

/// Lends a list of the tuned values that no file has yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_playground_unsaved(list: *mut GumptionValue) -> GumptionStatus {
    with(|live, arena| {
        let unsaved = Table::from_iter(live.inspector.unsaved());
        unsafe { Out::new(list, "list") }.map(|list| list.put(arena.renew().value(&unsaved.into())))
    })
}

/// As `gumption_post_request`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_playground_post_request(request: *const c_char) -> GumptionStatus {
    with(|live, _| unsafe { text(request, "request") }.map(|request| live.inspector.post(request.as_bytes())))
}

/// As `gumption_take_reply`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_playground_take_reply(reply: *mut GumptionValue) -> GumptionStatus {
    with(|live, arena| {
        unsafe { Out::new(reply, "reply") }.map(|reply| reply.put(next_reply(&mut live.inspector, arena.renew())))
    })
}
