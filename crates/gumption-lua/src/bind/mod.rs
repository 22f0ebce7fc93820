//! What a running function sees: `self`, `world`, their memory and their methods.

pub(crate) mod access;
pub(crate) mod agent_methods;
pub(crate) mod arguments;
pub(crate) mod callback;
pub(crate) mod data;
pub(crate) mod handle;
pub(crate) mod key_ref;
pub(crate) mod keys;
pub(crate) mod maths;
pub(crate) mod methods;
pub(crate) mod natives;
pub(crate) mod own_keys;
pub(crate) mod show;
pub(crate) mod tables;
pub(crate) mod world_methods;
pub(crate) mod world_saves;
pub(crate) mod world_space;
