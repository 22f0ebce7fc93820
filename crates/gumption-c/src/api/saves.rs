//! Hashes, snapshots, saves and recordings.

use std::ffi::{c_char, c_void};

use gumption::Tickets;

use crate::handles::{self, GumptionAgent, GumptionSnapshot, GumptionWorld};
use crate::pointers::{self, Out, OutList};
use crate::registry::with;
use crate::session::WorldData;
use crate::status::{CallError, GumptionStatus, Result};

/// What a load or a restore does about the actions that the game is carrying out.
pub type GumptionTickets = u32;

/// The open ones are cancelled, and the saved ones are started anew.
pub const GUMPTION_TICKETS_RESTART: GumptionTickets = 0;
/// No commands are given, for the game restores its own side, as in rollback.
pub const GUMPTION_TICKETS_KEEP: GumptionTickets = 1;

fn policy(tickets: GumptionTickets) -> Result<Tickets> {
    match tickets {
        GUMPTION_TICKETS_RESTART => Ok(Tickets::Restart),
        GUMPTION_TICKETS_KEEP => Ok(Tickets::Keep),
        _ => Err(CallError::invalid(format!(
            "`tickets` is {tickets}; give GUMPTION_TICKETS_RESTART or GUMPTION_TICKETS_KEEP"
        ))),
    }
}

fn no_snapshot(snapshot: GumptionSnapshot) -> CallError {
    handles::bad(snapshot, "a living snapshot of this world")
}

/// The body of a function that lends bytes.
unsafe fn lend_bytes(
    world: GumptionWorld,
    function: &'static str,
    (bytes, length): (*mut *const u8, *mut usize),
    make: impl FnOnce(&mut WorldData) -> Result<Vec<u8>>,
) -> GumptionStatus {
    with(world, |session| {
        let (out, made) = (unsafe { OutList::new(bytes, "bytes", length, "length") }?, make(session)?);
        out.put(session.arenas.renew(function).list(made.into_iter()));
        Ok(())
    })
}

/// A hash of all running state. It is the same in every host for the same inputs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_hash(world: GumptionWorld, hash: *mut u64) -> GumptionStatus {
    with(world, |session| {
        unsafe { Out::new(hash, "hash") }?.put(session.world.hash());
        Ok(())
    })
}

/// Copies the running state within memory, for rollback. The copy lasts until it or the world is destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_create_snapshot(
    world: GumptionWorld,
    snapshot: *mut GumptionSnapshot,
) -> GumptionStatus {
    with(world, |session| {
        let (snapshot, handle) = (unsafe { Out::new(snapshot, "snapshot") }?, handles::fresh());
        session.snapshots.insert(handle, session.world.snapshot());
        snapshot.put(handle);
        Ok(())
    })
}

/// Goes back to a snapshot, keeping the present code. It can be used again.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_restore(
    world: GumptionWorld,
    snapshot: GumptionSnapshot,
    tickets: GumptionTickets,
) -> GumptionStatus {
    with(world, |session| {
        let snapshot = session.snapshots.get(&snapshot).ok_or_else(|| no_snapshot(snapshot))?;
        session.world.restore(snapshot, policy(tickets)?)?;
        Ok(())
    })
}

/// Frees a snapshot.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_destroy_snapshot(world: GumptionWorld, snapshot: GumptionSnapshot) -> GumptionStatus {
    with(world, |session| session.snapshots.remove(&snapshot).map(drop).ok_or_else(|| no_snapshot(snapshot)))
}

/// Lends the running state as bytes for a save file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_save(
    world: GumptionWorld,
    bytes: *mut *const u8,
    length: *mut usize,
) -> GumptionStatus {
    unsafe { lend_bytes(world, "save", (bytes, length), |session| Ok(session.world.save())) }
}

/// Replaces the running state with a save, whose scripts must have been loaded. A save that is refused changes nothing.
/// `changes`, which may be null, is lent a text that says what did not fit the present code.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_load(
    world: GumptionWorld,
    bytes: *const c_void,
    length: usize,
    tickets: GumptionTickets,
    changes: *mut *const c_char,
) -> GumptionStatus {
    with(world, |session| {
        let (bytes, changes) = unsafe { (pointers::bytes(bytes.cast(), length, "bytes")?, Out::optional(changes)) };
        let report = session.world.load(bytes, policy(tickets)?)?.to_string();
        changes.put(session.arenas.renew("load").text(&report));
        Ok(())
    })
}

/// Lends one agent's state as bytes, to park it or to move it to another world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_save_agent(
    world: GumptionWorld,
    agent: GumptionAgent,
    bytes: *mut *const u8,
    length: *mut usize,
) -> GumptionStatus {
    let save = |session: &mut WorldData| Ok(session.world.save_agent(handles::agent(agent)?)?);
    unsafe { lend_bytes(world, "save_agent", (bytes, length), save) }
}

/// Makes an agent, with a new handle, from what gumption_save_agent gave.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_load_agent(
    world: GumptionWorld,
    bytes: *const c_void,
    length: usize,
    agent: *mut GumptionAgent,
) -> GumptionStatus {
    with(world, |session| {
        let (bytes, agent) = unsafe { (pointers::bytes(bytes.cast(), length, "bytes")?, Out::new(agent, "agent")?) };
        agent.put(session.world.load_agent(bytes)?.to_bits());
        Ok(())
    })
}

/// Begins to record every input to a file for `gumption replay`. The file is replaced, and grows with each tick, so it
/// outlasts a crash. If a later write fails, the recording ends with a warning in the log.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_record_to(world: GumptionWorld, path: *const c_char) -> GumptionStatus {
    with(world, |session| Ok(session.world.record_to(unsafe { pointers::text(path, "path") }?)?))
}

/// Begins to record every input in memory.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_start_recording(world: GumptionWorld) -> GumptionStatus {
    with(world, |session| {
        session.world.start_recording();
        Ok(())
    })
}

/// Lends the recording in memory so far, as a file for `gumption replay`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_recording(
    world: GumptionWorld,
    bytes: *mut *const u8,
    length: *mut usize,
) -> GumptionStatus {
    unsafe { lend_bytes(world, "recording", (bytes, length), |session| Ok(session.world.recording()?)) }
}

/// Ends the recording, if there is one, and frees it. It fails if a part of it could not be written.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_stop_recording(world: GumptionWorld) -> GumptionStatus {
    with(world, |session| Ok(session.world.finish_recording()?))
}
