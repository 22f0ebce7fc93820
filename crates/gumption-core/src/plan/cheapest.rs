//! A* for the cheapest chain of tasks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::bits::{covers, put, refill};
use super::chain::{Chain, ChainLayout, Move, Price};
use super::estimate::Estimate;
use super::imagine::SearchEnv;
use super::states::States;
use super::{MOST_STEPS, PlanFailure, PlanProgress};

/// About 256 MiB.
const MOST_WORDS: usize = 32 << 20;
/// What a state costs beside its own words: its record, its buckets and its place in the queue.
const WORDS_A_RECORD: usize = 8;

/// The best known way to a state.
#[derive(Clone, Copy)]
struct BestWay {
    cost: f64,
    estimate: f64,
    parent: u32,
    task: u32,
    steps: u16,
    is_expanded: bool,
}

/// A move that this search can use, with one word of its needs at hand to dismiss it quickly.
#[derive(Clone, Copy)]
struct Usable {
    needs: u64,
    word: u32,
    index: u32,
}

#[derive(Default)]
pub(super) struct Cheapest {
    pub estimate: Estimate,
    states: States,
    records: Vec<BestWay>,
    queue: BinaryHeap<Reverse<u128>>,
    usable: Vec<Usable>,
    current: Vec<u64>,
    next: Vec<u64>,
    was_cut_short: bool,
    end: usize,
}

/// Least total first, then nearest to the end, then first met. Totals that differ only by rounding count as equal.
#[inline]
fn rank(record: &BestWay, index: usize) -> Reverse<u128> {
    const NOISE_BITS: u32 = 10;
    let total = ((record.cost + record.estimate).to_bits() + (1 << (NOISE_BITS - 1))) >> NOISE_BITS;
    Reverse(u128::from(total) << 64 | u128::from((record.estimate as f32).to_bits()) << 32 | index as u128)
}

impl Cheapest {
    /// Starts from the imagined values. [`Cheapest::advance`] then overwrites those that have a slot.
    pub fn begin(&mut self, chain: &Chain, imagined: &mut SearchEnv<'_>, is_open: impl Fn(usize) -> bool) {
        match chain.shape {
            ChainLayout::ONE_WORD => self.begin_as(ChainLayout::ONE_WORD, chain, imagined, is_open),
            shape => self.begin_as(shape, chain, imagined, is_open),
        }
    }

    #[inline(always)]
    fn begin_as(
        &mut self,
        shape: ChainLayout,
        chain: &Chain,
        imagined: &mut SearchEnv<'_>,
        is_open: impl Fn(usize) -> bool,
    ) {
        self.states.reset(shape.width);
        self.records.clear();
        self.queue.clear();
        self.usable.clear();
        self.was_cut_short = false;
        refill(&mut self.current, shape.width, 0);
        self.next.resize(shape.width, 0);
        for (bit, &fact) in chain.facts.iter().enumerate() {
            put(&mut self.current, bit, imagined.holds(&[fact]));
        }
        for &slot in &chain.slots {
            self.states.pack(slot, &imagined.values[slot.variable], &mut self.current);
        }
        let mut estimate = 0.0;
        self.estimate.reachable.clear();
        if !covers(&self.current, &chain.wanted) {
            self.estimate.costs.clear();
            self.estimate.costs.extend(chain.moves.iter().map(|found| match found.price {
                _ if !is_open(found.task) => f64::INFINITY,
                Price::Constant(cost) => cost,
                Price::PerSearch => imagined.cost(found.task).unwrap_or(f64::INFINITY),
                Price::PerState => 0.0,
            }));
            if !self.estimate.narrow(chain, &self.current[..shape.words]) {
                return;
            }
            self.estimate.prepare(chain, &self.current[..shape.words], imagined);
            estimate = self.estimate.of(chain, shape.words, &self.current[..shape.width]);
            for (index, found) in chain.moves.iter().enumerate() {
                if self.estimate.costs[index].is_finite() {
                    let word = found.needs[..shape.words].iter().position(|&needs| needs != 0).unwrap_or(0);
                    self.usable.push(Usable { needs: found.needs[word], word: word as u32, index: index as u32 });
                }
            }
        }
        let record = BestWay { cost: 0.0, estimate, parent: 0, task: 0, steps: 0, is_expanded: false };
        self.states.intern(&self.current[..shape.width]);
        self.records.push(record);
        if estimate.is_finite() {
            self.queue.push(rank(&record, 0));
        }
    }

    /// Expands states, one for each of `allowance`.
    pub fn advance(&mut self, chain: &Chain, imagined: &mut SearchEnv<'_>, allowance: &mut u32) -> PlanProgress {
        match chain.shape {
            ChainLayout::ONE_WORD => self.advance_as(ChainLayout::ONE_WORD, chain, imagined, allowance),
            shape => self.advance_as(shape, chain, imagined, allowance),
        }
    }

