//! Tests of the public API.

mod oracle;
mod properties;
