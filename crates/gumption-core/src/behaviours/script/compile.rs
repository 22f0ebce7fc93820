//! Gives a script the conditions, the command and the children that its waits need.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{METHOD_PREFIX, ScriptLeaf};
use crate::base::value::{Table, Text};
use crate::compile::schema::{FieldType as T, Kind, field};
use crate::compile::{Builder, NodeRole, Spec};
use crate::runtime::brain::{Def, DefTable, Entry, Holds, PendingCommand, WaitKind, WaitSite};
use crate::runtime::update::{NodeLogic, Nothing};

pub(crate) const KINDS: &[Kind] = &[Kind::new(
    "script",
    "A function that may wait in the middle. It succeeds when it returns, unless with `false`.",
    "ai.script(function(self)\n  self:wait(1)\nend)",
    &[field("body", T::Function("fun(self: gumption.Agent, ...): ..."), "The function.")],
)
.positional()
.compiled_by(compile)];

/// The fields that the language adds to an `ai.script`: the behaviours that it may run, by their keys, and for tools
/// the functions of its program.
pub const BEHAVIOURS_FIELD: &str = "(behaviours)";
pub const SCRIPTS_FIELD: &str = "(scripts)";

pub(crate) fn compile(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    let function = builder.argument(spec, "a function").and_then(|entry| builder.as_function(&entry, "a script"));
    let behaviours =
        spec.internal(BEHAVIOURS_FIELD).map_or_else(Vec::new, |all| builder.as_map(&all, "its behaviours"));
    spec.internal(SCRIPTS_FIELD);
    let Some((function, resumable)) = function.as_ref().and_then(|function| Some((function, function.as_resumable()?)))
    else {
        builder.error(spec.place(), "`ai.script` takes a function, as in `ai.script(function(self) ... end)`");
        return Nothing::after_mistake();
    };
    let sites = resumable.program().0.iter().enumerate();
    let sites =
        sites.flat_map(|(at, code)| code.sites.iter().enumerate().map(move |(index, site)| ((at, index), site)));
    let first_of = |kind| sites.clone().map(|(_, site)| site).find(|site| site.kind == kind);

    let (stage, until) = (builder.slot("stage"), builder.slot("until"));
    builder.slot_holds("until", Holds::Time);
    let tables = builder.hidden("tables", Table::new());
    builder.hidden_tables.push(tables);
    let pending = first_of(WaitKind::Act).map(|_| {
        let computed_name = Some(builder.hidden(PendingCommand::NAME_COLUMN, ""));
        PendingCommand { computed_name, ..PendingCommand::declare(builder, "script".into(), Table::new(), true) }
    });
    builder.node().pending = pending.clone();

    let mut conditions = BTreeMap::new();
    for (at, WaitSite { kind, literal, place, .. }) in sites.clone() {
        match (kind, literal.clone()) {
            (WaitKind::Message, Some(name)) => _ = builder.listens.insert(name),
            (WaitKind::Message, None) => builder.traits.hears_all = true,
            (WaitKind::Condition, Some(text)) => {
                let entry = Entry { value: Def::Plain(text.into()), place: place.clone() };
                conditions.insert(at, builder.as_condition(&entry, "the condition"));
            }
            _ => {}
        }
    }

    let moves = WaitKind::LEAVES.into_iter().filter_map(|(kind, name)| {
        let place = first_of(kind)?.place.clone();
        let table = DefTable { kind: Some(name.into()), place: place.clone(), ..DefTable::default() };
        Some((Text::from(format!("{METHOD_PREFIX}{name}")), Entry { value: Def::Table(Arc::new(table)), place }, true))
    });
    let compile_child = |(key, entry, is_steered): (Text, Entry, bool)| {
        let role = NodeRole { key: Some(key.clone()), is_steered, ..NodeRole::default() };
        builder.child(&entry, &role, |_, _| ()).map(|(id, ())| (key, id))
    };
    let children =
        behaviours.into_iter().map(|(key, entry)| (key, entry, false)).chain(moves).filter_map(compile_child).collect();
    Box::new(ScriptLeaf { function: function.clone(), stage, until, tables, pending, conditions, children })
}
