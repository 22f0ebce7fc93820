//! `tree`: a selector of four guarded sequences and a fallback.

use bonsai_bt::{Action, BT, Behavior, Event, RUNNING, Select, Sequence, Status, UpdateArgs};

use crate::Row;
use crate::game::{self, Game};
use crate::race::{self, Contender, DT, NOTHING, Plain, per_agent};
use crate::waves::Waves;

pub const PERIOD: u32 = 520;
const FALLBACK: u8 = 8;
/// How many ticks each action lasts. The two of branch `n` are `2n` and `2n + 1`.
const TICKS: [u8; 8] = [30, 70, 50, 100, 40, 60, 80, 90];

pub fn run(quick: bool) -> Result<Vec<Row>, String> {
    let agents = race::agents(quick);
    let peers = vec![("hand", hand(agents)), ("bonsai", bonsai(agents)), ("limit", limit(agents))];
    race::race("tree", quick, &Waves::new(agents, PERIOD), Box::new(Game::new(game::load("tree")?, agents)?), peers)
}

#[derive(Clone, Copy)]
struct Doing {
    action: u8,
    left: u8,
}

impl Doing {
    const NOTHING: Self = Self { action: NOTHING, left: 0 };

    /// Goes on with the branch, or begins it.
    #[inline(always)]
    fn work_on(&mut self, branch: u8) {
        if self.action / 2 != branch {
            *self = Self { action: branch * 2, left: TICKS[usize::from(branch * 2)] };
            return;
        }
        self.left -= 1;
        if self.left == 0 {
            *self = Self { action: self.action ^ 1, left: TICKS[usize::from(self.action ^ 1)] };
        }
    }
}

pub fn hand(agents: usize) -> Box<dyn Contender> {
    let step = |doing: &mut Doing, [a, b, c, d]: [f32; 4]| {
        if a > 0.7 && b < 0.4 {
            doing.work_on(0);
        } else if b > 0.6 && c > 0.6 {
            doing.work_on(1);
        } else if c < 0.4 && d > 0.5 {
            doing.work_on(2);
        } else if d < 0.5 && a < 0.6 {
            doing.work_on(3);
        } else {
            doing.action = FALLBACK;
        }
    };
    per_agent(vec![Doing::NOTHING; agents], 0.0, step, |doing| doing.action)
}

#[derive(Clone, Copy)]
enum Leaf {
    Above(usize, f32),
    Below(usize, f32),
    Work(u8),
    Fallback,
}

/// One tree without memory serves all agents, which is several times faster than a tree each.
fn bonsai(agents: usize) -> Box<dyn Contender> {
    use Leaf::{Above, Below};
    let guards = [
        [Above(0, 0.7), Below(1, 0.4)],
        [Above(1, 0.6), Above(2, 0.6)],
        [Below(2, 0.4), Above(3, 0.5)],
        [Below(3, 0.5), Below(0, 0.6)],
    ];
    let branch = |([first, second], number): ([Leaf; 2], u8)| {
        Sequence(vec![Action(first), Action(second), Action(Leaf::Work(number))])
    };
    let branches = guards.into_iter().zip(0..).map(branch).map(|sequence: Behavior<Leaf>| sequence.memory(false));
    let mut tree = BT::new(Select(branches.chain([Action(Leaf::Fallback)]).collect()).memory(false), ());
    let event: Event = UpdateArgs { dt: DT }.into();
    let step = move |doing: &mut Doing, inputs: [f32; 4]| {
        let test = |holds| (if holds { Status::Success } else { Status::Failure }, DT);
        tree.tick(&event, &mut |args, ()| {
            match *args.action {
                Above(input, threshold) => return test(inputs[input] > threshold),
                Below(input, threshold) => return test(inputs[input] < threshold),
                Leaf::Work(branch) => doing.work_on(branch),
                Leaf::Fallback => doing.action = FALLBACK,
            }
            RUNNING
        });
    };
    per_agent(vec![Doing::NOTHING; agents], 0.0, step, |doing| doing.action)
}

/// Without a branch, so that the compiler makes vector code of it.
fn limit(agents: usize) -> Box<dyn Contender> {
    let tick = |(actions, lefts): &mut (Vec<i32>, Vec<i32>), waves: &Waves| {
        let pick = |condition: bool, yes: i32, no: i32| no ^ ((yes ^ no) & -i32::from(condition));
        for ((action, left), [a, b, c, d]) in actions.iter_mut().zip(lefts).zip(waves.rows()) {
            let (g0, g1) = ((a > 0.7) & (b < 0.4), (b > 0.6) & (c > 0.6));
            let (g2, g3) = ((c < 0.4) & (d > 0.5), (d < 0.5) & (a < 0.6));
            // A branch's first action and the ticks of its two actions, a byte each.
            let branch = |n: usize| n as i32 | i32::from(TICKS[n]) << 8 | i32::from(TICKS[n + 1]) << 16;
            let later = pick(g2, branch(4), pick(g3, branch(6), FALLBACK.into()));
            let chosen = pick(g0, branch(0), pick(g1, branch(2), later));
            let (first, first_ticks, second_ticks) = (chosen & 255, chosen >> 8 & 255, chosen >> 16);
            let (begins, ends) = (*action & !1 != first, *left == 1);
            let next_ticks = pick(*action == first, second_ticks, first_ticks);
            *left = pick(begins, first_ticks, pick(ends, next_ticks, *left - 1));
            *action = pick(begins, first, pick(ends, *action ^ 1, *action));
        }
    };
    let decisions = |(actions, _): &(Vec<i32>, Vec<i32>)| actions.iter().map(|action| *action as u32).collect();
    Box::new(Plain { state: (vec![NOTHING.into(); agents], vec![0; agents]), tick, decisions, tolerance: 0.0 })
}
