//! The Rust types that cross between components and scripts.

use std::sync::Arc;

use bevy_ecs::entity::Entity;
use gumption::{Agent, KeyType, Table, Value, Vector};

use crate::resource::Gumption;

/// A type that a key of memory or an argument can be read or written as.
///
/// | In Lua | In Rust |
/// |---|---|
/// | number | `f32`, `f64` |
/// | boolean | `bool` |
/// | string | `String`, `Arc<str>` |
/// | vector | `[f32; 2]`, `[f32; 3]`, [`Vector`] |
/// | table | [`Table`] |
/// | agent or nil | `Option<Entity>`, `Option<Agent>` |
pub trait MemoryValue: sealed::Convert {}

impl<T: sealed::Convert> MemoryValue for T {}

mod sealed {
    use super::{Gumption, KeyType, Value};

    pub trait Convert: Sized + 'static {
        type Stored: KeyType + 'static;
        const NOUN: &'static str;

        fn unpack(value: &Value) -> Option<Self::Stored>;

        fn into_stored(self, gumption: &Gumption) -> Self::Stored;

        fn from_stored(stored: Self::Stored, gumption: &Gumption) -> Self;

        /// Whether the same value may be stored differently at a later tick.
        fn is_pending(&self, _: &Gumption) -> bool {
            false
        }
    }
}

macro_rules! conversions {
    ($($rust:ty as $stored:ty, $noun:literal, $unpack:expr, $into:expr, $from:expr;)*) => {$(
        impl sealed::Convert for $rust {
            type Stored = $stored;
            const NOUN: &'static str = $noun;

            fn unpack(value: &Value) -> Option<$stored> {
                ($unpack)(value)
            }

            #[inline]
            fn into_stored(self, _: &Gumption) -> $stored {
                ($into)(self)
            }

            #[inline]
            fn from_stored(stored: $stored, _: &Gumption) -> Self {
                ($from)(stored)
            }
        }
    )*};
}

conversions! {
    f64 as f64, "a number", Value::as_number, Into::into, Into::into;
    f32 as f64, "a number", Value::as_number, Into::into, |number| number as f32;
    bool as bool, "a boolean", Value::as_bool, Into::into, Into::into;
    Arc<str> as Arc<str>, "a string", text, Into::into, Into::into;
    String as Arc<str>, "a string", text, Into::into, |text: Arc<str>| text.to_string();
    Vector as Vector, "a vector", Value::as_vector, Into::into, Into::into;
    [f32; 2] as Vector, "a vector", Value::as_vector, |[x, y]: Self| Vector::new(x, y, 0.0), |v: Vector| [v.x, v.y];
    [f32; 3] as Vector, "a vector", Value::as_vector, |[x, y, z]: Self| Vector::new(x, y, z), |v: Vector| [v.x, v.y, v.z];
    Table as Table, "a table", |value: &Value| value.as_table().cloned(), Into::into, Into::into;
    Option<Agent> as Option<Agent>, "an agent or nil", agent_or_nil, Into::into, Into::into;
}

fn text(value: &Value) -> Option<Arc<str>> {
    if let Value::String(text) = value { Some(text.clone()) } else { None }
}

fn agent_or_nil(value: &Value) -> Option<Option<Agent>> {
    matches!(value, Value::Nil | Value::Agent(_)).then(|| value.as_agent())
}

impl sealed::Convert for Option<Entity> {
    type Stored = Option<Agent>;
    const NOUN: &'static str = "an agent or nil";

    fn unpack(value: &Value) -> Option<Option<Agent>> {
        agent_or_nil(value)
    }

    fn into_stored(self, gumption: &Gumption) -> Option<Agent> {
        gumption.agent(self?)
    }

    fn from_stored(stored: Option<Agent>, gumption: &Gumption) -> Self {
        gumption.entity(stored?)
    }

    /// The entity's brain may still be loading.
    fn is_pending(&self, gumption: &Gumption) -> bool {
        self.is_some_and(|entity| gumption.agent(entity).is_none())
    }
}
