//! Noises.

use super::is_finite;
use crate::base::value::{Agent, Text, Vector};

/// A `Sound` as the state holds it.
#[derive(Clone, Debug, PartialEq)]
pub struct Noise {
    pub name: Text,
    pub position: Vector,
    pub loudness: f64,
    pub time: f64,
    pub source: Option<Agent>,
}

impl Noise {
    pub fn is_valid(&self) -> bool {
        is_finite(self.position) && (0.0..f64::INFINITY).contains(&self.loudness)
    }
}
