//! Agents' memory as typed columns.

mod columns;
mod declarations;
mod key;
mod layout;

pub use columns::Memory;
pub use declarations::Declarations;
pub use key::{Key, KeyType};
pub use layout::Column;
pub use layout::Declaration;
pub use layout::Field;
pub use layout::Layout;
pub use layout::Meter;
