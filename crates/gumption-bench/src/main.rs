//! Runs each workload on Gumption and its peers in one process, after proving that they decide alike.

mod callbacks;
mod chart;
mod crowd;
mod detour;
mod figures;
mod game;
mod machine;
mod meshes;
mod paths;
mod plain_luau;
mod plans;
mod race;
mod scenes;
mod scripted;
mod scripts;
mod soak;
mod tactics;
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

type Workload = fn(&Args) -> Result<Vec<Row>, String>;

const WORKLOADS: &[(&str, Workload)] = &[
    ("tree", |args| tree::run(args.quick)),
    ("machine", |args| machine::run(args.quick)),
    ("utility", |args| utility::run(args.quick)),
    ("scripted", |args| scripted::run(args.quick)),
    ("callbacks", callbacks::run),
    ("scripts", |args| scripts::run(args.quick)),
    ("plan_small", |args| plans::plan_small(args.quick)),
    ("plan_craft", |args| plans::plan_craft(args.quick)),
    ("path", |args| paths::path(args.quick)),
    ("path_costs", |args| paths::path_costs(args.quick)),
    ("mesh", |args| meshes::run(args.quick)),
    ("crowd", |args| crowd::run(args.quick)),
    ("cover", |args| tactics::cover(args.quick)),
];

type Survey = fn(bool) -> Result<figures::Figures, String>;

/// What has no peer.
const SURVEYS: &[(&str, Survey)] =
    &[("figures", figures::measure), ("scenes", scenes::measure), ("teams", tactics::measure), ("soak", soak::run)];

/// Benchmark Gumption beside its peers
#[derive(Parser)]
struct Args {
    /// The workloads to run; `figures`, `scenes`, `teams` and `soak` have no peer [default: all]
    #[arg(value_parser = clap::builder::PossibleValuesParser::new(WORKLOADS.iter().map(|one| one.0).chain(SURVEYS.iter().map(|one| one.0))))]
    workloads: Vec<String>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Use tiny sizes: this proves that the peers decide alike, and its times mean nothing
    #[arg(long)]
    quick: bool,
    /// Run only this case of `callbacks`; may be repeated
    #[arg(long, value_name = "NAME", value_parser = clap::builder::PossibleValuesParser::new(callbacks::names()))]
    case: Vec<String>,
    /// Also run `callbacks` on this `gumption` program of another release
    ///
    /// To build release 0.1.0:
    ///   git worktree add ../release 1688ecc
    ///   cargo build --release --manifest-path ../release/Cargo.toml -p gumption-cli
    /// and then pass ../release/target/release/gumption
    #[arg(long, value_name = "PROGRAM", verbatim_doc_comment)]
    release: Option<PathBuf>,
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
        for row in workload(args).map_err(|problem| format!("{name}: {problem}"))? {
            let Row { workload, peer, ours_ns, peer_ns } = &row;
            match args.json {
                true => println!("{}", serde_json::to_string(&row).map_err(text)?),
                false => println!(
                    "{workload:<24} {ours_ns:>12.2} ns   {peer:<12} {peer_ns:>14.2} ns {:>9.2}×",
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
