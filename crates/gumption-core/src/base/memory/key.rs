//! Typed keys: a name looked up once.

use std::marker::PhantomData;
use std::sync::Arc;

use super::{Field, Layout};
use crate::base::error::Result;
use crate::base::value::{Agent, Table, Text, Type, Value, Vector};

/// A memory key of type `T`, from [`Brain::key`](crate::Brain::key).
///
/// It works for any brain that has a key of that name and type, so it outlives reloads. It is fastest with the brain
/// that it came from.
#[derive(Debug)]
pub struct Key<T> {
    name: Text,
    position: usize,
    holds: PhantomData<fn() -> T>,
}

impl<T> Clone for Key<T> {
    fn clone(&self) -> Self {
        Self { name: self.name.clone(), position: self.position, holds: PhantomData }
    }
}

impl<T: KeyType> Key<T> {
    #[doc(hidden)]
    pub fn new(layout: &Layout, name: &str) -> Result<Self> {
        let name = layout.field(name)?.declared.name.clone();
        let key = Self { position: layout.position(&name).unwrap_or(0), name, holds: PhantomData };
        key.field(layout)?;
        Ok(key)
    }

    /// The key's name in the brain's `memory`.
    pub fn name(&self) -> &str {
        &self.name
    }

    #[inline]
    pub(crate) fn field<'a>(&self, layout: &'a Layout) -> Result<&'a Field> {
        let field = match layout.keys.get(self.position) {
            Some(field) if Arc::ptr_eq(&field.declared.name, &self.name) => field,
            _ => layout.field(&self.name)?,
        };
        if field.column.ty == T::TYPE { Ok(field) } else { Err(field.declared.mismatch(T::TYPE.noun())) }
    }
}

/// A Rust type that a [`Key`] can have: `f64` or `f32`, `bool`, `Arc<str>`, [`Vector`], [`Table`] or `Option<Agent>`.
pub trait KeyType: sealed::Stored + Into<Value> + Clone {}

mod sealed {
    use crate::base::value::{Type, Value};

    pub trait Stored: Sized + Default {
        const TYPE: Type;

        fn from_stored(value: Value) -> Self;
    }
}

macro_rules! key_types {
    ($($rust:ty: $ty:ident, $stored:pat => $read:expr;)*) => {$(
        impl KeyType for $rust {}

        impl sealed::Stored for $rust {
            const TYPE: Type = Type::$ty;

            #[inline]
            fn from_stored(value: Value) -> Self {
                if let $stored = value { $read } else { Self::default() }
            }
        }
    )*};
}

key_types! {
    f64: Number, Value::Number(number) => number;
    f32: Number, Value::Number(number) => number as f32;
    bool: Boolean, Value::Boolean(flag) => flag;
    Arc<str>: String, Value::String(text) => text;
    Vector: Vector, Value::Vector(vector) => vector;
    Table: Table, Value::Table(table) => table;
    Option<Agent>: Agent, Value::Agent(agent) => Some(agent);
}
