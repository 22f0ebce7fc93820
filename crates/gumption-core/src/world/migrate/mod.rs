//! How an agent goes on in other code. Reloads, loads and `become` all rest on this.
//!
//! `shape` names what a brain keeps, `row` is one agent as plain data, and `mapping` carries a row from one shape to
//! another.

mod changes;
mod living;
mod mapping;
mod row;
mod shape;

pub use changes::{BrainChanges, Changes, Restart};
pub(crate) use living::{MovingAgent, change_brains, exit_unmatched};
pub(crate) use mapping::{ChangeCounts, Mapping};
pub(crate) use row::Row;
pub(crate) use shape::{Shape, sources};
