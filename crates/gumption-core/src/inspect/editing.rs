//! A brain as it is written, for the editor and the checker. They ship with this crate, so nothing here is promised.

use std::collections::VecDeque;
use std::sync::Arc;

pub use super::query::Query;
use crate::base::diagnostic::Place;
use crate::base::value::Value;
use crate::behaviours::language::GRAMMAR;
pub use crate::behaviours::language::{BRAIN, kinds};
use crate::behaviours::script::SCRIPTS_FIELD;
pub use crate::compile::schema::{Field, FieldType, Kind, TableSchema};
pub use crate::compile::{BEHAVIOUR, Form};
use crate::runtime::brain::{Brain, Compiled, Def, DefTable, Entry, NodeId};

/// Tables may be shared, so a small definition can unfold to any size.
const MOST_VALUES: usize = 400_000;
const ROOT_TYPE: FieldType = FieldType::Behaviour(&BRAIN);

/// One value of a brain's definition, after `extends` and `replace`.
#[derive(Clone, Debug, Default)]
pub struct Definition {
    /// Its expression in the table that holds it. A whole line, if code has put it there.
    pub place: Option<Place>,
    /// Where it is made: a table's braces, a call such as `ai.wait(1)`, or a function's first line.
    pub origin: Option<Place>,
    pub holds: Option<&'static FieldType>,
    /// Unless it is a table or a function. A brain is given by its name.
    pub value: Option<Value>,
    pub is_function: bool,
    pub constructor: Option<Arc<str>>,
    /// Its index, if it is a behaviour.
    pub behaviour: Option<usize>,
    pub items: Vec<Definition>,
    pub fields: Vec<(Arc<str>, Definition)>,
}

impl Definition {
    pub fn field(&self, name: &str) -> Option<&Self> {
        self.fields.iter().find(|(key, _)| **key == *name).map(|(_, field)| field)
    }

    pub fn text(&self) -> Option<&str> {
        self.value.as_ref()?.as_str()
    }

    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        self.items.iter().chain(self.fields.iter().map(|(_, field)| field))
    }

    /// It, and all that is inside it.
    pub fn all(&self) -> impl Iterator<Item = &Self> {
        let mut ahead = vec![self];
        std::iter::from_fn(move || ahead.pop().inspect(|next| ahead.extend(next.parts())))
    }
}

impl Brain {
    #[doc(hidden)]
    pub fn definition(&self) -> Definition {
        let (brain, table) = (&*self.compiled, &self.compiled.table);
        let entry = Entry { value: Def::Table(table.clone()), place: table.place.clone() };
        let mut root = VecDeque::from_iter(brain.ids().take(1));
        Unfolder { brain, room: MOST_VALUES }.value(&entry, Some(&ROOT_TYPE), &mut root)
    }
}

struct Unfolder<'b> {
    brain: &'b Compiled,
    room: usize,
}

impl Unfolder<'_> {
    /// `children` are those of the nearest behaviour around it that have not been met yet.
    fn value(
        &mut self,
        entry: &Entry,
        holds: Option<&'static FieldType>,
        children: &mut VecDeque<NodeId>,
    ) -> Definition {
        self.room = self.room.saturating_sub(1);
        let holds = holds.map(|holds| holds.fitting(&entry.value));
        let mut made = Definition { place: entry.place.clone(), holds, ..Definition::default() };
        let is_it = |id: &NodeId| self.brain.node(*id).written.as_ref().is_some_and(|written| written.is(&entry.value));
        let may_be_child = holds.is_none_or(|holds| matches!(holds, FieldType::Behaviour(_)));
        if let Some(id) = may_be_child.then(|| children.remove(children.iter().position(is_it)?)).flatten() {
            let node = self.brain.node(id);
            let mut table = (*node.table).clone();
            table.take(SCRIPTS_FIELD);
            if let Def::Table(own) = &entry.value {
                own.get("extends").inspect(|base| table.set(&"extends".into(), (*base).clone()));
            }
            made.behaviour = Some(id.index());
            self.table(&table, &mut made, &mut node.children.iter().copied().collect());
            return made;
        }
        match &entry.value {
            Def::Plain(value) => made.value = Some(value.clone()),
            Def::Brain(brain) => {
                (made.value, made.origin) = (Some(brain.name().into()), brain.compiled.table.place.clone())
            }
            Def::Function(function) => (made.is_function, made.origin) = (true, function.place()),
            Def::Table(table) if self.room > 0 => self.table(table, &mut made, children),
            Def::Table(_) => {}
        }
        made
    }

    fn table(&mut self, table: &DefTable, made: &mut Definition, children: &mut VecDeque<NodeId>) {
        (made.origin, made.constructor) = (table.place.clone(), table.kind.clone());
        let is_behaviour = made.behaviour.is_some();
        let kind = GRAMMAR.kind(table.kind.as_deref()).filter(|_| is_behaviour || table.kind.is_some());
        let (schema, entries) = match made.holds {
            Some(FieldType::Table(schema) | FieldType::Behaviour(schema)) => (Some(*schema), None),
            Some(FieldType::List(inner) | FieldType::Map(inner)) => (None, Some(*inner)),
            tags @ Some(FieldType::Tags) => (None, tags),
            _ => (None, None),
        };
        let schemas = [kind.map(|kind| &kind.schema), schema, is_behaviour.then_some(&BEHAVIOUR)];
        for (at, item) in table.items.iter().enumerate() {
            let argument =
                kind.filter(|kind| kind.form == Some(Form::Arguments)).and_then(|kind| kind.schema.fields.get(at));
            let holds =
                argument.map(|field| &field.holds).or_else(|| schemas.iter().find_map(|schema| (*schema)?.items));
            made.items.push(self.value(item, holds.or(entries), children));
        }
        for (name, entry) in &table.fields {
            let holds = schemas.iter().find_map(|schema| (*schema)?.field(name)).map(|field| &field.holds);
            // What it inherits is already among its fields.
            let value = if is_behaviour && &**name == "extends" {
                Definition { place: entry.place.clone(), holds, ..Definition::default() }
            } else {
                self.value(entry, holds.or(entries), children)
            };
            made.fields.push((name.clone(), value));
        }
    }
}