    #[inline(always)]
    fn advance_as(
        &mut self,
        shape: ChainLayout,
        chain: &Chain,
        imagined: &mut SearchEnv<'_>,
        allowance: &mut u32,
    ) -> PlanProgress {
        while let Some(&Reverse(first)) = self.queue.peek() {
            let index = first as u32 as usize;
            let record = self.records[index];
            if covers(self.states.get(index, shape.words), &chain.wanted) {
                self.end = index;
                return PlanProgress::Found;
            }
            let is_too_long = usize::from(record.steps) >= MOST_STEPS;
            self.was_cut_short |= is_too_long;
            if record.is_expanded || is_too_long {
                self.queue.pop();
                continue;
            }
            if self.records.len() * (shape.width + WORDS_A_RECORD) > MOST_WORDS {
                return PlanProgress::Failed(PlanFailure::TooManyStates);
            }
            let Some(left) = allowance.checked_sub(1) else { return PlanProgress::Searching };
            *allowance = left;
            self.queue.pop();
            self.expand(shape, chain, imagined, index);
        }
        PlanProgress::Failed(if self.was_cut_short { PlanFailure::TooLong } else { PlanFailure::NoPlan })
    }

    /// The tasks of the chain that was found, last to first.
    pub fn tasks_backwards(&self) -> impl Iterator<Item = usize> {
        let records = std::iter::successors(self.records.get(self.end), |last| self.records.get(last.parent as usize));
        records.take_while(|record| record.steps > 0).map(|record| record.task as usize)
    }

    /// Whether it holds enough memory that it should not be kept for the next search.
    pub fn is_large(&self) -> bool {
        self.records.capacity() > 4096
    }

    #[inline(always)]
    fn expand(&mut self, shape: ChainLayout, chain: &Chain, imagined: &mut SearchEnv<'_>, parent: usize) {
        self.records[parent].is_expanded = true;
        let from = self.records[parent];
        self.current.iter_mut().zip(self.states.get(parent, shape.width)).for_each(|(word, stored)| *word = *stored);
        for &slot in &chain.slots {
            imagined.values[slot.variable] = self.states.unpack(slot, &self.current);
        }
        for at in 0..self.usable.len() {
            let Usable { needs, word, index } = self.usable[at];
            if needs & !self.current[word as usize] != 0 {
                continue;
            }
            let found = &chain.moves[index as usize];
            // Facts are only ever needed true, so a move that turns none on gains nothing.
            let facts = &self.current[..shape.words];
            if !covers(facts, &found.needs) || (found.writes.is_empty() && covers(facts, &found.sets)) {
                continue;
            }
            let cost = match found.price {
                Price::PerState => imagined.cost(found.task),
                _ => Some(self.estimate.costs[index as usize]),
            };
            let Some(cost) = cost else { continue };
            for (at, (next, word)) in self.next.iter_mut().zip(&self.current[..shape.width]).enumerate() {
                *next = if at < shape.words { word & !found.clears[at] | found.sets[at] } else { *word };
            }
            if found.writes.is_empty() || self.write_slots(chain, found, imagined) {
                let (parent, task) = (parent as u32, found.task as u32);
                let way = BestWay { cost: from.cost + cost, parent, task, steps: from.steps + 1, ..from };
                self.arrive(shape, chain, BestWay { is_expanded: false, ..way });
            }
        }
    }

    /// Makes the move's assignments in `next`. Returns false if one would be refused.
    fn write_slots(&mut self, chain: &Chain, found: &Move, imagined: &mut SearchEnv<'_>) -> bool {
        imagined.task = found.task;
        let effects = &imagined.domain.rules[found.task].effects;
        let is_made = found.writes.iter().all(|&(effect, _)| imagined.apply(&effects[effect]));
        for &bit in &found.retests {
            put(&mut self.next, bit, imagined.holds(&[chain.facts[bit]]));
        }
        for &(_, slot) in &found.writes {
            self.states.pack(slot, &imagined.values[slot.variable], &mut self.next);
        }
        for &(_, slot) in &found.writes {
            imagined.values[slot.variable] = self.states.unpack(slot, &self.current);
        }
        is_made
    }

    /// Notes a way to the state in `next`.
    #[inline(always)]
    fn arrive(&mut self, shape: ChainLayout, chain: &Chain, mut way: BestWay) {
        let index = self.states.intern(&self.next[..shape.width]);
        match self.records.get_mut(index) {
            Some(known) if known.is_expanded || (known.cost, known.steps) <= (way.cost, way.steps) => return,
            Some(known) => {
                way.estimate = known.estimate;
                *known = way;
            }
            None => {
                way.estimate = self.estimate.of(chain, shape.words, &self.next[..shape.width]);
                self.records.push(way);
            }
        }
        if way.estimate.is_finite() {
            self.queue.push(rank(&way, index));
        }
    }
}
