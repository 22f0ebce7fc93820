//! Keeps the calls that the clock has stopped, so that a replay can stop them without one.

use crate::format::ClockStop;

/// It covers one input. Calls are told apart by their order in it.
#[derive(Clone, Default)]
pub struct Watchdog {
    calls: u64,
    /// `None` while nobody records or replays.
    stops: Option<Vec<ClockStop>>,
    is_replaying: bool,
}

/// What may stop a call for taking too long.
#[derive(Clone, Copy)]
pub enum Deadline {
    /// The clock. The call has this number.
    Clock(u64),
    /// Only reaching this step, at which the clock stopped it when it was recorded.
    Recorded(Option<u64>),
}

impl Watchdog {
    pub(crate) fn recording() -> Self {
        Self { stops: Some(Vec::new()), ..Self::default() }
    }

    pub(crate) fn replaying(stops: &[ClockStop]) -> Self {
        Self { calls: 0, stops: Some(stops.into()), is_replaying: true }
    }

    pub(crate) fn into_stops(self) -> Vec<ClockStop> {
        self.stops.unwrap_or_default()
    }

    /// Counts a call that is about to begin.
    #[inline]
    pub fn begin_call(&mut self) -> Deadline {
        self.calls += 1;
        if !self.is_replaying {
            return Deadline::Clock(self.calls);
        }
        Deadline::Recorded(self.stops.iter().flatten().find(|stop| stop.call == self.calls).map(|stop| stop.step))
    }

    pub fn note_stop(&mut self, deadline: Deadline, step: u64) {
        if let (Deadline::Clock(call), Some(stops)) = (deadline, &mut self.stops) {
            stops.push(ClockStop { call, step });
        }
    }
}
