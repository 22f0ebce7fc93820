//! `gumption run`: a scene, live in the inspector or headless.

use std::time::Instant;

use gumption_inspector::live::logged;

use crate::console::{self, Failure, Outcome, note, say};
use crate::ending::RunResult;
use crate::scenes::SceneLocation;
use crate::setup::RunSetup;
use crate::{interrupt, json, live, profile, verify};

const EXAMPLES: &str = "\
Built-in scenes: household, patrol, siege, library, colony, arena, station, squad.

Examples:
  gumption run                                          the household, live in a browser
  gumption run my-game/scene.lua                        your scene, reloaded whenever you save it
  gumption run household --ticks 36000 --seed 7 --json  ten minutes, headless
  gumption run colony --ticks 600 --profile             what costs time and keeps agents awake
  gumption run siege --ticks 600 --save siege.sav       stop here, to go on later with --load";

/// Run a scene: live in a browser, or headless with --ticks
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A Lua file, a folder with a scene.lua, or a built-in name
    #[arg(default_value = "household")]
    scene: String,
    #[command(flatten)]
    setup: RunSetup,
    #[command(flatten)]
    live: live::Args,

    /// Run this many ticks without a page, then print the scene's report
    #[arg(long, value_name = "N", help_heading = "Headless", conflicts_with_all = ["port", "listen", "paused"])]
    ticks: Option<u64>,
    /// Print one JSON object: ticks, agents, errors, hash, report
    #[arg(long, help_heading = "Headless", requires = "ticks")]
    json: bool,
    /// Show what costs time and what keeps agents awake
    #[arg(long, help_heading = "Headless", requires = "ticks")]
    profile: bool,
    /// Repeat every tick from a snapshot, to prove that a rollback would agree
    #[arg(long, help_heading = "Headless", requires = "ticks")]
    verify: bool,
}

pub fn run(args: Args) -> Outcome {
    let origin = SceneLocation::find(&args.scene)?;
    match args.ticks {
        Some(ticks) => headless(&args, &origin, ticks),
        None => live::scene::run(&args.live, &origin, &args.setup, ""),
    }
}

fn headless(args: &Args, origin: &SceneLocation, ticks: u64) -> Outcome {
    let (scene, RunSetup { step, saves, .. }) = (&origin.load()?, &args.setup);
    let mut world = args.setup.begin(scene, &origin.path)?;
    saves.write_recording(&mut world)?;
    if args.profile {
        let began = Instant::now();
        world.start_profile(move || began.elapsed().as_secs_f64());
    }
    let (bar, began) = (console::progress(ticks, "ticks"), Instant::now());
    let ran: Outcome = (0..ticks).take_while(|_| !interrupt::has_come()).try_for_each(|_| {
        let mut lines = Vec::new();
        if args.verify {
            lines = verify::tick(scene, &mut world, step.dt)?;
        } else {
            scene.tick(&mut world, step.dt)?;
        }
        lines.extend(logged(scene, &mut world));
        if !lines.is_empty() {
            bar.suspend(|| lines.iter().for_each(note));
        }
        bar.inc(1);
        Ok(())
    });
    bar.finish_and_clear();
    // A run that went wrong is the one most worth keeping.
    let written = saves.finish(&mut world, origin);
    ran?;
    if args.profile {
        note(profile::render(&world.finish_profile(), ticks, began.elapsed().as_secs_f64()));
    }

    let (ending, errors) = RunResult::of(scene, &mut world);
    logged(scene, &mut world).iter().for_each(note);
    world.drain_warnings().for_each(|warning| note(format_args!("{}\n", warning.render())));
    errors.iter().for_each(|error| note(format_args!("{}\n", error.render())));
    if args.json {
        say(serde_json::to_string(&ending).unwrap_or_default());
    } else {
        let RunResult { ticks, agents, errors, hash, report } = &ending;
        say(format_args!("{}: ticks {ticks}, agents {agents}, errors {errors}, hash {hash}", scene.name()));
        json::leaves(report).iter().for_each(|(name, value)| say(format_args!("  {name} = {}", json::plain(value))));
    }
    written?;
    if interrupt::has_come() {
        return Err(Failure::Files(format!("interrupted after tick {}; the files were written", ending.ticks)));
    }
    if errors.is_empty() { Ok(()) } else { Err(Failure::Reported) }
}
