//! Handles, and the table of living worlds: the library's one global.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock, TryLockError};

use gumption::Agent;

use crate::session::Session;
use crate::status::{
    Failure, GUMPTION_BAD_HANDLE, GUMPTION_BUSY, GUMPTION_INTERNAL, GUMPTION_NO_SUCH_AGENT, GumptionStatus, Result,
    guard,
};

/// A project's scripts, its agents and all their running state.
pub type GumptionWorld = u64;
/// A brain of one world. It stands for the name, so it lasts through reloads and loads.
pub type GumptionBrain = u64;
/// A memory key with the C type of its values. It works for each brain of the world that has such a key.
pub type GumptionKey = u64;
/// A copy of a world's running state.
pub type GumptionSnapshot = u64;
/// An agent of one world, or 0 for none. It is the same in every run with the same inputs, and after a load.
pub type GumptionAgent = u64;
/// Names one start command until it is finished or cancelled. Never 0, and below 2^53.
pub type GumptionTicket = u64;

/// A handle that no other has or will have, of whatever kind or world, so that a mix-up is always noticed.
pub(crate) fn fresh() -> u64 {
    // Far from the numbers of agents and tickets, yet exact in a double.
    static NEXT: AtomicU64 = AtomicU64::new(1 << 52);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

pub(crate) fn bad(handle: u64, what: &str) -> Failure {
    Failure::new(GUMPTION_BAD_HANDLE, format!("{handle} is not the handle of {what}"))
}

pub(crate) fn agent(bits: GumptionAgent) -> Result<Agent> {
    Agent::from_bits(bits).ok_or_else(|| Failure::new(GUMPTION_NO_SUCH_AGENT, "the agent is 0, which stands for none"))
}

pub(crate) fn agent_bits(agent: Option<Agent>) -> GumptionAgent {
    agent.map_or(0, Agent::to_bits)
}

/// Empty once destroyed, for a thread that found it just before.
type Slot = Arc<Mutex<Option<Session>>>;

static WORLDS: RwLock<BTreeMap<GumptionWorld, Slot>> = RwLock::new(BTreeMap::new());

pub(crate) fn open(session: Session) -> GumptionWorld {
    let world = fresh();
    WORLDS.write().unwrap_or_else(PoisonError::into_inner).insert(world, Arc::new(Mutex::new(Some(session))));
    world
}

fn gone(world: GumptionWorld) -> Failure {
    bad(world, "a living world")
}

fn find(world: GumptionWorld) -> Result<Slot> {
    WORLDS.read().unwrap_or_else(PoisonError::into_inner).get(&world).cloned().ok_or_else(|| gone(world))
}

fn busy() -> Failure {
    Failure::new(
        GUMPTION_BUSY,
        "the world is in the middle of another call; a callback or a second thread cannot use it",
    )
}

/// Runs the body of an exported function with its world. It never waits for the lock, so it cannot deadlock.
pub(crate) fn with(world: GumptionWorld, body: impl FnOnce(&mut Session) -> Result) -> GumptionStatus {
    guard(|| match find(world)?.try_lock() {
        Ok(mut session) => body(session.as_mut().ok_or_else(|| gone(world))?),
        Err(TryLockError::WouldBlock) => Err(busy()),
        Err(TryLockError::Poisoned(_)) => {
            Err(Failure::new(GUMPTION_INTERNAL, "an earlier fault in Gumption broke this world; destroy it"))
        }
    })
}

pub(crate) fn close(world: GumptionWorld) -> Result {
    let session = match find(world)?.try_lock() {
        Ok(mut session) => session.take(),
        Err(TryLockError::WouldBlock) => return Err(busy()),
        Err(TryLockError::Poisoned(broken)) => broken.into_inner().take(),
    };
    WORLDS.write().unwrap_or_else(PoisonError::into_inner).remove(&world);
    session.map(drop).ok_or_else(|| gone(world))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::status::GUMPTION_OK;

    #[test]
    fn a_panic_becomes_a_status_and_breaks_only_its_world() {
        let [broken, sound] = [0, 1].map(|seed| open(Session::new(seed, None)));
        assert_eq!(with(broken, |_| panic!("on purpose")), GUMPTION_INTERNAL);
        assert_eq!(with(broken, |_| Ok(())), GUMPTION_INTERNAL);
        assert_eq!(with(sound, |session| Ok(session.world.tick(0.1)?)), GUMPTION_OK);
        assert!(close(broken).is_ok() && close(sound).is_ok());
        assert_eq!(with(broken, |_| Ok(())), GUMPTION_BAD_HANDLE);
    }
}
