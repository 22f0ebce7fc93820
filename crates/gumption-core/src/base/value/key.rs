//! The values that can be a table's keys, and their order.

use std::cmp::Ordering;

use super::{Identity, Value};

/// A key that sorts as tables iterate: whole numbers from 1 come first, so a list reads in order however it is kept.
#[derive(Clone, Debug)]
pub struct TableKey(pub Value);

impl Value {
    /// Whether it is a boolean, a string, an agent, a constant, or a number or vector without NaN.
    #[doc(hidden)]
    #[inline]
    pub fn is_key(&self) -> bool {
        match self {
            Self::Nil => false,
            Self::Number(number) => !number.is_nan(),
            Self::Vector(vector) => ![vector.x, vector.y, vector.z].into_iter().any(f32::is_nan),
            Self::Table(table) => matches!(table.marks().identity, Some(Identity::Constant(_))),
            _ => true,
        }
    }

    /// The index from 0 that it has as a position in a list.
    #[doc(hidden)]
    #[inline]
    pub fn as_position(&self) -> Option<usize> {
        let number = self.as_number()?;
        let whole = number as u32;
        (f64::from(whole) == number).then(|| (whole as usize).checked_sub(1))?
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Number(_) if self.as_position().is_some() => 0,
            Self::Nil | Self::Boolean(_) => 1,
            Self::Number(_) => 2,
            Self::String(_) => STRING_RANK,
            Self::Agent(_) => 4,
            Self::Vector(_) => 5,
            Self::Table(_) => 6,
        }
    }

    /// Both must be keys.
    #[inline]
    pub(super) fn key_order(&self, other: &Self) -> Ordering {
        if let Self::String(name) = other {
            return self.order_to_name(name.as_bytes());
        }
        let within_rank = || match (self, other) {
            (Self::Boolean(a), Self::Boolean(b)) => Some(a.cmp(b)),
            (Self::Number(a), Self::Number(b)) => a.partial_cmp(b),
            (Self::Agent(a), Self::Agent(b)) => Some(a.cmp(b)),
            (Self::Vector(a), Self::Vector(b)) => (a.x, a.y, a.z).partial_cmp(&(b.x, b.y, b.z)),
            (Self::Table(a), Self::Table(b)) => a.marks().identity.partial_cmp(&b.marks().identity),
            _ => None,
        };
        self.rank().cmp(&other.rank()).then_with(|| within_rank().unwrap_or(Ordering::Equal))
    }

    #[inline]
    pub(super) fn order_to_name(&self, name: &[u8]) -> Ordering {
        // Names are short, so this beats a call of `memcmp`.
        if let Self::String(text) = self {
            text.bytes().cmp(name.iter().copied())
        } else {
            self.rank().cmp(&STRING_RANK)
        }
    }
}

const STRING_RANK: u8 = 3;

impl Ord for TableKey {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.key_order(&other.0)
    }
}

impl PartialOrd for TableKey {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for TableKey {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for TableKey {}
