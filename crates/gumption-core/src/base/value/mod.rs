//! The plain data that agents remember and send.

mod agent;
mod key;
mod shared_list;
mod table;

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use agent::{Agent, ParseAgentError};
pub use key::TableKey;
pub use table::{Identity, Nesting, Table, TableMarks};

pub type Text = Arc<str>;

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

    #[doc(hidden)]
    #[inline]
    pub fn distance(self, other: Self) -> f64 {
        let apart = self.zip(other, |a, b| a - b);
        let (x, y, z) = (f64::from(apart.x), f64::from(apart.y), f64::from(apart.z));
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
    #[doc(hidden)]
    pub fn noun(self) -> &'static str {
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
#[derive(Clone, Debug, Default, PartialEq)]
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

    #[doc(hidden)]
    pub fn noun(&self) -> &'static str {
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

    #[inline]
    #[doc(hidden)]
    pub fn as_table_mut(&mut self) -> Option<&mut Table> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }

    /// The table, if it is one.
    pub fn as_table(&self) -> Option<&Table> {
        if let Self::Table(table) = self { Some(table) } else { None }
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
                let items = table.list().map(ToString::to_string);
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
pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
