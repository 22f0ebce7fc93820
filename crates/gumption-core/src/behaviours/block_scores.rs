//! A score set's bids for a whole block at once. Inputs and considerations that several options have are computed once.

use super::score_set::{Bid, CompiledConsideration, ScoreSet};
use crate::base::curve::Curve;
use crate::base::simd::{Aligned, LANES, Lanes, has_lane, lanes_of};
use crate::expr::{Columns, Expr, Operand};
use crate::runtime::state::{Evaluated, Sleep};

#[derive(Default)]
pub(super) struct BlockScores {
    /// One consideration for each distinct input and range.
    inputs: Vec<CompiledConsideration>,
    /// Each distinct curve over one of the inputs.
    factors: Vec<(usize, Curve)>,
    entries: Vec<WatchedBid>,
}

/// A bid that can be watched.
struct WatchedBid {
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

impl BlockScores {
    pub fn add(&mut self, bid: &Bid, watch: usize) {
        let factor = |one: &CompiledConsideration| {
            let same = |a: &CompiledConsideration, b: &CompiledConsideration| {
                a.range == b.range && a.input.formula.expr.is_same(&b.input.formula.expr)
            };
            let input = index_in(&mut self.inputs, one.clone(), same);
            index_in(&mut self.factors, (input, one.curve.clone()), PartialEq::eq)
        };
        let factors = bid.considerations.iter().map(factor).collect();
        self.entries.push(WatchedBid { watch, weight: bid.weight.formula.expr.clone(), factors });
    }

    /// Scores the block, and gives the lanes in which a challenger now wins or the running child is vetoed.
    pub fn lanes_to_wake(
        &self,
        scores: &ScoreSet,
        columns: &mut Columns<'_>,
        sleep: &Sleep,
        evaluated: &mut Evaluated,
    ) -> u64 {
        let watchers = self.entries.iter().map(|entry| sleep.watchers(entry.watch));
        let [challenged, defended] = watchers.fold([0; 2], |all, one| [all[0] | one[0], all[1] | one[1]]);
        let Some(last) = self.entries.last().filter(|_| challenged | defended != 0) else { return 0 };
        let wanted = challenged | defended;
        (columns.wanted, columns.partial) = (wanted, false);

        let (bids, scratch) = evaluated.room(last.watch + 1, self.inputs.len() + self.factors.len());
        let (inputs, factors) = scratch.split_at_mut(self.inputs.len());
        for (consideration, out) in self.inputs.iter().zip(&mut *inputs) {
            fill(columns, &consideration.input.formula.expr, &mut out.0);
        }
        for entry in &self.entries {
            fill(columns, &entry.weight, &mut bids[entry.watch].0);
        }
        let (simd, floor, boost, margin) = (columns.simd, scores.floor, scores.boost, scores.margin);
        let (mut best_challenge, mut held) = ([floor; LANES], [floor; LANES]);
        simd.run(
            #[inline(always)]
            || {
                for (consideration, lanes) in self.inputs.iter().zip(&mut *inputs) {
                    consideration.map_inputs(&mut lanes.0);
                }
                for ((input, curve), out) in self.factors.iter().zip(&mut *factors) {
                    curve.respond(&inputs[*input].0, &mut out.0);
                }
                for entry in &self.entries {
                    let (scores, [challengers, defenders]) = (&mut bids[entry.watch].0, sleep.watchers(entry.watch));
                    multiply(scores, &entry.factors, factors, floor);
                    // A held bid never passes itself, so it may count as a challenge too.
                    challenge(scores, wanted & !(challengers | defenders), &mut best_challenge);
                    lanes_of(defenders).for_each(|lane| held[lane] = scores[lane]);
                }
            },
        );
        self.entries.iter().for_each(|entry| evaluated.mark(entry.watch, columns, 0));
        let passed = simd.mask(|lane| best_challenge[lane] > held[lane] * boost + margin);
        let vetoed = if floor == 0.0 { simd.mask(|lane| held[lane] == 0.0) & defended } else { 0 };
        (passed & wanted) | vetoed
    }
}

fn fill(columns: &mut Columns<'_>, expr: &Expr, out: &mut Lanes<f64>) {
    match columns.numbers(expr, &mut None) {
        Operand::Same(number) => columns.simd.run(
            #[inline(always)]
            || out.fill(number),
        ),
        Operand::Each(numbers) => columns.simd.run(
            #[inline(always)]
            || *out = *numbers,
        ),
    }
}

/// Multiplies the weights in `scores` by the chosen factors, and raises the products to the floor.
#[inline(always)]
fn multiply(scores: &mut Lanes<f64>, chosen: &[usize], factors: &[Aligned], floor: f64) {
    // So many products stay in registers.
    const RUN: usize = 32;
    for (run, scores) in scores.as_chunks_mut::<RUN>().0.iter_mut().enumerate() {
        let mut products = *scores;
        for factor in chosen {
            let factors = &factors[*factor].0.as_chunks::<RUN>().0[run];
            for lane in 0..RUN {
                products[lane] *= factors[lane];
            }
        }
        for lane in 0..RUN {
            scores[lane] = if products[lane] > floor { products[lane] } else { floor };
        }
    }
}

/// Raises `best` to `scores`, except in the barred lanes. An `if` in place of `max` would become a slow masked store.
#[inline(always)]
fn challenge(scores: &Lanes<f64>, barred: u64, best: &mut Lanes<f64>) {
    if barred == 0 {
        for lane in 0..LANES {
            best[lane] = best[lane].max(scores[lane]);
        }
        return;
    }
    for lane in 0..LANES {
        let score = if has_lane(barred, lane) { f64::NEG_INFINITY } else { scores[lane] };
        best[lane] = best[lane].max(score);
    }
}
