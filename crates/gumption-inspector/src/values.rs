//! Values and places as the page shows them.

use gumption::{Place, Type, Value};
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::source::Literal;

pub(crate) const MOST_ENTRIES: usize = 500;
const LONGEST_VALUE: usize = 2000;
/// Lines shown before and after the one that is meant.
const CONTEXT: (u32, u32) = (1, 2);

pub(crate) fn shortened(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| text.into(), |(cut, _)| format!("{}…", &text[..cut]))
}

/// A number without the digits that nobody reads.
fn brief(number: f64) -> Literal {
    let is_ordinary = (0.01..1e12).contains(&number.abs());
    Literal::Plain(if is_ordinary { (number * 1000.0).round() / 1000.0 } else { number }.into())
}

/// The value as it would be typed.
pub(crate) fn shown(value: &Value) -> String {
    match value {
        Value::Number(number) if number.is_nan() => "NaN".into(),
        Value::Number(number) if *number != 0.0 && number.abs() < 0.01 => {
            format!("{number:.3e}").parse::<f64>().unwrap_or(*number).to_string()
        }
        Value::Number(number) => brief(*number).to_string(),
        Value::String(text) => shortened(text, LONGEST_VALUE),
        Value::Vector(vector) => {
            let parts = [vector.x, vector.y, vector.z].map(|part| shown(&part.into()));
            parts[..if vector.z == 0.0 { 2 } else { 3 }].join(", ")
        }
        Value::Table(_) => shortened(&Literal::from(value).to_string(), LONGEST_VALUE),
        other => other.to_string(),
    }
}

/// A key and its value. It becomes text only when it is sent, which is not on the game's thread.
#[derive(Clone)]
pub(crate) struct EntryView(pub String, pub Value);

impl Serialize for EntryView {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(key, value) = self;
        let kind = format!("{:?}", value.type_of().unwrap_or(Type::Agent)).to_lowercase();
        let number = value.as_number().or(value.as_bool().map(f64::from));
        json!({ "key": key, "type": kind, "text": shown(value), "number": number }).serialize(serializer)
    }
}

pub(crate) fn entries<'a>(all: impl Iterator<Item = (&'a str, Value)>) -> Vec<EntryView> {
    all.take(MOST_ENTRIES).map(|(key, value)| EntryView(key.into(), value)).collect()
}

/// A report, with each table of fields spread into `outer.inner` keys.
pub(crate) fn flattened(report: &Value) -> Vec<EntryView> {
    fn spread(name: String, value: &Value, into: &mut Vec<EntryView>) {
        match value.as_table().filter(|table| table.items().is_empty() && !table.is_empty()) {
            _ if into.len() >= MOST_ENTRIES || *value == Value::Nil => {}
            Some(record) => {
                let dot = if name.is_empty() { "" } else { "." };
                record.fields().for_each(|(key, inner)| spread(format!("{name}{dot}{}", shown(key)), inner, into));
            }
            None => into.push(EntryView(name, value.clone())),
        }
    }
    let mut all = Vec::new();
    spread(String::new(), report, &mut all);
    all
}

pub(crate) fn as_json(value: &Value) -> serde_json::Value {
    match value {
        Value::Boolean(flag) => json!(flag),
        Value::Number(number) if number.is_finite() => json!(number),
        Value::Table(table) if table.fields().len() == 0 => table.items().iter().map(as_json).collect(),
        Value::Table(table) => table.fields().map(|(key, value)| (shown(key), as_json(value))).collect(),
        other => json!(shown(other)),
    }
}

/// A place with the lines around it.
#[derive(Clone)]
pub(crate) struct Excerpt(pub Place);

impl Serialize for Excerpt {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let line = self.0.line().max(1);
        let first = line.saturating_sub(CONTEXT.0).max(1);
        let lines = self.0.source().lines().skip(first as usize - 1).take((line - first + 1 + CONTEXT.1) as usize);
        let excerpt: Vec<String> = lines.map(|text| shortened(text, 300)).collect();
        json!({ "file": self.0.file(), "line": line, "firstLine": first, "excerpt": excerpt }).serialize(serializer)
    }
}
