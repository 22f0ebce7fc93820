//! `gumption edit`: the editor, for a brain or a scene.

use std::fs;
use std::path::PathBuf;

use gumption::inspect::is_script;
use gumption::{Folder, Scripts, Value};

use crate::console::{Failure, Outcome};
use crate::live;
use crate::scenes::SceneLocation;
use crate::setup::RunSetup;

const EXAMPLES: &str = "\
Examples:
  gumption edit guard.lua    one brain, with an agent on open ground; a new or empty file gets an empty brain
  gumption edit my-game      every brain of a scene, while it runs";

/// Build brains by eye, in a browser
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A brain's Lua file, a scene's, or a folder with a scene.lua
    file: PathBuf,
    #[command(flatten)]
    live: live::Args,
}

#[derive(clap::Parser)]
struct DefaultSetup {
    #[command(flatten)]
    setup: RunSetup,
}

pub fn run(Args { file, live }: Args) -> Outcome {
    let is_blank =
        |bytes: Vec<u8>| gumption::inspect::decode_script("", &bytes).is_ok_and(|text| text.trim().is_empty());
    if is_script(&file) && (file.symlink_metadata().is_err() || fs::read(&file).is_ok_and(is_blank)) {
        let name = Value::from(&*file.file_stem().unwrap_or_default().to_string_lossy());
        let written = fs::write(&file, format!("return ai.brain {{\n  name = {name},\n}}\n"));
        written.map_err(|cause| Failure::Files(format!("cannot write `{}`: {cause}", file.display())))?;
    }
    if file.is_file() {
        let (folder, path) = Folder::project_of(&file)?;
        if Scripts::new(folder.clone()).scene(&path).is_err() {
            return live::brains::run(&live, &folder, &path);
        }
    }
    let DefaultSetup { setup } = clap::Parser::parse_from([""]);
    live::scene::run(&live, &SceneLocation::find(&file.to_string_lossy())?, &setup, live::EDITOR)
}
