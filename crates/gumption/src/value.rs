//! The plain data that agents remember and send.

use std::cmp::Ordering;
use std::fmt;
use std::num::NonZeroU64;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(crate) type Text = Arc<str>;

/// A handle to an agent. It is safe to keep after the agent is gone: no later agent gets the same handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Agent(NonZeroU64);

impl Agent {
    pub(crate) fn new(seat: u32, generation: u32) -> Self {
        let bits = (u64::from(generation) << 32) | (u64::from(seat) + 1);
        Self(NonZeroU64::new(bits).unwrap_or(NonZeroU64::MAX))
    }

    /// The agent's index in the roster.
    pub(crate) fn seat(self) -> u32 {
        (self.0.get() as u32).wrapping_sub(1)
    }

    pub(crate) fn generation(self) -> u32 {
        (self.0.get() >> 32) as u32
    }

    /// The handle as a number that is never 0.
    pub fn to_bits(self) -> u64 {
        self.0.get()
    }

    /// The handle that [`Agent::to_bits`] gave, or `None` for 0.
    pub fn from_bits(bits: u64) -> Option<Self> {
        NonZeroU64::new(bits).map(Self)
    }
}

impl fmt::Display for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.generation() {
            0 => write!(f, "#{}", self.0),
            generation => write!(f, "#{}v{generation}", self.0.get() as u32),
        }
    }
}

/// Reads what `Display` writes, such as `#12` or `#12v3`.
impl std::str::FromStr for Agent {
    type Err = crate::Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        let parts = text.strip_prefix('#').map(|rest| rest.split_once('v').unwrap_or((rest, "0")));
        let agent = parts.and_then(|(seat, generation)| {
            Some(Self::new(seat.parse::<u32>().ok()?.checked_sub(1)?, generation.parse().ok()?))
        });
        agent.ok_or_else(|| crate::Error::invalid(format!("`{text}` is not an agent; one is written like `#12`")))
    }
}

/// A position or direction, with the precision of Luau's vectors. Grids use `x` and `y`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[repr(C)]
pub struct Vector {
    /// On a grid, the column.
    pub x: f32,
    /// On a grid, the row.
    pub y: f32,
    /// Unused on a grid.
    pub z: f32,
}

impl Vector {
    /// A vector from its components.
    pub const fn new(x: f32, y: f32, z: f32) -> Self {
        Self { x, y, z }
    }

    pub(crate) fn zip(self, other: Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        Self::new(combine(self.x, other.x), combine(self.y, other.y), combine(self.z, other.z))
    }

    pub(crate) fn distance(self, other: Self) -> f64 {
        let apart = self.zip(other, |a, b| a - b);
        let [x, y, z] = [apart.x, apart.y, apart.z].map(f64::from);
        (x * x + y * y + z * z).sqrt()
    }
}

/// The type of a memory key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Type {
    /// A 64-bit float.
    Number,
    /// True or false.
    Boolean,
    /// UTF-8 text.
    String,
    /// A [`Vector`].
    Vector,
    /// A [`Table`].
    Table,
    /// An [`Agent`] or nil.
    Agent,
}

impl Type {
    /// The type's name in a sentence, with its article.
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Boolean => "a boolean",
            Self::String => "a string",
            Self::Vector => "a vector",
            Self::Table => "a table",
            Self::Agent => "an agent",
        }
    }
}

/// Anything that memory, a message or a command can hold. Cloning one is cheap.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Value {
    /// No value, or no agent.
    #[default]
    Nil,
    /// True or false.
    Boolean(bool),
    /// A number.
    Number(f64),
    /// UTF-8 text.
    String(Arc<str>),
    /// A position or direction.
    Vector(Vector),
    /// A handle.
    Agent(Agent),
    /// A list, a record, or both.
    Table(Table),
}

impl Value {
    /// The value's type, or `None` for nil.
    pub fn type_of(&self) -> Option<Type> {
        Some(match self {
            Self::Nil => return None,
            Self::Boolean(_) => Type::Boolean,
            Self::Number(_) => Type::Number,
            Self::String(_) => Type::String,
            Self::Vector(_) => Type::Vector,
            Self::Agent(_) => Type::Agent,
            Self::Table(_) => Type::Table,
        })
    }

