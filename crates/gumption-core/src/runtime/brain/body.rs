//! A brain's `body` and its senses, compiled.

use super::{Brain, Entry, Tags};
use crate::base::curve::Curve;
use crate::base::memory::Column;
use crate::base::value::Text;
use crate::expr::Expr;

pub struct BodySpec {
    pub position: Column,
    pub heading: Column,
    pub tags: Tags,
    pub speed: BodyParameter,
    /// Radians a second; `None` turns at once.
    pub turn_rate: Option<f64>,
    /// It has a speed, or a leaf that walks.
    pub moves: bool,
    /// Its speed is divided by the cost of the cell that it is in.
    pub is_slowed_by_cost: bool,
    pub disc: Option<DiscSpec>,
    pub links: Links,
    pub senses: Senses,
    pub influences: Vec<Influence>,
}

/// What a body spreads around itself.
pub struct Influence {
    pub name: Text,
    pub radius: f64,
    pub strength: BodyParameter,
    /// From 1 at the body to 0 at the radius.
    pub curve: Curve,
}

/// The named links of a mesh that a body can take.
#[derive(Default)]
pub struct Links {
    /// Each name, with the behaviour to run before crossing, if there is one.
    pub ways: Vec<(Text, Option<Entry>)>,
    /// Holds the far end of the latest one, if it has any behaviour.
    pub far_end: Option<Column>,
}

impl Links {
    pub fn knows(&self, name: &str) -> bool {
        self.ways.iter().any(|(known, _)| **known == *name)
    }
}

/// What a body with a `radius` has besides.
#[derive(Clone, Copy)]
pub struct DiscSpec {
    pub radius: f32,
    /// Cells a second, each second; `None` follows the speed.
    pub acceleration: Option<f64>,
    pub priority: f64,
    pub velocity: Column,
    /// Its place in the plane, and as `z` its radius, after its last step. If they differ now, it is not at rest.
    pub stepped: Column,
    /// As [`gumption_crowd::Step`] has them.
    pub intent: Column,
    pub rank: Column,
    /// The goal at which it last arrived, and as `z` how far from it the body may be and still count as there.
    pub settled: Column,
}

/// A number of a body's that may follow its memory, `config` or `world`.
pub struct BodyParameter(pub Expr);

pub struct Senses {
    pub sights: Vec<Sight>,
    pub hearings: Vec<Hearing>,
}

pub struct Sight {
    pub tags: Tags,
    pub range: BodyParameter,
    pub angle: BodyParameter,
    pub near: f64,
    pub every: f64,
    /// The key for the list of all in sight, and how many to list.
    pub all: Option<Column>,
    pub most: usize,
    pub seen: Column,
    /// When it looks next.
    pub due: Column,
    pub used: Column,
    pub recall: Recall,
}

pub struct Hearing {
    /// The sounds that it heeds, or `None` for all.
    pub names: Option<Tags>,
    pub sensitivity: f64,
    /// What is left of a sound's reach behind each wall.
    pub through_walls: f64,
    pub what: Option<Column>,
    /// From 1 at the sound's source to 0 where it dies away.
    pub level: Column,
    pub recall: Recall,
}

#[derive(Clone)]
pub struct Recall {
    pub who: Column,
    pub at: Column,
    pub certainty: Column,
    pub fade: f64,
    /// The declared keys that the sense writes. Any of them names it to `ai.use_up`.
    pub keys: Vec<Column>,
}

impl Brain {
    /// Whether it has a `body`.
    pub fn has_body(&self) -> bool {
        self.compiled.body.is_some()
    }

    /// Whether its body has a speed or a leaf that walks.
    pub fn moves(&self) -> bool {
        self.compiled.body.as_ref().is_some_and(|body| body.moves)
    }

    /// The `radius` of its body, if that has one.
    pub fn radius(&self) -> Option<f32> {
        Some(self.compiled.body.as_ref()?.disc?.radius)
    }

    /// The names of the influences that its body spreads.
    pub fn influences(&self) -> impl Iterator<Item = &str> {
        self.compiled.body.iter().flat_map(|body| &body.influences).map(|influence| &*influence.name)
    }

    /// The `tags` of its body.
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.compiled.body.iter().flat_map(|body| body.tags.names()).map(|name| &**name)
    }
}
