//! What a script wrote, before it is checked: a tree of tables that knows nothing of Lua.

use std::sync::Arc;

use super::Brain;
use crate::base::diagnostic::Place;
use crate::base::error::Result;
use crate::base::value::{Text, Value};
use crate::runtime::update::Function;

/// One value in a definition.
#[derive(Clone)]
pub enum Def {
    /// Nil, a boolean, a number, a string or a vector. Tables are [`Def::Table`].
    Plain(Value),
    Function(Function),
    /// A table that is used twice is shared, not copied.
    Table(Arc<DefTable>),
    Brain(Brain),
}

/// A value and where it was written. For a field the place spans the value.
#[derive(Clone)]
pub struct Entry {
    pub value: Def,
    pub place: Option<Place>,
}

/// A table, plain or made by one of `ai`'s constructors.
///
/// `ai.sequence { ... }` is its table with `kind` set to `sequence`, and `ai.curve.bell { ... }` has the kind
/// `curve.bell`. Positional constructors keep their arguments as `items`: `ai.act(name, args)`, `ai.wait(seconds)`,
/// `ai.invert(node)`, `ai.value(expression)`. The markers `ai.agent` and `ai.PREVIOUS` are empty tables of those kinds.
#[derive(Clone, Default)]
pub struct DefTable {
    pub kind: Option<Text>,
    /// The list part up to the last item written; a hole is nil.
    pub items: Vec<Entry>,
    /// Sorted by key.
    pub fields: Vec<(Text, Entry)>,
    pub place: Option<Place>,
}

impl Def {
    /// Whether the two are one table, function or brain.
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Table(a), Self::Table(b)) => Arc::ptr_eq(a, b),
            (Self::Function(a), Self::Function(b)) => a.place() == b.place(),
            (Self::Brain(a), Self::Brain(b)) => a == b,
            _ => false,
        }
    }

    pub fn noun(&self) -> String {
        match self {
            Self::Plain(value) => value.noun().into(),
            Self::Function(_) => "a function".into(),
            Self::Table(table) => table.kind.as_ref().map_or("a table".into(), |kind| format!("`ai.{kind}`")),
            Self::Brain(_) => "a brain".into(),
        }
    }
}

impl Entry {
    pub fn plain(&self) -> Option<&Value> {
        if let Def::Plain(value) = &self.value { Some(value) } else { None }
    }

    /// The table, if it was made by `ai.<kind>`.
    pub fn of_kind(&self, kind: &str) -> Option<&Arc<DefTable>> {
        match &self.value {
            Def::Table(table) if table.kind.as_deref() == Some(kind) => Some(table),
            _ => None,
        }
    }
}

impl DefTable {
    fn position(&self, key: &str) -> Result<usize, usize> {
        self.fields.binary_search_by(|(other, _)| (**other).cmp(key))
    }

    pub fn get(&self, key: &str) -> Option<&Entry> {
        Some(&self.fields[self.position(key).ok()?].1)
    }

    pub fn set(&mut self, key: &Text, entry: Entry) {
        match self.position(key) {
            Ok(at) => self.fields[at].1 = entry,
            Err(at) => self.fields.insert(at, (key.clone(), entry)),
        }
    }

    pub fn take(&mut self, key: &str) -> Option<Entry> {
        Some(self.fields.remove(self.position(key).ok()?).1)
    }
}

/// A field of the behaviour at `path` that a tool has changed.
#[derive(Clone)]
pub struct Patch {
    pub path: Text,
    pub field: Text,
    pub entry: Entry,
}
