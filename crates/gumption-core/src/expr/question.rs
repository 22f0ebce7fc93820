//! What an expression can ask of the world beyond agents' keys.

use super::{Expr, Op};
use crate::base::value::{Text, Type};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Question {
    LineOfSight,
    /// Any length above `most` has the same effect, so the search may stop there.
    PathLength {
        most: f64,
    },
    Influence,
    FreeSlots,
}

const PLACE: (&[Type], &str) = (&[Type::Vector, Type::Agent], "a position or an agent");
const NAME: (&[Type], &str) = (&[Type::String], "a name in quotes");

impl Question {
    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "line_of_sight" => Self::LineOfSight,
            "path_length" => Self::PathLength { most: f64::INFINITY },
            "influence" => Self::Influence,
            "free_slots" => Self::FreeSlots,
            _ => return None,
        })
    }

    /// The types that each argument may have, with the words for them; and that of the answer.
    pub(super) fn signature(self) -> ([(&'static [Type], &'static str); 2], Type) {
        match self {
            Self::LineOfSight => ([PLACE, PLACE], Type::Boolean),
            Self::PathLength { .. } => ([PLACE, PLACE], Type::Number),
            Self::Influence => ([NAME, PLACE], Type::Number),
            Self::FreeSlots => ([(&[Type::Agent], "an agent"), NAME], Type::Number),
        }
    }
}

impl Expr {
    /// The slot or the influence that it asks about, if that is written out.
    pub fn asked_name(&self) -> Option<(Question, Text)> {
        let Op::Ask(question, arguments) = &self.op else { return None };
        Some((*question, arguments.iter().find_map(|argument| argument.as_constant()?.as_str())?.into()))
    }

    /// Says that all results above this one have the same effect.
    pub fn limit_search(&mut self, limit: f64) {
        if let Op::Ask(Question::PathLength { most }, _) = &mut self.op {
            *most = limit;
        }
    }

    /// A copy that gives the true length, if it is that of a path.
    pub fn unlimited(&self) -> Self {
        let mut copy = self.clone();
        copy.limit_search(f64::INFINITY);
        copy
    }
}
