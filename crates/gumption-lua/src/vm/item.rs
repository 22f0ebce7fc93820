//! What a slot holds.

use crate::bind::handle::Handle;
use gumption_core::base::value::Vector;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Item {
    Nil,
    Boolean(bool),
    Number(f64),
    Vector(Vector),
    Handle(Handle),
    String,
    Table,
    Function,
    Other,
}

impl Item {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Nil => "nil",
            Self::Boolean(_) => "a boolean",
            Self::Number(_) => "a number",
            Self::Vector(_) => "a vector",
            Self::Handle(handle) => handle.noun(),
            Self::String => "a string",
            Self::Table => "a table",
            Self::Function => "a function",
            Self::Other => "an object",
        }
    }
}
