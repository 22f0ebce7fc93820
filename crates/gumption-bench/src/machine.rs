//! `machine`: five states and eight guarded transitions.

use statig::prelude::*;

use crate::Row;
use crate::game::{self, Game};
use crate::race::{self, Contender, Plain, per_agent};
use crate::waves::Waves;

const PERIOD: u32 = 235;

pub fn run(quick: bool) -> Result<Vec<Row>, String> {
    let agents = race::agents(quick);
    let ours = Box::new(Game::new(game::load("machine")?, agents)?);
    race::race(
        "machine",
        quick,
        &Waves::new(agents, PERIOD),
        ours,
        vec![("statig", statig(agents)), ("limit", limit(agents))],
    )
}

struct Guard;

struct Inputs([f32; 4]);

#[state_machine(initial = "State::idle()")]
impl Guard {
    #[state]
    fn idle(event: &Inputs) -> Outcome<State> {
        match event.0 {
            [a, ..] if a > 0.7 => Transition(State::chase()),
            [_, b, ..] if b > 0.6 => Transition(State::patrol()),
            _ => Handled,
        }
    }

    #[state]
    fn patrol(event: &Inputs) -> Outcome<State> {
        match event.0 {
            [a, ..] if a > 0.7 => Transition(State::chase()),
            [_, b, ..] if b < 0.4 => Transition(State::idle()),
            _ => Handled,
        }
    }

    #[state]
    fn chase(event: &Inputs) -> Outcome<State> {
        match event.0 {
            [.., c, _] if c > 0.6 => Transition(State::attack()),
            [a, ..] if a < 0.5 => Transition(State::patrol()),
            _ => Handled,
        }
    }

    #[state]
    fn attack(event: &Inputs) -> Outcome<State> {
        if event.0[3] < 0.4 { Transition(State::flee()) } else { Handled }
    }

    #[state]
    fn flee(event: &Inputs) -> Outcome<State> {
        if event.0[3] > 0.6 { Transition(State::idle()) } else { Handled }
    }
}

fn statig(agents: usize) -> Box<dyn Contender> {
    let machines = (0..agents).map(|_| Guard.uninitialized_state_machine().init()).collect();
    per_agent(
        machines,
        0.0,
        |machine, inputs| machine.handle(&Inputs(inputs)),
        |machine| match machine.state() {
            State::Idle {} => 0,
            State::Patrol {} => 1,
            State::Chase {} => 2,
            State::Attack {} => 3,
            State::Flee {} => 4,
        },
    )
}

/// Without a branch, so that the compiler makes vector code of it.
fn limit(agents: usize) -> Box<dyn Contender> {
    let tick = |states: &mut Vec<u32>, waves: &Waves| {
        for (state, [a, b, c, d]) in states.iter_mut().zip(waves.rows()) {
            // From, when and to. A later one that holds overrides an earlier.
            let transitions = [
                (0, b > 0.6, 1),
                (0, a > 0.7, 2),
                (1, b < 0.4, 0),
                (1, a > 0.7, 2),
                (2, a < 0.5, 1),
                (2, c > 0.6, 3),
                (3, d < 0.4, 4),
                (4, d > 0.6, 0),
            ];
            *state = transitions.iter().fold(*state, |next, (from, when, to)| {
                next ^ ((next ^ to) & u32::from((*state == *from) & when).wrapping_neg())
            });
        }
    };
    Box::new(Plain { state: vec![0; agents], tick, decisions: Vec::clone, tolerance: 0.0 })
}
