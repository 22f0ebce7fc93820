//! `gumption new`: starts a project.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::console::{Failure, Outcome, say};

const EXAMPLES: &str = "\
No file is ever overwritten.

Examples:
  gumption new my-game
  gumption new . --editor-only    add completion and debugging to a project that you have";

/// Files by their path in the project, each with the name of its template.
macro_rules! templates {
    ($($path:literal $(from $name:literal)?),* $(,)?) => { &[$(($path, templates!(@text $($name)? $path))),*] };
    (@text $name:literal $($path:literal)?) => { include_str!(concat!("../template/", $name)) };
}

const GAME: &[(&str, &str)] = templates!["gumption.toml", "guard.lua", "intruder.lua", "scene.lua", "guard_test.lua"];
const EDITOR: &[(&str, &str)] = templates![
    ".luarc.json" from "luarc.json",
    ".vscode/launch.json" from "launch.json",
    "types/agent.lua",
    "types/ai.lua",
    "types/luau.lua",
    "types/scene.lua",
    "types/world.lua",
];

/// Start a project with a brain, a scene, tests and editor support
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The project's folder, which is made if need be
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Write only the type definitions and editor settings that the folder lacks
    #[arg(long)]
    editor_only: bool,
}

pub fn run(Args { folder, editor_only }: Args) -> Outcome {
    // A link that leads nowhere is in the way too.
    let exists = |path: &str| folder.join(path).symlink_metadata().is_ok();
    let game = if editor_only { &[] } else { GAME };
    if let Some((path, _)) = game.iter().find(|(path, _)| exists(path)) {
        let advice = "choose another folder, or add only editor support with --editor-only";
        return Err(Failure::Files(format!(
            "`{}` exists, so nothing was written; {advice}",
            folder.join(path).display()
        )));
    }
    for (path, text) in game.iter().chain(EDITOR).chain(&[("types/behaviours.lua", &*crate::types::behaviours())]) {
        let file = folder.join(path);
        if exists(path) {
            say(format_args!("kept    {}", file.display()));
        } else {
            create(&file, text)
                .map_err(|cause| Failure::Files(format!("cannot write `{}`: {cause}", file.display())))?;
            say(format_args!("created {}", file.display()));
        }
    }
    if !editor_only {
        say(format_args!(
            "\nNext, in {}:\n  gumption run scene.lua\n  gumption test\n  gumption check",
            folder.display()
        ));
    }
    Ok(())
}

fn create(file: &Path, text: &str) -> io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(file)?.write_all(text.as_bytes())
}
