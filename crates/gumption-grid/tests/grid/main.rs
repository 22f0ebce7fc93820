//! Tests of the public API.

mod allocation;
mod basics;
#[cfg(feature = "levels")]
mod levels;
mod oracle;
mod properties;
