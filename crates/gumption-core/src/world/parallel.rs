//! Spreads a population's blocks over threads.

use super::visit::Visit;
use crate::base::workers::{MOST_THREADS, Workers, share};
use crate::runtime::state::{Block, State};
use crate::runtime::update::Output;

/// Fewer blocks than this are done sooner than another thread wakes.
const LEAST_BLOCKS_A_JOB: usize = 16;
/// More jobs than threads, so that one slow job does not leave the others idle.
const JOBS_A_THREAD: usize = 8;

impl Visit<'_> {
    pub fn in_parallel(
        &self,
        blocks: &mut [Block],
        state: &State,
        workers: &dyn Workers,
        out: &mut Output,
        spare: &mut Vec<Output>,
    ) {
        // One search can outweigh many blocks of conditions.
        let least = if self.instance.brain.compiled.traits.plans { 1 } else { LEAST_BLOCKS_A_JOB };
        let each = blocks.len().div_ceil(workers.threads().clamp(1, MOST_THREADS) * JOBS_A_THREAD).max(least);
        let count = blocks.len().div_ceil(each);
        if count < 2 || blocks.iter().enumerate().all(|(index, block)| self.can_skip(block, index, state)) {
            return self.in_order(blocks, 0, state, out);
        }
        if spare.len() < count {
            spare.resize_with(count, Output::default);
        }
        let jobs = blocks.chunks_mut(each).zip(spare.iter_mut()).enumerate();
        share(Some(workers), jobs, |(index, (blocks, out))| self.in_order(blocks, index * each, state, out));
        spare.iter_mut().for_each(|later| out.append(later));
    }
}
