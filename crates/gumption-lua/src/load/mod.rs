//! From files to definitions.
//!
//! `modules` finds `files`, `compile` and `rewrite` make functions of them, `ai` and `define` turn their tables into
//! definitions with the places that `origin` noted, and `freeze` seals what they hold.

pub(crate) mod ai;
pub(crate) mod brains;
pub(crate) mod compile;
pub(crate) mod define;
pub(crate) mod files;
pub(crate) mod freeze;
pub(crate) mod library;
pub(crate) mod modules;
pub(crate) mod names;
pub(crate) mod origin;
pub(crate) mod rewrite;
pub(crate) mod site;
pub(crate) mod syntax;
