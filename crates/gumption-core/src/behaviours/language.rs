//! The list of all choosers and leaves, and the compiler that knows them.

use std::sync::Arc;

use crate::base::diagnostic::Diagnostic;
use crate::base::error::Result;
use crate::behaviours::{
    act, actions, layers, leaves, machine, pick, planner, queue, script, selector, tree, utility, waits,
};
use crate::compile::{Builder, CURVES, Form, Grammar, Kind, Spec};
use crate::runtime::brain::{BodySpec, Brain, DefTable, Patch};
use crate::runtime::update::NodeLogic;
use crate::spatial;

const fn kind(name: &'static str, form: Form, compile: fn(&mut Builder, &mut Spec) -> Box<dyn NodeLogic>) -> Kind {
    Kind { name, form: Some(form), compile }
}

const KINDS: &[Kind] = &[
    Kind { name: "behaviour", form: None, compile: leaves::plain },
    Kind { name: "step", form: None, compile: leaves::step },
    kind("actions", Form::Table, actions::compile),
    kind("layers", Form::Table, layers::compile),
    kind("machine", Form::Table, machine::compile),
    kind("planner", Form::Table, planner::compile),
    kind("queue", Form::Table, queue::compile),
    kind("selector", Form::Table, selector::compile),
    kind("utility", Form::Table, utility::compile),
    kind("sequence", Form::Table, tree::sequence),
    kind("parallel", Form::Table, tree::parallel),
    kind("loop", Form::Table, tree::repeat),
    kind("retry", Form::Table, tree::retry),
    kind("random", Form::Table, tree::random),
    kind("round_robin", Form::Table, tree::round_robin),
    kind("invert", Form::Arguments, tree::invert),
    kind("optional", Form::Arguments, tree::optional),
    kind("check", Form::Arguments, leaves::check),
    kind("set", Form::Arguments, leaves::set),
    kind("wait", Form::Arguments, waits::wait),
    kind("wait_for", Form::Arguments, waits::wait_for),
    kind("wait_until", Form::Arguments, waits::wait_until),
    kind("script", Form::Arguments, script::compile),
    kind("act", Form::Arguments, act::compile),
    kind("move_to", Form::Arguments, spatial::move_by_place),
    kind("look_at", Form::Arguments, spatial::look_at),
    kind("seek", Form::Table, spatial::seek),
    kind("pick", Form::Table, pick::compile),
    kind("follow", Form::Arguments, spatial::move_by_place),
    kind("flee", Form::Arguments, spatial::move_by_place),
    kind("wander", Form::Table, spatial::wander),
    kind("flock", Form::Table, spatial::flock),
    kind("use_up", Form::Arguments, spatial::use_up),
];

const GRAMMAR: Grammar = Grammar {
    kinds: KINDS,
    homes: &[
        (&["transitions", "final"], "a state of `ai.machine`"),
        (&["backoff"], "a selector, layers, an action list, utility or a planner, or on a child of one"),
        (&["urgency"], "a layer of `ai.layers`"),
        (&["blocking"], "an item of `ai.actions`"),
        (&["each"], "an option of `ai.utility` or a goal of `ai.planner`"),
        (&["considerations"], "an option of `ai.utility`, a goal of `ai.planner` or an `ai.pick`"),
        (&["slots"], "a brain"),
        (&["pre", "post", "expect", "methods"], "a task or a goal of `ai.planner`"),
        (&["cost"], "a task of `ai.planner`"),
    ],
    body: Some(BodySpec::compile),
};

/// The names under `ai` that make a leaf or a chooser.
pub fn behaviour_kinds() -> impl Iterator<Item = &'static str> {
    KINDS.iter().filter(|kind| kind.form.is_some()).map(|kind| kind.name)
}

/// Everything under `ai` that makes part of a definition. Names under `ai.curve` have a dot.
pub fn constructors() -> impl Iterator<Item = (&'static str, Form)> {
    let parts = [
        ("meter", Form::Table),
        ("value", Form::Arguments),
        ("achieve", Form::Arguments),
        ("agent", Form::Marker),
        ("PREVIOUS", Form::Marker),
    ];
    let curves = CURVES.iter().map(|name| (*name, Form::Table));
    KINDS.iter().filter_map(|kind| Some((kind.name, kind.form?))).chain(curves).chain(parts)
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
