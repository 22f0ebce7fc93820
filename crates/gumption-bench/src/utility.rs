//! `utility`: eight options with four considerations each.

use emergent::prelude::{ClosureConsideration, EvaluatorProduct, NoTask, Reasoner, ReasonerBuilder, ReasonerState};

use crate::Row;
use crate::game::{self, Game};
use crate::race::{self, Contender, NOTHING, Plain, per_agent};
use crate::waves::Waves;

pub const PERIOD: u32 = 300;
const INERTIA: f32 = 0.1;
/// The peers score in `f32`, as a game would, and so may switch a tick apart from Gumption's `f64` in a near tie.
const TOLERANCE: f64 = 1e-4;

/// An agent's inputs and its running option.
type Memory = ([f32; 4], u8);

pub fn run(quick: bool) -> Result<Vec<Row>, String> {
    let agents = race::agents(quick);
    let peers = vec![
        ("hand", hand(agents)),
        ("emergent", emergent(agents)),
        ("emergent_each", emergent_each(agents)),
        ("limit", limit(agents)),
    ];
    let ours = Box::new(Game::new(game::load("utility")?, agents)?);
    race::race("utility", quick, &Waves::new(agents, PERIOD), ours, peers)
}

/// The same formulas as the brain's. With a constant option the compiler folds them to straight-line code.
#[inline(always)]
fn score(option: u8, inputs: [f32; 4], running: u8, exp: impl Fn(f32) -> f32) -> f32 {
    let mut score = if option == running { 1.0 + INERTIA } else { 1.0 };
    for (input, x) in (0..4).zip(inputs) {
        score *= consideration(option, input, x, &exp);
    }
    score
}

#[inline(always)]
fn consideration(option: u8, input: u8, x: f32, exp: impl Fn(f32) -> f32) -> f32 {
    match ((option + input) % 3, (option * 7 + 5) >> input & 1 != 0) {
        (0, true) => 0.8 * x + 0.2,
        (0, false) => -0.8 * x + 1.0,
        (1, true) => 0.9 * x * x + 0.1,
        (1, false) => -0.9 * x * x + 1.0,
        (_, rises) => 1.0 / (1.0 + exp(if rises { 6.0 } else { -6.0 } * (0.5 - x))),
    }
}

#[inline(always)]
fn best(inputs: [f32; 4], running: u8, exp: impl Fn(f32) -> f32 + Copy) -> u8 {
    let mut best = (NOTHING, 0.0);
    macro_rules! consider {
        ($($option:literal)*) => {$(
            let scored = score($option, inputs, running, exp);
            best = if scored > best.1 { ($option, scored) } else { best };
        )*};
    }
    consider!(0 1 2 3 4 5 6 7);
    best.0
}

fn hand(agents: usize) -> Box<dyn Contender> {
    per_agent(
        vec![NOTHING; agents],
        TOLERANCE,
        |running, inputs| *running = best(inputs, *running, f32::exp),
        |running| *running,
    )
}

/// One reasoner serves all agents, with each option's whole score in one closure, which is its fastest form.
fn emergent(agents: usize) -> Box<dyn Contender> {
    macro_rules! with_options {
        ($($option:literal)*) => {
            ReasonerBuilder::<Memory, u8>::default()$(.state($option, ReasonerState::new(
                ClosureConsideration::new(|memory: &Memory| score($option, memory.0, memory.1, f32::exp)),
                NoTask,
            )))*
        };
    }
    let mut reasoner = with_options!(0 1 2 3 4 5 6 7).build();
    let step = move |running: &mut u8, inputs| {
        reasoner.process(&mut (inputs, *running));
        *running = reasoner.active_state().copied().unwrap_or(NOTHING);
    };
    per_agent(vec![NOTHING; agents], TOLERANCE, step, |running| *running)
}

/// As emergent is meant to be used: a reasoner for each agent, and an object for each consideration.
fn emergent_each(agents: usize) -> Box<dyn Contender> {
    let option = |option: u8| {
        let mut product = EvaluatorProduct::default();
        for input in 0..4 {
            let read = move |memory: &Memory| consideration(option, input, memory.0[usize::from(input)], f32::exp);
            product = product.consideration(ClosureConsideration::new(read));
        }
        let inertia = move |memory: &Memory| if memory.1 == option { 1.0 + INERTIA } else { 1.0 };
        (option, ReasonerState::new(product.consideration(ClosureConsideration::new(inertia)), NoTask))
    };
    let running = |reasoner: &Reasoner<Memory, u8>| reasoner.active_state().copied().unwrap_or(NOTHING);
    let step = move |reasoner: &mut Reasoner<Memory, u8>, inputs| {
        reasoner.process(&mut (inputs, running(reasoner)));
    };
    per_agent((0..agents).map(|_| Reasoner::new((0..8).map(option).collect())).collect(), TOLERANCE, step, running)
}

/// With a polynomial in place of the call to `exp`, the compiler makes vector code of it.
fn limit(agents: usize) -> Box<dyn Contender> {
    #[inline(always)]
    fn exp_within_three(x: f32) -> f32 {
        let root = (1..=7u8).rev().fold(1.0, |sum, n| 1.0 + sum * x * (0.125 / f32::from(n)));
        let fourth = (root * root) * (root * root);
        fourth * fourth
    }
    let tick = |all: &mut Vec<u32>, waves: &Waves| {
        for (running, inputs) in all.iter_mut().zip(waves.rows()) {
            *running = best(inputs, *running as u8, exp_within_three).into();
        }
    };
    Box::new(Plain { state: vec![NOTHING.into(); agents], tick, decisions: Vec::clone, tolerance: TOLERANCE })
}
