//! The `gumption` command, run as a user would.

mod check;
mod dap;
mod docs;
mod inspect;
mod new;
mod path;
mod project;
mod run;
mod saves;
mod sweep;
mod test;
