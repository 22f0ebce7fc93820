//! The table of living worlds, and the way into one.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError, RwLock, TryLockError};

use crate::handles::{GumptionWorld, bad, fresh};
use crate::session::WorldData;
use crate::status::{CallError, GUMPTION_ERROR_BUSY, GUMPTION_ERROR_INTERNAL, GumptionStatus, Result, guard};

/// Empty once destroyed, for a thread that found it just before.
type WorldCell = Arc<Mutex<Option<WorldData>>>;

static WORLDS: RwLock<BTreeMap<GumptionWorld, WorldCell>> = RwLock::new(BTreeMap::new());

pub(crate) fn open(session: WorldData) -> GumptionWorld {
    let world = fresh();
    WORLDS.write().unwrap_or_else(PoisonError::into_inner).insert(world, Arc::new(Mutex::new(Some(session))));
    world
}

fn gone(world: GumptionWorld) -> CallError {
    bad(world, "a living world")
}

fn find(world: GumptionWorld) -> Result<WorldCell> {
    WORLDS.read().unwrap_or_else(PoisonError::into_inner).get(&world).cloned().ok_or_else(|| gone(world))
}

fn busy() -> CallError {
    CallError::new(
        GUMPTION_ERROR_BUSY,
        "the world is in the middle of another call; a callback or a second thread cannot use it",
    )
}

/// Runs the body of an exported function with its world. It never waits for the lock, so it cannot deadlock.
pub(crate) fn with(world: GumptionWorld, body: impl FnOnce(&mut WorldData) -> Result) -> GumptionStatus {
    guard(|| match find(world)?.try_lock() {
        Ok(mut session) => body(session.as_mut().ok_or_else(|| gone(world))?),
        Err(TryLockError::WouldBlock) => Err(busy()),
        Err(TryLockError::Poisoned(_)) => {
            Err(CallError::new(GUMPTION_ERROR_INTERNAL, "an earlier fault in Gumption broke this world; destroy it"))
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
    use crate::status::{GUMPTION_ERROR_BAD_HANDLE, GUMPTION_OK};

    #[test]
    fn a_panic_becomes_a_status_and_breaks_only_its_world() {
        let [broken, sound] = [0, 1].map(|seed| open(WorldData::new(seed, None)));
        assert_eq!(with(broken, |_| panic!("on purpose")), GUMPTION_ERROR_INTERNAL);
        assert_eq!(with(broken, |_| Ok(())), GUMPTION_ERROR_INTERNAL);
        assert_eq!(with(sound, |session| Ok(session.world.tick(0.1)?)), GUMPTION_OK);
        assert!(close(broken).is_ok() && close(sound).is_ok());
        assert_eq!(with(broken, |_| Ok(())), GUMPTION_ERROR_BAD_HANDLE);
    }
}
