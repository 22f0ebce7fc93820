//! `gumption test`: runs Lua tests.

use std::path::{Path, PathBuf};

use gumption::inspect::is_test_script;
use gumption::{Folder, Scripts, World};

use crate::console::{Failure, Outcome, say};
use crate::files;

const EXAMPLES: &str = "\
Examples:
  gumption test                          every *_test.lua below this folder
  gumption test guard_test.lua
  gumption test tests --filter flees     only tests with this in their name";

/// Run Lua tests
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Test files, or folders to search for files named *_test.lua
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// Run only the tests whose name contains this
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
}

pub fn run(args: Args) -> Outcome {
    let (mut passed, mut failed) = (0, 0);
    for file in files::lua_files(&args.paths, |file| is_test_script(file))? {
        let (more_passed, more_failed) = run_file(&file, args.filter.as_deref().unwrap_or(""))?;
        passed += more_passed;
        failed += more_failed;
    }
    say(format_args!("{passed} passed, {failed} failed"));
    match (passed, failed, args.filter) {
        (0, 0, Some(text)) => Err(Failure::Files(format!("no test was found with `{text}` in its name"))),
        (0, 0, None) => {
            Err(Failure::Files("no test was found: files are named *_test.lua and call `test(name, function)`".into()))
        }
        (_, 0, _) => Ok(()),
        _ => Err(Failure::Reported),
    }
}

/// Gives how many passed and failed.
fn run_file(file: &Path, filter: &str) -> Outcome<(usize, usize)> {
    let (folder, path) = Folder::project_of(file)?;
    let scripts = Scripts::new(folder);
    let outcomes = scripts.run_tests_with(&path, |name| name.contains(filter).then(|| World::new(0)));
    scripts.drain_printed().iter().for_each(say);
    let failures: Vec<_> = outcomes.iter().filter_map(|outcome| Some((outcome.name(), outcome.failure()?))).collect();
    for (name, failure) in &failures {
        say(format_args!("FAILED {}: {name}\n{failure}\n", file.display()));
    }
    if failures.is_empty() && !outcomes.is_empty() {
        say(format_args!("ok {} ({})", file.display(), outcomes.len()));
    }
    Ok((outcomes.len() - failures.len(), failures.len()))
}
