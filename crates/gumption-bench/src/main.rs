//! Runs each workload on Gumption and its peers in one process, after proving that they decide alike.

mod chart;
mod figures;
mod game;
mod machine;
mod paths;
mod plans;
mod race;
mod scripted;
mod soak;
mod tree;
mod utility;
mod waves;

use std::alloc::System;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use serde::Serialize;
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// One comparison. The times are for one agent-tick, one plan or one path.
#[derive(Serialize)]
struct Row {
    workload: String,
    peer: String,
    ours_ns: f64,
    peer_ns: f64,
}

type Workload = fn(bool) -> Result<Vec<Row>, String>;

const WORKLOADS: &[(&str, Workload)] = &[
    ("tree", tree::run),
    ("machine", machine::run),
    ("utility", utility::run),
    ("scripted", scripted::run),
    ("plan_small", plans::plan_small),
    ("plan_craft", plans::plan_craft),
    ("path", paths::path),
    ("path_costs", paths::path_costs),
];

type Survey = fn(bool) -> Result<figures::Figures, String>;

/// What has no peer.
const SURVEYS: &[(&str, Survey)] = &[("figures", figures::measure), ("soak", soak::run)];

/// Benchmark Gumption beside its peers
#[derive(Parser)]
struct Args {
    /// The workloads to run; `figures` and `soak` have no peer [default: all]
    #[arg(value_parser = clap::builder::PossibleValuesParser::new(WORKLOADS.iter().map(|one| one.0).chain(SURVEYS.iter().map(|one| one.0))))]
    workloads: Vec<String>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Use tiny sizes: this proves that the peers decide alike, and its times mean nothing
    #[arg(long)]
    quick: bool,
    /// Also draw the ratios
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

fn main() -> ExitCode {
    run(&Args::parse()).map_or_else(
        |problem| {
            eprintln!("error: {problem}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(args: &Args) -> Result<(), String> {
    let wanted = |name: &str| args.workloads.is_empty() || args.workloads.iter().any(|asked| asked == name);
    let mut rows = Vec::new();
    for (name, workload) in WORKLOADS.iter().filter(|(name, _)| wanted(name)) {
        for row in workload(args.quick).map_err(|problem| format!("{name}: {problem}"))? {
            let Row { workload, peer, ours_ns, peer_ns } = &row;
            match args.json {
                true => println!("{}", serde_json::to_string(&row).map_err(text)?),
                false => println!(
                    "{workload:<22} {ours_ns:>12.1} ns   {peer:<12} {peer_ns:>14.1} ns {:>9.2}×",
                    peer_ns / ours_ns
                ),
            }
            rows.push(row);
        }
    }
    for (name, survey) in SURVEYS.iter().filter(|(name, _)| wanted(name)) {
        for (figure, value) in survey(args.quick)? {
            match args.json {
                true => println!("{}", serde_json::json!({ "workload": name, "figure": figure, "value": value })),
                false => println!("{figure:<62} {value:>10.2}"),
            }
        }
    }
    args.svg.as_ref().map_or(Ok(()), |file| std::fs::write(file, chart::draw(&rows)).map_err(text))
}

fn text(error: impl ToString) -> String {
    error.to_string()
}
