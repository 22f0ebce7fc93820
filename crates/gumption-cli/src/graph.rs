//! `gumption graph`: a brain as a diagram.

use gumption::Brain;
use gumption_inspector::GraphFormat;

use crate::console::{Failure, Outcome, say};
use crate::files;
use crate::scenes::SceneLocation;

const EXAMPLES: &str = "\
Examples:
  gumption graph guard.lua                             Mermaid, for Markdown
  gumption graph household --format svg > resident.svg
  gumption graph patrol --brain archer --format dot | dot -Tpng > archer.png";

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum DiagramFormat {
    Mermaid,
    Dot,
    Svg,
}

/// Print a brain as a diagram
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A Lua file that defines brains or a scene, a folder with a scene.lua, or a built-in name
    file: String,
    /// Which brain [default: the one with the most behaviours]
    #[arg(long, value_name = "NAME")]
    brain: Option<String>,
    /// How to write it
    #[arg(long, value_enum, default_value_t = DiagramFormat::Mermaid)]
    format: DiagramFormat,
}

pub fn run(args: Args) -> Outcome {
    let origin = SceneLocation::find(&args.file)?;
    let brains = origin.scripts().load_all(&origin.path)?;
    let format = match args.format {
        DiagramFormat::Mermaid => GraphFormat::Mermaid,
        DiagramFormat::Dot => GraphFormat::Dot,
        DiagramFormat::Svg => GraphFormat::Svg,
    };
    say(gumption_inspector::graph(choose(&args, &brains)?, format)?.trim_end());
    Ok(())
}

fn choose<'a>(args: &Args, brains: &'a [Brain]) -> Outcome<&'a Brain> {
    let largest = brains.iter().rev().max_by_key(|brain| brain.behaviours().len());
    let largest = largest.ok_or_else(|| Failure::Files(format!("`{}` defines no brain", args.file)))?;
    let Some(name) = &args.brain else { return Ok(largest) };
    brains.iter().find(|brain| brain.name() == name).ok_or_else(|| {
        let names = || brains.iter().map(|brain| brain.name().to_owned());
        let hint = match files::nearest(name, names()) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("it has {}", names().collect::<Vec<_>>().join(", ")),
        };
        Failure::Call(format!("`{}` has no brain named `{name}`; {hint}", args.file))
    })
}
