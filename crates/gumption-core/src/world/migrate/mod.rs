//! How an agent goes on in other code. Reloads, loads and `become` all rest on this.
//!
//! `schema` names what a brain keeps, `row` reads one agent as plain data, and `mapping` carries a row from one schema to
//! another.

mod changes;
mod living;
mod mapping;
mod row;
mod schema;

pub use changes::{BrainChanges, Changes, Restart};
pub(crate) use living::{MovingAgent, change_brains, exit_unmatched};
pub(crate) use mapping::{ChangeCounts, Mapping};
pub(crate) use schema::sources;
