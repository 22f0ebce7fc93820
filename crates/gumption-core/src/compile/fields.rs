//! Reads a definition's fields, checking types and noticing the fields that nobody asked for.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::Builder;
use super::schema::{Field, TableSchema};
use crate::base::diagnostic::{Place, unknown};
use crate::base::value::{Text, Value};
use crate::runtime::brain::{Def, DefTable, Entry};
use crate::runtime::update::Function;

/// A table that is being read.
pub struct Spec {
    pub table: Arc<DefTable>,
    /// They describe every field that it may have. The last has the most to say about a field.
    pub(super) schemas: Vec<&'static TableSchema>,
    asked: Vec<&'static str>,
    items_read: bool,
}

impl Spec {
    /// For a table that has only items.
    pub fn new(table: Arc<DefTable>) -> Self {
        Self { table, schemas: Vec::new(), asked: Vec::new(), items_read: false }
    }

    pub fn of(table: Arc<DefTable>, schema: &'static TableSchema) -> Self {
        Self { schemas: vec![schema], ..Self::new(table) }
    }

    fn described(&self, field: &str) -> Option<&'static Field> {
        self.schemas.iter().rev().find_map(|schema| schema.field(field))
    }

    pub fn place(&self) -> Option<Place> {
        self.table.place.clone()
    }

    /// The field, which from now on counts as known.
    pub fn get(&mut self, field: &'static str) -> Option<Entry> {
        debug_assert!(self.described(field).is_some(), "{} reads `{field}`, which is not described", self.title());
        self.internal(field)
    }

    /// A field that a constructor has added, and that nobody writes.
    pub fn internal(&mut self, field: &'static str) -> Option<Entry> {
        self.asked.push(field);
        self.table.get(field).cloned()
    }

    pub fn is_read(&self, field: &str) -> bool {
        self.asked.contains(&field)
    }

    pub fn items(&mut self) -> Vec<Entry> {
        self.items_read = true;
        let placed = |item: &Entry| Entry { place: item.place.clone().or_else(|| self.place()), ..item.clone() };
        self.table.items.iter().map(placed).collect()
    }

    pub fn title(&self) -> String {
        self.table.kind.as_ref().map_or("this table".into(), |kind| format!("`ai.{kind}`"))
    }
}

impl Builder {
    /// Reports whatever in the table was never read.
    pub fn close(&mut self, spec: Spec) {
        for (field, entry) in spec.table.fields.iter().filter(|(field, _)| !spec.is_read(field)) {
            let known = spec.schemas.iter().flat_map(|schema| schema.fields).map(|known| known.name);
            let message = match (spec.described(field), self.grammar.home_of(field)) {
                (Some(described), _) => format!("`{field}` has no meaning here. {}", described.about),
                (None, Some(home)) => format!("`{field}` has no meaning here: it belongs on {home}"),
                (None, None) => unknown("field", field, known),
            };
            self.error(entry.place.clone().or(spec.place()), message);
        }
        if let Some(item) = spec.table.items.first().filter(|_| !spec.items_read) {
            let advice = "write `field = value`, or put behaviours in a chooser such as `ai.sequence`";
            let message = format!("{} takes no list of children; {advice}", spec.title());
            self.error(item.place.clone().or(spec.place()), message);
        }
    }

    pub fn mismatch<T>(&mut self, entry: &Entry, what: &str, wanted: &str) -> Option<T> {
        self.error(entry.place.clone(), format!("{what} must be {wanted}, not {}", entry.value.noun()));
        None
    }

    pub fn required(&mut self, spec: &mut Spec, field: &'static str) -> Option<Entry> {
        let entry = spec.get(field);
        if entry.is_none() {
            self.error(spec.place(), format!("{} needs `{field}`", spec.title()));
        }
        entry
    }

    /// The positional arguments, of which there may be at most `N`. Absent ones and nils are `None`.
    pub fn arguments<const N: usize>(&mut self, spec: &mut Spec) -> [Option<Entry>; N] {
        let items = spec.items();
        if let Some(extra) = items.get(N) {
            self.error(
                extra.place.clone(),
                format!("{} takes at most {N}, not {} arguments", spec.title(), items.len()),
            );
        }
        std::array::from_fn(|at| items.get(at).filter(|item| item.plain() != Some(&Value::Nil)).cloned())
    }

    /// The one positional argument, which must be given.
    pub fn argument(&mut self, spec: &mut Spec, wanted: &str) -> Option<Entry> {
        let [argument] = self.arguments(spec);
        if argument.is_none() {
            self.error(spec.place(), format!("{} needs {wanted}, not nil", spec.title()));
        }
        argument
    }

