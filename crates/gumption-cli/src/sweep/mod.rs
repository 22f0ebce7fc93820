//! `gumption sweep`: one scene under every combination of seeds and settings, for balance testing.

mod plan;
mod tables;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::{Mutex, PoisonError, mpsc};

use gumption::World;
use serde::Serialize;
use serde_json::{Map, Value as Json};

use self::plan::{Plan, Seeds, Shard, SweepRun};
use crate::console::{self, Failure, Outcome, say};
use crate::ending::RunResult;
use crate::scenes::{self, SceneLocation, SetFlag};
use crate::setup::TickLength;

const EXAMPLES: &str = "\
Examples:
  gumption sweep household --ticks 36000 --seeds 1..100
  gumption sweep game/scene.lua --ticks 3600 --seeds 1..20 --set guard.range=4,6,8 --csv > runs.csv
  gumption sweep colony --ticks 3600 --seeds 1..1000 --json --shard 3/10";

/// Run a scene with many seeds and config values, and sum up its reports
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A Lua file, a folder with a scene.lua, or a built-in name
    scene: String,
    /// Ticks in each run
    #[arg(long, value_name = "N")]
    ticks: u64,
    #[command(flatten)]
    step: TickLength,
    /// Seeds and ranges, with both ends included: 1..100 or 3,5,10..12
    #[arg(long, value_name = "A..B", default_value = "0")]
    seeds: Seeds,
    /// Values to try for a brain's config key; may be repeated
    #[arg(long = "set", value_name = "BRAIN.KEY=A,B,C")]
    settings: Vec<SetFlag>,
    /// Do only the Ith of N equal parts, counting from 1
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Runs at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// Print one JSON object a run: seed, set, hash, report, and error if it failed
    #[arg(long, conflicts_with = "csv")]
    json: bool,
    /// Print one row a run, for a spreadsheet
    #[arg(long)]
    csv: bool,
}

/// One run's result. The order of the fields is that of the JSON keys.
#[derive(Serialize)]
struct SweepRow {
    seed: u64,
    set: Map<String, Json>,
    hash: Option<String>,
    report: Json,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

pub fn run(args: Args) -> Outcome {
    let origin = SceneLocation::find(&args.scene)?;
    let plan = Plan::new(&origin.load()?, &args.settings, args.seeds.clone(), args.shard)?;
    let bar = console::progress(plan.runs().count() as u64, "runs");
    let (mut rows, mut failed) = (Vec::new(), 0);
    in_order(&args, &origin, &plan, |row| {
        bar.inc(1);
        failed += usize::from(row.error.is_some());
        match args.json {
            true => bar.suspend(|| say(serde_json::to_string(&row).unwrap_or_default())),
            false => rows.push(row),
        }
    });
    bar.finish_and_clear();
    if !args.json {
        say(if args.csv { tables::csv(&rows) } else { tables::summary(&rows) }.trim_end_matches('\n'));
    }
    if failed == 0 { Ok(()) } else { Err(Failure::Files(format!("{failed} of the runs failed"))) }
}

/// Does the runs on several threads, and hands over each row as soon as all before it have been.
fn in_order(args: &Args, origin: &SceneLocation, plan: &Plan, mut take: impl FnMut(SweepRow)) {
    let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let runs = Mutex::new(plan.runs().enumerate());
    let next = || runs.lock().unwrap_or_else(PoisonError::into_inner).next();
    let (sender, finished) = mpsc::channel();
    std::thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, args.threads.map_or_else(cores, usize::from)) {
            let work = move || {
                std::iter::from_fn(next).try_for_each(|(index, run)| sender.send((index, row(args, origin, run))).ok())
            };
            scope.spawn(work);
        }
        let (mut early, mut due) = (BTreeMap::new(), 0);
        for (index, row) in finished {
            early.insert(index, row);
            while let Some(row) = early.remove(&due) {
                take(row);
                due += 1;
            }
        }
    });
}

/// Each run loads the scene anew, so that it is exactly the run that `gumption run` would make.
fn row(args: &Args, origin: &SceneLocation, run: SweepRun) -> SweepRow {
    let play = || -> Outcome<_> {
        let scene = origin.load()?;
        let mut world = scenes::start_in(World::new(run.seed), &scene, &run.settings)?;
        (0..args.ticks).try_for_each(|_| scene.tick(&mut world, args.step.dt))?;
        Ok(RunResult::of(&scene, &mut world))
    };
    let (hash, report, error) = match play() {
        Ok((ending, errors)) => (Some(ending.hash), ending.report, errors.first().map(ToString::to_string)),
        Err(failure) => (None, Json::Null, Some(failure.to_string())),
    };
    SweepRow { seed: run.seed, set: run.values, hash, report, error }
}
