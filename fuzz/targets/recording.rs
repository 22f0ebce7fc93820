//! A recording is refused, or replays to its end or to an error.

#![no_main]

use gumption::{Replayer, ReplayStep, World};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(mut replayer) = Replayer::new(&gumption_fuzz::resealed(file)) else { return };
    let mut world = World::new(0);
    while let Ok(step) = replayer.step(&mut world) {
        match step {
            ReplayStep::Matched => {}
            ReplayStep::Differs(difference) => assert!(!difference.to_string().is_empty()),
            _ => break,
        }
    }
});
