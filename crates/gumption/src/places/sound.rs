//! Noises.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::is_finite;
use crate::value::{Agent, Vector};

/// A noise that an agent or the game has made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sound {
    /// What kind of noise it is; may be empty.
    pub name: Arc<str>,
    /// Where it was made.
    pub position: Vector,
    /// How many cells it carries across open ground.
    pub loudness: f64,
    /// The world's time when it was made, in seconds.
    pub time: f64,
    /// Who made it, unless the game did.
    pub source: Option<Agent>,
}

impl Sound {
    pub(crate) fn is_sound(&self) -> bool {
        is_finite(self.position) && (0.0..f64::INFINITY).contains(&self.loudness)
    }
}
