//! What the builder is told of the choosers and leaves, which are built on it.

use super::{Builder, Spec};
use crate::runtime::brain::BodySpec;
use crate::runtime::update::NodeLogic;

/// How one of `ai`'s constructors is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// With one table, which becomes the result.
    Table,
    /// With positional arguments, which become the result's items.
    Arguments,
    /// Not at all: it is a constant.
    Marker,
}

/// One kind of behaviour.
pub(crate) struct Kind {
    pub name: &'static str,
    /// `None` for a kind that no constructor makes.
    pub form: Option<Form>,
    pub compile: fn(&mut Builder, &mut Spec) -> Box<dyn NodeLogic>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Grammar {
    pub kinds: &'static [Kind],
    /// Fields that only some choosers read, and where they belong, for the message when one is written elsewhere.
    pub homes: &'static [(&'static [&'static str], &'static str)],
    /// Reads a brain's `body`.
    pub body: Option<fn(&mut Builder, &mut Spec) -> Option<BodySpec>>,
}

impl Grammar {
    /// The kind of a table that this constructor made, if that is a behaviour.
    pub(super) fn kind(&self, constructor: Option<&str>) -> Option<&'static Kind> {
        self.kinds.iter().find(|kind| kind.name == constructor.unwrap_or("behaviour"))
    }

    pub(super) fn home_of(&self, field: &str) -> Option<&'static str> {
        self.homes.iter().find(|(fields, _)| fields.contains(&field)).map(|(_, home)| *home)
    }
}
