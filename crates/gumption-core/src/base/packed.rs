//! Values as files hold them.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

use crate::base::error::Result;
use crate::base::value::{Agent, Table, Text, Value, Vector};

/// Tables in a file nest at most this deep, so that nothing that walks them can overflow the stack.
const DEEPEST: usize = 256;

/// A value that is written as a flat list, so that reading it neither recurses without bound nor trusts its order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Packed(pub Value);

#[derive(Serialize, Deserialize)]
enum Token {
    Nil,
    Boolean(bool),
    Whole(i32),
    Number(f64),
    String(Text),
    Vector(Vector),
    Agent(Agent),
    /// Followed by the items, and then by the key and the value of each field.
    Table {
        items: u32,
        fields: u32,
    },
}

fn flatten(value: &Value, tokens: &mut SmallVec<[Token; 1]>) {
    tokens.push(match value {
        Value::Nil => Token::Nil,
        Value::Boolean(flag) => Token::Boolean(*flag),
        Value::Number(number) if f64::from(*number as i32).to_bits() == number.to_bits() => {
            Token::Whole(*number as i32)
        }
        Value::Number(number) => Token::Number(*number),
        Value::String(text) => Token::String(text.clone()),
        Value::Vector(vector) => Token::Vector(*vector),
        Value::Agent(agent) => Token::Agent(*agent),
        Value::Table(table) => Token::Table { items: table.items().len() as u32, fields: table.fields().len() as u32 },
    });
    if let Value::Table(table) = value {
        let fields = table.fields().flat_map(|(key, value)| [key, value]);
        table.items().iter().chain(fields).for_each(|inner| flatten(inner, tokens));
    }
}

fn build(tokens: &mut impl Iterator<Item = Token>, depth: usize) -> Option<Value> {
    Some(match tokens.next()? {
        Token::Nil => Value::Nil,
        Token::Boolean(flag) => flag.into(),
        Token::Whole(number) => number.into(),
        Token::Number(number) => number.into(),
        Token::String(text) => text.into(),
        Token::Vector(vector) => vector.into(),
        Token::Agent(agent) => agent.into(),
        Token::Table { .. } if depth == DEEPEST => return None,
        Token::Table { items, fields } => {
            let mut entries = Vec::new();
            for index in 1..=items {
                entries.push((index.into(), build(tokens, depth + 1)?));
            }
            for _ in 0..fields {
                entries.push((build(tokens, depth + 1)?, build(tokens, depth + 1)?));
            }
            entries.retain(|(_, value)| !matches!(value, Value::Nil));
            Table::from_entries(entries).into()
        }
    })
}

impl Serialize for Packed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut tokens = SmallVec::new();
        flatten(&self.0, &mut tokens);
        serializer.collect_seq(&tokens)
    }
}

impl<'de> Deserialize<'de> for Packed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut tokens = Vec::<Token>::deserialize(deserializer)?.into_iter();
        let value = build(&mut tokens, 0).filter(|_| tokens.len() == 0);
        value.map(Self).ok_or_else(|| D::Error::custom("not a value"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(tokens: &[Token]) -> postcard::Result<Packed> {
        postcard::from_bytes(&postcard::to_stdvec(tokens)?)
    }

    #[test]
    fn every_kind_of_value_comes_back_bit_for_bit() {
        let mut table =
            Table::from_iter([-0.0, 1.5, -7.0, 1e300]).with("at", Vector::new(1.0, 2.0, 3.0)).with("s", "é");
        table.insert(Agent::new(3, 2), Table::new().with("on", true));
        table.insert(9, 9);
        let back: Packed = postcard::from_bytes(&postcard::to_stdvec(&Packed(table.clone().into())).unwrap()).unwrap();
        assert_eq!(crate::base::digest::of_value(&back.0), crate::base::digest::of_value(&table.into()));
    }

    #[test]
    fn a_table_that_is_too_deep_or_claims_more_than_it_has_is_refused() {
        let deep = (0..1_000_000).map(|_| Token::Table { items: 1, fields: 0 }).chain([Token::Whole(1)]);
        assert!(read(&deep.collect::<Vec<_>>()).is_err());
        assert!(read(&[Token::Table { items: u32::MAX, fields: u32::MAX }]).is_err());
    }
}
