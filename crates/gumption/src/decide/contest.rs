//! Scores and urgencies: computed for one agent in its walk, and for a whole block to find who must wake.

use std::sync::Arc;

use super::Walk;
use super::curve::{Curve, per_curve};
use crate::brain::{Builder, Entry, Reading, Spec, Watch};
use crate::expr::{Columns, Expr, Operand, Use, per_shape};
use crate::simd::{LANES, Lanes, has_lane};
use crate::value::Text;
use crate::world::{Evaluated, Sleep};

#[derive(Clone)]
pub(crate) struct Consideration {
    pub name: Option<Text>,
    pub input: Reading,
    /// The inputs that map to 0 and to 1.
    pub range: (f64, f64),
    curve: Curve,
}

/// Clamps to 0..1, and makes NaN 0.
#[inline(always)]
fn unit(x: f64) -> f64 {
    let at_least = if x > 0.0 { x } else { 0.0 };
    if at_least < 1.0 { at_least } else { 1.0 }
}

#[inline(always)]
fn respond(x: f64, curve: impl Fn(f64) -> f64) -> f64 {
    let y = unit(curve(unit(x)));
    if x.is_nan() { 0.0 } else { y }
}

impl Consideration {
    pub(super) fn compile(builder: &mut Builder, entry: &Entry) -> Option<Self> {
        let mut spec = Spec::new(builder.as_table(entry, "a consideration")?);
        let name = builder.text(&mut spec, "name");
        let input = builder.required(&mut spec, "input").map(|input| builder.reading(&input, "`input`", Use::Input));
        let range = spec.get("range").and_then(|range| Self::range(builder, &range)).unwrap_or((0.0, 1.0));
        let curve = spec.get("curve").and_then(|curve| Curve::compile(builder, &curve)).unwrap_or_default();
        builder.close(spec);
        Some(Self { name, input: input?, range, curve })
    }

    fn range(builder: &mut Builder, entry: &Entry) -> Option<(f64, f64)> {
        let ends = builder.as_list(entry, "`range`");
        let ends = ends.iter().map(|end| builder.as_number(end, "an end of `range`", f64::MIN..=f64::MAX));
        match ends.collect::<Option<Vec<_>>>()?[..] {
            [from, to] if from != to => return Some((from, to)),
            _ => builder.error(entry.place.clone(), "`range` is two different numbers, as in `{ 0, 100 }`"),
        }
        None
    }

    pub fn label(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.input.formula.text)
    }

    /// The agent's input now, or NaN after an error.
    pub fn read(&self, walk: &mut Walk<'_>) -> f64 {
        walk.evaluate(&self.input, true, Expr::input).unwrap_or(f64::NAN)
    }

    /// The factor in 0..1 for this input.
    pub fn score(&self, input: f64) -> f64 {
        let (from, to) = self.range;
        per_curve!(&self.curve, curve => respond((input - from) / (to - from), curve))
    }

    fn multiply_into(&self, columns: &mut Columns<'_>, scores: &mut Lanes<f64>) {
        let (simd, (from, to)) = (columns.simd, self.range);
        let (mut computed, mut mapped) = (None, None);
        let x: &Lanes<f64> = match columns.numbers(&self.input.formula.expr, &mut computed) {
            Operand::Same(input) => {
                let factor = self.score(input);
                return simd.update(scores, move |_, score| score * factor);
            }
            Operand::Each(inputs) if self.range == (0.0, 1.0) => inputs,
            Operand::Each(inputs) => {
                let mapped = mapped.insert(*inputs);
                simd.update(mapped, move |_, input| (input - from) / (to - from));
                mapped
            }
        };
        per_curve!(&self.curve, curve => {
            simd.update(scores, #[inline(always)] move |lane, score| score * respond(x[lane], curve));
        });
    }
}

/// One child's claim to run: a weight times its considerations. An urgency is a weight alone.
pub(crate) struct Bid {
    pub weight: Reading,
    pub considerations: Vec<Consideration>,
    watch: Watch,
}

impl Bid {
    pub(super) fn new(weight: Reading, considerations: Vec<Consideration>) -> Self {
        Self { weight, considerations, watch: Watch::Poll }
    }

    pub fn calls_scripts(&self) -> bool {
        self.readings().any(|reading| matches!(reading.formula.expr.op, crate::expr::Op::Call(_)))
    }

    fn readings(&self) -> impl Iterator<Item = &Reading> {
        std::iter::once(&self.weight).chain(self.considerations.iter().map(|consideration| &consideration.input))
    }
}

/// The bids of one chooser. A sleeping agent watches for a challenger to pass the running child's bid.
pub(crate) struct Contest {
    pub bids: Vec<Bid>,
    /// The running child's bid is multiplied by this, and then raised by the margin.
    pub boost: f64,
    pub margin: f64,
    /// The lowest bid, which NaN also gets. For scores it is 0, and a child with it cannot run.
    floor: f64,
}

