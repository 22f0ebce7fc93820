//! A body's first look at eight others at once: how it veers to pass them, and which are so near that it must do more.
//!
//! It uses only operations that round exactly, in one order, so every instruction set gives the same bits.

use glam::DVec2;
use wide::f32x8;

use crate::Body;
use crate::avoidance::{HEADWAY, PASSED_ON, SETTLES_AFTER, TOUCH};
use crate::neighbours::Candidates;

/// Bodies veer so as to pass at this many times the sum of their radii.
const PASSING_ROOM: f32 = 1.15;
/// A gap may be this much less than it seems in `f32`s.
const ROUNDING: f64 = 1e-4;

const LANE_NUMBERS: f32x8 = f32x8::from_array([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);

/// A body's own numbers, the same in each lane.
pub struct Outlook {
    position: [f32x8; 2],
    wanted: [f32x8; 2],
    height: f32x8,
    headroom: f32x8,
    radius: f32x8,
    speed: f32x8,
    seconds: f32x8,
    lookahead: f32x8,
    /// It veers only for those that are nearer than this.
    remaining: f32x8,
    /// It could close a gap of less than this with another's help.
    two_steps: f32x8,
    /// It gives way only if that would hold it to less than this.
    free_speed: f32x8,
    veer: [f32x8; 2],
}

impl Outlook {
    #[inline(always)]
    pub fn new(body: &Body, wanted: DVec2, headroom: f32, (lookahead, seconds): (f64, f64)) -> Self {
        let each = |number: f64| f32x8::splat(number as f32);
        let free_speed = if body.walks() { body.speed } else { 0.0 };
        Self {
            position: [each(body.position.x), each(body.position.y)],
            wanted: [each(wanted.x), each(wanted.y)],
            height: f32x8::splat(body.height),
            headroom: f32x8::splat(headroom),
            radius: each(body.radius),
            speed: each(body.speed),
            seconds: each(seconds),
            lookahead: each(lookahead),
            remaining: each(if body.walks() { body.remaining } else { 0.0 }),
            two_steps: each(2.0 * body.speed * seconds + ROUNDING),
            // One that has stalled also looks for those who have settled at its goal.
            free_speed: each(if body.stalled >= SETTLES_AFTER { f64::INFINITY } else { free_speed }),
            veer: [f32x8::ZERO; 2],
        }
    }

    /// Veers for them, and gives a bit for each that is near enough to touch or to be given way to. The body's own is set.
    #[inline(always)]
    pub fn look(&mut self, Candidates { discs: other, count, .. }: &Candidates<'_>) -> u32 {
        let dot = |a: [f32x8; 2], b: [f32x8; 2]| a[0] * b[0] + a[1] * b[1];
        let (offset, radii) =
            ([other.position[0] - self.position[0], other.position[1] - self.position[1]], self.radius + other.radius);
        let distance = dot(offset, offset).sqrt();
        let gap = distance - radii;
        let is_seen = LANE_NUMBERS.simd_lt(f32x8::splat(f32::from(*count)))
            & gap.simd_lt(self.lookahead)
            & (other.height - self.height).abs().simd_lt(self.headroom);

        let closing = [self.wanted[0] - other.velocity[0], self.wanted[1] - other.velocity[1]];
        let per_speed = f32x8::ONE / dot(closing, closing).sqrt();
        let way = [closing[0] * per_speed, closing[1] * per_speed];
        let (ahead, beside, room) = (dot(way, offset), way[0] * offset[1] - way[1] * offset[0], radii * PASSING_ROOM);
        let would_meet = ahead.simd_gt(f32x8::ZERO)
            & beside.abs().simd_lt(room)
            & (distance + 0.5 * other.radius).simd_lt(self.remaining);
        // Those that meet nearly head on all pass on the same side, which breaks every symmetry.
        let bias = dot(other.velocity, self.wanted).simd_lt(-0.25 * self.speed * other.speed) & (0.1 * radii);
        let aside = beside + beside.simd_gt(bias).select(-room, room);
        // The share that is its own to do grows as they near, and is less if the other walks and so veers too.
        let share = (2.0 * (self.lookahead - gap)).fast_min(self.lookahead) * (1.0 - 0.4 * other.walks);
        let speed = aside * share / ((ahead * per_speed).fast_max(f32x8::splat(0.2)) * self.lookahead);
        self.veer[0] -= is_seen & would_meet & (way[1] * speed);
        self.veer[1] += is_seen & would_meet & (way[0] * speed);

        // No more than `give_way` would allow it.
        let receding = dot(other.intent, offset).fast_min(dot(other.velocity, offset)) / distance;
        let room = (gap + 2.0 * self.seconds * receding.fast_min(f32x8::ZERO)).fast_max(f32x8::ZERO);
        let most = receding * PASSED_ON as f32 + room * HEADWAY.recip() as f32;
        let touch = radii * TOUCH as f32;
        let reach = (self.speed + other.speed.fast_max(self.speed)) * (self.seconds + HEADWAY as f32) + touch;
        let may_yield = gap.simd_le(reach) & most.simd_lt(self.free_speed);
        (is_seen & (gap.simd_lt(touch.fast_max(self.two_steps)) | may_yield)).to_bitmask()
    }

    /// The velocity to add so as to miss all that it has looked at.
    #[inline(always)]
    pub fn veer(&self) -> DVec2 {
        let sum = |[a, b, c, d, e, f, g, h]: [f32; 8]| f64::from(((a + e) + (c + g)) + ((b + f) + (d + h)));
        DVec2::new(sum(self.veer[0].to_array()), sum(self.veer[1].to_array()))
    }
}
