//! Ctrl+C, for runs that have something to write or to say before they end.

use std::sync::atomic::{AtomicBool, Ordering};

static HAS_COME: AtomicBool = AtomicBool::new(false);

/// From now on the first Ctrl+C only asks to stop. The second ends the process.
pub fn catch() {
    // Without a handler Ctrl+C still stops the run.
    let _ = ctrlc::set_handler(|| {
        if HAS_COME.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
    });
}

pub fn has_come() -> bool {
    HAS_COME.load(Ordering::Relaxed)
}
