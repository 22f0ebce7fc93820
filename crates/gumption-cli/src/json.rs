//! Values as JSON.

use gumption::Value;
use serde_json::{Value as Json, json};

/// A list becomes an array and any other table an object. JSON has no infinity or NaN, so those become null.
pub fn of_value(value: &Value) -> Json {
    match value {
        Value::Boolean(flag) => json!(flag),
        Value::Number(number) if number.fract() == 0.0 && number.abs() < 9e15 => json!(*number as i64),
        Value::Number(number) => json!(number),
        Value::String(text) => json!(text),
        Value::Vector(vector) => json!([vector.x, vector.y, vector.z]),
        Value::Agent(agent) => json!(agent.to_string()),
        Value::Table(table) if table.fields().len() == 0 && !table.is_empty() => {
            table.items().iter().map(of_value).collect()
        }
        Value::Table(table) => {
            let name = |key: &Value| key.as_str().map_or_else(|| key.to_string(), String::from);
            table.entries().map(|(key, field)| (name(&key), of_value(field))).collect()
        }
        _ => Json::Null,
    }
}

/// Every number, string and boolean in the value, under its dotted path. One that is not in a table is called `report`.
pub fn leaves(value: &Json) -> Vec<(String, Json)> {
    fn collect(path: &str, value: &Json, found: &mut Vec<(String, Json)>) {
        let mut inner =
            |key: &str, value| collect(&format!("{path}{}{key}", if path.is_empty() { "" } else { "." }), value, found);
        match value {
            Json::Null => {}
            Json::Array(items) => {
                items.iter().zip(1..).for_each(|(item, index): (_, u32)| inner(&index.to_string(), item))
            }
            Json::Object(fields) => fields.iter().for_each(|(key, field)| inner(key, field)),
            leaf => found.push((if path.is_empty() { "report" } else { path }.into(), leaf.clone())),
        }
    }
    let mut found = Vec::new();
    collect("", value, &mut found);
    found
}

/// A leaf as people read it: a string without its quotes.
pub fn plain(leaf: &Json) -> String {
    leaf.as_str().map_or_else(|| leaf.to_string(), String::from)
}