    pub(crate) fn noun(&self) -> &'static str {
        self.type_of().map_or("nil", Type::noun)
    }

    /// Whether Lua would take the value as true.
    pub(crate) fn is_truthy(&self) -> bool {
        !matches!(self, Self::Nil | Self::Boolean(false))
    }

    /// The number, if it is one.
    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// The boolean, if it is one.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Boolean(flag) = self { Some(*flag) } else { None }
    }

    /// The text, if it is a string.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// The vector, if it is one.
    pub fn as_vector(&self) -> Option<Vector> {
        if let Self::Vector(vector) = self { Some(*vector) } else { None }
    }

    /// The handle, if it is one.
    pub fn as_agent(&self) -> Option<Agent> {
        if let Self::Agent(agent) = self { Some(*agent) } else { None }
    }

    /// The table, if it is one.
    pub fn as_table(&self) -> Option<&Table> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }

    /// The order of a table's keys, or `None` for a value that cannot be a key.
    fn key_order(&self, other: &Self) -> Option<Ordering> {
        let rank = |value: &Self| match value {
            Self::Boolean(_) => Some(0),
            Self::Number(_) => Some(1),
            Self::String(_) => Some(2),
            Self::Agent(_) => Some(3),
            _ => None,
        };
        match (self, other) {
            (Self::Boolean(a), Self::Boolean(b)) => Some(a.cmp(b)),
            (Self::Number(a), Self::Number(b)) => a.partial_cmp(b),
            (Self::String(a), Self::String(b)) => Some(a.cmp(b)),
            (Self::Agent(a), Self::Agent(b)) => Some(a.cmp(b)),
            _ => Some(rank(self)?.cmp(&rank(other)?)),
        }
    }
}

macro_rules! value_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Value {
            fn from(source: $source) -> Self {
                Self::$variant(source.into())
            }
        }
    )*};
}
value_from!(bool => Boolean, f64 => Number, f32 => Number, i32 => Number, u32 => Number, &str => String);
value_from!(String => String, Arc<str> => String, Vector => Vector, Agent => Agent, Table => Table);

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(option: Option<T>) -> Self {
        option.map_or(Self::Nil, Into::into)
    }
}

impl From<()> for Value {
    fn from((): ()) -> Self {
        Self::Nil
    }
}

