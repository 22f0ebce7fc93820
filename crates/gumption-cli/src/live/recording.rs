//! A recording that plays in real time.

use gumption::{ReplayStep, Replayer, World};
use gumption_inspector::Options;
use gumption_inspector::live::RealTimeClock;

use super::Args;
use crate::console::Outcome;

/// The memory in which a recording is kept for scrubbing.
const PAST_BYTES: usize = 512 << 20;

/// Plays until the process is stopped. It hurries to the tick `from`, and pauses there and at a difference.
pub fn play(args: &Args, mut replayer: Replayer, mut world: World, from: Option<u64>) -> Outcome {
    // The first step brings the world into being.
    let mut step = Some(replayer.step(&mut world)?);
    let mut inspector = args.open(Options::new().past(f64::INFINITY, PAST_BYTES), "")?;
    from.inspect(|tick| inspector.pause_at(*tick, "Paused at the tick that was asked for"));
    let (mut pace, mut has_differed) = (RealTimeClock::default(), false);
    loop {
        match step.take() {
            Some(ReplayStep::Differs(difference)) if !std::mem::replace(&mut has_differed, true) => {
                inspector.pause(&format!("Paused: the replay differs at {difference}"));
            }
            Some(ReplayStep::Ended) => inspector.pause("The recording ends here"),
            _ => {}
        }
        let may_tick = inspector.update_recording(&mut world, &replayer);
        let hurries = inspector.is_catching_up(&world);
        if let Some(wait) = pace.wait(may_tick, inspector.speed()).filter(|_| !hurries) {
            std::thread::sleep(wait);
        } else {
            let before = world.time();
            step = Some(inspector.step_recording(&mut world, &mut replayer)?);
            pace.spend(if hurries { 0.0 } else { (world.time() - before).clamp(0.0, 1.0) });
        }
    }
}
