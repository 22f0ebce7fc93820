//! `gumption run`: a scene, live in the inspector or headless.

use std::time::Instant;

use gumption::{Scene, ScriptError, World};
use serde::Serialize;

use crate::console::{self, Failure, Outcome, note, say};
use crate::scenes::{Origin, Setting};
use crate::{json, live, profile, saves, verify};

const EXAMPLES: &str = "\
Built-in scenes: household, patrol, siege, library, colony.

Examples:
  gumption run                                          the household, live in a browser
  gumption run my-game/scene.lua                        your scene, reloaded whenever you save it
  gumption run household --ticks 36000 --seed 7 --json  ten minutes, headless
  gumption run colony --ticks 600 --profile             what costs time and keeps agents awake
  gumption run siege --ticks 600 --save siege.sav       stop here, to go on later with --load";

/// The step of a tick, as `run` and `sweep` take it.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Step {
    /// Seconds a tick, as a number or a fraction
    #[arg(long, value_name = "S", default_value = "1/60", value_parser = parse_seconds)]
    pub dt: f64,
}

fn parse_seconds(text: &str) -> Result<f64, String> {
    let (over, under) = text.split_once('/').unwrap_or((text, "1"));
    let seconds =
        over.trim().parse::<f64>().ok().zip(under.trim().parse::<f64>().ok()).map(|(over, under)| over / under);
    seconds
        .filter(|seconds| *seconds > 0.0 && *seconds <= 1e6)
        .ok_or("expected seconds above 0, such as 0.1 or 1/30".into())
}

/// Run a scene: live in a browser, or headless with --ticks
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A Lua file, a folder with a scene.lua, or a built-in name
    #[arg(default_value = "household")]
    pub scene: String,
    #[command(flatten)]
    pub step: Step,
    /// Sets every random stream
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Threads for self-contained brains and searches; the results are the same with any number
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    pub threads: u16,
    /// Change a brain's config value; may be repeated
    #[arg(long = "set", value_name = "BRAIN.KEY=VALUE")]
    pub settings: Vec<Setting>,

    #[command(flatten)]
    pub live: live::Args,

    /// Run this many ticks without a page, then print the scene's report
    #[arg(long, value_name = "N", help_heading = "Headless", conflicts_with_all = ["port", "listen", "paused"])]
    pub ticks: Option<u64>,
    /// Print one JSON object: ticks, agents, errors, hash, report
    #[arg(long, help_heading = "Headless", requires = "ticks")]
    pub json: bool,
    /// Show what costs time and what keeps agents awake
    #[arg(long, help_heading = "Headless", requires = "ticks")]
    pub profile: bool,
    /// Repeat every tick from a snapshot, to find state that a save would lose
    #[arg(long, help_heading = "Headless", requires = "ticks")]
    pub verify: bool,

    #[command(flatten)]
    pub saves: saves::Args,
}

pub fn run(args: Args) -> Outcome {
    let origin = Origin::find(&args.scene)?;
    let scene = origin.load()?;
    let mut world = args.saves.begin(&scene, args.seed, &args.settings)?;
    world.set_threads(args.threads.into())?;
    match args.ticks {
        Some(ticks) => headless(&args, &scene, world, ticks),
        None => live::run(&args, &origin, scene, world),
    }
}

/// How a headless run ended. The order of the fields is that of the JSON keys.
#[derive(Serialize)]
pub struct Ending {
    pub ticks: u64,
    pub agents: usize,
    pub errors: u64,
    pub hash: String,
    pub report: serde_json::Value,
}

impl Ending {
    /// Also gives the run's script errors, one for each place.
    pub fn of(scene: &Scene, world: &mut World) -> (Self, Vec<ScriptError>) {
        // The hash comes first, since `report` may draw random numbers.
        let hash = format!("{:016x}", world.hash());
        let report = json::of_value(&scene.report(world));
        let errors: Vec<_> = world.drain_errors().collect();
        let count = errors.iter().map(|error| error.count).sum();
        (Self { ticks: world.ticks(), agents: world.agent_count(), errors: count, hash, report }, errors)
    }
}

fn headless(args: &Args, scene: &Scene, mut world: World, ticks: u64) -> Outcome {
    if args.profile {
        let began = Instant::now();
        world.start_profile(move || began.elapsed().as_secs_f64());
    }
    let (bar, began) = (console::progress(ticks, "ticks"), Instant::now());
    let ran: Outcome = (0..ticks).take_while(|_| !args.saves.is_interrupted()).try_for_each(|_| {
        let mut lines = Vec::new();
        if args.verify {
            lines = verify::tick(scene, &mut world, args.step.dt)?;
        } else {
            scene.tick(&mut world, args.step.dt)?;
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
    let written = args.saves.finish(&world);
    ran?;
    if args.profile {
        note(profile::render(&world.finish_profile(), ticks, began.elapsed().as_secs_f64()));
    }

    let (ending, errors) = Ending::of(scene, &mut world);
    logged(scene, &mut world).iter().for_each(note);
    world.drain_warnings().for_each(|warning| note(format_args!("{}\n", warning.render())));
    errors.iter().for_each(|error| note(format_args!("{}\n", error.render())));
    if args.json {
        say(serde_json::to_string(&ending).unwrap_or_default());
    } else {
        let Ending { ticks, agents, errors, hash, report } = &ending;
        say(format_args!("{}: ticks {ticks}, agents {agents}, errors {errors}, hash {hash}", scene.name()));
        json::leaves(report).iter().for_each(|(name, value)| say(format_args!("  {name} = {}", json::plain(value))));
    }
    written?;
    if args.saves.is_interrupted() {
        return Err(Failure::Files(format!("interrupted after tick {}; the files were written", ending.ticks)));
    }
    if errors.is_empty() { Ok(()) } else { Err(Failure::Reported) }
}

/// What scripts have printed and logged since the last call.
pub fn logged(scene: &Scene, world: &mut World) -> Vec<String> {
    let mut lines = scene.scripts().drain_printed();
    lines.extend(world.drain_logs().map(|line| {
        let who = line.agent.map_or(String::new(), |agent| format!(" {agent}"));
        format!("[{:.2} s{who}] {}", line.time, line.text)
    }));
    lines
}
