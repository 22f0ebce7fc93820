//! What only the npm package calls. None of it is in the header.
//!
//! Safety argument: that of `api`.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks)]

mod playground;

use std::ffi::c_char;

use gumption::{Scripts, Table, Value, World};
use gumption_inspector::Inspector;

use crate::arena::Arena;
use crate::handles::{GumptionBrain, GumptionWorld};
use crate::pointers::{Out, text};
use crate::registry::with;
use crate::status::{CallError, GumptionStatus};
use crate::value::GumptionValue;

const NO_INSPECTOR: &str = "the world's inspector is not running";

/// `{ ok, body }` for the oldest request that has been answered, or nil.
fn next_reply(inspector: &mut Inspector, arena: &Arena) -> GumptionValue {
    let reply = inspector.take_reply().map(|reply| {
        let is_ok = reply.is_ok();
        let body = reply.map_or_else(|reason| reason, |json| String::from_utf8(json).unwrap_or_default());
        Value::from(Table::new().with("ok", is_ok).with("body", body))
    });
    arena.value(&reply.unwrap_or_default())
}

/// Hands the inspector one of its page's requests.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_post_request(world: GumptionWorld, request: *const c_char) -> GumptionStatus {
    with(world, |session| {
        let inspector = session.inspector.as_mut().ok_or_else(|| CallError::invalid(NO_INSPECTOR))?;
        inspector.post(unsafe { text(request, "request") }?.as_bytes());
        Ok(())
    })
}

/// Lends the inspector's next reply.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_take_reply(world: GumptionWorld, reply: *mut GumptionValue) -> GumptionStatus {
    with(world, |session| {
        let inspector = session.inspector.as_mut().ok_or_else(|| CallError::invalid(NO_INSPECTOR))?;
        unsafe { Out::new(reply, "reply") }?.put(next_reply(inspector, session.arenas.renew("take_reply")));
        Ok(())
    })
}

/// Lends the name of a brain, by which JavaScript knows it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_brain_name(
    world: GumptionWorld,
    brain: GumptionBrain,
    name: *mut *const c_char,
) -> GumptionStatus {
    with(world, |session| {
        let brain = session.brain(brain)?;
        unsafe { Out::new(name, "name") }?.put(session.arenas.renew("brain_name").text(brain.name()));
        Ok(())
    })
}

/// Runs the tests of a file, each in a world of its own, and lends a list of `{ name, failure }`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_run_tests(
    world: GumptionWorld,
    path: *const c_char,
    outcomes: *mut GumptionValue,
) -> GumptionStatus {
    with(world, |session| {
        let (path, outcomes) = unsafe { (text(path, "path")?, Out::new(outcomes, "outcomes")?) };
        let ran = Scripts::new(session.project.clone()).run_tests_with(path, |_| Some(World::new(0)));
        let row = |outcome: &gumption::TestOutcome| {
            Table::new().with("name", outcome.name()).with("failure", outcome.failure().map(ToString::to_string))
        };
        outcomes.put(session.arenas.renew("run_tests").value(&Table::from_iter(ran.iter().map(row)).into()));
        Ok(())
    })
}
