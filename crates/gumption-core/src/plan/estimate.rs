//! A lower bound on the cost from a state to the end of a chain.
//!
//! A wanted fact that is false must be made true. So must any false fact that all of its providers need, and so on
//! back. Each task's cost is shared out among the facts that it provides, so the sum of the shares never counts a
//! task twice. One move lowers the sum by no more than its cost, so A* need never expand a state again.

use super::bits::{absorb, covers, has, refill};
use super::chain::Chain;
use super::imagine::SearchEnv;

#[derive(Default)]
pub(super) struct Estimate {
    /// By move: the least that it can cost, or infinity if it cannot be used.
    pub costs: Vec<f64>,
    /// The facts that could come to hold if no move undid anything.
    pub reachable: Vec<u64>,
    /// By fact: the least that one move towards it adds.
    shares: Vec<f64>,
    /// By fact: the bound that it counts towards, if any.
    bounds: Vec<f64>,
    /// By fact: the facts that all of its providers need.
    before: Vec<u64>,
    unshared: Vec<f64>,
    seen: Vec<u64>,
    pending: Vec<usize>,
}

impl Estimate {
    /// Rules out the moves that can never be made from these facts, and says whether the end may still be reached.
    #[inline(always)]
    pub fn narrow(&mut self, chain: &Chain, state: &[u64]) -> bool {
        let words = state.len();
        self.reachable.clear();
        self.reachable.extend(state.iter().copied());
        self.pending.clear();
        self.pending.extend((0..chain.moves.len()).filter(|&index| self.costs[index].is_finite()));
        let mut waiting = usize::MAX;
        while self.pending.len() < waiting {
            waiting = self.pending.len();
            let (reachable, mut kept) = (&mut self.reachable[..words], 0);
            for at in 0..waiting {
                let found = &chain.moves[self.pending[at]];
                if covers(reachable, &found.needs[..words]) {
                    reachable.iter_mut().zip(&found.may_set[..words]).for_each(|(word, more)| *word |= more);
                } else {
                    self.pending[kept] = self.pending[at];
                    kept += 1;
                }
            }
            self.pending.truncate(kept);
        }
        self.pending.iter().for_each(|&index| self.costs[index] = f64::INFINITY);
        covers(&self.reachable, &chain.wanted)
    }

    /// Shares out the costs for a search that begins with these facts.
    #[inline(always)]
    pub fn prepare(&mut self, chain: &Chain, state: &[u64], imagined: &mut SearchEnv<'_>) {
        let words = state.len();
        let Self { costs, shares, bounds, before, unshared, seen, pending, .. } = self;
        // Only the entries of facts that are found below are ever read.
        shares.resize(chain.facts.len(), 0.0);
        bounds.resize(chain.facts.len(), 0.0);
        before.resize(chain.facts.len() * words, 0);
        refill(seen, words, 0);
        let seen = &mut seen[..words];
        pending.clear();
        absorb(seen, &chain.wanted, |fact| pending.push(fact));
        let mut next = 0;
        while let Some(&fact) = pending.get(next) {
            next += 1;
            let common = &mut before[fact * words..][..words];
            for (at, word) in common.iter_mut().enumerate() {
                let usable = chain.providers[fact].iter().filter(|&&index| costs[index].is_finite());
                *word = usable.map(|&index| chain.moves[index].needs[at]).reduce(|a, b| a & b).unwrap_or(0);
            }
            absorb(seen, common, |fact| pending.push(fact));
            if let Some(count) = &chain.counts[fact] {
                bounds[fact] = count.bound.number(imagined);
            }
        }
        unshared.clone_from(costs);
        // Facts that are false now are sure to be paid for, so they take their shares first.
        for holds in [false, true] {
            for &fact in pending.iter().filter(|&&fact| has(state, fact) == holds) {
                let providers = &chain.providers[fact];
                let share = providers.iter().fold(f64::INFINITY, |least, &index| least.min(unshared[index]));
                shares[fact] = share;
                if share.is_finite() {
                    providers.iter().for_each(|&index| unshared[index] -= share);
                }
            }
        }
    }

    /// Infinite when the end cannot be reached from the state.
    #[inline(always)]
    pub fn of(&mut self, chain: &Chain, words: usize, state: &[u64]) -> f64 {
        let Self { shares, bounds, before, seen, pending, .. } = self;
        let seen = &mut seen[..words];
        seen.iter_mut().zip(state).for_each(|(seen, word)| *seen = *word);
        pending.clear();
        absorb(seen, &chain.wanted, |fact| pending.push(fact));
        let mut sum = 0.0;
        while let Some(fact) = pending.pop() {
            sum += match &chain.counts[fact] {
                Some(count) if shares[fact] > 0.0 => shares[fact] * count.moves_left(state, bounds[fact]),
                _ => shares[fact],
            };
            absorb(seen, &before[fact * words..][..words], |fact| pending.push(fact));
        }
        sum
    }
}