impl Contest {
    pub(super) fn of_scores(builder: &mut Builder, bids: Vec<Bid>, inertia: f64) -> Arc<Self> {
        Self { bids, boost: 1.0 + inertia, margin: 0.0, floor: 0.0 }.register(builder)
    }

    pub(super) fn of_urgencies(builder: &mut Builder, bids: Vec<Bid>, margin: f64) -> Arc<Self> {
        Self { bids, boost: 1.0, margin, floor: f64::NEG_INFINITY }.register(builder)
    }

    fn register(mut self, builder: &mut Builder) -> Arc<Self> {
        for bid in &mut self.bids {
            let can_watch = |one: &Reading| one.formula.expr.ty.is_some() && builder.can_watch(&one.formula.expr);
            if bid.readings().all(can_watch) {
                bid.watch = Watch::Index(builder.new_watch());
            }
        }
        let contest = Arc::new(self);
        builder.contests.push(contest.clone());
        contest
    }

    /// The agent's bid now. Nothing wakes the agent when it changes.
    pub fn bid(&self, walk: &mut Walk<'_>, index: usize) -> f64 {
        let bid = &self.bids[index];
        if let Watch::Index(watch) = bid.watch
            && let Some(known) = walk.out.evaluated.bid(watch, walk.lane).filter(|_| walk.pristine)
        {
            return known;
        }
        let mut score = walk.evaluate(&bid.weight, true, Expr::input).unwrap_or(f64::NAN);
        for consideration in &bid.considerations {
            if score == 0.0 {
                break;
            }
            score *= consideration.score(consideration.read(walk));
        }
        if score > self.floor { score } else { self.floor }
    }

    /// The bid of a child that is not running. The agent will wake when that passes the running child's.
    pub fn challenge(&self, walk: &mut Walk<'_>, index: usize) -> f64 {
        self.watch(walk, index, false);
        self.bid(walk, index)
    }

    /// What a challenger must exceed to replace this running child.
    pub fn defend(&self, walk: &mut Walk<'_>, index: usize) -> f64 {
        self.watch(walk, index, true);
        self.bid(walk, index) * self.boost + self.margin
    }

    #[inline]
    pub fn watch(&self, walk: &mut Walk<'_>, index: usize, defends: bool) {
        let bid = &self.bids[index];
        match bid.watch {
            Watch::Index(watch) => walk.block.sleep.watch(watch, defends, walk.lane),
            _ => walk.poll(bid.weight.node),
        }
    }

    /// Scores the block, and gives the lanes in which a challenger now wins or the running child is vetoed.
    pub fn upsets(&self, columns: &mut Columns<'_>, sleep: &Sleep, evaluated: &mut Evaluated) -> u64 {
        let (simd, floor, boost, margin) = (columns.simd, self.floor, self.boost, self.margin);
        let watched = self.bids.iter().filter_map(|bid| {
            let Watch::Index(watch) = bid.watch else { return None };
            Some((bid, watch, sleep.watchers(watch))).filter(|(.., watchers)| *watchers != [0, 0])
        });
        if watched.clone().next().is_none() {
            return 0;
        }
        let (mut held, mut best_challenge) = ([floor; LANES], [floor; LANES]);
        let mut defended = 0;
        for (bid, watch, [challengers, defenders]) in watched {
            (columns.wanted, columns.partial) = (challengers | defenders, false);
            let scores = evaluated.bids_mut(watch);
            let mut computed = None;
            let weight = columns.numbers(&bid.weight.formula.expr, &mut computed);
            per_shape!(weight => simd.update(scores, move |lane, _| weight(lane)));
            bid.considerations.iter().for_each(|consideration| consideration.multiply_into(columns, scores));
            simd.run(
                #[inline(always)]
                || rank(scores, floor, [challengers, defenders], &mut best_challenge, &mut held),
            );
            defended |= defenders;
            evaluated.mark(watch, columns, 0);
        }
        let passed = simd.mask(|lane| best_challenge[lane] > held[lane] * boost + margin);
        let vetoed = if floor == 0.0 { simd.mask(|lane| held[lane] == 0.0) & defended } else { 0 };
        passed | vetoed
    }
}

/// Raises `scores` to the floor, and enters them as the best challenge or as the held bid in their watchers' lanes.
#[inline(always)]
fn rank(scores: &mut Lanes<f64>, floor: f64, watchers: [u64; 2], best: &mut Lanes<f64>, held: &mut Lanes<f64>) {
    for lane in 0..LANES {
        let score = if scores[lane] > floor { scores[lane] } else { floor };
        let challenge = if has_lane(watchers[0], lane) { score } else { floor };
        scores[lane] = score;
        best[lane] = if challenge > best[lane] { challenge } else { best[lane] };
        held[lane] = if has_lane(watchers[1], lane) { score } else { held[lane] };
    }
}
