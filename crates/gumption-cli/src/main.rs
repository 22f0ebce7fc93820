//! The `gumption` command.

mod check;
mod console;
mod dap;
mod edit;
mod ending;
mod files;
mod graph;
mod interrupt;
mod json;
mod live;
mod new;
mod path;
mod profile;
mod replay;
mod run;
mod saves;
mod scenes;
mod setup;
mod sweep;
mod test;
mod types;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

const EXAMPLES: &str = "\
Examples:
  gumption run                      watch the household in a browser
  gumption new my-game              start a project
  gumption edit my-game             build its brains by eye
  gumption test my-game             run its tests
  gumption check my-game            find mistakes without running it
  gumption run colony --ticks 3600  a minute of game time, without a page

Environment: GUMPTION_TOKEN fixes the token in the inspector's URL.

Exit status: 0; 1 when your files are wrong or a test or script failed; 2 for a wrong call.";

/// Run, test, check and inspect game-AI brains written in Lua
#[derive(Parser)]
#[command(name = "gumption", version, after_help = EXAMPLES)]
enum CommandLine {
    Run(run::Args),
    Edit(edit::Args),
    New(new::Args),
    Test(test::Args),
    Replay(replay::Args),
    Check(check::Args),
    Dap(dap::Args),
    Sweep(sweep::Args),
    Graph(graph::Args),
    Path(path::Args),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  gumption completions bash > ~/.local/share/bash-completion/completions/gumption"
    )]
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    console::finish(match CommandLine::parse() {
        CommandLine::Run(args) => run::run(args),
        CommandLine::Edit(args) => edit::run(args),
        CommandLine::New(args) => new::run(args),
        CommandLine::Test(args) => test::run(args),
        CommandLine::Replay(args) => replay::run(args),
        CommandLine::Check(args) => check::run(args),
        CommandLine::Dap(args) => dap::run(args),
        CommandLine::Sweep(args) => sweep::run(args),
        CommandLine::Graph(args) => graph::run(args),
        CommandLine::Path(args) => path::run(args),
        CommandLine::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut CommandLine::command(), "gumption", &mut script);
            console::say(String::from_utf8_lossy(&script).trim_end());
            Ok(())
        }
    })
}
