//! Agents' memory as typed columns.

mod columns;
mod key;
mod layout;

pub(crate) use columns::Memory;
pub use key::{Key, KeyType};
pub(crate) use layout::{Column, Declaration, Field, Layout, Meter};
