//! Whole numbers, which some tools write as `13.0`.

use serde::de::{self, Deserialize, Deserializer, Visitor};
use std::fmt;
use std::marker::PhantomData;

fn from_float<T: TryFrom<i64>>(number: f64) -> Option<T> {
    const LARGEST_EXACT: f64 = (1_u64 << 53) as f64;
    T::try_from(number as i64).ok().filter(|_| number.fract() == 0.0 && number.abs() <= LARGEST_EXACT)
}

pub fn parse_whole<T: TryFrom<i64>>(text: &str) -> Option<T> {
    let text = text.trim();
    text.parse::<i64>().map_or_else(|_| from_float(text.parse().ok()?), |number| T::try_from(number).ok())
}

/// A whole number in JSON.
#[derive(Clone, Copy, Default)]
pub struct Whole<T>(pub T);

impl<'de, T: TryFrom<i64>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_f64(WholeVisitor(PhantomData)).map(Self)
    }
}

struct WholeVisitor<T>(PhantomData<T>);

impl<T: TryFrom<i64>> Visitor<'_> for WholeVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a whole number in range")
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<T, E> {
        T::try_from(number).map_err(|_| E::invalid_value(de::Unexpected::Signed(number), &self))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<T, E> {
        from_float(number as f64).ok_or_else(|| E::invalid_value(de::Unexpected::Unsigned(number), &self))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<T, E> {
        from_float(number).ok_or_else(|| E::invalid_value(de::Unexpected::Float(number), &self))
    }
}

/// For `deserialize_with`.
pub fn whole<'de, D: Deserializer<'de>, T: TryFrom<i64>>(deserializer: D) -> Result<T, D::Error> {
    Whole::deserialize(deserializer).map(|Whole(number)| number)
}

/// For `deserialize_with`, on an array.
pub fn wholes<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u32>, D::Error> {
    Ok(Vec::deserialize(deserializer)?.into_iter().map(|Whole(number)| number).collect())
}
