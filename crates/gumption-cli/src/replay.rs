//! `gumption replay`: runs a recording again and checks every tick.

use std::path::PathBuf;

use gumption::{Difference, Folder, ReplayStep, Replayer, World};

use crate::console::{self, Failure, Outcome, note, say};
use crate::setup::Threads;
use crate::{files, json, live, saves};

const EXAMPLES: &str = "\
A recording holds its scripts, so it replays by itself on any machine.

Examples:
  gumption run household --ticks 3600 --record bug.rec
  gumption replay bug.rec                    check that it goes the same way here
  gumption replay bug.rec --inspect          watch it, scrub it and ask why
  gumption replay run.rec --project my-game  find the first thing that an edit changes";

/// Run a recording again, and name the first tick, agent and key that differ
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES, mut_group("live", |group| group.requires("inspect")))]
pub struct Args {
    /// What `gumption run --record` or a game wrote
    file: PathBuf,
    /// Use the scripts in this project folder, or in the project of this file, in place of the recorded ones
    #[arg(long, value_name = "PATH")]
    project: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    /// Print one JSON object: ticks, hash, difference
    #[arg(long)]
    json: bool,

    /// Play it in the inspector
    #[arg(long, help_heading = "Live", conflicts_with = "json")]
    inspect: bool,
    /// With --inspect, hurry to this tick and pause there
    #[arg(long, value_name = "TICK", help_heading = "Live", requires = "inspect")]
    at: Option<u64>,
    #[command(flatten)]
    live: live::Args,
}

impl Args {
    /// The recording with the scripts that the user has asked for.
    fn open(&self, recorded: &Replayer) -> Outcome<Replayer> {
        let Some(path) = &self.project else { return Ok(recorded.clone()) };
        let folder = if path.is_file() {
            Folder::project_of(path)?.0
        } else {
            let folder = path.canonicalize().map_err(|_| Failure::Files(files::missing(path)))?;
            Folder::new(folder.ancestors().find(|above| above.join("gumption.toml").is_file()).unwrap_or(&folder))
        };
        Ok(recorded.clone().with_source(folder))
    }
}

pub fn run(args: Args) -> Outcome {
    let recorded = Replayer::new(&saves::read(&args.file)?).map_err(|error| files::unreadable(&args.file, &error))?;
    if recorded.release() != gumption::VERSION {
        note(format_args!("warning: this was recorded by release {:?}, whose hashes may differ", recorded.release()));
    }
    if recorded.is_cut_off() {
        note("warning: the recording is cut off, and plays up to its last whole tick");
    }
    let (mut replayer, mut world) = (args.open(&recorded)?, World::new(0));
    args.threads.give_to(&mut world)?;
    if args.inspect {
        return live::recording::play(&args.live, replayer, world, args.at);
    }
    let (bar, mut ticks) = (console::progress(replayer.ticks(), "ticks"), 0);
    let mut difference = loop {
        match replayer.step(&mut world)? {
            ReplayStep::Matched => ticks += 1,
            ReplayStep::Differs(difference) => break Some(*difference),
            _ => break None,
        }
        bar.inc(1);
    };
    bar.finish_and_clear();
    if difference.is_some() && args.project.is_some() {
        difference = against_recorded_scripts(recorded, ticks + 1, &world).or(difference);
    }

    let hash = format!("{:016x}", world.hash());
    world.drain_errors().for_each(|error| note(format_args!("{}\n", error.render())));
    if args.json {
        say(serde_json::json!({ "ticks": ticks, "hash": hash, "difference": difference.as_ref().map(describe) }));
    } else if let Some(difference) = &difference {
        say(format_args!("the replay differs at {difference}"));
    } else {
        say(format_args!("{ticks} ticks replayed as recorded, hash {hash}"));
    }
    difference.map_or(Ok(()), |_| Err(Failure::Reported))
}

/// The recording has only checksums. If its own scripts still match them, they give the values too.
fn against_recorded_scripts(mut recorded: Replayer, steps: u64, edited: &World) -> Option<Difference> {
    let mut world = World::new(0);
    (0..steps)
        .all(|_| recorded.step(&mut world) == Ok(ReplayStep::Matched))
        .then(|| edited.difference(&world.snapshot()))?
}

fn describe(difference: &Difference) -> serde_json::Value {
    serde_json::json!({
        "tick": difference.tick,
        "agent": difference.agent.map(|agent| agent.to_string()),
        "brain": difference.brain,
        "what": difference.what,
        "expected": difference.expected.as_ref().map(json::of_value),
        "found": difference.found.as_ref().map(json::of_value),
        "is_first": difference.is_first,
    })
}
