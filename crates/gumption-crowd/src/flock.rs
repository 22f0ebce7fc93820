//! The way that a member of a flock takes.

use glam::DVec2;
use gumption_grid::Grid;

use crate::{Body, can_pass};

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
    /// It is `None` if walls leave no way.
    pub fn way(
        &self,
        grid: &Grid,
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
        let mut ways = turns.flat_map(|turn| [way.rotate(turn), way.rotate(DVec2::new(turn.x, -turn.y))]).skip(1);
        let is_open =
            |way: &DVec2, reach| can_pass(grid, body.position, body.position + *way * reach, body.radius, u8::MAX);
        ways.clone().find(|way| is_open(way, far)).or_else(|| ways.find(|way| is_open(way, 0.25)))
    }
}
