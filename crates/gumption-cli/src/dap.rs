//! `gumption dap`: the debug adapter that editors start.

use std::io;

use crate::console::{Failure, Outcome};

const HELP: &str = "\
An editor starts this and talks to it on standard input and output. Its configuration is one of:
  { \"request\": \"launch\", \"program\": \"scene.lua\" }          a scene, or a *_test.lua file
  { \"request\": \"attach\", \"port\": 4711, \"token\": \"...\" }    a running game";

/// Debug Lua functions from an editor, over the Debug Adapter Protocol
#[derive(Debug, clap::Args)]
#[command(after_help = HELP)]
pub struct Args {}

pub fn run(_: Args) -> Outcome {
    gumption_inspector::dap::serve(io::stdin(), io::stdout()).map_err(|cause| Failure::Call(cause.to_string()))
}
