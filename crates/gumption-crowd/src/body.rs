use glam::DVec2;

/// What a body is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Activity {
    /// It is on its way to its `aim`.
    Walking,
    /// It has nowhere to go, and makes room for others.
    Idle,
    /// It is idle and does not move in this step. If it gets an intent, it must be idle in the next.
    Resting,
    /// Something else moves it, or nothing does.
    #[default]
    Fixed,
}

/// A disc before a step. Lengths are in cells, times in seconds, and all numbers are finite.
#[derive(Clone, Copy, Debug, Default)]
pub struct Body {
    /// Its centre.
    pub position: DVec2,
    /// Of the ground under it.
    pub height: f32,
    /// Where it is among its [`Walls`](crate::Walls), in their own terms.
    pub place: u32,
    /// [`Step::velocity`](crate::Step::velocity) of its last step.
    pub velocity: DVec2,
    /// Above 0.
    pub radius: f64,
    /// The fastest that it goes.
    pub speed: f64,
    /// The most that its velocity changes in a second, other than to keep from touching.
    pub acceleration: f64,
    /// It gives way to any body with a higher one.
    pub priority: f64,
    /// What it is doing.
    pub activity: Activity,
    /// It has just come nearer to its goal, which `stalled` does not yet show.
    pub has_gained: bool,
    /// It is on a link, so those whom it holds up are in a queue that moves.
    pub is_passing: bool,
    /// The point that it walks straight to.
    pub aim: DVec2,
    /// Where its walk ends, or where its last one did if it is still there.
    pub goal: Option<DVec2>,
    /// How far it has still to walk.
    pub remaining: f64,
    /// How long it has come no nearer to its goal.
    pub stalled: f64,
    /// [`Step::intent`](crate::Step::intent) of its last step.
    pub intent: DVec2,
    /// [`Step::rank`](crate::Step::rank) of its last step. A walking body has its own, and ignores this.
    pub rank: f64,
    /// A vector about 1 long that differs from body to body: its way out of a spot that it shares exactly.
    pub way_out: DVec2,
}

impl Body {
    /// How far beyond its edge it heeds others. That is at least two of its steps, so that it sees all whom it could touch.
    #[inline]
    pub fn lookahead(&self, seconds: f64) -> f64 {
        (self.speed * 0.6).min(self.radius * 6.0).max(self.speed * seconds * 2.0).max(self.radius)
    }

    #[inline]
    pub(crate) fn walks(&self) -> bool {
        self.activity == Activity::Walking
    }

    #[inline]
    pub(crate) fn moves(&self) -> bool {
        matches!(self.activity, Activity::Walking | Activity::Idle)
    }

    /// The velocity that it would take if it were alone. It slows down in time to stop at its goal.
    #[inline]
    pub(crate) fn wanted(&self, seconds: f64) -> DVec2 {
        if !self.walks() {
            return DVec2::ZERO;
        }
        let to_aim = self.aim - self.position;
        let braking = (2.0 * self.acceleration * self.remaining).sqrt();
        at_most(to_aim / seconds, self.speed.min(braking))
    }
}

/// Shortens a vector to this length. One that is over by rounding stays, so that the branch is the same for most walkers.
#[inline]
pub(crate) fn at_most(vector: DVec2, length: f64) -> DVec2 {
    if vector.length_squared() > length * length * (1.0 + 1e-6) { with_length(vector, length) } else { vector }
}

/// Inlined, it would be worked out whether or not it is needed, and a step would wait for it.
#[inline(never)]
fn with_length(vector: DVec2, length: f64) -> DVec2 {
    vector * (length / vector.length())
}
