//! The compiler that knows all choosers and leaves.

use std::sync::Arc;

use crate::base::diagnostic::Diagnostic;
use crate::base::error::Result;
use crate::compile::Form;
use crate::compile::look::LOOK;
use crate::compile::schema::{FieldType as T, Grammar, Kind, TableSchema, field, table};
use crate::runtime::brain::{BodySpec, Brain, DefTable, Patch};
use crate::spatial::BODY;

/// The fields that a brain has besides a behaviour's.
pub const BRAIN: TableSchema = table(
    "BrainFields",
    "a brain",
    &[
        field("every", T::Number, "Seconds between updates. With 0 it is every tick.").or(0.0),
        field("body", T::Table(&BODY), "Lets it walk, see and hear. It adds `position` and `heading` to memory."),
        field(
            "slots",
            T::Map(&T::Either(&[T::Number, T::List(&T::Vector)])),
            "What others can claim of it: for each name, how many, or an offset for each.",
        ),
        field("look", T::Table(&LOOK), "How the inspector draws its agents."),
    ],
);

pub(crate) const GRAMMAR: Grammar = Grammar { kinds: super::KINDS, brain: Some(&BRAIN), body: Some(BodySpec::compile) };

/// Every kind of behaviour, and all else under `ai` that makes part of a definition.
pub fn kinds() -> impl Iterator<Item = &'static Kind> {
    GRAMMAR.kinds()
}

/// The names under `ai` that make a leaf or a chooser.
pub fn behaviour_kinds() -> impl Iterator<Item = &'static str> {
    kinds().filter(|kind| kind.form.is_some() && kind.compile.is_some()).map(|kind| kind.name)
}

/// Everything under `ai` that makes part of a definition. Names under `ai.curve` have a dot.
pub fn constructors() -> impl Iterator<Item = (&'static str, Form)> {
    kinds().filter_map(|kind| Some((kind.name, kind.form?)))
}

/// Checks and compiles the table that was given to `ai.brain`.
pub fn compile(table: Arc<DefTable>) -> Result<Brain> {
    compile_patched(table, Vec::new())
}

pub(crate) fn compile_patched(table: Arc<DefTable>, patches: Vec<Patch>) -> Result<Brain> {
    crate::compile::strictly(GRAMMAR, table, patches)
}

/// What could be built in spite of its mistakes, and those.
pub fn compile_leniently(table: Arc<DefTable>) -> (Option<Brain>, Vec<Diagnostic>) {
    crate::compile::leniently(GRAMMAR, table)
}
