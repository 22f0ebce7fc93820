//! Lends Bevy's threads to the world, so that a game has one pool and not two.

use std::sync::atomic::{AtomicUsize, Ordering};

use bevy_tasks::ComputeTaskPool;
use gumption::Workers;

pub(crate) struct ComputeWorkers;

impl Workers for ComputeWorkers {
    fn threads(&self) -> usize {
        ComputeTaskPool::try_get().map_or(1, |pool| pool.thread_num().max(1))
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        let Some(pool) = ComputeTaskPool::try_get() else { return (0..count).for_each(job) };
        let next = AtomicUsize::new(0);
        let claim = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|index| *index < count);
        let work = &|| std::iter::from_fn(claim).for_each(job);
        pool.scope(|scope| {
            (1..self.threads().min(count)).for_each(|_| scope.spawn(async move { work() }));
            work();
        });
    }
}