/// Shows the value as it would be written in Lua.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nil => f.write_str("nil"),
            Self::Boolean(flag) => write!(f, "{flag}"),
            Self::Number(number) => write!(f, "{number}"),
            Self::String(text) => write!(f, "{text:?}"),
            Self::Vector(Vector { x, y, z }) => write!(f, "vector.create({x}, {y}, {z})"),
            Self::Agent(agent) => write!(f, "{agent}"),
            Self::Table(table) if table.is_empty() => f.write_str("{}"),
            Self::Table(table) => {
                let items = table.items().iter().map(ToString::to_string);
                let fields = table.fields().map(|(key, value)| match key.as_str().filter(|name| is_name(name)) {
                    Some(name) => format!("{name} = {value}"),
                    None => format!("[{key}] = {value}"),
                });
                write!(f, "{{ {} }}", items.chain(fields).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

/// Whether the text is spelled like a Lua identifier.
pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// A Lua table of plain data: a list from index 1, and fields in a fixed order. Clones share storage until one changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table(Arc<Contents>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Contents {
    items: Vec<Value>,
    /// Sorted by key, so that equal tables are equal however they were built.
    fields: Vec<(Value, Value)>,
}

impl Table {
    /// An empty table.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether it has neither items nor fields.
    pub fn is_empty(&self) -> bool {
        self.0.items.is_empty() && self.0.fields.is_empty()
    }

    /// The list part: the values at 1, 2, 3 and so on.
    pub fn items(&self) -> &[Value] {
        &self.0.items
    }

    /// Every other key with its value, sorted by key.
    pub fn fields(&self) -> impl ExactSizeIterator<Item = (&Value, &Value)> {
        self.0.fields.iter().map(|(key, value)| (key, value))
    }

    /// The field with this name.
    pub fn get(&self, name: &str) -> Option<&Value> {
        let order = |key: &Value| match key {
            Value::String(text) => (**text).cmp(name),
            Value::Agent(_) => Ordering::Greater,
            _ => Ordering::Less,
        };
        let found = self.0.fields.binary_search_by(|(key, _)| order(key)).ok()?;
        Some(&self.0.fields[found].1)
    }

    /// The item or field under any key.
    pub fn lookup(&self, key: &Value) -> Option<&Value> {
        match self.item_index(key).and_then(|index| self.0.items.get(index)) {
            Some(item) => Some(item),
            None => Some(&self.0.fields[self.find(key).ok()?].1),
        }
    }

    /// Appends to the list part. Nil is left out, as in Lua.
    pub fn push(&mut self, item: impl Into<Value>) {
        self.insert((self.0.items.len() + 1) as f64, item);
    }

    /// Sets a key, or removes it when the value is nil. Returns false, changing nothing, unless the key is a boolean,
    /// a number other than NaN, a string or an agent.
    pub fn insert(&mut self, key: impl Into<Value>, value: impl Into<Value>) -> bool {
        let (key, value) = (key.into(), value.into());
        if key.key_order(&key).is_none() {
            return false;
        }
        let (index, found) = (self.item_index(&key), self.find(&key));
        let Contents { items, fields } = Arc::make_mut(&mut self.0);
        match (index, found, value) {
            (Some(index), _, Value::Nil) => {
                for (later, item) in items.split_off(index).into_iter().enumerate().skip(1) {
                    self.insert((index + later + 1) as f64, item);
                }
            }
            (Some(index), _, value) if index < items.len() => items[index] = value,
            (Some(_), _, value) => {
                items.push(value);
                self.absorb_fields_that_continue_the_list();
            }
            (None, Ok(at), Value::Nil) => drop(fields.remove(at)),
            (None, Ok(at), value) => fields[at].1 = value,
            (None, Err(_), Value::Nil) => {}
            (None, Err(at), value) => fields.insert(at, (key, value)),
        }
        true
    }

    /// The table with one more field, for building one in an expression.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.insert(name, value);
        self
    }

    /// Builds a table from entries in any order without the quadratic cost of inserting them one by one.
    /// Entries that [`Table::insert`] would refuse are left out, and of two with one key the later wins.
    pub fn from_entries(mut entries: Vec<(Value, Value)>) -> Self {
        entries.retain(|(key, _)| key.key_order(key).is_some());
        entries.sort_by(|a, b| a.0.key_order(&b.0).unwrap_or(Ordering::Equal));
        let mut table = Self::new();
        for (key, value) in entries {
            table.insert(key, value);
        }
        table
    }

    fn absorb_fields_that_continue_the_list(&mut self) {
        while let Ok(at) = self.find(&Value::Number((self.0.items.len() + 1) as f64)) {
            let contents = Arc::make_mut(&mut self.0);
            contents.items.push(contents.fields.remove(at).1);
        }
    }

    /// Where the key falls in the list part, counting the place just past its end.
    fn item_index(&self, key: &Value) -> Option<usize> {
        let number = key.as_number()?;
        let within = number >= 1.0 && number <= (self.0.items.len() + 1) as f64 && number.fract() == 0.0;
        within.then(|| number as usize - 1)
    }

    fn find(&self, key: &Value) -> Result<usize, usize> {
        self.0.fields.binary_search_by(|(other, _)| other.key_order(key).unwrap_or(Ordering::Less))
    }
}

/// Collects a list.
impl<T: Into<Value>> FromIterator<T> for Table {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let items = items.into_iter().map(Into::into).filter(|item| !matches!(item, Value::Nil)).collect();
        Self(Arc::new(Contents { items, fields: Vec::new() }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_is_the_same_in_whatever_order_it_was_filled() {
        let mut backwards = Table::new().with("z", 1).with("a", 2);
        for index in [3, 2, 1] {
            backwards.insert(index, index * 10);
        }
        assert_eq!(backwards, Table::from_iter([10, 20, 30]).with("a", 2).with("z", 1));
        assert_eq!(Value::from(backwards).to_string(), "{ 10, 20, 30, a = 2, z = 1 }");
    }

    #[test]
    fn a_hole_ends_the_list_and_loses_nothing() {
        let mut table = Table::from_iter([10, 20, 30]);
        table.insert(2, ());
        assert_eq!(Value::from(table.clone()).to_string(), "{ 10, [3] = 30 }");
        assert!(!table.insert(f64::NAN, 1));
    }
}
