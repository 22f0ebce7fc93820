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
    pub(crate) fn wanted(&self, seconds: f64) -> DVec2 {
        if !self.walks() {
            return DVec2::ZERO;
        }
        let to_aim = self.aim - self.position;
        let braking = (2.0 * self.acceleration * self.remaining).sqrt();
        (to_aim / seconds).clamp_length_max(self.speed.min(braking))
    }
}
