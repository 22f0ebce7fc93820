//! Lua source: reading it, changing it, and writing it back.

mod draft;
mod files;
mod literal;
mod syntax;

pub(crate) use draft::{Draft, Step, substitute};
pub(crate) use files::{FileChange, write_all};
pub(crate) use literal::{Literal, key_text, parse_typed};
pub(crate) use syntax::{List, Syntax};
