//! Files, brains, scenes and reloads.

use std::ffi::c_char;

use crate::handles::{GumptionBrain, GumptionWorld};
use crate::pointers::{self, Array, Out, text};
use crate::registry::with;
use crate::status::GumptionStatus;
use crate::value::{GumptionValue, GumptionVector};

/// Adds or replaces a file from memory, for games that pack their assets. It hides the folder's file of that path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_put_file(
    world: GumptionWorld,
    path: *const c_char,
    bytes: *const std::ffi::c_void,
    length: usize,
) -> GumptionStatus {
    with(world, |session| {
        let (path, bytes) = unsafe { (text(path, "path")?, pointers::bytes(bytes.cast(), length, "bytes")?) };
        session.project.given.insert(path, bytes);
        Ok(())
    })
}

/// Runs a file of the project, once, and makes known every brain that it defines or requires. Paths use `/`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_load_script(world: GumptionWorld, path: *const c_char) -> GumptionStatus {
    with(world, |session| session.load(unsafe { text(path, "path") }?))
}

/// The known brain of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_find_brain(
    world: GumptionWorld,
    name: *const c_char,
    brain: *mut GumptionBrain,
) -> GumptionStatus {
    with(world, |session| {
        let (name, brain) = unsafe { (text(name, "name")?, Out::new(brain, "brain")?) };
        session.brain_named(name)?;
        brain.put(session.brain_handle(name));
        Ok(())
    })
}

/// If a script has changed, loads all anew, moves the agents to the new code, and lends a text that says what was kept.
/// Otherwise `*changes` is null. It reads every script, so call it a few times a second at most. After a mistake the old
/// code runs on, and the call fails once for that edit. `changes` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_reload(world: GumptionWorld, changes: *mut *const c_char) -> GumptionStatus {
    with(world, |session| {
        let report = session.project.was_edited().then(|| session.reload());
        #[cfg(feature = "inspector")]
        if let (Some(inspector), Some(report)) = (&mut session.inspector, &report) {
            inspector.show_reload(report.as_ref().map(|changes| changes as _));
        }
        let lent = report.transpose()?.map_or(std::ptr::null(), |report| session.arenas.renew("reload").text(&report));
        unsafe { Out::optional(changes) }.put(lent);
        Ok(())
    })
}

/// Calls a function in the table that a file returns, and lends its first result. `result` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_call(
    world: GumptionWorld,
    path: *const c_char,
    name: *const c_char,
    arguments: *const GumptionValue,
    count: usize,
    result: *mut GumptionValue,
) -> GumptionStatus {
    with(world, |session| {
        let (path, name, result) = unsafe { (text(path, "path")?, text(name, "name")?, Out::optional(result)) };
        let arguments = unsafe { session.reader().read_list(arguments, count, "arguments") }?;
        session.load(path)?;
        let value = session.scripts.call(path, name, &arguments)?;
        result.put(session.arenas.renew("call").value(&value));
        Ok(())
    })
}

/// Loads the scene that a file returns, with its brains and grid. Each tick then runs its `on_update`. With `start` its
/// `on_start` runs now; leave that out when a save is to be loaded. A world has one scene at most. Commands
/// that the game has not drained by the next tick go to the scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_load_scene(world: GumptionWorld, path: *const c_char, start: bool) -> GumptionStatus {
    with(world, |session| session.load_scene(unsafe { text(path, "path") }?, start))
}

/// Uses one of the scene's tools on a cell.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_use_tool(
    world: GumptionWorld,
    name: *const c_char,
    x: i32,
    y: i32,
) -> GumptionStatus {
    with(world, |session| Ok(session.scene()?.use_tool(&mut session.world, unsafe { text(name, "name") }?, x, y)?))
}

/// Uses a tool of the scene on any place, such as one on an upper floor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_use_tool_at(
    world: GumptionWorld,
    name: *const c_char,
    place: *const GumptionVector,
) -> GumptionStatus {
    with(world, |session| {
        let (name, place) = unsafe { (text(name, "name")?, Array::new(place, 1, "place")?.get(0)) };
        Ok(session.scene()?.use_tool_at(&mut session.world, name, place.into())?)
    })
}

/// Lends what the scene's `report` returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_report(world: GumptionWorld, report: *mut GumptionValue) -> GumptionStatus {
    with(world, |session| {
        let report = unsafe { Out::new(report, "report") }?;
        let value = session.scene()?.report(&mut session.world);
        report.put(session.arenas.renew("report").value(&value));
        Ok(())
    })
}
