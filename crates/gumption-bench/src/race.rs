//! Proves that contenders decide alike, then times them in turn.

use std::time::{Duration, Instant};

use crate::Row;
use crate::waves::Waves;

pub const DT: f64 = 1.0 / 60.0;
/// The decision of an agent that is between actions.
pub const NOTHING: u8 = u8::MAX;

const PROOF_TICKS: usize = 300;
const ROUNDS: usize = 15;
const TICKS_A_ROUND: usize = 40;

pub fn agents(quick: bool) -> usize {
    if quick { 200 } else { 10_000 }
}

pub trait Contender {
    /// Copies the inputs, if it cannot read them where they are. This is timed apart.
    fn write(&mut self, _waves: &Waves) {}

    fn tick(&mut self, waves: &Waves);

    /// What each agent is doing.
    fn decisions(&mut self) -> Vec<u32>;

    /// The share of decisions that may differ, for one that computes in less precision.
    fn tolerance(&self) -> f64 {
        0.0
    }

    /// The proof is over, so whatever was kept only for `decisions` can go.
    fn stop_proving(&mut self) {}
}

/// A peer in plain Rust: its state, a tick over it, and the decisions read from it.
pub struct Plain<S, T, D> {
    pub state: S,
    pub tick: T,
    pub decisions: D,
    pub tolerance: f64,
}

impl<S, T: FnMut(&mut S, &Waves), D: Fn(&S) -> Vec<u32>> Contender for Plain<S, T, D> {
    fn tick(&mut self, waves: &Waves) {
        (self.tick)(std::hint::black_box(&mut self.state), waves);
    }

    fn decisions(&mut self) -> Vec<u32> {
        (self.decisions)(&self.state)
    }

    fn tolerance(&self) -> f64 {
        self.tolerance
    }
}

/// A peer that keeps one `S` an agent and steps each in turn.
pub fn per_agent<S: 'static>(
    agents: Vec<S>,
    tolerance: f64,
    mut step: impl FnMut(&mut S, [f32; 4]) + 'static,
    decision: impl Fn(&S) -> u8 + 'static,
) -> Box<dyn Contender> {
    Box::new(Plain {
        state: agents,
        tick: move |agents: &mut Vec<S>, waves: &Waves| {
            agents.iter_mut().zip(waves.rows()).for_each(|(agent, inputs)| step(agent, inputs));
        },
        decisions: move |agents: &Vec<S>| agents.iter().map(|agent| decision(agent).into()).collect(),
        tolerance,
    })
}

/// A contender with its own copy of the inputs.
pub struct Runner {
    pub contender: Box<dyn Contender>,
    pub waves: Waves,
}

impl Runner {
    /// Runs some ticks, and gives the nanoseconds an agent-tick for ticking and for writing inputs.
    pub fn time(&mut self, ticks: usize) -> (f64, f64) {
        let (mut ticking, mut writing) = (Duration::ZERO, Duration::ZERO);
        for _ in 0..ticks {
            self.waves.advance();
            let began = Instant::now();
            self.contender.write(&self.waves);
            let written = Instant::now();
            self.contender.tick(&self.waves);
            ticking += written.elapsed();
            writing += written - began;
        }
        let each = |time: Duration| time.as_nanos() as f64 / (ticks * self.waves.columns[0].len()) as f64;
        (each(ticking), each(writing))
    }
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// Gives one row for each peer.
pub fn race(
    workload: &str,
    quick: bool,
    waves: &Waves,
    ours: Box<dyn Contender>,
    peers: Vec<(&str, Box<dyn Contender>)>,
) -> Result<Vec<Row>, String> {
    let (names, peers): (Vec<_>, Vec<_>) = peers.into_iter().unzip();
    let runner = |contender| Runner { contender, waves: waves.clone() };
    let mut runners: Vec<_> = std::iter::once(ours).chain(peers).map(runner).collect();
    let changing = prove(&mut runners, &names)?;
    runners.iter_mut().for_each(|runner| runner.contender.stop_proving());

    let (mut samples, mut writing) = (vec![Vec::new(); runners.len()], Vec::new());
    for _ in 0..if quick { 1 } else { ROUNDS } {
        let times: Vec<_> = runners.iter_mut().map(|runner| runner.time(TICKS_A_ROUND)).collect();
        samples.iter_mut().zip(&times).for_each(|(samples, time)| samples.push(time.0));
        writing.push(times[0].1);
    }
    let (percent, writing) = (changing * 100.0, median(writing));
    eprintln!(
        "{workload}: all decide alike; {percent:.1}% of decisions change a tick; writing inputs takes {writing:.1} ns"
    );
    let medians: Vec<f64> = samples.into_iter().map(median).collect();
    let row = |(peer, peer_ns): (&&str, &f64)| Row {
        workload: workload.into(),
        peer: (*peer).into(),
        ours_ns: medians[0],
        peer_ns: *peer_ns,
    };
    Ok(names.iter().zip(&medians[1..]).map(row).collect())
}

/// Compares every agent's decision on every tick. Gives the share of decisions that change in a tick.
fn prove(runners: &mut [Runner], peers: &[&str]) -> Result<f64, String> {
    let differing = |a: &[u32], b: &[u32]| a.iter().zip(b).filter(|(a, b)| a != b).count() + a.len().abs_diff(b.len());
    let (mut differences, mut changes, mut total) = (vec![0; peers.len()], 0, 0);
    let mut before: Option<Vec<u32>> = None;
    for _ in 0..PROOF_TICKS {
        let step = |runner: &mut Runner| {
            runner.time(1);
            runner.contender.decisions()
        };
        let decided: Vec<_> = runners.iter_mut().map(step).collect();
        differences.iter_mut().zip(&decided[1..]).for_each(|(count, theirs)| *count += differing(&decided[0], theirs));
        changes += before.map_or(0, |before| differing(&before, &decided[0]));
        total += decided[0].len();
        before = decided.into_iter().next();
    }
    for ((peer, runner), count) in peers.iter().zip(&runners[1..]).zip(differences) {
        if count as f64 > runner.contender.tolerance() * total as f64 {
            return Err(format!("`{peer}` differs from Gumption in {count} of {total} decisions"));
        }
    }
    if changes == 0 { Err("no agent ever changed its mind".into()) } else { Ok(changes as f64 / total as f64) }
}
