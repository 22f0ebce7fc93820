//! Which of two bodies gives way to the other.

use glam::DVec2;

use crate::{Activity, Body};

/// Two walkers go the same way unless the cosine between their ways is below this.
const OPPOSED: f64 = -0.3;
/// The seconds without progress for which a body's priority counts against those who go its way.
const PUSHES_FOR: f64 = 0.4;
/// What a priority of 1 adds to a rank: more than any walk is long.
const PRIORITY_RANK: f64 = 1e6;

impl Body {
    /// Whoever has least far to go has the highest. So the winner of a meeting gains, and goes on winning.
    #[inline]
    pub(crate) fn own_rank(&self) -> f64 {
        self.priority * PRIORITY_RANK - self.remaining
    }

    /// Whether it would not make room for the other.
    #[inline]
    pub(crate) fn stands_against(&self, other: &Self) -> bool {
        self.activity == Activity::Fixed || (!self.walks() && self.priority > other.priority)
    }

    /// Whether it stands on the walker's goal, or has come as near to the same goal as it could.
    #[inline]
    pub(crate) fn holds_goal_of(&self, walker: &Self) -> bool {
        let Some(goal) = walker.goal.filter(|_| walker.walks() && !self.walks()) else { return false };
        let covered = self.radius + if self.stands_against(walker) { walker.radius } else { 0.0 };
        let distance = self.position.distance_squared(goal);
        distance < covered * covered
            || (self.goal_shared_with(walker).is_some() && distance < walker.position.distance_squared(goal))
    }

    #[inline]
    pub(crate) fn goal_shared_with(&self, other: &Self) -> Option<DVec2> {
        let others = other.goal?;
        self.goal.filter(|own| own.distance_squared(others) < other.radius * other.radius)
    }

    /// `normal` points to the other, and `is_later` breaks ties. It never holds both ways between walkers.
    #[inline]
    pub(crate) fn gives_way_to(&self, other: &Self, normal: DVec2, is_later: bool) -> bool {
        match (self.walks(), other.walks()) {
            _ if other.activity == Activity::Fixed => true,
            (false, _) if self.priority > other.priority => false,
            (false, _) if other.goal.is_some_and(|goal| goal.distance(self.position) < self.radius) => false,
            // Those at one goal move up for a latecomer until they are as far out as it is, and so lie round the goal.
            (false, _) => match self.goal_shared_with(other) {
                Some(goal) if other.walks() || other.rank != 0.0 => {
                    let latecomer =
                        if other.walks() { other.remaining } else { other.priority * PRIORITY_RANK - other.rank };
                    self.position.distance(goal) + 2.5 * self.radius < latecomer
                        || normal.dot(self.position - goal) > self.radius
                }
                _ => true,
            },
            // One that is being pushed has the rank of whoever pushes it.
            (true, false) => other.intent.dot(normal) < 0.0 && other.rank > self.own_rank(),
            (true, true) => {
                let [own, others] = [self, other].map(|body| (body.aim - body.position).normalize_or_zero());
                let is_along = own.dot(others) > OPPOSED;
                // One that cannot push through those ahead queues with them, and backs away with them.
                let (higher, way) = if self.priority > other.priority { (self, own) } else { (other, others) };
                let is_queueing = is_along && (higher.stalled > PUSHES_FOR || higher.intent.dot(way) < 0.0);
                if self.priority != other.priority && !is_queueing {
                    return self.priority < other.priority;
                }
                let lead = if is_along { normal.dot(own + others) } else { self.remaining - other.remaining };
                lead > 0.0 || (lead == 0.0 && is_later)
            }
        }
    }
}
