//! One body's step among its neighbours.

use std::ops::ControlFlow;

use glam::DVec2;
use smallvec::SmallVec;

use crate::body::at_most;
use crate::half_planes::{HalfPlane, nearest_allowed};
use crate::neighbours::Neighbours;
use crate::outlook::Outlook;
use crate::{Activity, Body, Walls};

/// The most cells that any body's speed may carry it in one step.
pub const LONGEST_STEP: f64 = 0.5;

/// The seconds without progress after which a walker gives up.
pub const BLOCKED_AFTER: f64 = 6.0;
/// For so many seconds before that, those who wait behind it learn of it.
const WARNING: f64 = 1.0;
/// The seconds in which a body that gives way may close the gap. More keeps queues looser and slower.
pub(crate) const HEADWAY: f64 = 0.12;
/// As shares of the sum of two radii: the gap below which they touch, and the overlap above which they push apart.
pub(crate) const TOUCH: f64 = 0.15;
const OVERLAP: f64 = 0.01;
/// In a pile, a body heeds only this many of those that overlap it.
const MOST_OVERLAPS: usize = 16;
/// A push that is passed on keeps this much of its strength, so that none goes round for ever.
pub(crate) const PASSED_ON: f64 = 0.97;
/// An idle body ignores a push of less than this share of its speed.
const LEAST_PUSH: f64 = 0.02;
/// After this many seconds without progress, a walker goes round what will not move: to one side, and later the other.
const DETOUR_AFTER: f64 = 0.4;
const DETOUR_TURNS_AFTER: f64 = 2.2;
/// After this many it stops beside those who have its goal. It tries for longer if it does not touch one that is nearer.
pub(crate) const SETTLES_AFTER: f64 = 0.8;
/// After this many seconds in which a whole queue has made none, its bodies take turns of so long to step back.
const JOSTLE_AFTER: f64 = 1.0;
const JOSTLE_FOR: f64 = 0.5;
/// If that does not help, all step back at once now and then, which frees those that the press holds fast.
const LOOSEN_AFTER: f64 = 2.5;
const LOOSEN_EVERY: f64 = 2.0;
const LOOSEN_FOR: f64 = 0.75;
/// Bodies that trade places in a jam all gain a little. Each such gain takes only this many seconds off the wait.
const GAIN_IN_A_JAM: f64 = 0.2;

/// What a body does in a step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Step {
    /// It moves by this times the step's seconds.
    pub velocity: DVec2,
    /// The velocity that it would take if others made room.
    pub intent: DVec2,
    /// For an idle body, the rank of whoever pushes it.
    pub rank: f64,
    /// Its time without progress, before this step. Waiting for a body that makes progress does not count.
    pub stalled: f64,
    /// It can come no nearer, for bodies that stand on its goal or have settled at the same one.
    pub is_crowded_out: bool,
    /// It is pushed by one that has the same goal, so it is still at that goal.
    pub moves_up: bool,
}

/// The bodies of one step. Keep it from step to step, and it allocates only to grow.
#[derive(Default)]
pub struct Crowd {
    /// All that move, and all that those could meet. Their order breaks ties.
    pub bodies: Vec<Body>,
    neighbours: Neighbours,
    seconds: f64,
}

/// What a body has found around it.
#[derive(Default)]
struct Surroundings {
    /// To add to the wanted velocity.
    veer: DVec2,
    /// What giving way asks for. These may contradict each other.
    yields: SmallVec<[HalfPlane; 16]>,
    /// What must hold. The walls come first.
    limits: SmallVec<[HalfPlane; 24]>,
    walls: usize,
    /// The directions of the bodies that it touches and that will not make room.
    obstacles: SmallVec<[DVec2; 4]>,
    /// The rank of the highest that pushes it.
    pusher: Option<f64>,
    /// Something that will not make room is just ahead.
    is_barred: bool,
    touches_walker: bool,
    overlaps: usize,
    stalled: f64,
    /// The longest that any has stalled for whom it waits.
    longest_ahead: f64,
    is_queueing: bool,
    is_crowded_out: bool,
    moves_up: bool,
}

impl Crowd {
    /// Readies the bodies for a step of this many seconds, which is above 0. See [`LONGEST_STEP`].
    pub fn prepare(&mut self, seconds: f64) {
        self.seconds = seconds;
        self.neighbours.fill(&self.bodies, seconds);
    }

