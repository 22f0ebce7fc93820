//! Threads: the world's own pool, or one that the game lends.

use std::sync::{Arc, Mutex, PoisonError};

use smallvec::SmallVec;

use super::visit::Visit;
use super::{Block, Output, State, World};
use crate::error::{Error, Result};

/// A pool of threads that a game lends to a world.
pub trait Workers: Send + Sync {
    /// How many jobs can run at once.
    fn threads(&self) -> usize;

    /// Calls `job` once with each number in `0..count`, in any order and on any threads, and returns when all have ended.
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync));
}

/// The calling thread works too, so the pool has one thread fewer than was asked for.
struct OwnPool(rayon::ThreadPool);

impl Workers for OwnPool {
    fn threads(&self) -> usize {
        self.0.current_num_threads() + 1
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        let next = std::sync::atomic::AtomicUsize::new(0);
        let claim = || Some(next.fetch_add(1, std::sync::atomic::Ordering::Relaxed)).filter(|index| *index < count);
        let work = || std::iter::from_fn(claim).for_each(job);
        self.0.in_place_scope(|scope| {
            (1..self.threads().min(count)).for_each(|_| scope.spawn(|_| work()));
            work();
        });
    }
}

const MOST_THREADS: usize = 256;
/// Fewer blocks than this are done sooner than another thread wakes.
const LEAST_BLOCKS_A_JOB: usize = 16;
/// More jobs than threads, so that one slow job does not leave the others idle.
const JOBS_A_THREAD: usize = 8;

impl World {
    /// Uses this many threads, the caller's included, for brains that touch only their own memory and for searches.
    /// The results are the same with any number. The default is 1.
    pub fn set_threads(&mut self, threads: usize) -> Result<()> {
        if !(1..=MOST_THREADS).contains(&threads) {
            return Err(Error::invalid(format!(
                "the number of threads must be from 1 to {MOST_THREADS}, not {threads}"
            )));
        }
        self.workers = None;
        if threads > 1 {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads - 1)
                .thread_name(|n| format!("gumption-{n}"))
                .build();
            let pool = pool.map_err(|cause| Error::invalid(format!("cannot start {threads} threads: {cause}")))?;
            self.workers = Some(Arc::new(OwnPool(pool)));
        }
        Ok(())
    }

    /// Uses the game's own pool in place of [`World::set_threads`].
    pub fn set_workers(&mut self, workers: Arc<dyn Workers>) {
        self.workers = Some(workers);
    }
}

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
        let least = if self.breed.brain.compiled.traits.plans { 1 } else { LEAST_BLOCKS_A_JOB };
        let each = blocks.len().div_ceil(workers.threads().clamp(1, MOST_THREADS) * JOBS_A_THREAD).max(least);
        let count = blocks.len().div_ceil(each);
        if count < 2 || blocks.iter().enumerate().all(|(index, block)| self.can_skip(block, index, state)) {
            return self.in_order(blocks, 0, state, out);
        }
        if spare.len() < count {
            spare.resize_with(count, Output::default);
        }
        let jobs: SmallVec<[_; 64]> = blocks.chunks_mut(each).zip(spare.iter_mut()).map(Mutex::new).collect();
        workers.run(count, &|index| {
            let Some(job) = jobs.get(index) else { return };
            let (blocks, out) = &mut *job.lock().unwrap_or_else(PoisonError::into_inner);
            self.in_order(blocks, index * each, state, out);
        });
        drop(jobs);
        spare.iter_mut().for_each(|later| out.append(later));
    }
}
