//! Threads: a pool of the library's own, or one that the game lends.

use std::sync::{Arc, Mutex, PoisonError};

use crate::base::error::{Error, Result};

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

/// Does the work for each job, in any order, on the workers if there are any.
pub(crate) fn share<T>(workers: Option<&dyn Workers>, jobs: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync) {
    let Some(workers) = workers else { return jobs.for_each(work) };
    let jobs = Mutex::new(jobs);
    let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
    workers.run(workers.threads().clamp(1, MOST_THREADS), &|_| std::iter::from_fn(next).for_each(&work));
}

pub(crate) const MOST_THREADS: usize = 256;

/// A pool of this many threads, or `None` for the caller's alone.
pub(crate) fn own_pool(threads: usize) -> Result<Option<Arc<dyn Workers>>> {
    if !(1..=MOST_THREADS).contains(&threads) {
        return Err(Error::invalid(format!("the number of threads must be from 1 to {MOST_THREADS}, not {threads}")));
    }
    if threads == 1 {
        return Ok(None);
    }
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(threads - 1).thread_name(|n| format!("gumption-{n}")).build();
    let pool = pool.map_err(|cause| Error::invalid(format!("cannot start {threads} threads: {cause}")))?;
    Ok(Some(Arc::new(OwnPool(pool))))
}
