//! Gumption's C API. `include/gumption.h` is generated from the `api` module and the types that it names.
//!
//! ```c
//! GumptionOptions options = {.size = sizeof options, .folder = "brains"};
//! GumptionWorld world;
//! gumption_create_world(&options, &world);
//! gumption_load_script(world, "guard.lua");
//! gumption_tick(world, 1.0 / 60);
//! gumption_destroy_world(world);
//! ```
//!
//! `docs/c.md` has the whole program, which the tests build and run.

#[cfg(panic = "abort")]
compile_error!("Luau's errors unwind through Rust, and panics must be caught at the boundary");

mod api;
mod arena;
mod handles;
mod keys;
#[cfg(windows)]
mod pin;
mod pointers;
mod project;
mod registry;
mod session;
mod status;
mod value;
/// cbindgen:ignore
#[cfg(target_family = "wasm")]
mod web;
