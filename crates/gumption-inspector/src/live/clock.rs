//! Keeps game time in step with the clock.

use std::time::{Duration, Instant};

/// The longest that the page waits for an idle loop.
const NAP: Duration = Duration::from_millis(4);
/// Seconds of real time that a slow scene may fall behind. Beyond that it runs slower, and does not catch up later.
const MOST_BEHIND: f64 = 0.1;

#[derive(Default)]
pub struct RealTimeClock {
    /// Seconds of game time that are due.
    owed: f64,
    looked: Option<Instant>,
}

impl RealTimeClock {
    /// How long to sleep before asking again, or `None` if a tick is due.
    pub fn wait(&mut self, may_tick: bool, speed: f64) -> Option<Duration> {
        let passed = self.looked.replace(Instant::now()).map_or(0.0, |looked| looked.elapsed().as_secs_f64());
        self.owed = if may_tick { (self.owed + passed * speed).min(MOST_BEHIND * speed) } else { 0.0 };
        if may_tick {
            (self.owed < 0.0).then(|| NAP.min(Duration::from_secs_f64(-self.owed / speed)))
        } else {
            Some(NAP)
        }
    }

    pub fn spend(&mut self, seconds: f64) {
        self.owed -= seconds;
    }
}
