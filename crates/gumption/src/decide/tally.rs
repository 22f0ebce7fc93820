//! A contest's bids for a whole block at once. Inputs and considerations that several options have are computed once.

use super::contest::{Bid, Consideration, Contest};
use super::curve::Curve;
use crate::expr::{Columns, Expr, Operand};
use crate::simd::{LANES, Lanes, has_lane, lanes_of};
use crate::world::{Evaluated, Sleep};

#[derive(Default)]
pub(super) struct Tally {
    /// One consideration for each distinct input and range.
    inputs: Vec<Consideration>,
    /// Each distinct curve over one of the inputs.
    factors: Vec<(usize, Curve)>,
    entries: Vec<Entry>,
}

/// A bid that can be watched.
struct Entry {
    watch: usize,
    weight: Expr,
    factors: Vec<usize>,
}

fn index_in<T>(list: &mut Vec<T>, new: T, same: impl Fn(&T, &T) -> bool) -> usize {
    // Looking only so far back keeps a chooser with thousands of options quick to compile.
    const REMEMBERED: usize = 256;
    let found = list.iter().enumerate().rev().take(REMEMBERED).find(|(_, old)| same(old, &new)).map(|(index, _)| index);
    found.unwrap_or_else(|| {
        list.push(new);
        list.len() - 1
    })
}

impl Tally {
    pub fn add(&mut self, bid: &Bid, watch: usize) {
        let factor = |one: &Consideration| {
            let same = |a: &Consideration, b: &Consideration| {
                a.range == b.range && a.input.formula.expr.is_same(&b.input.formula.expr)
            };
            let input = index_in(&mut self.inputs, one.clone(), same);
            index_in(&mut self.factors, (input, one.curve.clone()), PartialEq::eq)
        };
        let factors = bid.considerations.iter().map(factor).collect();
        self.entries.push(Entry { watch, weight: bid.weight.formula.expr.clone(), factors });
    }

    /// Scores the block, and gives the lanes in which a challenger now wins or the running child is vetoed.
    pub fn upsets(
        &self,
        contest: &Contest,
        columns: &mut Columns<'_>,
        sleep: &Sleep,
        evaluated: &mut Evaluated,
    ) -> u64 {
        let watchers = self.entries.iter().map(|entry| sleep.watchers(entry.watch));
        let [challenged, defended] = watchers.fold([0; 2], |all, one| [all[0] | one[0], all[1] | one[1]]);
        let Some(last) = self.entries.last().filter(|_| challenged | defended != 0) else { return 0 };
        (columns.wanted, columns.partial) = (challenged | defended, false);

        let (bids, scratch) = evaluated.room(last.watch + 1, self.inputs.len() + self.factors.len());
        let (inputs, factors) = scratch.split_at_mut(self.inputs.len());
        for (consideration, out) in self.inputs.iter().zip(&mut *inputs) {
            fill(columns, &consideration.input.formula.expr, out);
        }
        for entry in &self.entries {
            fill(columns, &entry.weight, &mut bids[entry.watch]);
        }
        let (simd, floor, boost, margin) = (columns.simd, contest.floor, contest.boost, contest.margin);
        let (mut best_challenge, mut held) = ([floor; LANES], [floor; LANES]);
        simd.run(
            #[inline(always)]
            || {
                for (consideration, lanes) in self.inputs.iter().zip(&mut *inputs) {
                    consideration.map_inputs(lanes);
                }
                for ((input, curve), out) in self.factors.iter().zip(&mut *factors) {
                    curve.respond(&inputs[*input], out);
                }
                for entry in &self.entries {
                    let scores = &mut bids[entry.watch];
                    for factor in &entry.factors {
                        multiply(scores, &factors[*factor]);
                    }
                    rank(scores, floor, sleep.watchers(entry.watch), &mut best_challenge, &mut held);
                }
            },
        );
        self.entries.iter().for_each(|entry| evaluated.mark(entry.watch, columns, 0));
        let passed = simd.mask(|lane| best_challenge[lane] > held[lane] * boost + margin);
        let vetoed = if floor == 0.0 { simd.mask(|lane| held[lane] == 0.0) & defended } else { 0 };
        passed | vetoed
    }
}

fn fill(columns: &mut Columns<'_>, expr: &Expr, out: &mut Lanes<f64>) {
    match columns.numbers(expr, &mut None) {
        Operand::Same(number) => columns.simd.run(
            #[inline(always)]
            || out.fill(number),
        ),
        Operand::Each(numbers) => *out = *numbers,
    }
}

#[inline(always)]
fn multiply(scores: &mut Lanes<f64>, factors: &Lanes<f64>) {
    for lane in 0..LANES {
        scores[lane] *= factors[lane];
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
    }
    // Each lane defends at most one bid, so these are few.
    lanes_of(watchers[1]).for_each(|lane| held[lane] = scores[lane]);
}
