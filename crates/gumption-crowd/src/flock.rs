//! The way that a member of a flock takes.

use glam::DVec2;

use crate::{Body, Walls};

/// How quickly a rule with a weight of 1 turns a member, in radians a second.
const TURNING: f64 = 3.0;
/// The cosine and sine of the angle between the ways that are tried round a wall: a sixteenth of a turn.
const SIXTEENTH: DVec2 = DVec2::new(0.923_879_532_511_286_7, 0.382_683_432_365_089_8);

/// The weights of the three rules of flocking.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flocking {
    /// How far a member heeds others, in cells.
    pub radius: f64,
    /// Away from those that are nearer than half of that.
    pub separate: f64,
    /// Towards the way that they go.
    pub align: f64,
    /// Towards their middle.
    pub cohere: f64,
}

impl Flocking {
    /// The unit vector along which a body goes on, given its `way` so far and each mate's position and velocity.
    /// It keeps off dearer ground if it can, and is `None` if walls leave no way.
    pub fn way(
        &self,
        walls: &impl Walls,
        (body, way): (&Body, DVec2),
        mates: impl ExactSizeIterator<Item = (DVec2, DVec2)>,
        seconds: f64,
    ) -> Option<DVec2> {
        let (share, mut turn) = (1.0 / mates.len().max(1) as f64, DVec2::ZERO);
        for (position, velocity) in mates {
            let offset = (position - body.position) / self.radius;
            turn += (offset * self.cohere + velocity.normalize_or_zero() * self.align) * share;
            turn -= offset.normalize_or_zero() * ((1.0 - 2.0 * offset.length()).max(0.0) * self.separate);
        }
        let way = (way + (turn * TURNING * seconds).clamp_length_max(1.0)).normalize_or(way);

        let (side, far) =
            (DVec2::new(SIXTEENTH.x, SIXTEENTH.y.copysign(body.way_out.x)), (body.speed * 0.6).clamp(1.0, 4.0));
        let turns = std::iter::successors(Some(DVec2::X), |turn| Some(turn.rotate(side))).take(9);
        let ways = turns.flat_map(|turn| [way.rotate(turn), way.rotate(DVec2::new(turn.x, -turn.y))]).skip(1);
        [(far, true), (far, false), (0.25, false)].into_iter().find_map(|(reach, is_choosy)| {
            ways.clone().find(|way| walls.lets_pass(body, body.position + *way * reach, is_choosy))
        })
    }
}