    /// The step of the body with this index.
    pub fn step(&self, index: usize, walls: &impl Walls) -> Step {
        let (body, seconds) = (&self.bodies[index], self.seconds);
        if body.activity == Activity::Fixed {
            return Step { velocity: body.velocity, intent: body.velocity, ..Step::default() };
        }
        let (wanted, mut around) = (body.wanted(seconds), Surroundings::default());
        around.stalled = body.stalled;
        walls.visit(body, body.speed * seconds, |normal, gap| {
            around.limits.push(HalfPlane { normal, most: gap.max(0.0) / seconds });
            if gap < -OVERLAP * body.radius {
                around.veer -= normal * parting_speed(body, gap, seconds);
            }
        });
        around.walls = around.limits.len();
        self.look_around(index, (wanted, walls.headroom()), &mut around);

        let intent = around.intent(body, wanted);
        // The last step onto a goal must be exact.
        let is_landing =
            body.walks() && body.remaining <= (body.velocity.length() + body.acceleration * seconds) * seconds;
        let change = if is_landing { f64::INFINITY } else { body.acceleration * seconds };
        let eased = at_most(body.velocity + at_most(intent - body.velocity, change), body.speed);
        let velocity = if body.moves() { nearest_allowed(eased, &around.limits) } else { DVec2::ZERO };
        let (stalled, Surroundings { is_crowded_out, moves_up, pusher, .. }) = (around.stalled(body), around);
        let rank = pusher.filter(|_| !body.walks() && intent != DVec2::ZERO).unwrap_or(0.0);
        Step { velocity, intent, rank, stalled, is_crowded_out, moves_up }
    }

    fn look_around(&self, index: usize, (wanted, headroom): (DVec2, f32), around: &mut Surroundings) {
        let (body, lookahead) = (&self.bodies[index], self.bodies[index].lookahead(self.seconds));
        let mut outlook = Outlook::new(body, wanted, headroom, (lookahead, self.seconds));
        self.neighbours.visit(
            body.position,
            body.radius + lookahead,
            #[inline(always)]
            |candidates| {
                let mut near = outlook.look(&candidates) & !candidates.lane_of(index);
                while near != 0 && around.overlaps < MOST_OVERLAPS {
                    let other = candidates.bodies[near.trailing_zeros() as usize] as usize;
                    around.heed(body, &self.bodies[other], index > other, self.seconds);
                    near &= near - 1;
                }
                if around.overlaps < MOST_OVERLAPS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
        );
        around.veer += outlook.veer();
    }
}

/// How fast a body leaves something that it overlaps by `-gap`.
fn parting_speed(body: &Body, gap: f64, seconds: f64) -> f64 {
    (-gap / seconds.max(0.1)).max(body.speed * 0.1).min(body.speed)
}

impl Surroundings {
    #[inline(never)]
    fn heed(&mut self, body: &Body, other: &Body, is_later: bool, seconds: f64) {
        let (offset, radii) = (other.position - body.position, body.radius + other.radius);
        let distance = offset.length();
        let (gap, is_holder) = (distance - radii, other.holds_goal_of(body));
        let apart = || (other.way_out - body.way_out).normalize_or(if is_later { DVec2::NEG_X } else { DVec2::X });
        let normal = if distance > 1e-6 { offset / distance } else { apart() };
        if gap < -OVERLAP * radii {
            // One of the two also leaves the wall, or a pile against it would stay a line.
            let wall = self.limits[..self.walls].first().filter(|_| is_later).map_or(DVec2::ZERO, |wall| wall.normal);
            self.veer -= (normal + wall) * parting_speed(body, gap, seconds);
            self.overlaps += 1;
        }
        // In a pile, limits from all sides would hold each body where it is.
        if gap > -5.0 * OVERLAP * radii || other.activity == Activity::Fixed {
            let most = gap.max(0.0) / seconds * if other.moves() { 0.5 } else { 1.0 };
            if most < body.speed {
                self.limits.push(HalfPlane { normal, most });
            }
        }
        self.is_barred |= other.stands_against(body) && !other.is_passing && normal.dot(body.aim - body.position) > 0.0;
        self.touches_walker |= other.walks() && gap < TOUCH * radii;
        let is_settled = is_holder || (!other.walks() && other.goal_shared_with(body).is_some());
        let patience = if is_holder && gap < TOUCH * radii { SETTLES_AFTER } else { 3.0 * SETTLES_AFTER };
        self.is_crowded_out |= is_settled && body.stalled >= patience;
        if gap < TOUCH * radii && body.walks() {
            // It goes round those who have its goal, for a gap that is nearer, unless it is in the first ring.
            let is_obstacle = if is_holder { body.remaining > 2.0 * radii } else { other.stands_against(body) };
            self.obstacles.extend(is_obstacle.then_some(normal));
        }
        if body.gives_way_to(other, normal, is_later) {
            self.give_way(body, other, normal, (gap, seconds));
        }
    }

