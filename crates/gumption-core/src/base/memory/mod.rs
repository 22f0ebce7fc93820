//! Agents' memory as typed columns.

mod columns;
mod key;
mod layout;

pub use columns::Memory;
pub use key::{Key, KeyType};
pub use layout::Column;
pub use layout::Declaration;
pub use layout::Field;
pub use layout::Layout;
pub use layout::Meter;
