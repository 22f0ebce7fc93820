//! Finds out whether an edit takes a restart. That starts the scene again, so it is done on another thread.

use std::sync::mpsc::{self, Receiver, TryRecvError};

use gumption::{Difference, Snapshot, World};

use super::{SceneSetup, brains_in_use, missing_brains};
use crate::LOADING_STACK;

#[derive(Default)]
pub(super) struct RestartAdviser {
    /// The search that is under way.
    found: Option<Receiver<Option<String>>>,
    /// Whether its answer is still wanted.
    is_current: bool,
    /// The one to begin when that has ended.
    next: Option<Box<dyn FnOnce() -> Option<String> + Send>>,
}

impl RestartAdviser {
    /// `start` is the world before its first tick.
    pub fn ask(&mut self, setup: impl SceneSetup, file: &str, start: &Snapshot, world: &World) {
        let (file, start, in_use) = (file.to_owned(), start.clone(), brains_in_use(world));
        self.is_current = false;
        self.next = Some(Box::new(move || {
            if let Some(names) = missing_brains(&setup.scripts(), &file, &in_use) {
                return Some(format!(
                    "The files define no brain {names} now, so its agents keep their old code until a restart."
                ));
            }
            let Difference { agent, brain, what, .. } = change_of_start(&setup, &file, &start)?;
            let whose = agent.zip(brain).map_or(String::new(), |(agent, brain)| format!(" of {brain} {agent}"));
            Some(format!("The scene now starts differently ({what}{whose}). Restart to see that."))
        }));
    }

    pub fn forget(&mut self) {
        (self.is_current, self.next) = (false, None);
    }

    /// Gives a reason to restart once. It never waits, except in WebAssembly, which has one thread.
    pub fn poll(&mut self) -> Option<String> {
        let found = match self.found.as_ref().map(Receiver::try_recv) {
            Some(Err(TryRecvError::Empty)) => return None,
            ended => ended.and_then(Result::ok).flatten().filter(|_| self.is_current),
        };
        self.found = None;
        let Some(search) = self.next.take() else { return found };
        if cfg!(target_family = "wasm") {
            return search();
        }
        let (sender, receiver) = mpsc::channel();
        (self.found, self.is_current) = (Some(receiver), true);
        drop(std::thread::Builder::new().stack_size(LOADING_STACK).spawn(move || sender.send(search())));
        None
    }
}

/// What a restart would change and a reload does not. Trying it finds every cause: `on_start`, its helpers, a level.
fn change_of_start(setup: &impl SceneSetup, file: &str, start: &Snapshot) -> Option<Difference> {
    // With scripts of its own, the trial prints nothing and disturbs nothing.
    let (scene, mut reloaded) = (setup.scripts().scene(file).ok()?, World::new(0));
    reloaded.rewind(start);
    scene.reload(&mut reloaded).ok()?;
    setup.plain_start(&scene)?.difference(&reloaded.snapshot())
}
