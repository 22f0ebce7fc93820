//! Plain data boiled down to 64 bits, the same on every platform.

use xxhash_rust::xxh3::xxh3_64;

use crate::base::value::{Agent, Value};

/// Spreads every bit over all 64, and never gives two inputs the same output.
#[inline(always)]
pub(crate) fn mix(mut word: u64) -> u64 {
    word = (word ^ (word >> 32)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    word = (word ^ (word >> 29)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    word ^ (word >> 32)
}

/// Adds a word to a digest, so that order matters.
#[inline(always)]
pub(crate) fn then(digest: u64, word: u64) -> u64 {
    mix(digest.wrapping_add(0x2545_F491_4F6C_DD1D)) ^ word
}

#[inline]
pub(crate) fn of_words(words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().fold(0, then)
}

pub(crate) fn of_text(text: &str) -> u64 {
    xxh3_64(text.as_bytes())
}

/// Processors disagree on the sign and payload of a NaN, so all count as one.
#[inline(always)]
pub(crate) fn of_number(number: f64) -> u64 {
    if number.is_nan() { 0x7FF8 << 48 } else { number.to_bits() }
}

#[inline]
pub(crate) fn of_agent(agent: Option<Agent>) -> u64 {
    agent.map_or(0, Agent::to_bits)
}

pub(crate) fn of_value(value: &Value) -> u64 {
    let (kind, digest) = match value {
        Value::Nil => (1, 0),
        Value::Boolean(flag) => (2, u64::from(*flag)),
        Value::Number(number) => (3, of_number(*number)),
        Value::String(text) => (4, of_text(text)),
        Value::Vector(vector) => (5, of_words([vector.x, vector.y, vector.z].map(|part| of_number(part.into())))),
        Value::Agent(agent) => (6, agent.to_bits()),
        Value::Table(table) => (7, table.digest()),
    };
    then(kind, digest)
}

/// The digest of a value that saves hold, to tell whether scripts were edited since. So it must never change.
pub(crate) fn of_saved_value(value: &Value) -> u64 {
    let Value::Table(table) = value else { return of_value(value) };
    let fields = table.fields().flat_map(|(key, value)| [key, value]);
    then(7, table.list().chain(fields).map(of_saved_value).fold(table.length() as u64, then))
}

/// As `==`, but a NaN is like itself.
pub fn is_same(a: &Value, b: &Value) -> bool {
    a == b || of_value(a) == of_value(b)
}
