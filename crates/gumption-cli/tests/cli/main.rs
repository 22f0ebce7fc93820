//! The `gumption` command, run as a user would.

mod check;
mod dap;
mod docs;
mod inspect;
mod live;
mod look;
mod new;
mod path;
mod project;
mod run;
mod saves;
mod surface;
mod sweep;
mod test;
