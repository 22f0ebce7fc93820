//! The bytes of a file: a checked envelope around plain data.

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64;

use crate::error::{Error, ErrorKind, Result};
use crate::value::{Agent, Table, Text, Value, Vector};

const MAGIC: &[u8; 8] = b"GUMPTION";
const HEADER: usize = 24;
const CHECKSUM: usize = 8;
/// Tables in a file nest at most this deep, so that nothing that walks them can overflow the stack.
pub(super) const DEEPEST: usize = 256;

/// One kind of file.
#[derive(Clone, Copy)]
pub(super) struct Format {
    tag: &'static [u8; 4],
    version: u32,
    noun: &'static str,
}

impl Format {
    pub const WORLD: Self = Self { tag: b"WRLD", version: 1, noun: "save" };
    pub const AGENT: Self = Self { tag: b"AGNT", version: 1, noun: "saved agent" };
    pub const RECORDING: Self = Self { tag: b"RCRD", version: 1, noun: "recording" };

    pub fn seal(self, contents: &[u8]) -> Vec<u8> {
        let (version, length) = (self.version.to_le_bytes(), (contents.len() as u64).to_le_bytes());
        let mut bytes = Vec::with_capacity(HEADER + contents.len() + CHECKSUM);
        [&MAGIC[..], self.tag, &version, &length, contents].iter().for_each(|part| bytes.extend_from_slice(part));
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    /// The contents of a whole, unaltered file of this kind.
    pub fn open(self, bytes: &[u8]) -> Result<&[u8]> {
        let (noun, has) = (self.noun, bytes.len());
        let refuse = |reason: String| Err(Error::new(ErrorKind::Format, reason));
        if bytes.is_empty() {
            return refuse(format!("the {noun} is empty"));
        }
        if !MAGIC.starts_with(&bytes[..has.min(MAGIC.len())]) {
            return refuse(format!("this is not a Gumption {noun}"));
        }
        if has < HEADER {
            return refuse(format!("the {noun} is truncated: it ends within its header"));
        }
        let number = |bytes: &[u8]| bytes.iter().rev().fold(0, |sum, byte| sum << 8 | u64::from(*byte));
        let whole = number(&bytes[16..HEADER]).saturating_add((HEADER + CHECKSUM) as u64);
        if (has as u64) < whole {
            return refuse(format!("the {noun} is truncated: it has {has} of its {whole} bytes"));
        }
        let (checked, checksum) = bytes.split_at(has - CHECKSUM);
        if has as u64 > whole || xxh3_64(checked) != number(checksum) {
            return refuse(format!("the {noun} has been altered or damaged: its checksum does not match"));
        }
        if bytes[8..12] != *self.tag {
            let other =
                [Self::WORLD, Self::AGENT, Self::RECORDING].into_iter().find(|other| bytes[8..12] == *other.tag);
            let other = other.map_or("Gumption file of another kind", |other| other.noun);
            return refuse(format!("this is a {other}, not a {noun}"));
        }
        match number(&bytes[12..16]) {
            version if version > self.version.into() => refuse(format!(
                "the {noun} comes from a newer release: it has format {version}, and this release reads format {}",
                self.version
            )),
            0 => Err(self.damaged("there is no format 0")),
            _ => Ok(&checked[HEADER..]),
        }
    }

    pub fn write(self, contents: &impl Serialize) -> Vec<u8> {
        self.seal(&append(Vec::new(), contents))
    }

    pub fn read<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T> {
        let mut rest = self.open(bytes)?;
        let contents = self.take(&mut rest)?;
        if rest.is_empty() { Ok(contents) } else { Err(self.damaged("it goes on after its end")) }
    }

    /// Reads one item off the front.
    pub fn take<T: DeserializeOwned>(self, bytes: &mut &[u8]) -> Result<T> {
        let (item, rest) = postcard::take_from_bytes(bytes).map_err(|_| self.damaged("its contents cannot be read"))?;
        *bytes = rest;
        Ok(item)
    }

    /// For contents that make no sense although the checksum is right.
    pub fn damaged(self, reason: &str) -> Error {
        Error::new(ErrorKind::Format, format!("the {} is damaged: {reason}", self.noun))
    }
}

pub(super) fn append(bytes: Vec<u8>, item: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(item, bytes).expect("plain data of known length can always be written to memory")
}

/// A value that is written as a flat list, so that reading it neither recurses without bound nor trusts its order.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Packed(pub Value);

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

    fn read(tokens: &[Token]) -> Result<Packed> {
        Format::WORLD.read(&Format::WORLD.write(&tokens))
    }

    #[test]
    fn every_kind_of_value_comes_back_bit_for_bit() {
        let mut table =
            Table::from_iter([-0.0, 1.5, -7.0, 1e300]).with("at", Vector::new(1.0, 2.0, 3.0)).with("s", "é");
        table.insert(Agent::new(3, 2), Table::new().with("on", true));
        table.insert(9, 9);
        let back: Packed = Format::WORLD.read(&Format::WORLD.write(&Packed(table.clone().into()))).unwrap();
        assert_eq!(super::super::digest(&back.0), super::super::digest(&table.into()));
    }

    #[test]
    fn a_table_that_is_too_deep_or_claims_more_than_it_has_is_refused() {
        let deep = (0..1_000_000).map(|_| Token::Table { items: 1, fields: 0 }).chain([Token::Whole(1)]);
        assert_eq!(read(&deep.collect::<Vec<_>>()).unwrap_err().kind(), ErrorKind::Format);
        assert_eq!(read(&[Token::Table { items: u32::MAX, fields: u32::MAX }]).unwrap_err().kind(), ErrorKind::Format);
    }
}
