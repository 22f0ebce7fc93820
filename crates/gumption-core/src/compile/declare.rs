//! Declarations of `memory`, `config`, `world` and `data`.

use super::{Builder, Spec};
use crate::base::diagnostic::Place;
use crate::base::limits::Limits;
use crate::base::memory::{Column, Declaration, Field, Layout, Meter};
use crate::base::value::{Table, Type, Value};
use crate::compile::schema::{FieldType as T, Kind, field};
use crate::runtime::brain::{Def, Entry};

const METER: Kind = Kind::new(
    "meter",
    "Declares a number that moves by itself.",
    "ai.meter { rate = 1, min = 0, max = 100 }",
    &[
        field("start", T::Number, "Its first value.").or(0.0),
        field("rate", T::Number, "The change in a second.").or(0.0),
        field("min", T::Number, "It goes no lower."),
        field("max", T::Number, "It goes no higher."),
    ],
);
const AGENT: Kind = Kind::new(
    "agent",
    "Declares a key that holds an agent: nil at first, and once that agent is gone.",
    "ai.agent",
    &[],
);
pub(crate) const KINDS: &[Kind] = &[METER, Kind { form: Some(super::Form::Marker), ..AGENT }];

const RESERVED: [&str; 4] = ["data", "config", "world", "math"];

impl Builder {
    /// Joins the behaviour's declarations to the brain's, and gives it its own `data`.
    pub(super) fn declarations(&mut self, spec: &mut Spec) {
        for declared in self.declared(spec, "memory") {
            self.declare_key(declared);
        }
        for declared in self.declared(spec, "config") {
            if declared.meter.is_some() || declared.ty == Type::Agent {
                self.error(declared.place.clone(), "`config` is constant, so it holds no meter or agent");
            }
            if self.is_new(&declared, self.config.find(&declared.name).cloned()) {
                self.config.push(declared);
            }
        }
        for declared in self.declared(spec, "world") {
            if self.is_new(&declared, self.shared.find(&declared.name).cloned()) {
                self.shared.push(declared);
            }
        }
        for mut declared in self.declared(spec, "data") {
            let key = declared.name.clone();
            declared.name = format!("{}:data.{key}", self.node().path).into();
            let column = self.add_column(declared.clone(), true);
            self.node().data.push((key, Field { declared, column }));
        }
    }

    /// Adds a key to the brain's memory, unless it has it already.
    pub fn declare_key(&mut self, declared: Declaration) -> Column {
        if RESERVED.contains(&&*declared.name) {
            self.error(declared.place.clone(), format!("`{}` is reserved and cannot be a key", declared.name));
        }
        let earlier = self.layout.position(&declared.name).map(|at| self.layout.keys[at].clone());
        self.is_new(&declared, earlier.as_ref().map(|field| field.declared.clone()));
        earlier.map_or_else(|| self.add_column(declared, false), |field| field.column)
    }

    /// A column for state that the current behaviour keeps between its runs.
    pub fn hidden(&mut self, what: &str, default: impl Into<Value>) -> Column {
        let name = format!("{}:{what}", self.node().path);
        self.add_column(Declaration::new(name, default.into()), true)
    }

    pub(super) fn add_column(&mut self, declared: Declaration, hidden: bool) -> Column {
        let (ty, place) = (declared.ty, declared.place.clone());
        self.layout.add(declared, hidden).unwrap_or_else(|| {
            self.refuse_more_keys(place);
            Column { ty, index: 0 }
        })
    }

    fn refuse_more_keys(&mut self, place: Option<Place>) {
        self.give_up(place, format!("a brain has at most {} keys", Layout::MOST_COLUMNS));
    }

    fn is_new(&mut self, declared: &Declaration, earlier: Option<Declaration>) -> bool {
        let Some(earlier) = earlier else { return true };
        if earlier.ty != declared.ty {
            self.error(declared.place.clone(), declared.disagreement(&earlier));
        }
        false
    }

    fn declared(&mut self, spec: &mut Spec, field: &'static str) -> Vec<Declaration> {
        let mut entries = self.map(spec, field);
        if entries.len() > Layout::MOST_COLUMNS && matches!(field, "memory" | "data") {
            self.refuse_more_keys(spec.table.get(field).and_then(|entry| entry.place.clone()));
            entries.clear();
        }
        let declare = |(name, entry): (_, Entry)| {
            let (default, meter) = match entry.of_kind("meter") {
                Some(table) => self.meter(Spec::of(table.clone(), &METER.schema)),
                None if entry.of_kind("agent").is_some() => (Value::Nil, None),
                None => (self.as_value(&entry).unwrap_or(Value::Number(0.0)), None),
            };
            Declaration { meter, place: entry.place, ..Declaration::new(name, default) }
        };
        entries.into_iter().map(declare).collect()
    }

    fn meter(&mut self, mut spec: Spec) -> (Value, Option<Meter>) {
        let any = f64::NEG_INFINITY..=f64::INFINITY;
        let meter = Meter {
            rate: self.number(&mut spec, "rate", f64::MIN..=f64::MAX).unwrap_or_default(),
            min: self.number(&mut spec, "min", any.clone()).unwrap_or(f64::NEG_INFINITY),
            max: self.number(&mut spec, "max", any).unwrap_or(f64::INFINITY),
        };
        if meter.min > meter.max {
            self.error(spec.place(), format!("the meter's `min` of {} is above its `max` of {}", meter.min, meter.max));
        }
        let start = self.number(&mut spec, "start", f64::MIN..=f64::MAX).unwrap_or_default();
        self.close(spec);
        (meter.clamp(start).into(), Some(meter))
    }

    /// The entry as plain data.
    pub fn as_value(&mut self, entry: &Entry) -> Option<Value> {
        let mut room = Limits::default().data_size / Table::ENTRY_SIZE;
        self.plain_data(entry, &mut room)
    }

    fn plain_data(&mut self, entry: &Entry, room: &mut usize) -> Option<Value> {
        let table = match &entry.value {
            Def::Plain(value) => return Some(value.clone()),
            Def::Table(table) if table.kind.is_none() => table,
            _ => return self.mismatch(entry, "this", "plain data (a number, boolean, string, vector or table)"),
        };
        let Some(left) = room.checked_sub(table.items.len() + table.fields.len()) else {
            self.error(entry.place.clone(), "this table is too large to be kept as data");
            return None;
        };
        *room = left;
        let items = table.items.iter().enumerate().map(|(at, item)| (Value::Number((at + 1) as f64), item));
        let fields = table.fields.iter().map(|(key, field)| (Value::String(key.clone()), field));
        let entries = items.chain(fields).map(|(key, inner)| Some((key, self.plain_data(inner, room)?)));
        Some(Table::from_entries(entries.collect::<Option<_>>()?).into())
    }
}