    #[inline]
    fn give_way(&mut self, body: &Body, other: &Body, normal: DVec2, (gap, seconds): (f64, f64)) {
        let receding = other.intent.dot(normal);
        let receding = if body.walks() { receding.min(other.velocity.dot(normal)) } else { receding };
        // One that comes on needs a gap of two of its steps to keep its speed.
        let most = receding * PASSED_ON + (gap + 2.0 * seconds * receding.min(0.0)).max(0.0) / HEADWAY;
        if body.walks() {
            self.yields.push(HalfPlane { normal, most });
            if other.walks() && most < body.speed {
                (self.stalled, self.is_queueing) = (self.stalled.min(other.stalled), true);
                self.longest_ahead = self.longest_ahead.max(other.stalled);
            } else if other.is_passing {
                self.stalled = self.stalled.min(DETOUR_AFTER);
            }
        } else if most < 0.0 {
            // Pushed from both ends of a corridor, it goes with the one that will win.
            let rank = if other.walks() { other.own_rank() } else { other.rank };
            let is_harder = self.yields.first().is_some_and(|push| most < push.most);
            if self.pusher.is_none_or(|highest| rank > highest || (rank == highest && is_harder)) {
                (self.pusher, self.moves_up) = (Some(rank), body.goal_shared_with(other).is_some());
                self.yields.clear();
                self.yields.push(HalfPlane { normal, most });
            }
        }
    }

    /// The body's time without progress, as [`Step::stalled`] has it.
    #[inline]
    fn stalled(&self, body: &Body) -> f64 {
        let is_held = body.stalled > SETTLES_AFTER && (self.is_barred || self.is_queueing);
        let stalled = match (body.has_gained, is_held) {
            (false, _) => self.stalled,
            (true, true) => self.stalled.min(body.stalled - GAIN_IN_A_JAM),
            (true, false) => 0.0,
        };
        // A queue that stands gives up with its head, or each would find that out in turn.
        if stalled > JOSTLE_AFTER && self.longest_ahead > BLOCKED_AFTER - WARNING {
            self.longest_ahead
        } else {
            stalled
        }
    }

    #[inline]
    fn intent(&self, body: &Body, wanted: DVec2) -> DVec2 {
        let walls = &self.limits[..self.walls];
        let mut intent = wanted + at_most(self.veer, body.speed);
        if body.stalled > DETOUR_AFTER {
            let side = body.speed.copysign(body.way_out.x * (DETOUR_TURNS_AFTER - body.stalled));
            for normal in self.obstacles.iter().chain(&self.obstacles) {
                if intent.dot(*normal) > 1e-9 {
                    intent = normal.perp() * side;
                }
            }
        }
        // Pushed straight on, an idle body would be driven before the walker all the way.
        if let ([push], false) = (&self.yields[..], body.walks()) {
            intent += push.normal.perp() * (0.3 * push.most);
        }
        let is_jammed = (self.is_queueing || self.touches_walker) && body.stalled > LOOSEN_AFTER;
        if is_jammed && (body.stalled - LOOSEN_AFTER) % LOOSEN_EVERY < LOOSEN_FOR {
            intent = body.way_out * (body.speed * 0.35) - wanted * 0.7;
        } else if body.stalled > JOSTLE_AFTER && self.is_queueing {
            // Each in turn steps back, which breaks an arch at a door and any ring of bodies that wait for each other.
            let turn = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y][(body.stalled / JOSTLE_FOR) as usize % 4];
            if body.way_out.dot(turn) > 0.5 {
                intent = (body.way_out * body.speed - wanted) * 0.5;
            }
        }
        intent = at_most(walls.iter().fold(intent, |intent, wall| wall.project(intent)), body.speed);
        if !self.yields.is_empty() {
            // Each limit may undo what another has done.
            for _ in 0..if self.yields.len() + walls.len() > 1 { 4 } else { 1 } {
                intent = self.yields.iter().chain(walls).fold(intent, |intent, one| one.project(intent));
            }
            intent = at_most(intent, body.speed);
        }
        let is_slight = !body.walks() && intent.length() < LEAST_PUSH * body.speed;
        if is_slight { DVec2::ZERO } else { intent }
    }
}
