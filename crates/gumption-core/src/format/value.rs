//! Values as files hold them.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::value::{Agent, Identity, Table, TableMarks, Text, Value, Vector};

/// Nil, booleans, numbers and strings are MessagePack's own, and vectors and agents are `Tagged`. A table is an array
/// of its `TableHead`, its items with nil for a hole, and the key and the value of each field.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SavedValue(pub Value);

impl From<&Value> for SavedValue {
    fn from(value: &Value) -> Self {
        Self(value.clone())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Tagged {
    Vector([f32; 3]),
    Agent(Agent),
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct TableHead {
    items: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    class: Option<Text>,
    /// The name of the scripts' constant that it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    constant: Option<Text>,
    /// Tables with the same number are one table.
    #[serde(skip_serializing_if = "Option::is_none")]
    alias: Option<u64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    frozen: bool,
}

struct Borrowed<'a>(&'a Value);

impl Serialize for Borrowed<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Nil => serializer.serialize_unit(),
            Value::Boolean(flag) => serializer.serialize_bool(*flag),
            Value::Number(n) if f64::from(*n as i32).to_bits() == n.to_bits() => serializer.serialize_i32(*n as i32),
            Value::Number(number) => serializer.serialize_f64(*number),
            Value::String(text) => serializer.serialize_str(text),
            Value::Vector(Vector { x, y, z }) => Tagged::Vector([*x, *y, *z]).serialize(serializer),
            Value::Agent(agent) => Tagged::Agent(*agent).serialize(serializer),
            Value::Table(table) => {
                let mut array = serializer.serialize_seq(Some(1 + table.length() + 2 * table.fields().len()))?;
                let TableMarks { class, identity, is_frozen: frozen } = table.marks().clone();
                let constant = if let Some(Identity::Constant(name)) = identity { Some(name) } else { None };
                array.serialize_element(&TableHead {
                    items: table.length() as u32,
                    class,
                    constant,
                    alias: table.alias(),
                    frozen,
                })?;
                for inner in table.list().chain(table.fields().flat_map(|(key, value)| [key, value])) {
                    array.serialize_element(&Borrowed(inner))?;
                }
                array.end()
            }
        }
    }
}

impl Serialize for SavedValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Borrowed(&self.0).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SavedValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor).map(Self)
    }
}

struct ValueVisitor;

macro_rules! visit {
    ($($method:ident($($name:ident: $ty:ty)?) => $value:expr),*) => {$(
        fn $method<E>(self, $($name: $ty)?) -> Result<Value, E> {
            Ok($value.into())
        }
    )*};
}

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    visit!(visit_unit() => (), visit_bool(flag: bool) => flag, visit_str(text: &str) => text);
    visit!(visit_i64(n: i64) => n as f64, visit_u64(n: u64) => n as f64, visit_f64(n: f64) => n);

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Value, A::Error> {
        Ok(match Tagged::deserialize(MapAccessDeserializer::new(map))? {
            Tagged::Vector([x, y, z]) => Vector::new(x, y, z).into(),
            Tagged::Agent(agent) => agent.into(),
        })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<Value, A::Error> {
        let short = || Error::custom("a table ends too early");
        let TableHead { items, class, constant, alias, frozen } = array.next_element()?.ok_or_else(short)?;
        let mut next = || Ok(array.next_element::<SavedValue>()?.map(|value| value.0));
        let items = (0..items).map(|_| next()?.ok_or_else(short)).collect::<Result<_, A::Error>>()?;
        let mut entries = Vec::new();
        while let Some(key) = next()? {
            entries.push((key, next()?.ok_or_else(short)?));
        }
        let mut table = Table::from_parts(items, entries);
        let identity = constant.map(Identity::Constant).or(alias.map(Identity::Aliased));
        table.set_marks(TableMarks { class, identity, is_frozen: frozen });
        Ok(table.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::Format;

    fn read(contents: &[u8]) -> crate::base::error::Result<SavedValue> {
        Format::WORLD.read(&Format::WORLD.seal(contents))
    }

    #[test]
    fn every_kind_of_value_comes_back_bit_for_bit() {
        let mut table =
            Table::from_iter([-0.0, 1.5, -7.0, 1e300]).with("at", Vector::new(1.0, 2.0, 3.0)).with("s", "é");
        table.insert(Agent::new(3, 2), Table::new().with("on", true));
        table.insert(9, 9);
        let back: SavedValue = Format::WORLD.read(&Format::WORLD.write(&SavedValue(table.clone().into()))).unwrap();
        assert_eq!(crate::base::digest::of_value(&back.0), crate::base::digest::of_value(&table.into()));
    }

    #[test]
    fn a_table_that_is_too_deep_or_claims_more_than_it_has_is_refused() {
        let nested = |depth| [b"\x92\x81\xa5items\x01".repeat(depth), vec![1]].concat();
        assert!(read(&nested(256)).is_ok());
        assert!(read(&nested(100_000)).unwrap_err().to_string().contains("depth"));
        assert!(read(b"\xdd\xff\xff\xff\xff\x81\xa5items\xce\xff\xff\xff\xff").is_err());
    }
}
