//! Lua source: reading literals, and writing them back.

mod files;
mod literal;
mod rewrite;

pub(crate) use files::{FileChange, write_all};
pub(crate) use literal::{Literal, parse_typed};
pub(crate) use rewrite::Rewrite;
