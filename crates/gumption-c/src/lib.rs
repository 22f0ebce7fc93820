//! Gumption's C API. `include/gumption.h` is generated from the `api` module and the types that it names.

#[cfg(panic = "abort")]
compile_error!("Luau's errors unwind through Rust, and panics must be caught at the boundary");

mod api;
mod arena;
mod handles;
mod keys;
mod pointers;
mod project;
mod registry;
mod session;
mod status;
mod value;
