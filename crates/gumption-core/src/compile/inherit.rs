//! `extends`: one table from a behaviour and all that it derives from.

use std::sync::Arc;

use super::schema::{FieldType, Grammar};
use super::{BEHAVIOUR, Builder};
use crate::base::value::{Text, Value};
use crate::runtime::brain::{Def, DefTable, Entry};

const LONGEST_ANCESTRY: usize = 64;

pub(super) struct Resolved {
    pub table: DefTable,
    /// The `on` table of the behaviour and of each ancestor, nearest first.
    pub handlers: Vec<Entry>,
}

impl Builder {
    pub(super) fn resolve(&mut self, entry: &Entry, is_root: bool) -> Option<Resolved> {
        let mut table = self.behaviour_table(entry, "a behaviour", is_root)?;
        let mut handlers = Vec::from_iter(table.take("on"));
        for _ in 0..LONGEST_ANCESTRY {
            let Some(base) = table.take("extends") else {
                if let Some(nearest) = handlers.first() {
                    table.set(&"on".into(), nearest.clone());
                }
                return Some(Resolved { table, handlers });
            };
            let mut base = self.behaviour_table(&base, "`extends`", is_root)?;
            handlers.extend(base.take("on"));
            inherit(&mut table, base, &self.grammar);
        }
        self.error(entry.place.clone(), format!("`extends` goes more than {LONGEST_ANCESTRY} steps back"));
        None
    }

    fn behaviour_table(&mut self, entry: &Entry, what: &str, is_root: bool) -> Option<DefTable> {
        let mut table = match &entry.value {
            Def::Table(table) => (**table).clone(),
            Def::Brain(brain) => {
                let mut table = (*brain.compiled.table).clone();
                table
                    .fields
                    .retain(|(field, _)| is_root || self.grammar.brain.is_none_or(|own| own.field(field).is_none()));
                table
            }
            Def::Function(function) if function.place().is_none() => {
                self.error(entry.place.clone(), "a built-in function is not a behaviour; are its parentheses missing?");
                return None;
            }
            Def::Function(function) => {
                let place = function.place();
                DefTable { kind: Some("step".into()), items: vec![entry.clone()], fields: Vec::new(), place }
            }
            Def::Plain(Value::Nil) => {
                self.error(entry.place.clone(), "found nil in place of a behaviour; is a name misspelled?");
                return None;
            }
            Def::Plain(_) => return self.mismatch(entry, what, "a table, a chooser, a leaf or a function"),
        };
        table.place = table.place.or(entry.place.clone());
        Some(table)
    }
}

fn inherit(table: &mut DefTable, mut base: DefTable, grammar: &Grammar) {
    base.take("name");
    if table.kind.is_some() {
        base.take("run");
    }
    table.kind = table.kind.take().or(base.kind);
    if table.items.is_empty() {
        table.items = base.items;
    }
    let schemas = [Some(&BEHAVIOUR), grammar.brain, grammar.kind(table.kind.as_deref()).map(|kind| &kind.schema)];
    for (field, inherited) in base.fields {
        let described = schemas.iter().find_map(|schema| (*schema)?.field(&field));
        let is_map = described.is_some_and(|described| matches!(described.holds, FieldType::Map(_)));
        let entry = match table.get(&field) {
            None => inherited,
            Some(own) => combine(&field, is_map, own, &inherited).unwrap_or_else(|| own.clone()),
        };
        table.set(&field, entry);
    }
}

fn combine(field: &Text, is_map: bool, own: &Entry, inherited: &Entry) -> Option<Entry> {
    let (Def::Table(own_table), Def::Table(base)) = (&own.value, &inherited.value) else { return None };
    let mut table = (**own_table).clone();
    if &**field == "transitions" {
        table.items.extend(base.items.iter().cloned());
    } else if is_map {
        table.fields.extend(base.fields.iter().filter(|(key, _)| own_table.get(key).is_none()).cloned());
        table.fields.sort_by(|a, b| a.0.cmp(&b.0));
    }
    Some(Entry { value: Def::Table(Arc::new(table)), place: own.place.clone() })
}
