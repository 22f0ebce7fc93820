//! Noises.

use serde::{Deserialize, Serialize};

use super::is_finite;
use crate::base::value::{Agent, Text, Vector};

/// A `Sound` as the state and saves hold it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
