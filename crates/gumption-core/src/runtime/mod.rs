//! A compiled brain, all running state, and the update of one agent. These know each other, and no chooser or leaf.

pub mod brain;
pub mod spatial;
pub mod state;
pub mod update;
