//! `callbacks`: everyday Lua functions as `on_update`, beside the same on plain tables in plain Luau, and beside a
//! release. Each is a scene in `brains/callbacks`, and all contenders run the same files.

mod ours;
mod plain;
mod release;

use std::time::Instant;

use self::ours::{Extra, Ours};
use self::plain::PlainCrowd;
use self::release::Release;
use crate::{Args, Row};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/brains/callbacks");
const AGENTS: usize = 10_000;
const PROOF_AGENTS: usize = 130;
const PROOF_TICKS: usize = 6;
const ROUNDS: usize = 15;
const SECONDS_A_ROUND: f64 = 0.1;

struct Case {
    name: &'static str,
    file: &'static str,
    /// The sizes of its table, if it is run with a small and a large one.
    sizes: Option<[usize; 2]>,
    /// How many agents the release gets with the large table, on which it takes up to milliseconds for each.
    agents_of_release: usize,
    extra: Extra,
}

const fn case(name: &'static str) -> Case {
    Case { name, file: name, sizes: None, agents_of_release: AGENTS, extra: Extra::Nothing }
}

const CASES: [Case; 13] = [
    case("simple"),
    case("helper"),
    case("loop"),
    case("field"),
    case("entry"),
    Case { sizes: Some([5, 5_000]), agents_of_release: 10, ..case("record") },
    Case { sizes: Some([3, 3_000]), agents_of_release: 100, ..case("append") },
    case("sum"),
    case("nearby"),
    case("send"),
    case("is_wall"),
    Case { file: "heat", sizes: Some([5, 50_000]), extra: Extra::Snapshot, ..case("snapshot") },
    Case { file: "heat", sizes: Some([5, 50_000]), extra: Extra::Hash, ..case("hash") },
];

pub fn names() -> impl Iterator<Item = &'static str> {
    CASES.iter().map(|case| case.name)
}

/// A scene's file and its `config`.
#[derive(Clone, Copy)]
struct Setup {
    file: &'static str,
    agents: usize,
    size: usize,
}

trait Crowd {
    /// Runs this many ticks, and gives their seconds.
    fn run(&mut self, ticks: usize) -> Result<f64, String>;

    /// The scene's report after the ticks of the last run.
    fn sum(&mut self) -> Result<f64, String>;
}

fn time_ticks(ticks: usize, mut tick: impl FnMut() -> Result<(), String>) -> Result<f64, String> {
    let began = Instant::now();
    (0..ticks).try_for_each(|_| tick())?;
    Ok(began.elapsed().as_secs_f64())
}

/// A crowd that is being timed.
struct Entrant {
    name: &'static str,
    setup: Setup,
    crowd: Box<dyn Crowd>,
    /// Nanoseconds an agent-tick in its fastest round. Whatever else the machine does can only add to that.
    best: f64,
}

pub fn run(args: &Args) -> Result<Vec<Row>, String> {
    let wanted = CASES.iter().filter(|case| args.case.is_empty() || args.case.iter().any(|name| name == case.name));
    let rows = wanted.map(|case| measure(case, args).map_err(|problem| format!("{}: {problem}", case.name)));
    Ok(rows.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}

/// Gumption, and then its peers. A snapshot or a hash is timed with one agent, and has no peer.
fn entrants(case: &Case, args: &Args, size: usize, most_agents: usize) -> Result<Vec<Entrant>, String> {
    let has_peers = case.extra == Extra::Nothing;
    let setup = Setup { file: case.file, agents: if has_peers { most_agents } else { 1 }, size };
    let entrant = |name, setup, crowd| Entrant { name, setup, crowd, best: f64::INFINITY };
    let mut all = vec![entrant("gumption", setup, Box::new(Ours::start(setup, case.extra)?) as Box<dyn Crowd>)];
    if has_peers {
        all.push(entrant("luau", setup, Box::new(PlainCrowd::start(setup)?)));
    }
    if let Some(program) = args.release.as_ref().filter(|_| has_peers) {
        let is_large = case.sizes.is_some_and(|[_, large]| size == large);
        let is_cut = is_large && most_agents > PROOF_AGENTS;
        let setup = if is_cut { Setup { agents: case.agents_of_release, ..setup } } else { setup };
        all.push(entrant("release", setup, Box::new(Release::new(program, setup))));
    }
    Ok(all)
}

fn prove(mut entrants: Vec<Entrant>) -> Result<(), String> {
    let mut expected = None;
    for Entrant { name, crowd, .. } in &mut entrants {
        crowd.run(PROOF_TICKS)?;
        let sum = crowd.sum()?;
        let ours = *expected.get_or_insert(sum);
        if sum != ours || sum == 0.0 {
            return Err(format!("the results of `{name}` sum to {sum}, and Gumption's to {ours}"));
        }
    }
    Ok(())
}

fn measure(case: &Case, args: &Args) -> Result<Vec<Row>, String> {
    let (agents, proof_agents, rounds) = if args.quick { (20, 20, 1) } else { (AGENTS, PROOF_AGENTS, ROUNDS) };
    let mut by_size = Vec::new();
    for size in case.sizes.map_or(vec![0], Vec::from) {
        prove(entrants(case, args, size, proof_agents)?)?;
        by_size.push(entrants(case, args, size, agents)?);
    }
    eprintln!("callbacks/{}: all give the same values", case.name);

    // Finding how many ticks fill a round also warms each crowd up.
    let mut lengths = Vec::new();
    for entrant in by_size.iter_mut().flatten() {
        let mut ticks = 4;
        while !args.quick && entrant.crowd.run(ticks)? < SECONDS_A_ROUND {
            ticks *= 2;
        }
        lengths.push(ticks);
    }
    for _ in 0..rounds {
        for (entrant, ticks) in by_size.iter_mut().flatten().zip(&lengths) {
            entrant.best = entrant.best.min(entrant.crowd.run(*ticks)? * 1e9 / (ticks * entrant.setup.agents) as f64);
        }
    }
    Ok(rows(case, &by_size))
}

/// Gumption against each peer, and with the large table against the small.
fn rows(case: &Case, by_size: &[Vec<Entrant>]) -> Vec<Row> {
    let row = |ours: &Entrant, peer: String, theirs: &Entrant| {
        let size = case.sizes.map_or(String::new(), |_| format!("_{}", ours.setup.size));
        Row { workload: format!("callbacks/{}{size}", case.name), peer, ours_ns: ours.best, peer_ns: theirs.best }
    };
    let mut rows = Vec::new();
    for entrants in by_size {
        rows.extend(entrants[1..].iter().map(|peer| row(&entrants[0], peer.name.into(), peer)));
    }
    if let [small, large] = by_size {
        rows.push(row(&large[0], format!("ours of {}", small[0].setup.size), &small[0]));
    }
    rows
}
