//! When a deadline is met.

/// Deadlines are met within this many seconds, so that ten ticks of 0.1 make a second.
pub(crate) const SLACK: f64 = 1e-6;

#[inline(always)]
pub(crate) fn is_due(deadline: f64, now: f64) -> bool {
    deadline <= now + SLACK
}