    pub fn as_text(&mut self, entry: &Entry, what: &str) -> Option<Text> {
        match entry.plain() {
            Some(Value::String(text)) => Some(text.clone()),
            _ => self.mismatch(entry, what, "a string"),
        }
    }

    pub fn as_number(&mut self, entry: &Entry, what: &str, range: RangeInclusive<f64>) -> Option<f64> {
        let Some(number) = entry.plain().and_then(Value::as_number) else {
            return self.mismatch(entry, what, "a number");
        };
        if range.contains(&number) {
            return Some(number);
        }
        let wanted = match (*range.start() > f64::MIN, *range.end() < f64::MAX) {
            (true, true) => format!("from {} to {}", range.start(), range.end()),
            (true, false) => format!("a finite number of at least {}", range.start()),
            _ => "a finite number".into(),
        };
        self.error(entry.place.clone(), format!("{what} must be {wanted}, not {number}"));
        None
    }

    pub fn as_function(&mut self, entry: &Entry, what: &str) -> Option<Function> {
        let Def::Function(function) = &entry.value else { return self.mismatch(entry, what, "a function") };
        Some(function.with_lowered(self.lower(function)))
    }

    /// A table that no constructor made.
    pub fn as_table(&mut self, entry: &Entry, what: &str) -> Option<Arc<DefTable>> {
        match &entry.value {
            Def::Table(table) if table.kind.is_none() => Some(table.clone()),
            _ => self.mismatch(entry, what, "a plain table"),
        }
    }

    pub fn as_list(&mut self, entry: &Entry, what: &str) -> Vec<Entry> {
        let Some(table) = self.as_table(entry, what) else { return Vec::new() };
        if let Some((key, field)) = table.fields.first() {
            self.error(
                field.place.clone(),
                format!("{what} is a list, so it has no field `{key}`; are braces missing?"),
            );
        }
        Spec::new(table).items()
    }

    pub fn as_map(&mut self, entry: &Entry, what: &str) -> Vec<(Text, Entry)> {
        let Some(table) = self.as_table(entry, what) else { return Vec::new() };
        if let Some(item) = table.items.first() {
            self.error(item.place.clone(), format!("each entry of {what} needs a key, as in `name = ...`"));
        }
        table.fields.clone()
    }

    pub fn text(&mut self, spec: &mut Spec, field: &'static str) -> Option<Text> {
        self.as_text(&spec.get(field)?, &format!("`{field}`"))
    }

    /// The number that is written, or else the default that is described.
    pub fn number(&mut self, spec: &mut Spec, field: &'static str, range: RangeInclusive<f64>) -> Option<f64> {
        let written = spec.get(field).and_then(|entry| self.as_number(&entry, &format!("`{field}`"), range));
        written.or(spec.described(field)?.default)
    }

    /// A finite number that is not negative.
    pub fn size(&mut self, spec: &mut Spec, field: &'static str) -> f64 {
        self.number(spec, field, 0.0..=f64::MAX).unwrap_or_default()
    }

    /// A chooser's `backoff` in seconds.
    pub fn backoff(&mut self, spec: &mut Spec) -> f64 {
        self.size(spec, "backoff")
    }

    pub fn flag(&mut self, spec: &mut Spec, field: &'static str) -> bool {
        let Some(entry) = spec.get(field) else { return false };
        let flag = entry.plain().and_then(Value::as_bool);
        flag.or_else(|| self.mismatch(&entry, &format!("`{field}`"), "true or false")).unwrap_or(false)
    }

    pub fn function(&mut self, spec: &mut Spec, field: &'static str) -> Option<Function> {
        self.as_function(&spec.get(field)?, &format!("`{field}`"))
    }

    pub fn list(&mut self, spec: &mut Spec, field: &'static str) -> Vec<Entry> {
        spec.get(field).map_or_else(Vec::new, |entry| self.as_list(&entry, &format!("`{field}`")))
    }

    pub fn map(&mut self, spec: &mut Spec, field: &'static str) -> Vec<(Text, Entry)> {
        spec.get(field).map_or_else(Vec::new, |entry| self.as_map(&entry, &format!("`{field}`")))
    }

    /// One of a few words.
    pub fn choice<T: Copy>(&mut self, spec: &mut Spec, field: &'static str, words: &[(&str, T)]) -> Option<T> {
        let entry = spec.get(field)?;
        let word = self.as_text(&entry, &format!("`{field}`"))?;
        let found = words.iter().find(|(known, _)| **known == *word);
        if found.is_none() {
            self.error(entry.place, unknown(&format!("value of `{field}`"), &word, words.iter().map(|word| word.0)));
        }
        found.map(|found| found.1)
    }
}
